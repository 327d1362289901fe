"""Architecture decision records in the MADR and Nygard styles, read as rules."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from akinator.formats import rules
from akinator.formats.markdown import mandates
from akinator.formats.reading import Reading
from akinator.model.documents import Link, LinkField, Rule

_STATUSES = {
    "active": "accepted|active|approved|adopted|agreed|decided|implemented|done|final|amended",
    "proposed": "proposed|pending|on hold|deferred|postponed|open|(?:in|under) (?:review|discussion|progress)",
    "draft": "draft|wip",
    "rejected": "rejected|declined|withdrawn|abandoned|not accepted",
    "deprecated": "deprecated|obsolete",
    "retired": "retired",
    "superseded": "super[sc]eded|replaced",
}
_RELATION = r"(?i)(?<![^\W_])(?<![/-])(?:(?:partly|partially) )?(?:super[sc]ede[ds]|replaced(?= by))(?![^\W_])"
_LINK = r"\[[^\[\]]*\]\(<?([^()\s>]*+)[^()]*\)"
_TARGET = rf"{_LINK}|([\w./-]+\.md)\b|\[?(?:adr)?[ #-]?(\d+)\b(?![-/.]\d)\]?"
_ONLY_RELATES = r"(?:partly |partially )?(?:super[sc]edes|amends|amended by|date)\b|$"
_LABEL = r"(?i)^[\W_]*+status[*_ ]*[:|][*_ ]*"


def parse(reading: Reading, source: str) -> Rule | None:
    """None for the template that these folders often hold."""
    if re.fullmatch(r"(?i)(?:0+-)?(?:m?adr-)?template(?:-(?:bare|minimal))*", reading.stem):
        return None
    folder = posixpath.dirname(reading.file)
    declared = reading.text("status")
    written = [(re.sub(r"~~[^~]*~~", "", text), line) for text, line in _statements(reading)]
    statements = [(declared, reading.line("status"))] * bool(declared) + written
    links = [link for text, line in statements for link in _links(text, line, folder)]
    status = _status(reading, statements[:1] if declared else statements)
    if status == "active" and any(link.field == "superseded_by" for link in links):
        status = "superseded"
    return rules.build(
        reading,
        id=f"rule/{reading.file}",
        source=source,
        status=status,
        demands=mandates.of_decision(reading.page),
        rests_on=("scope",),
        scope=reading.scope("scope") if _has_globs(reading) else (),
        scope_line=reading.line("scope"),
        links=links,
        qualify=partial(_qualify, folder),
    )


def _has_globs(reading: Reading) -> bool:
    """Some templates use `scope` for a label such as `org`, which must not read as a folder."""
    node = reading.node("scope")
    return node is not None and (
        isinstance(node.value, list) or bool(re.fullmatch(r"\S*[*/]\S*", node.typed))
    )


def _statements(reading: Reading) -> Iterator[tuple[str, int]]:
    """What the body says of status, as written: a `Status:` line near the top, and the Status section."""
    page = reading.page
    title = page.title
    top = next((heading.line for heading in page.headings if heading is not title), len(page.lines))
    labelled = (
        number for block in page.blocks for number in range(block.line, min(block.last, top) + 1)
    )
    for number in dict.fromkeys(labelled):
        text = page.lines[number - 1]
        if (label := re.match(_LABEL, text)) and text[label.end() :].strip():
            yield text[label.end() :].strip(" |"), number
        elif re.match(r"(?i)[\W_]*+super[sc]ede", text):
            yield text, number
    for block in page.under(r"[\W\d]*status"):
        if block.kind != "heading":
            yield re.sub(_LABEL, "", " ".join(page.lines[block.line - 1 : block.last])), block.line


def _status(reading: Reading, statements: list[tuple[str, int]]) -> str:
    """The first status that is stated, unless an accepted record is deprecated further down."""
    stated = [
        (text, line) for text, line in statements if not re.match(_ONLY_RELATES, _words(text))
    ]
    known = [status for text, _ in stated if (status := _recognised(text))]
    if known:
        return "deprecated" if known[0] == "active" and "deprecated" in known else known[0]
    if not stated:
        return "active"
    text, line = stated[0]
    declared = " ".join(text.lower().split())[:60]
    rules.warn_of_status(reading, declared, line)
    return declared


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", text.lower()))


def _recognised(text: str) -> str:
    words = _words(text)
    if re.match(r"(?:\w+ )?(?:super[sc]eded|replaced)", words) and _is_partial(text):
        return "active"
    return next(
        (
            status
            for status, spellings in _STATUSES.items()
            if re.match(rf"(?:{spellings})\b", words)
        ),
        "",
    )


def _is_partial(text: str) -> bool:
    return bool(
        re.search(r"(?i)\b(?:partly|partially|in part)\b|\(partial\)", re.sub(_LINK, "", text))
    )


def _links(text: str, line: int, folder: str) -> Iterator[Link]:
    """The records named right after "Superseded by" or "Supersedes", unless it says "partly"."""
    relations = list(re.finditer(_RELATION, text))
    following = re.compile(rf"(?i)(?>(?:[\s,:*_&]++|\b(?:by|and|on [\d/.-]+)\b)*)(?:{_TARGET})")
    for relation, after in zip(relations, [*relations[1:], None], strict=False):
        if _is_partial(text[relation.start() : after.start() if after else None]):
            continue
        field: LinkField = "supersedes" if relation[0].lower().endswith("s") else "superseded_by"
        position = relation.end()
        while target := following.match(text, position):
            position = target.end()
            path = unquote((target[1] or target[2] or "").partition("#")[0])
            if target[3]:
                yield Link(field, _in_folder(folder, target[3]), line)
            elif path:
                yield Link(
                    field,
                    _in_folder(folder, posixpath.basename(path) if "://" in path else path),
                    line,
                )


def _in_folder(folder: str, name: str) -> str:
    return "rule/" + posixpath.normpath(posixpath.join(folder, name)).lstrip("/")


def _qualify(folder: str, ref: str) -> str:
    """In a decision record, a bare number or file name means its neighbour."""
    if number := re.fullmatch(r"(?i)(?:adr[ -]?)?(\d+)", ref):
        return _in_folder(folder, number[1])
    is_neighbour = ref.endswith(".md") and (
        ref.startswith(("./", "../")) or ("/" not in ref and ref[0].isdigit())
    )
    return _in_folder(folder, ref) if is_neighbour else rules.as_rule(ref)
