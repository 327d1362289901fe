"""A sentence that agents still load, although the rule that adopted it has ended."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import structs

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.documents import Rule
from akinator.model.findings import Finding

RETIRED_MANDATE = Code(
    name="retired-mandate",
    severity="warning",
    summary="Agents still load a mandate that was superseded or retired",
    help="A line was adopted as a rule, and that rule has ended, but agents still read the "
    "sentence in their own file. Take it out. `check --diff` prints a patch that does so, and "
    "that puts the successor's mandates in its place.",
)


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield a finding for each line of a tool's file whose adopted rule has ended."""
    guides = [rule for rule in inspection.rules if rule.given_up]
    if not guides:
        return
    by_id = {rule.id: rule for rule in inspection.rules}
    for guide in guides:
        ended = [taken for taken in guide.given_up if not by_id[taken.rule].in_force]
        if ended:
            yield from _findings_in(inspection, guide, by_id)


def _findings_in(inspection: Inspection, guide: Rule, by_id: dict[str, Rule]) -> Iterator[Finding]:
    # Imported on use: most ledgers have no such line, and a warm check then parses no Markdown.
    from akinator.formats.markdown.sections import Page
    from akinator.formats.markdown.swapping import swap

    page = Page(inspection.ctx.docs.text(guide))
    # Two lines may have one successor, which the file should gain once.
    placed = {taken.rule for taken in guide.given_up if by_id[taken.rule].in_force}
    for _, group in groupby(guide.given_up, key=lambda taken: (taken.mandate.line, taken.rule)):
        on_line = list(group)
        rule = by_id[on_line[0].rule]
        if rule.in_force:
            continue
        old = [taken.mandate for taken in on_line]
        successors = _successors_in_force(rule, by_id)
        missing = [successor for successor in successors if successor.id not in placed]
        new = _sentences_for(guide, missing, old[0].heading)
        edit = None if new is None else swap(page, old, new)
        if edit:
            placed.update(successor.id for successor in missing)
        finding = RETIRED_MANDATE.finding(guide.file, old[0].line, _message(rule, successors))
        yield structs.replace(finding, edit=edit)


def _successors_in_force(rule: Rule, by_id: dict[str, Rule]) -> list[Rule]:
    """Return the rules in force at the end of a rule's chain."""
    chain = [rule]
    # The loop also takes the rules that are appended while it runs.
    for earlier in chain:
        chain += [by_id[name] for name in earlier.successors if by_id[name] not in chain]
    return [later for later in chain if later.in_force]


def _sentences_for(guide: Rule, successors: list[Rule], heading: str) -> list[str] | None:
    """Return what a file should say under a heading, or None if a person has to word it."""
    from akinator.formats.markdown.restating import means_the_same_under, worded_for
    from akinator.sources.registry import source_of

    sentences = []
    for rule in successors:
        # Agents load a tool's file as it is, so it is not copied into another.
        if not source_of(rule).is_record:
            continue
        if rule.holds_secret or rule.playbook is not None:
            return None
        for mandate in rule.mandates:
            if not means_the_same_under(mandate.text, mandate.heading, heading):
                return None
            sentences.append(" ".join(worded_for(guide, rule, mandate)))
    return sentences


def _message(rule: Rule, successors: list[Rule]) -> str:
    if not successors:
        return f"Agents still load this, but {rule.id} has ended. Take the sentence out."
    names = ", ".join(successor.id for successor in successors)
    return (
        f"Agents still load this, but {rule.id} is superseded by {names}. "
        "Replace the sentence, or take it out."
    )


CHECK = Check(find, [RETIRED_MANDATE])
