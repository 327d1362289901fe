"""What the runtime's compiler refuses. Nothing is proposed, run or exported that it would."""

from collections.abc import Iterator

from akinator.model.errors import Refusal
from akinator.playbook.conditions import condition
from akinator.playbook.definition import UNKNOWN_DIAGNOSIS, Definition, PlaybookAnswer
from akinator.playbook.spec import Spec

_HIGHEST_RISK = 2


def answer_errors(answer: PlaybookAnswer, spec: Spec) -> Iterator[str]:
    """Yield each reason why no rule may give this answer."""
    yield from _diagnosis_errors(answer.diagnosis, spec)
    yield from _action_errors(answer, spec)


def rule_errors(rule: Definition, spec: Spec) -> Iterator[str]:
    """Yield each reason why the runtime would not load this rule."""
    yield from answer_errors(rule.answer, spec)
    yield from _condition_errors(rule, spec)
    yield from _range_errors(rule)
    sources = rule.provenance.source_episodes
    if len(set(sources)) < len(sources):
        yield "provenance.sourceEpisodes repeats an id"


def _diagnosis_errors(diagnosis: str, spec: Spec) -> Iterator[str]:
    if diagnosis == UNKNOWN_DIAGNOSIS:
        yield "the diagnosis `unknown` cannot have a rule"
    elif diagnosis not in spec.diagnoses:
        yield f"the diagnosis {diagnosis} is not in the spec's diagnosisCatalog"
    elif diagnosis not in spec.settle:
        yield f"the diagnosis {diagnosis} has no entry in promotion.settleWindows"


def _action_errors(answer: PlaybookAnswer, spec: Spec) -> Iterator[str]:
    name = answer.intent
    intent = spec.intents.get(name)
    if intent is None:
        yield f"the spec declares no intent {name}"
        return
    if answer.preset not in intent.presets:
        yield f"the intent {name} declares no preset {answer.preset!r}"
    if not _is_allowed(answer, spec):
        yield f"promotion.remedyMap does not allow {name} ({answer.preset}) for {answer.diagnosis}"
    if int(intent.risk[1:]) > _HIGHEST_RISK:
        highest = f"R{_HIGHEST_RISK}"
        yield f"the intent {name} has risk {intent.risk}, and a rule may take {highest} at most"
    if intent.emergency:
        yield f"the intent {name} is an emergency action"
    if intent.safety_function:
        yield f"the intent {name} is a safety function"


def _is_allowed(answer: PlaybookAnswer, spec: Spec) -> bool:
    """Return whether `remedyMap` allows an answer. It allows all for a diagnosis that it lacks."""
    if answer.diagnosis not in spec.remedies:
        return True
    return any(
        action.intent == answer.intent and action.preset in ("", answer.preset)
        for action in spec.remedies[answer.diagnosis]
    )


def _condition_errors(rule: Definition, spec: Spec) -> Iterator[str]:
    try:
        reads = condition(rule.when, spec.features).reads
    except Refusal as refusal:
        yield refusal.cause
        return
    for name in sorted(rule.cap.keys() - {*reads, *spec.context}):
        yield (
            f"it caps {name}, which `when` does not read "
            "and promotion.contextFeatures does not list"
        )


def _range_errors(rule: Definition) -> Iterator[str]:
    for part, ranges in {"cap": rule.cap, "envelope": rule.envelope}.items():
        for name, limits in ranges.items():
            if limits.min > limits.max:
                yield f"the {part} of {name} has its min above its max"
    for name, seen in rule.envelope.items():
        cap = rule.cap.get(name)
        if cap is None:
            yield f"{name} has an envelope but no cap"
        elif seen.min < cap.min or seen.max > cap.max:
            yield f"the envelope of {name} is outside its cap"
