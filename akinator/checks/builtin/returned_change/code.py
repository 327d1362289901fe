"""The code that this check reports."""

from akinator.checks.definition import Code

RETURNED_CHANGE = Code(
    name="returned-change",
    severity="warning",
    summary="A change that was reverted comes back",
    help="With `--since`: the change restores lines that an earlier revert took out. Make sure "
    "that the reason for the revert no longer holds, and then waive the line.",
)
