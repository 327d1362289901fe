"""How records stand today where their status does not say so, and the counts that follow."""

from collections.abc import Mapping, Sequence

from akinator.knowledge.listing import KnowledgeRow
from akinator.model.documents import Rule
from akinator.playbook.book import CLOSED
from akinator.playbook.status import PlaybookRuleStatus, PlaybookStatus
from akinator.store.context import Context
from akinator.trials.effect import Effect


def standings(
    rules: Sequence[Rule], lessons: Sequence[KnowledgeRow], playbook: PlaybookStatus | None
) -> dict[str, str]:
    """Return a word for each record whose status alone would mislead."""
    words: dict[str, str] = {}
    for lesson in lessons:
        if lesson.status == "accepted" and lesson.validity != "valid":
            words[lesson.id] = lesson.validity
    if playbook is None:
        # Only the playbook knows whether one of its rules is approved, or was suspended.
        for rule in rules:
            if rule.playbook is not None and rule.in_force:
                words[rule.id] = "unchecked"
        return words
    for promoted in playbook.rules:
        if word := _playbook_standing(promoted):
            words[promoted.id] = word
    return words


def _playbook_standing(rule: PlaybookRuleStatus) -> str:
    if rule.status in CLOSED:
        return ""
    if rule.status == "broken":
        return "broken"
    if rule.suspended:
        return "suspended"
    if rule.status == "active" and not rule.acts:
        return "not acting"
    return ""


def count_rules_in_force(rules: Sequence[Rule], words: Mapping[str, str]) -> int:
    """Count the active rules that nothing stops. `words` is what `standings` returned."""
    return sum(rule.in_force and rule.id not in words for rule in rules)


def lessons_in_use(lessons: Sequence[KnowledgeRow]) -> set[str]:
    """Return the knowledge that a briefing may give. It gives stale knowledge, with a caution."""
    return {
        lesson.id
        for lesson in lessons
        if lesson.status == "accepted" and lesson.validity != "expired"
    }


def count_helping(effects: Sequence[Effect], in_use: set[str]) -> int:
    """Count the lessons in use that a trial has shown to help."""
    return sum(effect.verdict == "helps" and effect.id in in_use for effect in effects)


def count_open_problems(ctx: Context, unresolved: int) -> int:
    """Take those that a correction withdrew off the number of unresolved problems."""
    withdrawn = ctx.log.with_ids(ctx.log.withdrawn())
    corrected = sum(entry.type == "problem" and entry.status != "resolved" for entry in withdrawn)
    return unresolved - corrected


def count_promoted(playbook: PlaybookStatus | None) -> int:
    """Count the playbook's rules that were neither turned down nor ended."""
    if playbook is None:
        return 0
    return sum(rule.status not in CLOSED for rule in playbook.rules)
