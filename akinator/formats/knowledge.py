"""Knowledge records: lessons, facts, constraints, preferences and bans.

:field id: The record's id. By default it is the file's name.
:field statement: The statement, if the body has none.
:field title: The statement, if there is no other.
:field kind: `lesson` (the default), `fact`, `constraint`, `preference` or `ban`.
:field status: `candidate` (the default), `accepted` or `retired`. Only accepted knowledge is given.
:field scope: The globs of the files that it is for.
:field category: It is given only to work of this category.
:field env: It is given only where these values hold, such as `{os: linux}`.
:field evidence: The records that show it.
:field created: When it was written.
:field expires: When it stops being given. A bare date means the start of that day in UTC.
:field anchors: The files that it depends on, each with its digest. It is stale once one changes.
:field order: A list of orders of work, such as `backup before migrate_*` or `seal after audit_*`.
    `*` and `?` are wildcards.
:field supersedes: The knowledge that it replaces, once it is accepted.
:field superseded_by: The knowledge that replaces it.
"""

import re
from itertools import takewhile

from akinator.formats.markdown import code, steps
from akinator.formats.markdown.blocks import Block
from akinator.formats.markdown.escaping import unescaped
from akinator.formats.markdown.sections import Page, name_of
from akinator.formats.reading import INVALID, Reading
from akinator.model import ids, times
from akinator.model.documents import KNOWLEDGE_KINDS, KNOWLEDGE_STATUSES, Knowledge
from akinator.model.errors import Refusal

_LEADING_COMMENTS = r"(?s)\A(?>(?:<!--.*?-->[ \t]*\n\s*)+)(?=\S)"


def parse(reading: Reading) -> Knowledge:
    """Return the knowledge in a file. What cannot be read in full is given to no one."""
    typed = _statement(reading.page) or reading.text("statement") or reading.text("title")
    statement = code.single_spaced(typed)
    if not statement:
        refusal = Refusal("there is no statement", "Write it as the first paragraph of the body.")
        reading.refuse("no-statement", refusal)
    scope = reading.scope("scope")
    env = reading.mapping("env", "a mapping, such as {os: linux}")
    expires = _time(reading, "expires")
    status = _one_of(
        reading, "status", KNOWLEDGE_STATUSES, "candidate", effect=", so this is given to no one"
    )
    is_sound = statement and reading.can_trust("status", "scope", "env", "expires")
    if not is_sound and status != "retired":
        status = INVALID
    return Knowledge(
        id=reading.word("id") or reading.stem,
        file=reading.file,
        title=statement or reading.stem,
        links=(
            *reading.links("evidence"),
            *reading.links("supersedes"),
            *reading.links("superseded_by"),
        ),
        digest=ids.digest(statement),
        kind=_one_of(reading, "kind", KNOWLEDGE_KINDS, "lesson"),
        status=status,
        on_lines=typed if "\n" in typed else "",
        how=_how(reading.page),
        scope=scope,
        scope_line=reading.line("scope"),
        category=reading.word("category"),
        env=env,
        created=_time(reading, "created"),
        expires=expires,
        anchors=_anchors(reading),
        order=reading.order(),
    )


def _how(page: Page) -> str:
    """Return the How as typed, without the backslashes that keep its lines inside the section."""
    lines = page.sections().get("how", "").split("\n")
    return "\n".join(map(unescaped, lines))


def _statement(page: Page) -> str:
    """Return the first paragraph above the How section. Failing that, the first heading."""
    above: Block | None = None
    first_heading = ""
    for heading in [*page.headings, None]:
        paragraph = _first_paragraph(page.between(above, heading))
        if paragraph:
            return paragraph
        if heading is None or (name_of(heading) == "how" and heading.depth > 1):
            break
        above = heading
        first_heading = first_heading or heading.text
    return first_heading


def _first_paragraph(text: str) -> str:
    """Return a paragraph unwrapped and as typed, since a glob or a `<T>` in it is not markup."""
    lines = re.sub(_LEADING_COMMENTS, "", text).split("\n")
    typed = "\n".join(unescaped(line) for line in takewhile(str.strip, lines))
    return steps.on_lines(steps.tidied(typed)) or code.single_spaced(typed)


def _one_of(
    reading: Reading, name: str, known: tuple[str, ...], default: str, effect: str = ""
) -> str:
    """Return a field's value in lower case, with a warning if it is not a known one."""
    value = reading.word(name).lower() or default
    if value not in known:
        message = f"the {name} {value!r} is unknown{effect}. Use one of: {', '.join(known)}."
        reading.report(f"unknown-{name}", "warning", reading.line(name), message)
    return value


def _time(reading: Reading, name: str) -> str:
    """Return a field's date as a time stamp, or nothing if it is absent or unreadable."""
    text = reading.word(name)
    if not text:
        return ""
    try:
        return times.stamp(times.parse_time(text))
    except Refusal as refusal:
        reading.distrust(name, "bad-date", refusal)
        return ""


def _anchors(reading: Reading) -> dict[str, str]:
    """Return each anchored path with its digest, which a plain list of paths leaves empty."""
    items = reading.items("anchors")
    if all(isinstance(item.value, str) for item in items):
        return {item.typed: "" for item in items}
    return reading.mapping("anchors", "a list of paths, or a mapping from path to digest")
