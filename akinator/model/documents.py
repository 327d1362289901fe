"""The records that live in Markdown files: what holds now."""

from datetime import datetime
from typing import Any, ClassVar, Literal, get_args

from msgspec import Struct, field

from akinator.model.choices import DeclaredKnowledgeStatus, KnowledgeKind
from akinator.model.patterns import Forbidden
from akinator.model.times import parse_time

LinkField = Literal[
    "supersedes",
    "superseded_by",
    "partly_superseded_by",
    "caused",
    "introduced_by",
    "evidence",
    "problem",
    "merged_into",
]

KNOWLEDGE_KINDS: tuple[KnowledgeKind, ...] = get_args(KnowledgeKind)
KNOWLEDGE_STATUSES: tuple[DeclaredKnowledgeStatus, ...] = get_args(DeclaredKnowledgeStatus)

# A rule with one of these statuses has never been in force, or is no longer.
PENDING_STATUSES = ("draft", "proposed", "rejected")
ENDED_STATUSES = ("retired", "deprecated")


class Link(Struct, frozen=True, array_like=True, gc=False):
    """A frontmatter field's mention of another record.

    `ref` is qualified, as in `rule/4`, but has not been looked up.
    """

    field: LinkField
    ref: str
    line: int


class Mandate(Struct, frozen=True, array_like=True, gc=False):
    """One demand of a rule, on one line.

    `heading` is the heading or lead-in above it, such as "Do NOT".
    """

    text: str
    line: int
    heading: str = ""
    # For a table's row, the text of the cells that give orders. The other cells only describe.
    orders: str = ""
    # The text with its line breaks, where they mean something, as between commands.
    on_lines: str = ""
    # The line of the code block that it leads in to, and that code if it is short.
    example_line: int = 0
    example: str = ""

    @property
    def as_typed(self) -> str:
        """The text to pass on, which may have several lines."""
        return self.on_lines or self.text


class Mechanism(Struct, frozen=True, array_like=True, gc=False):
    """A `path` or `path::test` that a rule names under Enforcement."""

    target: str
    line: int


class Order(Struct, frozen=True, array_like=True, gc=False):
    """Work whose name matches the wildcard `first` comes before work that matches `then`."""

    first: str
    then: str


class Origin(Struct, frozen=True, omit_defaults=True, gc=False):
    """The sentences of a tool's file from which a rule was made, as they then stood."""

    file: str
    mandates: tuple[str, ...]
    heading: str = ""
    # The file had the same words under another heading too, so only this heading counts.
    repeated: bool = False


class GivenUp(Struct, frozen=True, gc=False):
    """A mandate of a tool's file, and the id of the numbered rule that now answers for it."""

    mandate: Mandate
    rule: str


class Statement(Struct, frozen=True, gc=False):
    """A tool's file that states all of a numbered rule, and the source that reads it."""

    file: str
    source: str


class _Document(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type", gc=False):
    """What every Markdown record has. `digest` changes when its statement or mandates do."""

    type: ClassVar[str]

    id: str
    file: str
    title: str
    links: tuple[Link, ...] = ()
    digest: str = ""
    # The index sets it, so that only such a record has to be searched before an agent is given it.
    holds_secret: bool = False

    def refs(self, field: LinkField) -> list[str]:
        """Return the ids that one field mentions."""
        return [link.ref for link in self.links if link.field == field]


class Rule(_Document, frozen=True, kw_only=True, tag="rule"):
    """A rule of the ledger's own, or another tool's rule file.

    A parser gives `status` as declared, in lower case, and reads none or `accepted` as `active`.
    The store then turns it to `superseded` and fills in `successors`, since that takes the whole
    ledger.
    """

    type: ClassVar[str] = "rule"

    status: str = "active"
    successors: tuple[str, ...] = ()
    # The name of the source that read it: see `akinator.sources.registry`.
    source: str = "ledger"
    scope: tuple[str, ...] = ()
    scope_line: int = 1
    # Its own tool attaches it only when asked to, so it governs no path by itself.
    on_request: bool = False
    # Globs for files that only some of its tool's programs attach it to. It governs those too, but
    # they are not shown, exported or compared with other scopes.
    wider_scope: tuple[str, ...] = ()
    # The agents from which its file keeps it, as Copilot's `excludeAgent` names them.
    excluded_agents: tuple[str, ...] = ()
    # The tools that get its words from another file, such as one that imports it.
    also_loaded_by: tuple[str, ...] = ()
    # An ADR that a search found, with no scope of its own. Nobody chose to give it to agents, and
    # there may be hundreds, so it is not exported and only a few go into a briefing.
    is_background: bool = False
    mandates: tuple[Mandate, ...] = ()
    mechanisms: tuple[Mechanism, ...] = ()
    # What code in its scope must not hold, the line of each pattern, and the globs that are spared.
    forbid: tuple[Forbidden, ...] = ()
    forbid_lines: tuple[int, ...] = ()
    exceptions: tuple[str, ...] = field(default=(), name="except")
    order: tuple[Order, ...] = ()
    claims: tuple[dict[str, Any], ...] = ()
    playbook: dict[str, Any] | None = None
    origin: Origin | None = None
    # The store fills in these two, and takes what was given up out of `mandates`.
    given_up: tuple[GivenUp, ...] = ()
    stated_in: tuple[Statement, ...] = ()
    # It was looked up as `FILE:LINE`, and holds only the mandates that start on this line.
    named_line: int = 0

    @property
    def written_mandates(self) -> list[Mandate]:
        """The mandates that stand in its file, whether or not they were adopted."""
        adopted = [taken.mandate for taken in self.given_up]
        return sorted([*self.mandates, *adopted], key=lambda mandate: mandate.line)

    @property
    def has_bound(self) -> bool:
        """Whether it is in force, or has been ended or replaced."""
        return bool(self.successors) or self.status in ("active", "superseded", *ENDED_STATUSES)

    @property
    def matched_scope(self) -> tuple[str, ...]:
        """The globs to test a path against."""
        return self.scope + self.wider_scope

    @property
    def in_force(self) -> bool:
        return self.status == "active"

    @property
    def binds_people(self) -> bool:
        """Whether it belongs in reviews, listings and prose conflicts."""
        return self.in_force and self.playbook is None

    @property
    def is_kept_from_agents(self) -> bool:
        """Whether its file keeps it from agents that write code, as a reviewer's orders are."""
        return any(agent != "code-review" for agent in self.excluded_agents)

    @property
    def binds_agents(self) -> bool:
        """Whether a coding agent is to be given it."""
        return self.binds_people and not self.is_kept_from_agents


class Commits(Struct, frozen=True, gc=False):
    """The commit that brought a failure, and the one that ended it. Either is empty if unknown."""

    cause: str = ""
    fix: str = ""


class Failure(_Document, frozen=True, kw_only=True, tag="failure"):
    """Something that went wrong.

    `occurrences` are those that its file lists. Later ones are observations in the log.
    """

    type: ClassVar[str] = "failure"

    symptom: str = ""
    trigger: str = ""
    cause: str = ""
    fix: str = ""
    fingerprint: str = ""
    occurrences: tuple[str, ...] = ()
    commits: Commits = Commits()
    # The day of the fix, and the files that it changed.
    date: str = ""
    paths: tuple[str, ...] = ()
    # The kind of statement from which `import git` took it. It is empty if someone recorded it.
    imported: str = ""


class Knowledge(_Document, frozen=True, kw_only=True, tag="knowledge"):
    """A lesson, fact, constraint, preference or ban. Its `title` is the statement."""

    type: ClassVar[str] = "knowledge"

    kind: str = "lesson"
    # It lies in a folder that the `lessons` setting names, in a form that is not the ledger's.
    is_note: bool = False
    status: str = "candidate"
    successors: tuple[str, ...] = ()
    # The statement with its line breaks, where they mean something, as between commands.
    on_lines: str = ""
    how: str = ""
    scope: tuple[str, ...] = ()
    scope_line: int = 1
    category: str = ""
    env: dict[str, str] = {}
    created: str = ""
    expires: str = ""
    # Each anchored file with the digest that it had, which is empty if none was written.
    anchors: dict[str, str] = {}
    order: tuple[Order, ...] = ()

    @property
    def matched_scope(self) -> tuple[str, ...]:
        """The globs to test a path against."""
        return self.scope

    @property
    def statement(self) -> str:
        return self.title

    @property
    def in_force(self) -> bool:
        return self.status == "accepted"

    def has_expired(self, now: datetime) -> bool:
        return bool(self.expires) and parse_time(self.expires) <= now


Document = Rule | Failure | Knowledge
