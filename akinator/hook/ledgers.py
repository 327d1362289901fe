"""Which ledgers a step is about. A project can hold other work trees, and ledgers of their own."""

import os
from collections.abc import Iterator

from akinator.agents.hooks import protocol
from akinator.agents.hooks.glance import conversing_ledgers, named_root, own_ledgers
from akinator.store import finding
from akinator.store.finding import LedgerFolders


def roots_for(step: protocol.Step, event: protocol.HookEvent) -> list[str]:
    """Return the root of each ledger that a step is put to, nearest first."""
    files = _files_of(step)
    if not files or named_root(event):
        return [ledger.root for ledger in conversing_ledgers(event)]
    own = own_ledgers(event)
    return list(dict.fromkeys(root for file in files for root in _roots_above(file, own)))


def _files_of(step: protocol.Step) -> tuple[str, ...]:
    if isinstance(step, protocol.FileAccess | protocol.EndedEdit):
        return step.files
    if isinstance(step, protocol.PlannedEdit):
        return tuple(edit.file for edit in step.edits)
    return ()


def _roots_above(file: str, own: list[LedgerFolders]) -> Iterator[str]:
    """Yield the roots of the ledgers that govern a file, if it is in the agent's project."""
    own_roots = {ledger.root for ledger in own}
    clones = {_clone_of(ledger.top) for ledger in own if ledger.top}
    # A folder of the project may be a link to one outside, and the project may be behind a link.
    for folder in (os.path.dirname(file), os.path.dirname(os.path.realpath(file))):
        above = [os.path.realpath(each) for each in finding.upwards(folder)]
        # The rules of the tree around a work tree do not reach into it.
        top = next((each for each in above if _clone_of(each) in clones), "")
        if top:
            above = above[: above.index(top) + 1]
        elif own_roots.isdisjoint(above):
            # Another project's rules are not for this agent, and its log is not for this work.
            continue
        counterparts = {_counterpart(ledger, top) for ledger in own}
        for each in above:
            if each in own_roots or each in counterparts or finding.has_settings(each):
                yield each


def _clone_of(folder: str) -> str:
    """Return what the top levels of one clone's work trees share, or "" for another folder."""
    git_dir = finding.git_dir_of(folder)
    return git_dir and finding.common_dir(git_dir)


def _counterpart(ledger: LedgerFolders, top: str) -> str:
    """Return where a ledger's root is in a work tree of its clone."""
    if not top or not ledger.top:
        return ""
    return os.path.normpath(os.path.join(top, os.path.relpath(ledger.root, ledger.top)))
