"""Trying every capability under every injected fault."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import product

from msgspec import Struct

from akinator.evaluation.injection import FAULTS
from akinator.evaluation.measures import MeasurementStatus
from akinator.evaluation.probes import CAPABILITIES, Capability, Realism, Unmeasurable
from akinator.evaluation.scratch import Scratch, scratch
from akinator.evaluation.site import Site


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


def inject_faults() -> list[FaultInjectionRow]:
    """Return a row for each capability and fault, each from a new site in temporary storage."""
    with _quiet_router(), scratch() as storage:
        return [
            _try_capability(capability, fault_name, storage)
            for capability, fault_name in product(CAPABILITIES, FAULTS)
        ]


def _try_capability(capability: Capability, fault_name: str, storage: Scratch) -> FaultInjectionRow:
    status: MeasurementStatus
    expected = None
    try:
        with closing(Site(storage)) as site:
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
