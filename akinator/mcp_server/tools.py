"""The MCP tools.

Each docstring and field description is what an agent reads to choose and call a tool.
"""

# ruff: noqa: B006
# The SDK publishes each default in the schema, and no list here is changed.

from typing import Annotated

from pydantic import Field

from akinator.formats.new_text import is_announcement
from akinator.ledger.vetted import VettedLedger
from akinator.mcp_server import answers
from akinator.model.choices import KnowledgeKind, OutcomeResult
from akinator.model.entries import Role
from akinator.model.results import Recorded

Id = Annotated[
    str, Field(description="A record's id, such as rule/07, failure/slow-backfill, k-… or a-….")
]
Paths = Annotated[
    list[str],
    Field(
        description="Files or folders, from the project's root. They need not exist.",
        max_length=100,
    ),
]


class Tools:
    """One method for each tool. It parses, calls the ledger and renders."""

    def __init__(self, ledger: VettedLedger) -> None:
        self._ledger = ledger

    def briefing(
        self,
        work: Annotated[
            str,
            Field(
                description="A short name for the task, the same on every attempt: fix-backfill."
            ),
        ],
        paths: Paths = [],
        about: Annotated[
            str, Field(description="A sentence on the task, to find the lessons that bear on it.")
        ] = "",
        category: Annotated[
            str, Field(description="The kind of work, if this project uses categories.")
        ] = "",
    ) -> str:
        """Call once before a task.

        Gives the rules, lessons and known dead ends for it, and records its start. Keep the start's
        id (a-…) from the first line for report_outcome. Skip this if you were given a start.
        """
        briefing = self._ledger.start(work, paths=paths, about=about, category=category)
        return "\n\n".join([briefing.text, *briefing.notes])

    def rules_for_paths(self, paths: Paths) -> str:
        """Call before creating or changing files.

        Gives the rules in force for them, with their mandates.
        """
        return self._ledger.rules_in_words(paths, answers.LIMIT) or "No rule governs these paths."

    def search(
        self,
        text: Annotated[
            str, Field(description="A few words or a sentence, such as part of an error.")
        ],
        limit: Annotated[int, Field(description="The most records to list.", ge=1, le=40)] = 10,
    ) -> str:
        """Search rules, failures, lessons and decisions.

        Use it when you meet an error: someone may have solved it.
        """
        return answers.found(self._ledger.search(text, limit=limit))

    def show(self, id: Id) -> str:
        """Read one record in full, with today's status, what it cites and what came of it."""
        return answers.shown(self._ledger.show(id))

    def lineage(self, id: Id) -> str:
        """Trace why a record exists and what it led to.

        Gives the failures, rules, lessons and decisions linked to it.
        """
        return answers.lineage(self._ledger.graph(id))

    def evolve_brief(
        self,
        rules: Annotated[
            list[str], Field(description="One rule, or two that conflict: an id or FILE:LINE.")
        ],
    ) -> str:
        """Read this when a rule is in your way.

        Gives what it protects, what it cost, and what a replacement must satisfy.
        """
        return self._ledger.evolve(*rules).text

    def report_failure(
        self,
        title: Annotated[
            str,
            Field(description="What went wrong, in one line. A known title counts as a repeat."),
        ],
        symptom: Annotated[str, Field(description="What you saw, with the error's own words.")],
        trigger: Annotated[str, Field(description="What set it off.")] = "",
        cause: Annotated[str, Field(description="The root cause, if you found it.")] = "",
        fix: Annotated[
            str, Field(description="What fixed it, with the exact command or change.")
        ] = "",
        commit: Annotated[str, Field(description="The commit that fixed or reverted it.")] = "",
    ) -> str:
        """Record something that went wrong and could happen again, for a supervisor to review.

        Secrets are redacted.
        """
        recorded = self._ledger.add_failure(
            title, symptom=symptom, trigger=trigger, cause=cause, fix=fix, commit=commit
        )
        # These notes name only files and ids, and say whether the failure was known.
        return self._recorded(recorded, *recorded.notes)

    def report_outcome(
        self,
        id: Annotated[
            str, Field(description="The start's id (a-…) from the briefing, or the work's name.")
        ],
        result: Annotated[
            OutcomeResult,
            Field(
                description="confirmed only if a check passed; "
                "acknowledged if it is done but not verified."
            ),
        ],
        note: Annotated[str, Field(description="The check that you ran, or how it failed.")] = "",
    ) -> str:
        """Call when a task ends, also when it failed or you gave up.

        Outcomes show which lessons help.
        """
        return self._recorded(self._ledger.outcome([id], result=result, note=note))

    def propose_lesson(
        self,
        statement: Annotated[
            str, Field(description="What the next agent should know, in a sentence or two.")
        ],
        how: Annotated[
            str, Field(description="The exact commands, paths or flags that made it work.")
        ] = "",
        kind: Annotated[
            KnowledgeKind,
            Field(
                description="A fact holds only in this environment. "
                "A ban is an approach known to fail."
            ),
        ] = "lesson",
        scope: Annotated[
            list[str], Field(description="Globs of the files that it is about; none for all.")
        ] = [],
        evidence: Annotated[
            list[str], Field(description="Ids of the failures or outcomes that show it.")
        ] = [],
    ) -> str:
        """Propose something that you learned.

        No briefing gives it until a supervisor accepts it.
        """
        recorded = self._ledger.add_knowledge(
            statement, how=how, kind=kind, scope=scope, evidence=evidence
        )
        return self._recorded(recorded, "It is a candidate until a supervisor accepts it.")

    def decide(
        self,
        text: Annotated[str, Field(description="The decision, in one line.")],
        why: Annotated[str, Field(description="The reason.")] = "",
        on: Annotated[
            list[str], Field(description="Ids of the rules, lessons or failures that it rests on.")
        ] = [],
        refs: Annotated[list[str], Field(description="Ids of the records that it is about.")] = [],
        decision_class: Annotated[str, Field(description="Its class, such as deploy.")] = "general",
        approved_by: Annotated[
            str, Field(description="For a guarded class, the id of the owner's grant.")
        ] = "",
    ) -> str:
        """Record a decision and what it rests on. Citing a record gives no authority."""
        recorded = self._ledger.decide(
            text, why=why, on=on, refs=refs, cls=decision_class, approved_by=approved_by
        )
        return self._recorded(recorded)

    def accept_lesson(
        self,
        ids: Annotated[list[str], Field(description="The candidates' ids (k-…).")],
        why: Annotated[str, Field(description="The reason, for the log.")] = "",
    ) -> str:
        """Put candidates in force, so that briefings give them.

        Read each with show first: a worker wrote it.
        """
        return self._recorded(self._ledger.accept_knowledge(ids, why=why))

    def _recorded(self, recorded: Recorded, *for_workers: str) -> str:
        """Return the new record's id, and the notes that this role may read."""
        notes = recorded.notes
        # The ledger's notes may quote another worker's candidate.
        if self._ledger.role == Role.WORKER:
            notes = list(dict.fromkeys([*for_workers, *filter(is_announcement, notes)]))
        return "\n".join([f"Recorded {recorded.id}", *notes])
