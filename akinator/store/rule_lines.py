"""Finding the rule that `FILE:LINE` names."""

from contextlib import suppress

from msgspec import structs

from akinator.formats.markdown.lead_ins import lead_in
from akinator.formats.markdown.restating import is_inverted, wording
from akinator.formats.markdown.sections import Page
from akinator.model.documents import Mandate, Rule
from akinator.model.errors import Refusal
from akinator.model.results import clipped
from akinator.sources.registry import source_of
from akinator.store.documents import Documents
from akinator.store.location import Location

_TITLE_CHARACTERS = 100
_QUOTED_CHARACTERS = 60


def rule_at(docs: Documents, location: Location, file: str, line: int) -> Rule | None:
    """Return the rule on a line, or None if the file holds no rule.

    A line of a record means the whole record. In a tool's file it means the rule that adopted it,
    or else the file's own rule with only the mandates of that line, and with `named_line` set.
    """
    rule = _rule_in(docs, location, file, line)
    if rule is None or source_of(rule).is_record:
        return rule
    mandates = _mandates_on(docs, rule, line)
    if free := [mandate for mandate in mandates if mandate in rule.mandates]:
        return _narrowed(rule, free)
    taker_id = next(taken.rule for taken in rule.given_up if taken.mandate in mandates)
    return _only_rule(docs, [taker_id])


def _rule_in(docs: Documents, location: Location, file: str, line: int) -> Rule | None:
    """Return the rule in a file, whose path may start at the root or at the current folder."""
    from_here = None
    with suppress(Refusal):
        from_here = _rule_of_path(docs, location, location.relative(file))
    if file.startswith(("./", "../")):
        return from_here
    from_root = _rule_of_path(docs, location, file)
    if from_root and from_here and from_root.file != from_here.file:
        raise Refusal(
            f"{file}:{line} is ambiguous: it could be in {from_root.file} or {from_here.file}",
            f"Type {from_root.id}:{line} or {from_here.id}:{line}.",
        )
    return from_root or from_here


def _rule_of_path(docs: Documents, location: Location, path: str) -> Rule | None:
    """Return the rule in a file, or in the file that it is a link to."""
    rule_ids = docs.matching("rule", path)
    if not rule_ids:
        with suppress(Refusal):
            real = location.inside(path).relative_to(location.root)
            rule_ids = docs.matching("rule", real.as_posix())
    return _only_rule(docs, rule_ids)


def _only_rule(docs: Documents, rule_ids: list[str]) -> Rule | None:
    rules = [rule for rule in docs.with_ids("rule", rule_ids) if isinstance(rule, Rule)]
    if len(rules) > 1:
        cause = f"{rules[0].file} and {rules[1].file} go by the same name"
        raise Refusal(cause, "Give one of them another id.")
    return next(iter(rules), None)


def _mandates_on(docs: Documents, rule: Rule, line: int) -> list[Mandate]:
    """Return the mandates that start on a line, or else the one that wraps onto it."""
    written = rule.written_mandates
    if starting := [mandate for mandate in written if mandate.line == line]:
        return starting
    earlier = [mandate for mandate in written if mandate.line < line]
    if earlier and _wraps_onto(Page(docs.text(rule)), earlier[-1], line):
        return [earlier[-1]]
    raise _no_mandate(rule, line)


def _wraps_onto(page: Page, mandate: Mandate, line: int) -> bool:
    for block in page.blocks:
        if block.line <= mandate.line and line <= block.last:
            above = [each.text for each in block.lines if mandate.line <= each.number < line]
            return wording(mandate.text) not in wording(" ".join(above))
    return False


def _no_mandate(rule: Rule, line: int) -> Refusal:
    remedy = "Write a rule of your own instead."
    if rule.written_mandates:
        nearest = min(rule.written_mandates, key=lambda mandate: abs(mandate.line - line))
        quoted = clipped(nearest.text, _QUOTED_CHARACTERS)
        remedy = f'The nearest is {rule.file}:{nearest.line}, "{quoted}"'
    return Refusal(f"{rule.file}:{line} holds no mandate", remedy)


def _narrowed(rule: Rule, mandates: list[Mandate]) -> Rule:
    """Return a file's rule as if it held only these mandates. What it caused is not theirs."""
    first = mandates[0]
    title = first.text.rstrip(".:")
    if is_inverted(first.text, first.heading):
        heading = first.heading.rstrip(": ")
        title = f"{heading}: {title}"
    else:
        heading = lead_in(rule.title, first.heading)
    return structs.replace(
        rule,
        title=clipped(title, _TITLE_CHARACTERS),
        mandates=tuple(structs.replace(mandate, heading=heading) for mandate in mandates),
        links=(),
        given_up=(),
        named_line=first.line,
    )
