"""Knowledge records: lessons, facts, constraints, preferences and bans."""

import re
from itertools import takewhile

from akinator.formats.markdown.sections import Page, name_of, unescaped
from akinator.formats.reading import INVALID, Reading
from akinator.model import ids, times
from akinator.model.documents import KNOWLEDGE_KINDS, KNOWLEDGE_STATUSES, Knowledge
from akinator.model.errors import Refusal


def parse(reading: Reading) -> Knowledge:
    statement = _statement(reading.page) or reading.text("statement") or reading.text("title")
    if not statement:
        reading.refuse(
            "no-statement",
            Refusal("there is no statement", "Write it as the first paragraph of the body."),
        )
    scope = reading.scope("scope")
    env = reading.mapping("env", "a mapping, such as {os: linux}")
    expires = _time(reading, "expires")
    status = _one_of(reading, "status", KNOWLEDGE_STATUSES, "candidate")
    sound = statement and reading.can_trust("status", "scope", "env", "expires")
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
        status=status if sound or status == "retired" else INVALID,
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


def _statement(page: Page) -> str:
    """The first paragraph as typed, since a glob or a `<T>` in it is not markup. Failing that, the heading."""
    after, title = 0, ""
    for heading in [*page.headings, None]:
        text = page.between(after, heading.line if heading else None)
        text = re.sub(r"(?s)\A(?>(?:<!--.*?-->[ \t]*\n\s*)+)(?=\S)", "", text)
        if text:
            return " ".join(
                " ".join(map(unescaped, takewhile(str.strip, text.split("\n")))).split()
            )
        if heading is None or (name_of(heading) == "how" and heading.depth > 1):
            break
        after, title = heading.last, title or heading.text
    return title


def _how(page: Page) -> str:
    """Return the How as typed. In the file, a backslash keeps `# x` from being a heading."""
    lines = page.sections().get("how", "").split("\n")
    return "\n".join(unescaped(line) if "\\" in line else line for line in lines)


def _one_of(reading: Reading, name: str, known: tuple[str, ...], default: str) -> str:
    value = reading.word(name).lower() or default
    if value not in known:
        effect = ", so this is given to no one" if name == "status" else ""
        message = f"the {name} {value!r} is unknown{effect}. Use one of: {', '.join(known)}."
        reading.report(f"unknown-{name}", "warning", reading.line(name), message)
    return value


def _time(reading: Reading, name: str) -> str:
    text = reading.word(name)
    try:
        return text and times.stamp(times.parse_time(text))
    except Refusal as refusal:
        reading.distrust(name, "bad-date", refusal)
        return ""


def _anchors(reading: Reading) -> dict[str, str]:
    items = reading.items("anchors")
    if all(isinstance(item.value, str) for item in items):
        return {item.typed: "" for item in items}
    return reading.mapping("anchors", "a list of paths, or a mapping from path to digest")
