"""An architecture decision record, read as a rule."""

import posixpath
import re
from functools import partial

from msgspec import structs

from akinator.formats import rules
from akinator.formats.adr import pages, standing, statements
from akinator.formats.adr import vocabulary as words
from akinator.formats.adr.statements import Places, StatusStatement
from akinator.formats.markdown import mandates
from akinator.formats.reading import Reading
from akinator.model.documents import Link, Rule

_LONGEST_QUOTED_STATUS = 60
# A record without a title may give its sections the top level of heading.
_SECTION_NAME = r"(?i)(?:context(?: and problem statement)?|status|decision|summary):?"
# A page in English has one of these in about every ten words.
_ENGLISH = r"(?i)\b(?:the|and|of|to|we|is|will|that|with)\b"
_WORDS_PER_ENGLISH_WORD = 30


def parse(reading: Reading, source: str) -> Rule | None:
    """Return the rule that a decision record states, or None for a template or an index page."""
    is_empty = not reading.page.blocks and not reading.fields
    if is_empty or pages.is_named_as_other_page(reading.file):
        return None
    declared = _declared(reading)
    places = statements.find(reading.page)
    status = _stated_status(declared, places)
    demands = mandates.of_decision(reading.page)
    says_nothing = not (status or demands or reading.fields.keys() & {"scope", "caused"})
    is_index = says_nothing and pages.is_index(reading)
    if is_index or pages.is_unfilled_template(reading, has_status=bool(status)):
        # Whatever is wrong with it, no rule is lost.
        reading.findings.clear()
        return None

    folder = posixpath.dirname(reading.file)
    links = _prose_links([*declared, *_all(places)], folder)
    status = status or _unknown_status(reading, declared, places)
    if status == "active" and any(link.field == "superseded_by" for link in links):
        status = "superseded"
    rule = rules.build(
        reading,
        id=f"rule/{reading.file}",
        source=source,
        status=status,
        demands=demands,
        rests_on=("scope",),
        # Some templates use `scope` for a label such as `org`, which must not read as a folder.
        scope=reading.scope("scope") if reading.holds_globs("scope") else (),
        scope_line=reading.line("scope"),
        links=links,
        qualify=partial(_qualify, folder),
    )
    if re.fullmatch(_SECTION_NAME, rule.title):
        rule = structs.replace(rule, title=reading.stem)
    if any(map(standing.is_partly_superseded, declared)):
        return _with_partial_successors(rule, reading)
    return rule


def _declared(reading: Reading) -> list[StatusStatement]:
    """Return the status in the frontmatter, which may be a list of them."""
    for name in ("status", *reading.fields):
        if re.fullmatch(words.STATUS_LABEL, name) and reading.node(name):
            items = reading.items(name)
            return [StatusStatement(" ".join(item.typed.split()), item.line) for item in items]
    return []


def _all(places: Places) -> list[StatusStatement]:
    return [statement for place in places.statuses for statement in place] + places.notices


def _stated_status(declared: list[StatusStatement], places: Places) -> str:
    """Return the status that holds, or nothing if the record states none that is known."""
    if declared:
        history = standing.changes(declared)
        return standing.latest(history) if history else ""
    history = []
    for place in places.statuses:
        history = standing.changes(place)
        if history or standing.unrecognised(place):
            break
    # A notice is added on top of a record that has ended, and its status is often left as it was.
    for notice in standing.changes(places.notices, is_labelled=False):
        if notice.status in ("superseded", "deprecated"):
            history.append(notice)
    return standing.latest(history) if history else ""


def _unknown_status(reading: Reading, declared: list[StatusStatement], places: Places) -> str:
    """Return a status that is not known as it is written, with a warning. None at all is active."""
    for place in [declared, *places.statuses]:
        statement = standing.unrecognised(place)
        if statement:
            written = " ".join(statement.text.lower().split())[:_LONGEST_QUOTED_STATUS]
            rules.warn_of_status(reading, written, statement.line)
            return written
    _warn_of_other_language(reading)
    return "active"


def _warn_of_other_language(reading: Reading) -> None:
    """Report a field that could be the status, in a language that has no words here."""
    text = reading.page.text
    is_english = len(re.findall(_ENGLISH, text)) * _WORDS_PER_ENGLISH_WORD > len(text.split())
    for label, value in statements.short_fields(reading.page):
        if re.fullmatch(f"(?i){words.OTHER_FIELD}", label):
            continue
        if not is_english or not (label + value.text).isascii():
            message = (
                f'"{label}: {value.text}" may be a status in a language that akinator cannot read, '
                "and this record is taken as in force. Give it a `status` in its frontmatter."
            )
            reading.report("unknown-status", "warning", value.line, message)
            return


def _prose_links(stated: list[StatusStatement], folder: str) -> list[Link]:
    links = []
    for statement in stated:
        for field, target, line in standing.relations(statement):
            if "://" in target:
                target = posixpath.basename(target)
            links.append(Link(field, _in_folder(folder, target), line))
    return links


def _with_partial_successors(rule: Rule, reading: Reading) -> Rule:
    """Return a rule whose `superseded_by` field is read as its status says: in part.

    `akinator supersede` writes an id in full, and that still ends the whole record.
    """
    written_in_full = reading.words("superseded_by")
    links = []
    for link in rule.links:
        if link.field == "superseded_by" and link.ref not in written_in_full:
            link = structs.replace(link, field="partly_superseded_by")
        links.append(link)
    return structs.replace(rule, links=tuple(links))


def _in_folder(folder: str, name: str) -> str:
    return "rule/" + posixpath.normpath(posixpath.join(folder, name)).lstrip("/")


def _qualify(folder: str, ref: str) -> str:
    """Return a field's id in full. A bare number or file name means a neighbour, "N/A" nothing."""
    if re.fullmatch(rf"(?i)\W*(?:{words.NOTHING})?\W*", ref):
        return ""
    number = re.fullmatch(r"(?i)(?:adr[ -]?)?(\d+)", ref)
    if number:
        return _in_folder(folder, number[1])
    is_relative = ref.startswith(("./", "../")) or ("/" not in ref and ref[0].isdigit())
    if ref.endswith(".md") and is_relative:
        return _in_folder(folder, ref)
    return rules.as_rule(ref)
