"""Trying every capability under every injected fault."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import product

from msgspec import Struct

from akinator.evaluation.injection import FAULTS
from akinator.evaluation.measures import MeasurementStatus
from akinator.evaluation.playbook_copies import PlaybookCopy, PlaybookSource, copy_playbook
from akinator.evaluation.probes import (
    CAPABILITIES,
    HAND_OVER,
    RULE_ANSWERS,
    Capability,
    Realism,
    Unmeasurable,
)
from akinator.evaluation.protocol import parse_budget
from akinator.evaluation.reasoner import Reasoner
from akinator.evaluation.roster import choose_candidates
from akinator.evaluation.scratch import Scratch, scratch
from akinator.evaluation.site import Site
from akinator.model.errors import Refusal
from akinator.store.context import Context
from akinator.store.refresh import Progress


class FaultInjectionRow(Struct, frozen=True):
    """How one capability did under one fault. `measured` means that it held."""

    capability: str
    fault: str
    status: MeasurementStatus
    part: str
    # Whether `part` was the product's own code or a stand-in.
    mode: Realism
    # This is null when the probe did not reach its end.
    expected: str | None
    observed: str
    playbook: PlaybookSource


def inject_faults(
    ctx: Context,
    candidate: str | None = None,
    *,
    budget: Sequence[str] = (),
    progress: Progress | None = None,
) -> list[FaultInjectionRow]:
    """Return a row for each capability and fault, each from a new site in temporary storage."""
    if budget and candidate is None:
        remedy = "Give the candidate that it is to limit."
        raise Refusal("there is a budget and no candidate", remedy, parameters=("candidate",))
    with _quiet_router(), scratch() as storage:
        playbook = copy_playbook(ctx, storage)
        capabilities = list(CAPABILITIES)
        if candidate is not None:
            capabilities[capabilities.index(HAND_OVER)] = _hand_over_to(candidate, budget, playbook)
        trials: Iterable[tuple[Capability, str]] = list(product(capabilities, FAULTS))
        if progress:
            trials = progress("Injecting faults", list(trials))
        rows = [_try_capability(*trial, storage, playbook) for trial in trials]
        return [*rows, *_untried_rules(playbook)]


def _hand_over_to(setting: str, budget: Sequence[str], playbook: PlaybookCopy) -> Capability:
    [candidate] = choose_candidates([setting], [], lambda: playbook.location)
    reasoner = Reasoner(candidate, parse_budget(budget))
    mode: Realism = "simulated" if candidate.is_built_in else "real"
    return HAND_OVER._replace(mode=mode, probe=reasoner.probe)


def _untried_rules(playbook: PlaybookCopy) -> Iterator[FaultInjectionRow]:
    """Yield a row for each active rule that the other rows say nothing about."""

    def row(status: MeasurementStatus, observed: str) -> FaultInjectionRow:
        return FaultInjectionRow(
            capability=RULE_ANSWERS.name,
            fault="normal",
            status=status,
            part=RULE_ANSWERS.part,
            mode=RULE_ANSWERS.mode,
            expected=None,
            observed=observed,
            playbook=playbook.source,
        )

    for broken in playbook.broken:
        yield row("failed", f"{broken.document.file} does not load: {broken.refusal.cause}")
    for rule in playbook.rules:
        if rule.id not in playbook.witnesses.covered:
            yield row("unmeasured", f"no situation was found that {rule.id} alone answers")


def _try_capability(
    capability: Capability, fault_name: str, storage: Scratch, playbook: PlaybookCopy
) -> FaultInjectionRow:
    status: MeasurementStatus
    expected = None
    try:
        with closing(Site(storage, playbook)) as site:
            result = capability.probe(site, FAULTS[fault_name])
    except Unmeasurable as reason:
        status = "unmeasured"
        observed = str(reason)
    except Exception as error:
        # Whatever a fault breaks is a result, and must not hide the other rows.
        status = "failed"
        observed = f"{type(error).__name__}: {error}"
    else:
        expected = result.expected
        observed = result.observed
        status = "measured" if observed == expected else "failed"
    return FaultInjectionRow(
        capability=capability.name,
        fault=fault_name,
        status=status,
        part=capability.part,
        mode=capability.mode,
        expected=expected,
        observed=observed,
        playbook=playbook.source,
    )


@contextmanager
def _quiet_router() -> Iterator[None]:
    """Keep the router's warnings about the faults off stderr, where they go without a handler."""
    logger = logging.getLogger("akinator.router")
    handler = logging.NullHandler()
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
