"""Reading the files that `export` may have written."""

import os

from akinator.model import limits
from akinator.store.location import Place


def files_in(place: Place, folder: str, suffix: str) -> dict[str, str]:
    """Each such file in a folder, with its text. A link is never export's own, so it reads as empty."""
    home = place.inside(folder)
    names = sorted(os.listdir(home)) if home.is_dir() else []
    return {
        f"{folder}/{name}": text_of(place, f"{folder}/{name}")
        for name in names
        if name.endswith(suffix)
    }


def is_file(place: Place, file: str) -> bool:
    return os.path.isfile(os.path.join(place.root, file))


def text_of(place: Place, file: str) -> str:
    path = os.path.join(place.root, file)
    if (
        os.path.islink(path)
        or not is_file(place, file)
        or os.path.getsize(path) > 2 * limits.MARKDOWN_BYTES
    ):
        return ""
    with open(place.inside(file), encoding="utf-8-sig", errors="replace") as stream:
        return stream.read()
