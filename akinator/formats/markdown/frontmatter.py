"""Finding a file's frontmatter and reading its fields, with every scalar kept as text."""

import re
from typing import NamedTuple

from akinator.formats.yaml.nodes import Field, TooLarge
from akinator.model import limits
from akinator.model.errors import Refusal

BYTE_ORDER_MARK = "\ufeff"
LINE_END = r"(?:\r\n?|\n)"

# Empty lines may stand above the opening line, as they do in files that were pasted.
_OPENING = re.compile(rf"\ufeff?\s*?(?<![^\r\n\ufeff])---[ \t]*{LINE_END}")
# The marks come before the test that they open a line, so that the search can skip to them.
_CLOSING = re.compile(rf"(?:---|\.\.\.)(?<![^\r\n]...)[ \t]*(?:{LINE_END}|\Z)")
_KEY_AFTER_COMMENTS = r"(?>(?:[ \t]*(?:#[^\r\n]*)?[\r\n])*)[\w-]+:"
_KIBIBYTE = 1024


class Bounds(NamedTuple):
    """Offsets in a file: of the opening `---`, the YAML, the closing `---` and the body."""

    opening: int
    start: int
    end: int
    body: int


def unix(text: str) -> str:
    """Return the text without a byte order mark and with `\\n` line ends. No line moves."""
    return text.removeprefix(BYTE_ORDER_MARK).replace("\r\n", "\n").replace("\r", "\n")


def line_end_of(text: str) -> str:
    """Return the line end that a text uses first, which new lines in it should use too."""
    first = re.search(LINE_END, text)
    return first[0] if first else "\n"


def locate(text: str) -> Bounds | None:
    """Return where the frontmatter lies, if the file has any that is closed."""
    opening = _OPENING.match(text)
    if not opening:
        return None
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        return None
    return Bounds(text.index("-"), opening.end(), closing.start(), closing.end())


def body(text: str) -> str:
    """Return the text after the frontmatter."""
    bounds = locate(text)
    if bounds is None:
        return text.removeprefix(BYTE_ORDER_MARK)
    return text[bounds.body :]


def read(text: str) -> dict[str, Field]:
    """Return the fields by canonical name. Raise Refusal if they are unclosed or past a limit."""
    bounds = locate(text)
    if bounds is None:
        _refuse_unclosed(text)
        return {}
    source = text[bounds.start : bounds.end]
    if len(source.encode(errors="replace")) > limits.FRONTMATTER_BYTES:
        raise TooLarge(
            f"the frontmatter is over the limit of {limits.FRONTMATTER_BYTES // _KIBIBYTE} KiB",
            "Move long text into the body.",
            line=1,
        )
    # Many files have no frontmatter, and need not pay for importing a YAML parser.
    from akinator.formats.yaml.reading import load

    return load(unix(source), first_line=unix(text[: bounds.start]).count("\n") + 1)


def _refuse_unclosed(text: str) -> None:
    """Raise Refusal if a `---` and a field open the file. A `---` above prose is only a rule."""
    opening = _OPENING.match(text)
    if not opening:
        return
    top = text[opening.end() :][: limits.FRONTMATTER_BYTES]
    if re.match(_KEY_AFTER_COMMENTS, top):
        raise Refusal(
            "the frontmatter is never closed", "End it with a line that holds only ---.", line=1
        )
