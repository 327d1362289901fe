"""The ledger's own rules, and what every kind of rule file has in common with them.

:field id: The rule's id. By default it is the number that opens the file's name, or else that name.
:field title: The title. By default it is the first heading.
:field description: The title, if there is no other.
:field status: `active` (the default) or `accepted` puts it in force. `draft`, `proposed` and
    `rejected` bind no one and supersede nothing. `retired` and `deprecated` end it without a
    successor. Any other word binds no one, and `check` warns of it.
:field scope: One glob or a list of them, from the root. Without it the rule applies everywhere.
:field introduced_by: The failures that the rule answers.
:field caused: The failures that the rule caused.
:field supersedes: The rules that it replaces. It is enough that either end declares this.
:field superseded_by: Its successors. If one names nothing, the rule stays in force and `check`
    fails.
:field forbid: The patterns that code in its scope must not hold. Each is a `text`, a `regex`, or
    `code` with an optional `language`.
:field except: The globs in which the patterns are allowed.
:field claims: Exact statements for `conflicts` to compare.
:field order: A list of orders of work, such as `backup before migrate_*` or `seal after audit_*`.
    `*` and `?` are wildcards.
:field playbook: The condition and the answer of a rule that a playbook promoted.
:field adopted_from: The `file`, `heading` and `mandates` of the line that it was adopted from.
    With `repeated: true`, the file had those words twice, and only those under this heading count.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from akinator.formats import forbid, mechanisms, origin
from akinator.formats.markdown import mandates
from akinator.formats.markdown.lead_ins import bare_title
from akinator.formats.reading import INVALID, Reading
from akinator.model import ids
from akinator.model.documents import ENDED_STATUSES, PENDING_STATUSES, Link, Mandate, Rule

STATUSES = ("active", *PENDING_STATUSES, *ENDED_STATUSES, "superseded")

# The names under which people write globs. Each is read by some tool and ignored by the others.
GLOB_FIELDS = ("paths", "globs", "applyTo", "fileMatchPattern", "glob", "apply_to", "scopes")

_DATE = r"\d{4}[-_.]\d\d?[-_.]\d\d?(?!\d)|(?:19|20)\d{6}"

as_rule = partial(ids.qualified, "rule")
as_failure = partial(ids.qualified, "failure")


def parse_own(reading: Reading, source: str) -> Rule:
    """Return the rule in a file of the ledger's own format."""
    playbook = _playbook(reading)
    scope = reading.scope("scope")
    if "scope" not in reading.fields:
        _warn_of_foreign_scope(reading)
    return build(
        reading,
        id=as_rule(reading.word("id") or _leading_number(reading.stem) or reading.stem),
        source=source,
        status=status(reading, may_shadow=playbook is not None),
        demands=mandates.of_rule(reading.page),
        rests_on=("scope", "playbook"),
        scope=scope,
        scope_line=reading.line("scope"),
        playbook=playbook,
        order=reading.order(),
        origin=origin.read(reading),
    )


def build(
    reading: Reading,
    *,
    status: str,
    demands: tuple[Mandate, ...],
    rests_on: Sequence[str] = (),
    links: Sequence[Link] = (),
    qualify: Callable[[str], str] = as_rule,
    **fields: Any,
) -> Rule:
    """Return a rule of any source, with the fields that all sources share filled in.

    :param rests_on: Fields that must be readable, like the status, or the rule binds no one.
    :param links: Links that the prose states.
    :param qualify: Turns another rule's id, as this file would type it, into its full form.
    :param fields: Further fields of `Rule`.
    """
    all_links = [
        *links,
        *reading.links("supersedes", qualify),
        *reading.links("superseded_by", qualify),
        *reading.links("caused", as_failure),
        *reading.links("introduced_by", as_failure),
    ]
    distinct_links = {(link.field, link.ref): link for link in all_links}
    if not reading.can_trust("status", *rests_on):
        status = INVALID
    wording = [mandate.text for mandate in demands] or [reading.page.text]
    forbidden = forbid.read(reading)
    return Rule(
        file=reading.file,
        title=_title(reading),
        status=status,
        links=tuple(distinct_links.values()),
        mandates=demands,
        digest=ids.digest(*wording),
        mechanisms=mechanisms.read(reading.page),
        forbid=forbidden.patterns,
        forbid_lines=forbidden.lines,
        exceptions=forbidden.exceptions,
        claims=_claims(reading),
        **fields,
    )


def status(reading: Reading, *, may_shadow: bool = False) -> str:
    """Return the status that the frontmatter declares, with a warning if it is unknown."""
    declared = reading.word("status").lower()
    if declared in ("", "accepted"):
        return "active"
    is_known = declared in STATUSES or (may_shadow and declared == "shadow")
    if not is_known:
        warn_of_status(reading, declared, reading.line("status"))
    return declared


def warn_of_status(reading: Reading, declared: str, line: int) -> None:
    """Report a status that is not known."""
    message = (
        f"the status {declared!r} is unknown, so this rule binds no one. "
        f"Use one of: {', '.join(STATUSES)}."
    )
    reading.report("unknown-status", "warning", line, message)


def _leading_number(stem: str) -> str:
    """Return the `07` of `07-single-writer`, or nothing if the name opens with a date or a word."""
    number = re.match(rf"(?!{_DATE})([0-9]+)(?:[-_. ]|$)", stem)
    return number[1] if number else ""


def _title(reading: Reading) -> str:
    heading = reading.page.title
    return reading.title(bare_title(heading.text) if heading else "")


def _warn_of_foreign_scope(reading: Reading) -> None:
    for name in GLOB_FIELDS:
        if reading.node(name):
            message = (
                f"`{name}` is not read here, so this rule applies everywhere. "
                "Rename the field to `scope`."
            )
            reading.report("bad-scope", "warning", reading.line(name), message)


def _playbook(reading: Reading) -> dict[str, Any] | None:
    node = reading.node("playbook")
    if node is None:
        return None
    if not isinstance(node.value, dict):
        reading.reject("playbook", "a mapping")
        return None
    return dict(node.plain())


def _claims(reading: Reading) -> tuple[dict[str, Any], ...]:
    """Return the claims in the frontmatter, with a sentence as `{"text": sentence}`."""
    claims = []
    for item in reading.items("claims"):
        if isinstance(item.value, list):
            reading.reject("claims", "a list of mappings or of sentences")
            return ()
        if isinstance(item.value, dict):
            claims.append(item.plain())
        else:
            claims.append({"text": item.value})
    return tuple(claims)
