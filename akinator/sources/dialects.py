"""Translating globs to and from the coding tools, which each read them a little differently."""

import re
from collections.abc import Sequence

from akinator.formats.scope import globs
from akinator.formats.yaml.writing import scalar


def at_any_depth(glob: str) -> list[str]:
    """Return globs that match a lone name, such as `*.py`, in every folder.

    A glob with a slash before its end is tied to the root, and is returned as it is.
    """
    readings = globs.expand(glob)
    if len(readings) > 1 and "/" in glob:
        # In `{*.py,docs/*}`, each alternative decides for itself.
        if not any(_is_lone_name(reading) for reading in readings):
            return [glob]
        return [widened for reading in readings for widened in at_any_depth(reading)]
    if not _is_lone_name(glob):
        return [glob]
    if glob == "*":
        return ["**"]
    if re.search(r"[*?]|.\.\w|/$", glob):
        return [f"**/{glob}"]
    # A plain name may be a folder's, and behind `**/` it no longer stands for what lies under it.
    return [f"**/{glob}", f"**/{glob}/**"]


def _is_lone_name(glob: str) -> bool:
    return not re.search(r"[/\\].|^!|^(?:\*\*|\.)?/?$", glob)


def as_field(scope: Sequence[str]) -> Sequence[str]:
    """Return a scope for a tool that splits its field at commas, and so cannot read braces."""
    from akinator.formats.markdown.editing import CommaSeparated

    return CommaSeparated(reading for glob in scope for reading in globs.expand(glob))


def portable(scope: Sequence[str]) -> list[str]:
    """Return globs that every tool can read: no braces, and a bare name as file and as folder."""
    found = []
    for glob in scope:
        for pattern in globs.patterns(glob):
            found.append(pattern.glob)
            if pattern.bare:
                found.append(f"{pattern.glob}/**")
    return list(dict.fromkeys(found))


def comma_separated(scope: Sequence[str], unsafe: str) -> str:
    """Return a scope as one text, with `?` for each character that such a text cannot hold.

    :param unsafe: Those characters, as the inside of a regular expression's class.
    """
    character = rf"\[[{unsafe}]\]|[{unsafe}]"
    return ",".join(re.sub(character, "?", glob) for glob in portable(scope))


def quoted(text: str) -> str:
    """Return a text as a YAML string in double quotes."""
    return scalar(text, like='"')
