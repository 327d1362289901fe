"""What the runtime's compiler refuses, so that nothing is proposed, run or exported that it would not load."""

from collections.abc import Iterator

from akinator.model.errors import Refusal
from akinator.playbook.conditions import condition
from akinator.playbook.definition import Definition, PlaybookAnswer
from akinator.playbook.spec import Spec


def answer_faults(answer: PlaybookAnswer, spec: Spec) -> Iterator[str]:
    """Why no rule may give this answer."""
    diagnosis, name, preset = answer
    if diagnosis == "unknown":
        yield "the diagnosis `unknown` cannot have a rule"
    elif diagnosis not in spec.diagnoses:
        yield f"the diagnosis {diagnosis} is not in the spec's diagnosisCatalog"
    elif diagnosis not in spec.settle:
        yield f"the diagnosis {diagnosis} has no entry in promotion.settleWindows"
    if (intent := spec.intents.get(name)) is None:
        yield f"the spec declares no intent {name}"
        return
    if preset not in intent.presets:
        yield f"the intent {name} declares no preset {preset!r}"
    if diagnosis in spec.remedies and not {(name, preset), (name, "")} & set(
        spec.remedies[diagnosis]
    ):
        yield f"promotion.remedyMap does not allow {name} ({preset}) for {diagnosis}"
    if int(intent.risk[1:]) >= 3:
        yield f"the intent {name} has risk {intent.risk}, and a rule may take R2 at most"
    if intent.emergency:
        yield f"the intent {name} is an emergency action"
    if intent.safety_function:
        yield f"the intent {name} is a safety function"


def rule_faults(rule: Definition, spec: Spec) -> Iterator[str]:
    yield from answer_faults(rule.answer, spec)
    try:
        cappable = {*condition(rule.when, spec.features).reads, *spec.context}
    except Refusal as refusal:
        yield refusal.cause
    else:
        for name in sorted(rule.cap.keys() - cappable):
            yield f"it caps {name}, which `when` does not read and promotion.contextFeatures does not list"
    for part, ranges in (("cap", rule.cap), ("envelope", rule.envelope)):
        yield from (
            f"the {part} of {name} has its min above its max"
            for name, it in ranges.items()
            if it.min > it.max
        )
    for name, seen in rule.envelope.items():
        if name not in rule.cap:
            yield f"{name} has an envelope but no cap"
        elif seen.min < rule.cap[name].min or seen.max > rule.cap[name].max:
            yield f"the envelope of {name} is outside its cap"
    if len(set(rule.provenance.source_episodes)) < len(rule.provenance.source_episodes):
        yield "provenance.sourceEpisodes repeats an id"
