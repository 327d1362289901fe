"""Notes: lessons that a repository keeps in a form of its own, and that are read in place.

A note was written for people or for another tool. So nothing in it is a mistake, and none of its
fields narrows who is given it.
"""

import re

from akinator.formats.markdown.blocks import Block
from akinator.formats.markdown.sections import Page, name_of
from akinator.formats.reading import Reading
from akinator.model import ids, times
from akinator.model.documents import Knowledge
from akinator.model.errors import Refusal

# Any other status, such as `resolved` or `open`, is that of the problem and not of the note.
_ENDED = ("retired", "superseded", "deprecated", "obsolete")

# The names of sections that say what to do, the surest first.
_REMEDIES = (
    r"fix(?:es)?|solutions?|guidance",
    r"resolution|workarounds?|remedy|what to do|how to (?:apply|fix|avoid)|how$",
    r"lessons?|learnings?|rules?|takeaways?|insights?|recommendations?|prevention|patterns?",
)
# What may stand before such a name: a number or an emoji, and then a word such as "the".
_LEAD = r"[\W\d_]*(?:(?:the|our|key|working|final|correct|recommended|applied|verified) )*"
_DATE = r"\d{4}-\d\d-\d\d"
_COMMENT = r"(?s)<!--.*?(?:-->|\Z)"


def parse(reading: Reading) -> Knowledge | None:
    """Return a note as a lesson. Its id is its path, since two folders may use one file name."""
    if not reading.fields and not reading.page.text.strip():
        return None
    statement = _statement(reading)
    has_ended = reading.text("status").lower().startswith(_ENDED)
    note = Knowledge(
        id=reading.file,
        file=reading.file,
        title=statement,
        digest=ids.digest(statement),
        is_note=True,
        status="retired" if has_ended else "accepted",
        how=_how(reading.page) or reading.text("solution") or reading.text("description"),
        created=_day(reading.text("date") + reading.text("created") + reading.stem),
        expires=_time(reading.text("expires")),
    )
    reading.findings.clear()
    return note


def _statement(reading: Reading) -> str:
    """Return the title field, else the heading that names the page, else the file's name."""
    if title := reading.text("title"):
        return title
    heading = reading.page.title or _only_top_heading(reading.page)
    if heading and heading.text:
        return heading.text
    words = re.sub(rf"{_DATE}|[-_]", " ", reading.stem).split()
    return " ".join(words) or reading.stem


def _only_top_heading(page: Page) -> Block | None:
    """Return the first heading, if every other lies below it and it names no remedy."""
    if not page.headings:
        return None
    first, *others = page.headings
    if any(other.depth <= first.depth for other in others):
        return None
    if any(re.fullmatch(f"{_LEAD}(?:{names})", name_of(first)) for names in _REMEDIES):
        return None
    return first


def _how(page: Page) -> str:
    """Return the section or labelled paragraph that says what to do, or else the opening prose."""
    sections = page.sections()
    # A title such as "Fix the cache" heads the whole page, and is no section.
    if page.title and page.title is page.headings[0]:
        is_only_of_its_name = [*map(name_of, page.headings)].count(name_of(page.title)) == 1
        if is_only_of_its_name:
            del sections[name_of(page.title)]
    for names in _REMEDIES:
        if found := _section(sections, names) or _labelled(page, names):
            return found
    passages = (re.sub(_COMMENT, "", passage.text).strip() for passage in page.outline())
    return next(filter(None, passages), "")


def _section(sections: dict[str, str], names: str) -> str:
    """Return the section that has one of the names, or else the first that begins with one."""
    for ending in (r"\W*$", r"\b"):
        for name, text in sections.items():
            if text and re.match(f"{_LEAD}(?:{names}){ending}", name):
                return text
    return ""


def _labelled(page: Page, names: str) -> str:
    """Return what follows a label such as `**Fix:**`, up to the next label or heading."""
    label = re.search(rf"(?im)^(?:[-*] )?(?:\*\*)?(?:the )?(?:{names})(?::\*\*|\*\*:|:)", page.text)
    if label is None:
        return ""
    rest = page.text[label.end() :]
    return re.split(r"\n(?:#+ |(?:[-*] )?\*\*[\w ]+(?::\*\*|\*\*:))", rest, maxsplit=1)[0].strip()


def _day(text: str) -> str:
    """Return the first date in a text as a time stamp, or nothing."""
    date = re.search(_DATE, text)
    return _time(date[0]) if date else ""


def _time(text: str) -> str:
    """Return a time stamp, or nothing if the text is no time."""
    try:
        return times.stamp(times.parse_time(text))
    except Refusal:
        return ""
