"""`stale-version`: a well-known tool or library that the manifests once had, and have dropped."""

import re
from collections.abc import Iterator, Sequence

from akinator.model.findings import Finding
from akinator.stale.manifest_history import Breakage, ManifestHistory
from akinator.stale.manifests import Manifests
from akinator.stale.presence import presence
from akinator.stale.report import stale_finding
from akinator.stale.statements import StatementLine
from akinator.stale.versions.declared import DeclaredVersions, is_within

# Finding every package that was ever dropped would mean reading the manifests' whole history on
# each run. These are the ones that projects name in their rules, and swap for others.
_OFTEN_REPLACED = """Jest Mocha Jasmine Vitest Cypress Puppeteer Enzyme ESLint Prettier Webpack
    Rollup esbuild tsup Lerna Husky Redux MobX Zustand Jotai Recoil SWR Axios Lodash Formik Yup Joi
    Zod Prisma Sequelize TypeORM Mongoose Knex Fastify styled-components Storybook jQuery Winston
    mypy Pyright flake8 isort Pylint Celery Loguru structlog Sidekiq RSpec Webpacker Sprockets
    RuboCop logrus Moq AutoMapper MediatR FluentAssertions NUnit Riverpod""".split()
_NAME = re.compile(rf"(?<![\w./@-])(?:{'|'.join(_OFTEN_REPLACED).lower()})(?![\w/-]|\.\w)")
# Each manifest's history has to be read, and the outer ones hold the project's tools.
_MOST_MANIFESTS = 6
_NOT_CODE = ("*.md", "*.mdc", "*.mdx", "*.txt", "*lock*", ".*rules", ".*ignore")


def find(
    statements: Sequence[StatementLine], declared: DeclaredVersions, history: ManifestHistory
) -> Iterator[Finding]:
    """Yield a finding for each line that is unchanged since its dependency was dropped."""
    breakages: dict[str, Breakage | None] = {}
    for statement in statements:
        if statement.block.is_fence:
            continue
        for found in _NAME.finditer(statement.text.lower()):
            name = found[0]
            written = statement.text[found.start() : found.end()]
            if presence(statement, written, is_file=False) != "present":
                continue
            if name not in breakages:
                breakages[name] = _dropping(name, declared, history)
            breakage = breakages[name]
            line = statement.text.strip()
            if breakage and history.was_written_by(breakage.commit, statement.page.file, line):
                yield stale_finding(
                    "stale-version",
                    statement,
                    written,
                    f"{written} is no longer a dependency in {breakage.path}",
                    is_certain=not _is_in_code(name, declared.manifests),
                    commit=breakage.commit,
                )


def _dropping(name: str, declared: DeclaredVersions, history: ManifestHistory) -> Breakage | None:
    """Return the change that dropped a dependency, if no manifest has a trace of it today."""
    if any(name in declared.manifests.text(path).lower() for path in declared.readers):
        return None
    key = name.replace("-", "")

    def holds(manifests: Manifests, path: str) -> bool:
        return bool(declared.in_version(manifests, path, key))

    paths = [path for path in declared.readers if is_within(path, "")]
    return history.breakage(paths[:_MOST_MANIFESTS], holds, word=name)


def _is_in_code(name: str, manifests: Manifests) -> bool:
    """Return whether scripts, hooks or code still name a tool, which may come from elsewhere."""
    excluded = [f":(exclude){glob}" for glob in _NOT_CODE]
    return bool(manifests.repository.history.ask("grep", "-Iilw", name, "--", *excluded))
