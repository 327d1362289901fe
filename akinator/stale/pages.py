"""Which files make statements about the repository: rules and lessons in force, and skills."""

import os
import re
from collections.abc import Iterator

from akinator.model.documents import Rule
from akinator.sources.registry import source_of
from akinator.stale.repository import Repository
from akinator.stale.statements import InstructionPage, StatementLine, read_statements
from akinator.store.context import Context

# An agent loads the skills in a hidden folder, such as `.claude/skills`. Others are published.
_INSTALLED_SKILL = re.compile(r"(?:(?P<home>.*?)/)??\.[\w-]+/skills/")
_SAMPLE_FOLDER = re.compile(
    r"(?:^|/)_*(?:templates?|fixtures?|testdata|examples?|samples?|vendor|third[_-]party|assets)_*/"
)


def all_statements(ctx: Context, repository: Repository) -> list[StatementLine]:
    """Return the statements of every page. A file with several names is read once."""
    statements = []
    real_files = set()
    # Links come last, so that a finding names the file that has to be edited.
    pages = sorted(_pages(ctx, repository), key=lambda page: _is_link(ctx, page))
    enforcement = {rule.file: _enforcement_lines(rule) for rule in ctx.docs.rules()}
    for page in pages:
        real_file = page.file
        if _is_link(ctx, page):
            real_file = os.path.relpath(os.path.realpath(ctx.root / page.file), ctx.root)
        if real_file not in real_files:
            real_files.add(real_file)
            text = repository.read(page.file)
            statements += read_statements(page, text, enforcement.get(page.file, ()))
    return statements


def _is_link(ctx: Context, page: InstructionPage) -> bool:
    return os.path.islink(f"{ctx.root}/{page.file}")


def _enforcement_lines(rule: Rule) -> set[int]:
    """Return the lines that the check for dead enforcement judges."""
    return {mechanism.line for mechanism in rule.mechanisms}


def _pages(ctx: Context, repository: Repository) -> Iterator[InstructionPage]:
    for rule in ctx.docs.rules():
        source = source_of(rule)
        # An ADR tells how things stood when it was decided, and is not kept up to date.
        is_history = source.is_record and not source.is_own
        # An adopted line is reported once, in the file that agents load.
        is_copy = bool(rule.origin and rule.stated_in)
        if rule.binds_people and not is_history and not is_copy:
            is_sample = bool(_SAMPLE_FOLDER.search(source.home(rule.file) + "/"))
            yield InstructionPage(rule.file, source.home(rule.file), "rule", rule.scope, is_sample)
    for lesson in ctx.docs.knowledge():
        if lesson.in_force:
            yield InstructionPage(lesson.file, "", "lesson", lesson.scope)
    for file in repository.named("SKILL.md"):
        yield _skill(file)


def _skill(file: str) -> InstructionPage:
    installed = _INSTALLED_SKILL.match(file)
    if installed is None:
        return InstructionPage(file, "", "skill", is_for_others=True)
    home = installed["home"] or ""
    return InstructionPage(
        file, home, "skill", is_for_others=bool(_SAMPLE_FOLDER.search(f"{home}/"))
    )
