"""Files of the ledger that a sparse checkout leaves out, and that no check could read."""

from collections.abc import Iterator

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding
from akinator.model.results import counted
from akinator.store import gaps
from akinator.store.index import DOCUMENTS

OUTSIDE_CHECKOUT = Code(
    name="outside-checkout",
    severity="warning",
    summary="Part of the ledger lies outside a sparse checkout",
    help="A sparse checkout leaves out files of the ledger, so they and the links to them were "
    "not checked. Add their folders with `git sparse-checkout add`.",
)


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield one finding for all such files, since there may be thousands."""
    left_out = list(gaps.outside_checkout(inspection.ctx, (*DOCUMENTS, "log")))
    if not left_out:
        return
    message = (
        f"This sparse checkout leaves out {counted(len(left_out), 'file')} of the ledger, which "
        "could not be checked. Run `git sparse-checkout add FOLDER`, or check a full checkout."
    )
    yield OUTSIDE_CHECKOUT.finding(left_out[0].file, 1, message)


# It limits what the other checks can see, so it is reported even when it is old.
CHECK = Check(find, [OUTSIDE_CHECKOUT], knows_what_is_new=True)
