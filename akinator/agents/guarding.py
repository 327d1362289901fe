"""Stopping an edit that adds what a rule forbids, and reporting one that could not be stopped."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress

from akinator.agents import edits, memory
from akinator.agents.turn import Told
from akinator.model import ids, limits
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.model.patterns import Violation
from akinator.model.results import command, counted
from akinator.patterns.decoding import plain_text
from akinator.store.context import Context
from akinator.store.git import split_names

_MOST_NAMED = 5
# The agent waits for this answer, and may have deleted a whole vendored tree.
_MOST_DELETED_READ = 1000
_DELETED_SINCE = ("diff-index", "--name-only", "--diff-filter=D", "--relative", "-z")


def vet(ctx: Context, file: str, before: str, after: str) -> Told:
    """Return a denial if an edit would add a match of a rule's `forbid` that is not waived."""
    path = _real_path(ctx, file)
    added = _added(ctx, _forbidding(ctx, path), path, before, after)
    violations = _not_waived(ctx, added, {path: after})
    if not violations:
        return Told()
    heading = "akinator stopped this edit, since it adds what a rule forbids."
    advice = (
        "Make the change without it. If it has to stay, do not work around the rule: ask the user "
        f"for a waiver. They can add the line and then run: {_waiver_command(violations[0])}"
    )
    return Told(denial="\n".join([heading, *_described(ctx, violations), advice]))


def review(ctx: Context, session: str, files: Sequence[str]) -> Told:
    """Return the matches that edited files have gained since the last commit, each only once.

    What cannot be checked is named too, for the agent and for its user.
    """
    paths = [_real_path(ctx, file) for file in files]
    added = [each for path in paths for each in _uncommitted(ctx, path)]
    violations = _not_waived(ctx, added, texts={})
    unchecked = [warning for path in paths if (warning := _warning_of_size(ctx, path))]
    unchecked += [warning for path in paths for warning in _warnings_of_unparsed(ctx, path)]
    if not violations and not unchecked:
        return Told()
    with memory.remembered(ctx.location, session) as state:
        violations = [each for each in violations if _mark(each) not in state.reported]
        unchecked = [each for each in unchecked if ids.digest(each) not in state.reported]
        state.reported += map(_mark, violations[:_MOST_NAMED])
        state.reported += map(ids.digest, unchecked)
    paragraphs = [f"Warning: {warning}" for warning in unchecked]
    if violations:
        paragraphs.insert(0, _report(ctx, violations))
    return Told("\n\n".join(paragraphs), notes=unchecked)


def _report(ctx: Context, violations: Sequence[Violation]) -> str:
    heading = "What you just edited now holds what a rule forbids, and the last commit did not."
    advice = (
        "If you added it, take it out. If it has to stay, ask the user for a waiver. "
        f"They can run: {_waiver_command(violations[0])}"
    )
    return "\n".join([heading, *_described(ctx, violations), advice])


def _warning_of_size(ctx: Context, path: str) -> str:
    """Return words on a file that some of its rules' patterns could not be tried on, or ""."""
    file = ctx.root / path
    if not os.path.isfile(file) or os.path.getsize(file) <= limits.PARSED_FILE_BYTES:
        return ""
    from akinator.patterns.coverage import PatternRules
    from akinator.patterns.tree import search_tree

    in_force = (rule for rule in _forbidding(ctx, path) if rule.in_force)
    search = search_tree(ctx, PatternRules(ctx.config, in_force), [path])
    if path not in search.unsearched:
        return ""
    return f"{path} was not checked for all that its rules forbid: {search.unsearched[path]}."


def _warnings_of_unparsed(ctx: Context, path: str) -> list[str]:
    """Return words on the uncommitted lines of a template that may match a `code` pattern."""
    rules = [rule for rule in _forbidding(ctx, path) if rule.in_force]
    if not rules or ctx.location.top is None:
        return []
    from akinator.patterns.templates import unparsed_languages

    if not unparsed_languages(path):
        return []
    from akinator.patterns.coverage import PatternRules
    from akinator.patterns.search import unparsed
    from akinator.patterns.tree import search_tree

    doubts = search_tree(ctx, PatternRules(ctx.config, rules), [path]).unparsed
    if not doubts:
        return []
    from akinator.rules.violations import doubt_on

    [committed] = ctx.git.contents([f"HEAD:./{path}"])
    old = {each.text for each in unparsed(rules, path, committed or b"")}
    new = [each for each in doubts if each.text not in old]
    return [f"{path}:{each.line} {doubt_on(each)}" for each in new[:_MOST_NAMED]]


def _real_path(ctx: Context, file: str) -> str:
    """Return the path from the root that a write to a file changes, or "" if that is outside."""
    with suppress(Refusal):
        return ctx.location.relative(os.path.realpath(ctx.root / file))
    return ""


def _forbidding(ctx: Context, path: str) -> list[Rule]:
    if not path:
        return []
    return [rule for rule in ctx.docs.rules_for([path]) if rule.forbid]


def _uncommitted(ctx: Context, path: str) -> list[Violation]:
    rules = _forbidding(ctx, path)
    # Without git, nothing tells what was there before.
    if not rules or ctx.location.top is None:
        return []
    present = edits.present_text(str(ctx.root / path)) or ""
    # Most files hold no match at all, and then git need not be started.
    if not _added(ctx, rules, path, "", present):
        return []
    [committed] = ctx.git.contents([f"HEAD:./{path}"])
    if committed is None:
        # A file that the last commit lacks may have been renamed since.
        return _added(ctx, rules, path, "", present, _deleted_files(ctx))
    return _added(ctx, rules, path, plain_text(committed), present)


def _deleted_files(ctx: Context) -> list[tuple[str, bytes]]:
    """Return the path and content of the files that the last commit has and the work tree lacks."""
    listed = split_names(ctx.git.run(*_DELETED_SINCE, "HEAD", "--") or b"")
    # Git takes one name a line.
    paths = [path for path in listed if "\n" not in path][:_MOST_DELETED_READ]
    contents = ctx.git.contents([f"HEAD:./{path}" for path in paths])
    return [(path, content or b"") for path, content in zip(paths, contents, strict=True)]


def _added(
    ctx: Context,
    rules: list[Rule],
    path: str,
    before: str,
    after: str,
    deleted: Sequence[tuple[str, bytes]] = (),
) -> list[Violation]:
    """Return the violations that a change of text adds."""
    if not rules:
        return []
    from akinator.patterns.additions import added_by_edit

    return added_by_edit(ctx.config, rules, path, before, after, deleted)


def _not_waived(
    ctx: Context, violations: list[Violation], texts: Mapping[str, str]
) -> list[Violation]:
    """Return the violations that no waiver covers.

    :param texts: The text of each file that is not yet written.
    """
    if not violations:
        return []
    from akinator.rules import waivers

    return list(waivers.not_waived(ctx, violations, texts))


def _described(ctx: Context, violations: Sequence[Violation]) -> list[str]:
    """Return a line for each of the first violations, with its mandate and its failure."""
    from akinator.rules.chains import rules_with_ids
    from akinator.rules.violations import explain

    lines = []
    for violation in violations[:_MOST_NAMED]:
        [rule] = rules_with_ids(ctx, [violation.rule])
        why = explain(ctx, rule, violation.pattern)
        lines.append(f"- {violation.file}:{violation.line}: {why.text}")
    if len(violations) > _MOST_NAMED:
        lines.append(f"- And {counted(len(violations) - _MOST_NAMED, 'more line')}.")
    return lines


def _waiver_command(violation: Violation) -> str:
    return command("waive", f"{violation.file}:{violation.line}", "--why", "<reason>")


def _mark(violation: Violation) -> str:
    """Return what tells a violation from others, wherever its line moves."""
    return ids.digest(violation.rule, violation.file, violation.text)
