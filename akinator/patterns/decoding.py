"""A file's bytes in the one form in which patterns are matched."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE


def is_utf16(content: bytes) -> bool:
    """Return whether a file starts with one of UTF-16's byte order marks."""
    return content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))


def plain_utf8(content: str | bytes) -> bytes:
    """Return a file as UTF-8 with `\\n` line ends and no byte order mark."""
    if isinstance(content, str):
        content = content.encode(errors="replace")
    if is_utf16(content):
        content = content.decode("utf-16", errors="replace").encode()
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n")
    return content.removeprefix(BOM_UTF8)


def plain_text(content: bytes) -> str:
    """Return a file as the text that is searched."""
    return plain_utf8(content).decode(errors="replace")
