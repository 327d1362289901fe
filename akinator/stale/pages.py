"""Which files make statements about the repository: rules and lessons in force, and skills."""

import posixpath
import re
from collections.abc import Iterator

from akinator.model.documents import Rule
from akinator.model.paths import is_past_or_future
from akinator.sources.registry import source_of
from akinator.stale.repository import Repository
from akinator.stale.statements import InstructionPage, StatementLine, read_statements
from akinator.store.context import Context

# An agent loads the skills in a hidden folder, such as `.claude/skills`. Others are published.
_INSTALLED_SKILL = re.compile(r"(?:(?P<home>.*?)/)??\.[\w-]+/skills/")
_SAMPLE_FOLDER = re.compile(
    r"(?:^|/)_*(?:templates?|fixtures?|testdata|examples?|samples?|vendor|third[_-]party|assets)_*/"
)
# `legacy` and a plain `backup` are not among these, since they as often hold code that is in use.
_ARCHIVE_FOLDER = re.compile(
    r"(?i)(?:^|/)[._]*(?:archive[sd]?|attic|deprecated|graveyard|obsolete|old|retired)_*/"
    r"|(?:^|/)[._][\w-]*backups?/"
)


def all_statements(ctx: Context, repository: Repository) -> list[StatementLine]:
    """Return the statements of every page. A file with several names is read once."""
    rules = ctx.docs.rules()
    enforcement = {rule.file: _enforcement_lines(rule) for rule in rules}
    records = [*_rules(rules), *_lessons(ctx)]
    # Opening 20,000 files takes several times as long as this.
    indexed = ctx.docs.texts(page.file for page in records)
    pages: dict[str, InstructionPage] = {}
    for page in [*_copilot_guides_in_packages(repository), *records, *_skills(repository)]:
        if repository.is_link(page.file):
            # A finding names the file that has to be edited.
            target = repository.target_of(page.file)
            pages.setdefault(target, page._replace(file=target))
        else:
            pages[page.file] = page
    statements = []
    for file, page in pages.items():
        text = indexed.get(file) or repository.read(file)
        statements += read_statements(page, text, enforcement.get(file, ()))
    return statements


def _enforcement_lines(rule: Rule) -> set[int]:
    """Return the lines that the check for dead enforcement judges."""
    return {mechanism.line for mechanism in rule.mechanisms}


def _rules(rules: list[Rule]) -> Iterator[InstructionPage]:
    for rule in rules:
        source = source_of(rule)
        # An ADR tells how things stood when it was decided, and is not kept up to date.
        is_history = source.is_record and not source.is_own
        # An adopted line is reported once, in the file that agents load.
        is_copy = bool(rule.origin and rule.stated_in)
        if rule.binds_people and not is_history and not is_copy:
            home = source.home(rule.file)
            yield InstructionPage(rule.file, home, "rule", rule.scope, _is_aside(rule.file, home))


def _copilot_guides_in_packages(repository: Repository) -> Iterator[InstructionPage]:
    """Yield Copilot's guides in packages, which it loads when one is opened as the workspace."""
    for file in filter(str.isprintable, repository.named("copilot-instructions.md")):
        home, found, _ = file.rpartition("/.github/")
        if found:
            yield InstructionPage(file, home, "rule", is_for_others=_is_aside(file, home))


def _is_aside(file: str, home: str) -> bool:
    """Return whether a rule file is a sample, is put away, came with a skill, or is a record."""
    if is_past_or_future(file):
        return True
    return _is_sample(home) or _is_archived(file) or bool(_INSTALLED_SKILL.match(f"{home}/"))


def _lessons(ctx: Context) -> Iterator[InstructionPage]:
    for lesson in ctx.docs.knowledge():
        # A note tells of the past, so its old paths are no mistake.
        if lesson.in_force and not lesson.is_note:
            yield InstructionPage(lesson.file, "", "lesson", lesson.scope)


def _skills(repository: Repository) -> Iterator[InstructionPage]:
    # The index could not hold a finding in a file whose name is not UTF-8.
    for file in filter(str.isprintable, repository.named("SKILL.md")):
        installed = _INSTALLED_SKILL.match(file)
        if installed is None:
            yield InstructionPage(file, "", "skill", is_for_others=True)
            continue
        home = installed["home"] or ""
        # A skill's own folder is its name, which may well be `archive`.
        is_archived = _is_archived(posixpath.dirname(file))
        is_for_others = is_archived or _is_sample(home) or _is_copied_in(repository, file, home)
        yield InstructionPage(file, home, "skill", is_for_others=is_for_others)


def _is_sample(home: str) -> bool:
    return bool(_SAMPLE_FOLDER.search(f"{home}/"))


def _is_archived(path: str) -> bool:
    """Return whether a path lies in a folder of things that nobody keeps up to date."""
    return bool(_ARCHIVE_FOLDER.search(path))


def _is_copied_in(repository: Repository, skill: str, home: str) -> bool:
    """Return whether a skill has a licence of its own, or an installer has pinned it."""
    if "\nlicense:" in f"\n{repository.read(skill)}":
        return True
    name = posixpath.basename(posixpath.dirname(skill))
    return f'"{name}"' in repository.read(posixpath.join(home, "skills-lock.json"))
