"""The ledger's own rules, and what every kind of rule file has in common with them."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from akinator.formats import mechanisms
from akinator.formats.markdown import mandates
from akinator.formats.reading import INVALID, Reading
from akinator.model import ids
from akinator.model.documents import ENDED_STATUSES, PENDING_STATUSES, Link, Mandate, Rule, Source

STATUSES = ("active", *PENDING_STATUSES, *ENDED_STATUSES, "superseded")

as_rule = partial(ids.qualified, "rule")
as_failure = partial(ids.qualified, "failure")


def parse(reading: Reading) -> Rule:
    playbook = _playbook(reading)
    scope = reading.scope("scope")
    if "scope" not in reading.fields:
        _warn_of_foreign_scope(reading)
    return build(
        reading,
        id=as_rule(reading.word("id") or _number(reading.stem)),
        source="ledger",
        status=status(reading, also=("shadow",) if playbook is not None else ()),
        demands=mandates.of_rule(reading.page),
        rests_on=("scope", "playbook"),
        scope=scope,
        scope_line=reading.line("scope"),
        playbook=playbook,
        order=reading.order(),
    )


def build(
    reading: Reading,
    *,
    source: Source,
    status: str,
    demands: tuple[Mandate, ...],
    rests_on: Sequence[str] = (),
    links: Sequence[Link] = (),
    qualify: Callable[[str], str] = as_rule,
    **fields: Any,
) -> Rule:
    """A rule of any source. It binds no one if its status, or a field that it `rests_on`, could not be read."""
    stated = [
        *reading.links("supersedes", qualify),
        *reading.links("superseded_by", qualify),
        *reading.links("caused", as_failure),
        *reading.links("introduced_by", as_failure),
    ]
    heading = reading.page.title
    title = reading.text("title") or (heading and mandates.bare_title(heading.text))
    return Rule(
        file=reading.file,
        title=title or reading.text("description") or reading.stem,
        source=source,
        status=status if reading.can_trust("status", *rests_on) else INVALID,
        links=tuple({(link.field, link.ref): link for link in [*links, *stated]}.values()),
        mandates=demands,
        digest=ids.digest(*[mandate.text for mandate in demands] or [reading.page.text]),
        mechanisms=mechanisms.read(reading.page),
        claims=_claims(reading),
        **fields,
    )


def status(reading: Reading, also: Sequence[str] = ()) -> str:
    declared = reading.word("status").lower()
    if declared in ("", "accepted"):
        return "active"
    if declared not in STATUSES and declared not in also:
        warn_of_status(reading, declared, reading.line("status"))
    return declared


def warn_of_status(reading: Reading, declared: str, line: int) -> None:
    message = f"the status {declared!r} is unknown, so this rule binds no one. Use one of: {', '.join(STATUSES)}."
    reading.report("unknown-status", "warning", line, message)


def _warn_of_foreign_scope(reading: Reading) -> None:
    for name in reading.fields.keys() & {"globs", "paths", "applyto", "scopes"}:
        message = f"`{name}` is not read here, so this rule applies everywhere. Rename the field to `scope`."
        reading.report("bad-scope", "warning", reading.line(name), message)


def _number(stem: str) -> str:
    """The `07` of `07-single-writer`. A name that starts with a date, or with no number, is its own id."""
    number = re.match(
        r"(?!\d{4}[-_.]\d\d?[-_.]\d\d?(?!\d)|(?:19|20)\d{6})([0-9]+)(?:[-_. ]|$)", stem
    )
    return number[1] if number else stem


def _playbook(reading: Reading) -> dict[str, Any] | None:
    node = reading.node("playbook")
    if node and not isinstance(node.value, dict):
        reading.reject("playbook", "a mapping")
        return None
    return node.plain() if node else None


def _claims(reading: Reading) -> tuple[dict[str, Any], ...]:
    items = reading.items("claims")
    if any(isinstance(item.value, list) for item in items):
        reading.reject("claims", "a list of mappings or of sentences")
        return ()
    return tuple(
        item.plain() if isinstance(item.value, dict) else {"text": item.value} for item in items
    )
