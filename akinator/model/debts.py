"""What `orient` asks people to look at."""

from msgspec import Struct


class Debt(Struct, frozen=True):
    """One open item, with commands that would settle it.

    `id` names the record or work that it is about, and `text` says why it is listed.
    """

    kind: str
    id: str
    text: str
    commands: list[str]


# The heading of each kind of debt, in the order in which they are listed.
HEADINGS = {
    "untrue": "Statements that are no longer true",
    "conflict": "Rules that contradict each other",
    "evolution": "Rules that await evolution",
    "candidate": "Candidates that await review",
    "harmful": "Lessons that harm",
    "stale": "Knowledge that may no longer hold",
    "undermined": "Decisions whose knowledge has changed",
    "stuck": "Work that keeps failing the same way",
    "suspect": "Suspects, not causes",
    "unjudged": "Starts without an outcome",
    "unaudited": "Unanswered audits",
    "dismissed": "Kinds of conflict dismissed twice",
    "uncommitted": "Not yet committed",
}
