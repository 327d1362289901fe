"""Files that a user names, which may lie outside the root: a spec, cases, a dataset, a playbook, a receipt."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from akinator.model.config import CONFIG_FILE
from akinator.model.errors import Refusal
from akinator.model.limits import MARKDOWN_BYTES
from akinator.sources.documents import decode
from akinator.store import disk


def read_text(path: str | Path, shown: str = "", limit: int = MARKDOWN_BYTES) -> str:
    file = shown or str(path)
    try:
        with open(path, "rb") as stream:
            content = stream.read(limit + 1)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        raise Refusal("there is no such file", "Check the path.", file=file) from None
    return as_text(content, file, limit)


def as_text(content: bytes, file: str, limit: int) -> str:
    if len(content) > limit:
        raise Refusal(
            f"the file is over the limit of {limit // 2**20} MiB",
            "Split it or shorten it.",
            file=file,
        )
    try:
        return decode(content).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    except Refusal as refusal:
        refusal.file = file
        raise


def existing_text(path: str | Path) -> str:
    """What a write to this path would replace."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise Refusal("this is not a regular file", "Name a file to write.", file=str(path))
    return read_text(path) if os.path.exists(path) else ""


def write_text(path: str | Path, text: str) -> None:
    disk.replace(Path(os.path.realpath(path)), text.encode())


@contextmanager
def new_file(file: str | Path) -> Iterator[bytearray]:
    """Claim a name before long work begins, and fill it when the work ends. Work that fails leaves no file."""
    try:
        stream = open(file, "xb")  # noqa: SIM115
    except FileExistsError:
        raise Refusal(
            "this already exists, and is never overwritten", "Name a new file.", file=str(file)
        ) from None
    except OSError as error:
        raise Refusal(
            f"it cannot be written: {error.strerror}", "Name another file.", file=str(file)
        ) from None
    content = bytearray()
    try:
        with stream:
            yield content
            stream.write(content)
    except BaseException:
        os.unlink(file)
        raise


def ledger_beside(file: str | Path) -> str:
    """The file's folder, if that is a ledger's root and the current folder lies outside it."""
    folder = Path(os.path.realpath(Path(file).parent))
    return (
        str(folder)
        if os.path.isfile(folder / CONFIG_FILE) and not Path.cwd().is_relative_to(folder)
        else ""
    )
