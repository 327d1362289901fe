"""Writing a generated page, which replaces nothing but an earlier one."""

import os
from pathlib import Path

from akinator.model.errors import Refusal

_MARK_WITHIN = 512


def require_free(path: Path, mark: str) -> None:
    """Refuse a path that holds anything but a page that opens with the mark. A link could lead anywhere."""
    if not os.path.lexists(path):
        return
    if path.is_file() and not path.is_symlink():
        with path.open("rb") as stream:
            if stream.read(_MARK_WITHIN).decode("utf-8-sig", "replace").startswith(mark):
                return
    what = (
        "a link"
        if path.is_symlink()
        else "a folder"
        if path.is_dir()
        else "not an akinator dashboard"
    )
    raise Refusal(
        f"this is {what}, so it was left as it is",
        "Name another file with --output.",
        file=str(path),
    )


def write(path: Path, page: str, mark: str) -> None:
    """No lock is held, since a read-only ledger has a dashboard too, so each process has a draft of its own."""
    require_free(path, mark)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".akinator-{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(page.encode())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
