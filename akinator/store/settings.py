"""Reading `akinator.toml`, and noticing the keys in it that have no effect where they stand."""

import os
import posixpath
from collections.abc import Iterator
from itertools import permutations
from typing import Any

import msgspec

from akinator.model.config import (
    CONFIG_FILE,
    AgentSettings,
    Config,
    Environment,
    Folders,
    Learning,
    StraySetting,
)
from akinator.model.errors import Refusal
from akinator.store.git import Git
from akinator.store.location import Location, enters_git_dir

_Table = dict[str, Any]

_TOP_LEVEL = tuple(name for name in Config.__struct_fields__ if name != "strays")
# Each key that a stray one could have been meant as, with its full name.
_FULL_NAMES = {
    **{name: f"folders.{name}" for name in Folders.__struct_fields__},
    **{name: f"environment.{name}" for name in Environment.__struct_fields__},
    **{name: f"agents.{name}" for name in AgentSettings.__struct_fields__},
    **{name: f"learning.{name}" for name in Learning.__struct_fields__},
    **{name: name for name in _TOP_LEVEL},
}
# These belong above every table. A line appended to the file lands in the last table instead.
_ABOVE_TABLES = ("guarded", "adrs", "lessons")
# How alike, from 0 to 1, a key must be to count as a misspelling.
_MISSPELLING = 0.7


def read_config(location: Location) -> Config:
    """Return the ledger's settings, or raise Refusal if they cannot be used."""
    content = _content(location)
    if content is None:
        return Config()
    import tomllib

    try:
        table = _with_lower_keys(tomllib.loads(content.decode("utf-8-sig")))
        known = {key: value for key, value in table.items() if key in _TOP_LEVEL}
        config = msgspec.convert(known, Config)
        strays = list(_strays(table))
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        remedy = "Mend that setting, and save the file as UTF-8."
        raise Refusal(str(error), remedy, file=CONFIG_FILE) from None
    # A guard fails closed: a class stays guarded even if its line is misspelled or misplaced.
    guarded = list(config.guarded)
    for stray, value in strays:
        if stray.meant == "guarded":
            guarded += _texts(value)
    return msgspec.structs.replace(
        config,
        guarded=tuple(name.strip().casefold() for name in guarded),
        adrs=config.adrs and tuple(map(_folder, config.adrs)),
        lessons=config.lessons and tuple(map(_folder, config.lessons)),
        folders=_separate_folders(config.folders),
        strays=tuple(stray for stray, _ in strays),
    )


def describe_stray(stray: StraySetting) -> str:
    """Return what is wrong with a stray key, and what to do about it."""
    named = f"The setting {stray.key!r}"
    if stray.table:
        named += f" under [{stray.table}]"
    if not stray.meant:
        return f"{named} is unknown and has no effect. Fix its spelling, or upgrade akinator."
    table, _, key = stray.meant.rpartition(".")
    if table:
        remedy = f"Write it as `{key}` under [{table}]."
    elif key in _ABOVE_TABLES:
        remedy = f"Write it as `{key}`, above the first table."
    else:
        remedy = f"Write it as the table [{key}]."
    if (stray.table, key) == ("playbook", "max_error"):
        return f"{named} holds, but version 0.1 refuses the whole table for it. {remedy}"
    if key == "guarded":
        return f"{named} is misspelled or misplaced, though its classes are guarded. {remedy}"
    return f"{named} is unknown and has no effect. {remedy}"


def _content(location: Location) -> bytes | None:
    path = location.inside(CONFIG_FILE)
    if path.is_file():
        return path.read_bytes()
    if os.path.lexists(location.root / CONFIG_FILE):
        remedy = "Put the settings file itself here."
        raise Refusal("this is a folder or a broken link", remedy, file=CONFIG_FILE)
    return Git(location).read_outside_checkout(CONFIG_FILE)


def _with_lower_keys(table: _Table) -> _Table:
    lowered: _Table = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise ValueError(f"`{key.lower()}` is given twice")
        lowered[key.lower()] = value
    return lowered


def _strays(top_level: _Table) -> Iterator[tuple[StraySetting, Any]]:
    """Yield each key that has no effect where it stands, with its value."""
    for key, value in top_level.items():
        if key not in _TOP_LEVEL:
            yield StraySetting("", key, _meant(key)), value
        if isinstance(value, dict):
            yield from _misplaced(key, value)


def _misplaced(name: str, table: _Table) -> Iterator[tuple[StraySetting, Any]]:
    """Yield the keys, in a table or below it, that are meant for another place."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _misplaced(f"{name}.{key}", value)
        elif (name, key) == ("playbook", "max_error"):
            yield StraySetting(name, key, _FULL_NAMES[key]), value
        elif key.lower() in _ABOVE_TABLES:
            yield StraySetting(name, key, key.lower()), value
        elif isinstance(value, list) and name != "vocabulary.kinds":
            # The kinds are the project's own words, and may well resemble a setting.
            meant = _meant(key.lower())
            if meant in _ABOVE_TABLES:
                yield StraySetting(name, key, meant), value


def _meant(key: str) -> str:
    """Return the full name of the setting that a key resembles, or "" if there is none."""
    if key in _FULL_NAMES:
        return _FULL_NAMES[key]
    if "guard" in key:
        return "guarded"
    if key.startswith("adr"):
        return "adrs"
    from difflib import get_close_matches

    nearest = get_close_matches(key, _FULL_NAMES, n=1, cutoff=_MISSPELLING)
    return _FULL_NAMES[nearest[0]] if nearest else ""


def _texts(value: object) -> list[str]:
    """Return every string in a value, however it is nested."""
    if isinstance(value, dict):
        return _texts(list(value.values()))
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    return [value] if isinstance(value, str) else []


def _separate_folders(given: Folders) -> Folders:
    """Return the folders in normal form, or raise Refusal if one holds another's records."""
    folders = Folders(*map(_folder, msgspec.structs.astuple(given)))
    for outer, inner in permutations((folders.rules, folders.failures, folders.knowledge), 2):
        if f"{inner}/".startswith(f"{outer}/"):
            raise Refusal(
                f"the folders {outer} and {inner} overlap, so a file would be two kinds of record",
                "Put them side by side.",
                file=CONFIG_FILE,
            )
    return folders


def _folder(setting: str) -> str:
    """Return a folder as a POSIX path, or raise Refusal if it is not below the root."""
    folder = posixpath.normpath(setting.replace("\\", "/"))
    names = folder.split("/")
    if names[0] in ("", ".", "..") or enters_git_dir(names) or ":" in folder:
        raise Refusal(
            f"{setting!r} is not a folder below the root",
            "Name one, such as docs/rules.",
            file=CONFIG_FILE,
        )
    return folder
