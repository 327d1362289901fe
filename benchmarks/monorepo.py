"""A seeded repository of 200,000 files and 50,000 commits, with rule files that went stale.

`python -m benchmarks.monorepo FOLDER` builds it. Its guides name paths, classes, scripts and
versions, and later commits rename or remove some of those.
"""

import json
import random
import subprocess
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from benchmarks.ledgers import AREAS, NOW, THINGS, VERBS, sentence

FILES = 200_000
COMMITS = 50_000

_TEAMS = 20
_PACKAGES_IN_A_TEAM = 20
_METHODS_IN_A_FILE = 12
_EDITS_IN_A_COMMIT = 2
_SECONDS_BETWEEN_COMMITS = 3600
_NAMES_IN_A_GUIDE = 8
_SCRIPTS = ("build", "lint", "test", "typecheck")

# One commit in this many does each of these things.
_RENAME_EVERY = 23
_REVERT_EVERY = 251
_GUIDE_EVERY = 499
_BREAK_A_GUIDE_EVERY = 1201
_FIX_EVERY = 97


class Module(NamedTuple):
    """A source file, which defines one class."""

    package: str
    path: str
    symbol: str


class Change(NamedTuple):
    """A commit's message, and the new text of each file. A file that it removes has None."""

    message: str
    files: dict[str, str | None]


class _Project:
    """The repository as it grows, which makes up each next change."""

    def __init__(self) -> None:
        self._rng = random.Random(3)
        self._packages = [
            f"teams/t{team}/{AREAS[number % len(AREAS)]}-{team}-{number}"
            for team, number in product(range(_TEAMS), range(_PACKAGES_IN_A_TEAM))
        ]
        self._modules: list[Module] = []
        self._named: list[Module] = []  # those that a guide speaks of
        self._last_edited: list[Module] = []
        self._made = 0

    def changes(self) -> Iterator[Change]:
        """Yield every commit. Half of the files come with the first, and the rest one by one."""
        manifests = {f"{package}/package.json": _manifest(package) for package in self._packages}
        manifests["package.json"] = _manifest("monorepo")
        yield Change("Start", manifests | self._add(FILES // 2))
        for number in range(2, COMMITS + 1):
            yield self._next_change(number)

    def _next_change(self, number: int) -> Change:
        if number % _GUIDE_EVERY == 0:
            return self._write_guide(is_first=number == _GUIDE_EVERY)
        if number % _BREAK_A_GUIDE_EVERY == 0:
            return self._rename(self._named.pop(self._rng.randrange(len(self._named))))
        if number % _RENAME_EVERY == 0:
            return self._rename(self._rng.choice(self._modules))
        if number % _REVERT_EVERY == 0 and self._last_edited:
            message = f'Revert "Tune step {number - 1}"\n\nIt made the {THINGS[0]} time out.'
            return Change(message, {module.path: _source(module) for module in self._last_edited})
        edited = self._rng.sample(self._modules, _EDITS_IN_A_COMMIT)
        self._last_edited = edited
        due = FILES // 2 + FILES // 2 * number // COMMITS - len(self._modules)
        files = {module.path: _source(module, revision=number) for module in edited}
        message = f"Tune step {number}"
        if number % _FIX_EVERY == 0:
            message = f"Fix a crash in step {number}\n\n{sentence(self._rng)}"
        return Change(message, files | self._add(due, edited[0].package))

    def _add(self, count: int, package: str = "") -> dict[str, str | None]:
        added = [
            self._new_module(package or self._rng.choice(self._packages)) for _ in range(count)
        ]
        self._modules += added
        return {module.path: _source(module) for module in added}

    def _new_module(self, package: str) -> Module:
        self._made += 1
        verb, thing = self._rng.choice(VERBS), self._rng.choice(THINGS)
        path = f"{package}/src/{thing}/{verb}-{self._made}.ts"
        return Module(package, path, f"{verb.title()}{thing.title()}{self._made}")

    def _rename(self, old: Module) -> Change:
        if old not in self._modules:
            return Change("Tidy up", {})
        self._last_edited = []
        new = self._new_module(old.package)
        self._modules[self._modules.index(old)] = new
        files = {old.path: None, new.path: _source(old).replace(old.symbol, new.symbol)}
        return Change(f"Rename {old.symbol} to {new.symbol}", files)

    def _write_guide(self, *, is_first: bool) -> Change:
        package = self._rng.choice(self._packages)
        own = [module for module in self._modules if module.package == package]
        named = self._rng.sample(own, _NAMES_IN_A_GUIDE)
        self._named += named
        home = "" if is_first else f"{package}/"
        lines = [
            "# Working here\n",
            "- The code uses TypeScript 5 and React 18.",
            f"- Run `npm run {self._rng.choice([*_SCRIPTS * 3, 'verify'])}` before you push.",
        ]
        for module in named:
            lines.append(f"- {sentence(self._rng)}")
            lines.append(f"- Extend `{module.symbol}` in `{module.path.removeprefix(home)}`.")
        return Change("Describe a package", {f"{home}AGENTS.md": "\n".join(lines) + "\n"})


def _manifest(package: str) -> str:
    fields = {
        "name": package.rpartition("/")[2],
        "scripts": {script: f"runner {script}" for script in _SCRIPTS},
        "dependencies": {"react": "^18.3.0", "typescript": "^5.6.0"},
    }
    return json.dumps(fields, indent=2)


def _source(module: Module, revision: int = 0) -> str:
    """Return a file of about 2 KB. Each revision adds a method of its own to the first text."""
    methods = [f"{verb}{module.symbol}" for verb in VERBS[:_METHODS_IN_A_FILE]]
    if revision:
        methods.append(f"tuneStep{revision}")
    body = "".join(
        f"  // Call this once for each request.\n  {name}(request: Request): Reply {{\n"
        f'    return this.client.send("{name}", request);\n  }}\n\n'
        for name in methods
    )
    return f"export class {module.symbol} {{\n{body}}}\n"


def _data(text: str) -> str:
    return f"data {len(text)}\n{text}\n"


def _commands(change: Change, seconds: int) -> str:
    """Return a commit in the language of `git fast-import`."""
    parts = [f"commit refs/heads/main\ncommitter bench <bench@example.com> {seconds} +0000\n"]
    parts.append(_data(change.message))
    for path, text in change.files.items():
        if text is None:
            parts.append(f"D {path}\n")
        else:
            parts.append(f"M 644 inline {path}\n{_data(text)}")
    return "".join(parts)


def build(root: Path) -> None:
    """Write the history, and check out its last commit."""
    subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
    seconds = int(NOW.timestamp()) - COMMITS * _SECONDS_BETWEEN_COMMITS
    with subprocess.Popen(
        ["git", "fast-import", "--quiet"], cwd=root, stdin=subprocess.PIPE
    ) as git:
        assert git.stdin
        for change in _Project().changes():
            git.stdin.write(_commands(change, seconds).encode())
            seconds += _SECONDS_BETWEEN_COMMITS
    subprocess.run(["git", "checkout", "-qf", "main"], cwd=root, check=True)


if __name__ == "__main__":
    build(Path(sys.argv[1]))
