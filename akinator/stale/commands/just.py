"""The recipes of a justfile, with its aliases, imports and modules."""

import posixpath
import re
from collections.abc import Sequence

from akinator.stale.commands.protocol import Call, Runner, TargetKind, Targets, split_arguments
from akinator.stale.manifests import Manifests, joined

_IMPORT = re.compile(r"""import\??\s+['"](.+?)['"]""")
_ALIAS_OR_MODULE = re.compile(r"(?:alias|mod\??)\s+([\w-]+)")
_RECIPE = re.compile(r"""@?([\w-]+)(?:"[^"]*"|'[^']*'|[^:"'])*:(?!=)""")


def _add_file(targets: Targets, manifests: Manifests, path: str) -> None:
    """Add the recipes of one file, and of those that it imports."""
    if path in targets.included:
        return
    targets.included.append(path)
    text = manifests.text(path)
    if not text or re.search(r"^set\s+fallback\b", text, re.MULTILINE):
        targets.is_complete = False
    current = ""
    for line in text.replace("\\\n", " ").splitlines():
        imported = _IMPORT.match(line)
        named = _ALIAS_OR_MODULE.match(line) or _RECIPE.match(line)
        if imported:
            _add_file(targets, manifests, joined(posixpath.dirname(path), imported[1]))
        elif named:
            current = named[1]
            targets.bodies.setdefault(current, "")
        elif current and line[:1].isspace():
            targets.bodies[current] += line


def _recipes(manifests: Manifests, path: str) -> Targets:
    targets = Targets()
    _add_file(targets, manifests, path)
    return targets


RECIPE = TargetKind("recipe", ("justfile", "Justfile", ".justfile", "JUSTFILE"), _recipes)


def _calls(words: Sequence[str]) -> list[Call]:
    """Return the first recipe of a `just` command. Later words may be its arguments."""
    if len(words) > 1 and words[1].startswith("-"):
        return []
    operands = [word for word in split_arguments(words, ()).operands if "=" not in word]
    if not operands:
        return []
    folder, _, recipe = operands[0].rpartition("/")
    return [Call(RECIPE, recipe.partition("::")[0], folder)]


RUNNER = Runner(("just",), _calls)
