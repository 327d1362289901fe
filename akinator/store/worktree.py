"""The files that rules talk about: which of them exist, and what they hold."""

import os
from hashlib import blake2b

from akinator.model.errors import Refusal
from akinator.store.context import Context
from akinator.store.location import Place


def files(ctx: Context) -> list[str]:
    """The repository's files, sorted."""
    return ctx.index.lister.repo_files()


def submodules(ctx: Context) -> list[str]:
    """Folders whose files this repository does not list."""
    settings = read(ctx, ".gitmodules").decode(errors="replace").splitlines()
    return [
        value.strip()
        for name, _, value in (it.partition("=") for it in settings)
        if name.strip() == "path"
    ]


def exists(ctx: Context, path: str) -> bool:
    try:
        return os.path.exists(ctx.place.inside(path))
    except Refusal:
        return False


def read(ctx: Context, path: str) -> bytes:
    """A file's content. It is empty for what is missing, is not a plain file, or lies outside the root."""
    try:
        real = ctx.place.inside(path)
        return real.read_bytes() if real.is_file() else b""
    except (Refusal, OSError):
        return b""


def file_digest(place: Place, file: str) -> str:
    """Eight hex digits that ignore line ends, so every checkout agrees. Empty when the root holds no such file."""
    hashed = blake2b(digest_size=4)
    try:
        path = place.inside(file.replace("\\", "/"))
        if not path.is_file():
            return ""
        with path.open("rb") as stream:
            while chunk := stream.read(1 << 16):
                hashed.update(chunk.replace(b"\r", b""))
    except (OSError, ValueError, Refusal):
        return ""
    return hashed.hexdigest()


def is_folder(place: Place, path: str) -> bool:
    return os.path.isdir(place.root / path)
