"""The methods of `Ledger` for starts and briefings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import akinator
from akinator.ledger.base import LedgerBase, as_list
from akinator.model import limits


class BriefingMethods(LedgerBase):
    """Starts and briefings."""

    def start(
        self,
        work: str,
        *,
        paths: str | Sequence[str] = (),
        category: str = "",
        about: str = "",
        env: Mapping[str, str] = {},
        run: str = "",
        refs: str | Sequence[str] = (),
        budget: int = limits.BRIEFING_CHARACTERS,
        resume: bool = False,
        scoped: bool = True,
    ) -> akinator.Briefing:
        """Start a piece of work: return its briefing, and record what it was given.

        :param work: The work's name, which is the same on every attempt.
        :param paths: The files or folders that it touches. Without any, it may touch all.
        :param category: Its category, which is matched whole.
        :param about: What it is about. Of many lessons, only those that match are given.
        :param env: Facts about the environment, which add to `AKINATOR_ENV`.
        :param run: The run that it is a part of.
        :param refs: Ids of the records that it is about.
        :param budget: The briefing's greatest length, in characters.
        :param resume: Continue work that has had its briefing.
        :param scoped: When false, records that have a scope are kept back for `extend_start`.
        """
        from akinator.briefing import briefing

        return self._write(
            briefing.start,
            work,
            paths=as_list(paths),
            category=category,
            about=about,
            env=env,
            run=run,
            refs=as_list(refs),
            budget=budget,
            resume=resume,
            scoped=scoped,
        )

    def briefing(
        self,
        work: str,
        *,
        paths: str | Sequence[str] = (),
        category: str = "",
        about: str = "",
        env: Mapping[str, str] = {},
        budget: int = limits.BRIEFING_CHARACTERS,
        scoped: bool = True,
    ) -> akinator.Briefing:
        """Return the briefing that a start would choose. Nothing is withheld or logged.

        :param work: The work's name, which is the same on every attempt.
        :param paths: The files or folders that it touches. Without any, it may touch all.
        :param category: Its category, which is matched whole.
        :param about: What it is about. Of many lessons, only those that match are given.
        :param env: Facts about the environment, which add to `AKINATOR_ENV`.
        :param budget: The briefing's greatest length, in characters.
        :param scoped: When false, records that have a scope are kept back for `extend_start`.
        """
        from akinator.briefing import briefing

        return self._read(
            briefing.preview,
            work,
            paths=as_list(paths),
            category=category,
            about=about,
            env=env,
            budget=budget,
            scoped=scoped,
        )

    def extend_start(
        self, start_id: str, paths: str | Sequence[str], *, budget: int = limits.BRIEFING_CHARACTERS
    ) -> akinator.Briefing:
        """Add to a start the records that are scoped to some paths and are new to it.

        The briefing's text is empty if there are none.

        :param start_id: The id of the start.
        :param paths: The files or folders that the work has come to touch.
        :param budget: The briefing's greatest length, in characters.
        """
        from akinator.briefing import briefing

        return self._write(briefing.extend, start_id, as_list(paths), budget=budget)

    def briefing_again(
        self, start_id: str, *, budget: int = limits.BRIEFING_CHARACTERS
    ) -> akinator.Briefing:
        """Return what a start was given and is still in force. Nothing is logged.

        :param start_id: The id of the start.
        :param budget: The briefing's greatest length, in characters.
        """
        from akinator.briefing import briefing

        return self._read(briefing.again, start_id, budget=budget)

    def plan(
        self,
        items: str | Sequence[str],
        *,
        easy_first: bool = False,
        categories: Mapping[str, str] = {},
        env: Mapping[str, str] = {},
    ) -> list[akinator.Step]:
        """Put work in the order that rules and lessons declare.

        Each place goes to the earliest item that has nothing left to wait for.

        :param items: The names of the pieces of work.
        :param easy_first: Put the categories with the best record first.
        :param categories: The category of each item that was never started.
        :param env: Facts about the environment, which add to `AKINATOR_ENV`.
        """
        from akinator.briefing import planning

        return self._read(
            planning.plan, as_list(items), easy_first=easy_first, categories=categories, env=env
        )
