"""The methods of `Ledger` for knowledge."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import akinator
from akinator.ledger.base import LedgerBase, as_list
from akinator.model.choices import (
    KnowledgeKind,
    KnowledgeStatus,
)
from akinator.model.results import Recorded


class KnowledgeMethods(LedgerBase):
    """Knowledge."""

    def knowledge(
        self, *, status: KnowledgeStatus | None = None, kind: KnowledgeKind | None = None
    ) -> list[akinator.KnowledgeRow]:
        """List knowledge, newest first, with today's status and validity.

        :param status: Only the knowledge with this status.
        :param kind: Only the knowledge of this kind.
        """
        from akinator.knowledge import listing

        return self._read(listing.knowledge, status=status or "", kind=kind or "")

    def add_knowledge(
        self,
        statement: str,
        *,
        kind: KnowledgeKind = "lesson",
        how: str = "",
        scope: str | Sequence[str] = (),
        category: str = "",
        env: Mapping[str, str] = {},
        evidence: str | Sequence[str] = (),
        expires: str = "",
        anchors: str | Sequence[str] = (),
        supersedes: str | Sequence[str] = (),
        order: str | Sequence[str] = (),
        grants: str = "",
        accept: bool = False,
    ) -> Recorded:
        """Add knowledge. It is a candidate until it is accepted.

        :param statement: What is known, in a sentence or two.
        :param kind: What kind of knowledge it is.
        :param how: The concrete steps, which a briefing gives whole or not at all.
        :param scope: Globs of the files that it is for.
        :param category: Give it only to work of this category.
        :param env: Give it only where the environment has these values.
        :param evidence: Ids of the records that show it.
        :param expires: The date on which briefings stop giving it.
        :param anchors: Files whose change makes it stale.
        :param supersedes: Ids of the knowledge that it replaces once it is accepted.
        :param order: Orders of work, each as `X after Y`.
        :param grants: A class of decision that it may approve. Only the owner may give this.
        :param accept: Accept it at once.
        """
        from akinator.knowledge import authoring

        return self._write(
            authoring.add,
            statement,
            kind=kind,
            how=how,
            scope=as_list(scope),
            category=category,
            env=env,
            evidence=as_list(evidence),
            expires=expires,
            anchors=as_list(anchors),
            supersedes=as_list(supersedes),
            order=as_list(order),
            grants=grants,
            accept=accept,
        )

    def accept_knowledge(self, records: str | Sequence[str], *, why: str = "") -> Recorded:
        """Put candidates, or retired knowledge, in force.

        :param records: Ids of the knowledge.
        :param why: The reason, for the log.
        """
        from akinator.knowledge import upkeep

        return self._write(upkeep.accept, as_list(records), why=why)

    def confirm_knowledge(
        self,
        records: str | Sequence[str],
        *,
        env: Mapping[str, str] = {},
        expires: str = "",
        why: str = "",
    ) -> Recorded:
        """Record that knowledge is still true, with its anchors as they are now.

        :param records: Ids of the knowledge.
        :param env: The environment in which it was found true.
        :param expires: The date on which briefings stop giving it.
        :param why: The reason, for the log.
        """
        from akinator.knowledge import upkeep

        return self._write(upkeep.confirm, as_list(records), env=env, expires=expires, why=why)

    def retire_knowledge(self, records: str | Sequence[str], *, why: str = "") -> Recorded:
        """End knowledge. Its file stays, and so does all that cites it.

        :param records: Ids of the knowledge.
        :param why: The reason, for the log.
        """
        from akinator.knowledge import upkeep

        return self._write(upkeep.retire, as_list(records), why=why)
