"""`stale-version`: a well-known tool or library that the project has dropped, or has a rival of."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from akinator.model.findings import Finding
from akinator.stale.manifest_history import Breakage, ManifestHistory
from akinator.stale.manifests import Manifests
from akinator.stale.presence import presence
from akinator.stale.report import stale_finding
from akinator.stale.statements import StatementLine
from akinator.stale.versions.declared import DeclaredVersions, is_within
from akinator.stale.versions.names import key_of

# Finding every package that was ever dropped would mean reading the manifests' whole history on
# each run. These are the ones that projects name in their rules, and swap for others. Those on
# one line do the same job.
_RIVALS = [
    line.split()
    for line in """\
    Jest Vitest Mocha Jasmine
    Cypress Playwright Puppeteer
    ESLint Biome oxlint
    Prettier Biome oxfmt
    Webpack Vite
    Redux Zustand MobX Jotai Recoil
    Zod Yup Joi Valibot
    Prisma Drizzle TypeORM Sequelize Mongoose Knex
    Fastify Hono
    Winston Pino
    Husky Lefthook
    mypy Pyright
    flake8 Pylint isort Ruff
    Loguru structlog
    RSpec Minitest
    Moq NSubstitute FakeItEasy
    NUnit xUnit
    FluentAssertions Shouldly""".splitlines()
]
_OTHERS = """Enzyme Rollup esbuild tsup Lerna SWR Axios Lodash Formik styled-components Storybook
    jQuery Celery Sidekiq Webpacker Sprockets RuboCop logrus AutoMapper MediatR Riverpod""".split()
_KNOWN = {name.lower() for names in [*_RIVALS, _OTHERS] for name in names}
_NAME = re.compile(rf"(?<![\w./@-])(?:{'|'.join(sorted(_KNOWN))})(?![\w/-]|\.\w)")
_FOR_THOSE_WHO_USE = r"\(for \w+\)|\b(?:if|when) (?:you use|using)\b"
# Each manifest's history has to be read, and the outer ones hold the project's tools.
_MOST_MANIFESTS = 6


class _Absence(NamedTuple):
    """What shows that a project does without a dependency: its removal, its rivals, or both."""

    dropping: Breakage | None
    rivals: list[str]
    is_in_code: bool


def find(
    statements: Sequence[StatementLine], declared: DeclaredVersions, history: ManifestHistory
) -> Iterator[Finding]:
    """Yield a finding for each line that names, as in use, a dependency which no manifest has."""
    absence_of = cache(lambda name: _absence(name, declared, history))
    for statement in statements:
        if statement.block.is_fence:
            continue
        for found in _NAME.finditer(statement.text.lower()):
            written = statement.text[found.start() : found.end()]
            absence = absence_of(found[0])
            if absence and presence(statement, written, is_file=False) == "present":
                yield from _judge(statement, written, absence, declared, history)


def _judge(
    statement: StatementLine,
    written: str,
    absence: _Absence,
    declared: DeclaredVersions,
    history: ManifestHistory,
) -> Iterator[Finding]:
    """Yield a finding, unless the line may have been written in the knowledge of the absence."""
    dropping, rivals, is_in_code = absence
    line = statement.text.strip()
    if dropping and history.was_written_by(dropping.commit, statement.page.file, line):
        cause = f"{written} is no longer a dependency in {dropping.path}"
    elif rivals and not _weighs_tools(statement, rivals):
        path = declared.by_key[key_of(rivals[0])][0].path
        cause = f"{written} is not a dependency, though {path} has {rivals[0]}"
    else:
        return
    yield stale_finding(
        "stale-version",
        statement,
        written,
        cause,
        is_certain=not is_in_code,
        commit=dropping.commit if dropping else None,
        replacement=rivals[0] if dropping and len(rivals) == 1 else "",
    )


def _weighs_tools(statement: StatementLine, rivals: Sequence[str]) -> bool:
    """Return whether a line is general advice, or names the tool that is in use as well."""
    text = " ".join(statement.block.lines).lower()
    if statement.page.kind == "skill" or re.search(_FOR_THOSE_WHO_USE, text):
        return True
    return any(rival.lower() in text for rival in rivals)


def _absence(name: str, declared: DeclaredVersions, history: ManifestHistory) -> _Absence | None:
    """Return the evidence against a dependency, if no manifest has a trace of it today."""
    paths = [path for path, reader in declared.readers.items() if not reader.is_fallback]
    if any(name in declared.manifests.text(path).lower() for path in paths):
        return None

    def holds(manifests: Manifests, path: str) -> bool:
        return bool(declared.in_version(manifests, path, key_of(name)))

    own = [path for path in paths if is_within(path, "")]
    dropping = history.breakage(own[:_MOST_MANIFESTS], holds, word=name)
    rivals = [rival for rival in _rivals_of(name) if declared.governing(key_of(rival), "")]
    if not dropping and not rivals:
        return None
    # A tool that scripts still name may come from elsewhere.
    return _Absence(dropping, rivals, declared.manifests.repository.has_word(name))


def _rivals_of(name: str) -> list[str]:
    return [rival for names in _RIVALS if name in map(str.lower, names) for rival in names]
