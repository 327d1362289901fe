"""Files that a user names, such as a spec or a dataset. They may lie outside the root."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from akinator.model.errors import Refusal
from akinator.model.limits import MARKDOWN_BYTES, in_words
from akinator.sources.documents import decode
from akinator.store import disk


def read_text(path: str | Path, shown: str = "", limit: int = MARKDOWN_BYTES) -> str:
    """Return the text of a file, as `as_text` gives it.

    :param shown: The name that a refusal gives the file. Without it, the path.
    :param limit: The most bytes that the file may have.
    """
    file = shown or str(path)
    try:
        with open(path, "rb") as stream:
            # One byte more shows that it is too large, without reading all of it.
            content = stream.read(limit + 1)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        raise Refusal("there is no such file", "Check the path.", file=file) from None
    return as_text(content, file, limit)


def as_text(content: bytes, file: str, limit: int) -> str:
    """Return UTF-8 content without a byte order mark, and with every line ending as LF."""
    if len(content) > limit:
        cause = f"the file is over the limit of {in_words(limit)}"
        raise Refusal(cause, "Split it or shorten it.", file=file)
    try:
        text = decode(content)
    except Refusal as refusal:
        refusal.file = file
        raise
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def existing_text(path: str | Path) -> str:
    """Return the text that a write to this path would replace. It is empty for a new file."""
    if not os.path.exists(path):
        return ""
    if not os.path.isfile(path):
        raise Refusal("this is not a regular file", "Name a file to write.", file=str(path))
    return read_text(path)


def write_text(path: str | Path, text: str) -> None:
    """Replace a file in one step. A symbolic link stays, and the file behind it is replaced."""
    disk.replace(Path(os.path.realpath(path)), text.encode())


@contextmanager
def new_file(path: str | Path) -> Iterator[BinaryIO]:
    """Give a file that did not exist, open for writing. If the block fails, no file is left."""
    stream = _create(path)
    try:
        with stream:
            yield stream
    except BaseException:
        os.unlink(path)
        raise


def _create(path: str | Path) -> BinaryIO:
    try:
        return open(path, "xb")
    except FileExistsError:
        cause = "this already exists, and is never overwritten"
        raise Refusal(cause, "Name a new file.", file=str(path)) from None
    except OSError as error:
        cause = f"it cannot be written: {error.strerror}"
        raise Refusal(cause, "Name another file.", file=str(path)) from None
