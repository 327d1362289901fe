"""Reading `akinator.toml`."""

import posixpath
from itertools import permutations

import msgspec

from akinator.model.config import CONFIG_FILE, Config, Folders
from akinator.model.errors import Refusal
from akinator.store.location import Place, enters_git_dir


def read_config(place: Place) -> Config:
    path = place.inside(CONFIG_FILE)
    if not path.is_file():
        return Config()
    import tomllib

    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        table = {key.lower(): value for key, value in table.items()}
        unknown = sorted(table.keys() - Config.__struct_fields__)
        config = msgspec.convert(table | {"unknown": unknown}, Config)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise Refusal(
            str(error), "Mend that setting, and save the file as UTF-8.", file=CONFIG_FILE
        ) from None
    folders = Folders(*map(_folder, msgspec.structs.astuple(config.folders)))
    for outer, inner in permutations((folders.rules, folders.failures, folders.knowledge), 2):
        if f"{inner}/".startswith(f"{outer}/"):
            cause = (
                f"the folders {outer} and {inner} overlap, so one file would be two kinds of record"
            )
            raise Refusal(cause, "Put them side by side.", file=CONFIG_FILE)
    return msgspec.structs.replace(
        config,
        guarded=tuple(name.strip().casefold() for name in config.guarded),
        adrs=tuple(map(_folder, config.adrs)),
        folders=folders,
    )


def _folder(setting: str) -> str:
    folder = posixpath.normpath(setting.replace("\\", "/"))
    names = folder.split("/")
    if names[0] in ("", ".", "..") or enters_git_dir(names) or ":" in folder:
        raise Refusal(
            f"{setting!r} is not a folder below the root",
            "Name one, such as docs/rules.",
            file=CONFIG_FILE,
        )
    return folder
