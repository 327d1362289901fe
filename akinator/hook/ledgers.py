"""Which ledgers an event is about. A project can hold other work trees, and other ledgers."""

import os
from collections.abc import Iterator

from akinator.agents.hooks.protocol import HookEvent
from akinator.agents.memory_files import memory_file
from akinator.store import finding
from akinator.store.finding import LedgerFolders, find_ledger


def named_root(event: HookEvent) -> str:
    """Return the root that the hook's command or its environment names, or ""."""
    return event.root or os.environ.get("AKINATOR_ROOT", "")


def own_ledgers(event: HookEvent) -> list[LedgerFolders]:
    """Return the ledgers around the agent's folders, or else the one that was named."""
    if named := named_root(event):
        return [find_ledger(os.path.realpath(named), is_root=True)]
    folders = map(os.path.realpath, dict.fromkeys(event.folders))
    return list(dict.fromkeys(find_ledger(folder) for folder in folders if os.path.isdir(folder)))


def conversing_ledgers(event: HookEvent, own: list[LedgerFolders]) -> list[LedgerFolders]:
    """Return the ledgers that hold the conversation, or else the one around the agent.

    The agent's shell may have moved into a nested ledger, a submodule, or out of the project. The
    outermost ledger comes last.
    """
    outer = []
    if not named_root(event):
        outer = [find_ledger(each.top) for each in own if each.top not in ("", each.root)]
    holding: dict[str, LedgerFolders] = {}
    for ledger in [*own, *outer]:
        if os.path.isfile(memory_file(ledger.shared, event.session)):
            # Work trees of one clone share the conversation, and the agent's own answers for it.
            holding.setdefault(ledger.shared, ledger)
    return list(holding.values()) or own[:1]


def roots_above(file: str, own: list[LedgerFolders]) -> Iterator[str]:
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
