"""What is said of an imported failure in a file beside it: that it came back, or is dismissed.

Two branches that import one commit must write the same bytes under the same name, or git cannot
merge them. So whatever depends on more than that commit's ancestors has a file of its own.
"""

from pathlib import PurePosixPath

from akinator.model.config import CAME_BACK_SUFFIX, DISMISSED_SUFFIX
from akinator.model.documents import Failure
from akinator.model.errors import Refusal
from akinator.model.results import Recorded
from akinator.store.context import Context

# An imported failure's name ends with this much of its fix's id.
ID_DIGITS_IN_NAME = 8


def has_come_back(ctx: Context, failure: Failure) -> bool:
    """Return whether the change that a failure's fix reverted is marked as having returned."""
    return bool(failure.imported) and ctx.write.exists(_came_back_file(failure))


def mark_came_back(ctx: Context, failure: Failure) -> None:
    """Note that the change which a failure's fix reverted has returned."""
    told = f"The change that commit {failure.commits.fix} reverted came back.\n"
    ctx.write.put(_came_back_file(failure), told)


def _came_back_file(failure: Failure) -> str:
    return failure.file.removesuffix(".md") + CAME_BACK_SUFFIX


def dismissed_commits(ctx: Context) -> set[str]:
    """Return the start of the id of each commit whose failure was dismissed."""
    names = ctx.write.names_in(ctx.config.folders.failures)
    dismissed = [name for name in names if name.endswith(DISMISSED_SUFFIX)]
    return {name.removesuffix(DISMISSED_SUFFIX)[-ID_DIGITS_IN_NAME:] for name in dismissed}


def dismiss(ctx: Context, failure: str) -> Recorded:
    """Take an imported failure out of the ledger for good. Its text stays, under another name."""
    ctx.require_supervisor("dismiss a failure")
    if dismissed := _dismissed_file(ctx, failure):
        return Recorded(_id_of(dismissed), [f"It is dismissed already: {dismissed}."])
    found = ctx.records.failure(failure)
    # The name may be that of a part, and the failure that it leads to is not what was meant.
    if parts := ctx.docs.merges.merged_into([found.id]):
        raise Refusal(
            f"{parts[0].id} was merged into {found.id}",
            "Take `merged_into` out of that file first.",
            file=parts[0].file,
        )
    if not found.imported or not found.commits.fix:
        raise Refusal(f"{found.id} was not imported from git", "Edit it, or merge it into another.")
    if citing := _first_citing(ctx, found):
        raise Refusal(f"{citing} names {found.id}", "Take it out of that record first.")
    name = found.file.rpartition("/")[2].removesuffix(".md")
    # Its owner may have renamed the file, and the next import goes by this ending.
    ending = f"-{found.commits.fix[:ID_DIGITS_IN_NAME]}"
    kept = f"{ctx.config.folders.failures}/{name.removesuffix(ending)}{ending}{DISMISSED_SUFFIX}"
    ctx.write.create(kept, ctx.write.read(found.file) or "")
    ctx.write.put(found.file, None)
    ctx.write.put(_came_back_file(found), None)
    note = f"Moved it to {kept}, so no import adds it again. To undo that, give it its old name."
    return Recorded(found.id, [note])


def _dismissed_file(ctx: Context, typed: str) -> str:
    """Return the file of the one dismissed failure that a name means, if it means no other."""
    folder = ctx.config.folders.failures
    start = typed.removeprefix("failure/")
    names = [name for name in ctx.write.names_in(folder) if name.startswith(start)]
    if not start or len(names) != 1 or not names[0].endswith(DISMISSED_SUFFIX):
        return ""
    if ctx.docs.matching("failure", typed):
        return ""
    return f"{folder}/{names[0]}"


def _id_of(dismissed_file: str) -> str:
    return f"failure/{PurePosixPath(dismissed_file).stem}"


def _first_citing(ctx: Context, failure: Failure) -> str:
    """Return the id of a record whose link would break without a failure, or ""."""
    links = [
        *ctx.docs.links("rule", "caused", "introduced_by"),
        *ctx.docs.links("knowledge", "evidence"),
    ]
    return next((link.source for link in links if link.target == failure.id), "")
