"""Files of the ledger that the checkout leaves out, and that no check could read."""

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
    summary="Part of the ledger is not checked out",
    help="A sparse checkout or an empty submodule leaves out files of the ledger, so they and "
    "the links to them were not checked. Run `git sparse-checkout add` or `git submodule update`.",
)


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield a finding for each empty submodule, and one for all that a sparse checkout omits."""
    sparse = []
    for gap in gaps.outside_checkout(inspection.ctx, (*DOCUMENTS, "log")):
        if gap.kind == "sparse":
            sparse.append(gap.file)
        else:
            yield OUTSIDE_CHECKOUT.finding(gap.file, 1, gap.message)
    if sparse:
        message = (
            f"This sparse checkout leaves out {counted(len(sparse), 'file')} of the ledger, which "
            "could not be checked. Run `git sparse-checkout add FOLDER`, or check a full checkout."
        )
        yield OUTSIDE_CHECKOUT.finding(sparse[0], 1, message)


# It limits what the other checks can see, so it is reported even when it is old.
CHECK = Check(find, [OUTSIDE_CHECKOUT], knows_what_is_new=True)
