"""Finding the places in a decision record that speak of its status."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from akinator.formats.adr import vocabulary as words
from akinator.formats.markdown import code
from akinator.formats.markdown.blocks import Block
from akinator.formats.markdown.sections import Page, name_of

# No status takes more, and the patterns below would take long over a file that is all one place.
_LONGEST_LINE = 1000
_MOST_LINES = 200

_DECORATION = r"[\W\d_]*+"
_COLON = r"[*_ ]*[:\uff1a][*_ ]*"
_FIELD = rf"[\W_]*+[\w ]{{1,40}}{_COLON}"
# A label opens its line, or follows another field: "Date: 2020-01-01 · Status: Accepted".
_LABELLED = rf"(?i)(?:^[\W_]*+|[·•|] *[*_]*|\*\*)(?:{words.STATUS_LABEL}){_COLON}(?=\S)"
_LABEL_ALONE = rf"(?i){_DECORATION}(?:{words.STATUS_LABEL})(?: ?[(/] ?\w+)?[\W_]*"
_RELATION_FIELD = (
    rf"(?i)[\W_]*+(?:(?:{words.PARTLY}) )?(?:{words.SUPERSEDED}|{words.SUPERSEDES}){words.WORD_END}"
)
_BANNER = (
    r"(?i)[\W_]*+(?:(?:note|warning|update|important)[\W_]+)?"
    r"(?:this (?:adr|decision|record|document) (?:is|was|has been) |deprecated[*_]*(?:[.:!]|$))"
)
_BADGE = r"(?i)!\[[^\[\]\n]*\]\([^()\s]*badge/status-([^-()\s]+)[^()\s]*\)"
_HEAD_SECTION = rf"(?i){_DECORATION}(?:meta ?data|header|{words.OTHER_FIELD})\W*"
_COLUMN_TITLE = (
    rf"(?i)\W*(?:{words.OTHER_FIELD}|notes?|comments?|when|{words.SUPERSEDES}"
    rf"|(?:{words.SUPERSEDED}) (?:{words.BY}))\W*"
)
_TABLE_RULE = r"[\s|:-]*-[\s|:-]*"
_UNTICKED = r"\s*(?:[-*+] )?(?:\[ \]|☐)"
_COMMENT = r"(?sm)<!--(?:(?!<!--).)*?-->|^\[//\]: #[^\n]*"
_TAG = r"</?(?:t[abdhr]\w*|b|i|p|em|strong|span|div|br)\b[^<>]*>"
_STRUCK_OUT = r"~~[^~]*~~|<(?:s|del|strike)>[^<]*</\w+>"
_ANY_STATUS = "|".join(words.STATUSES.values())
_LABEL_WITHOUT_COLON = rf"(?i)[\W_]*+status[\W_]++(?=(?:{_ANY_STATUS})\b)"
_PART_OF_STATUS = r"(?:(?:current|status|change) ?)?(?:current|status|history|log|updates?)"
# A line that ends so is continued by the next.
_UNFINISHED = rf"(?i)(?:[,(]|\b(?:(?:{words.BY})\W*|and|the|of|is|was|been|which|that))$"


class StatusStatement(NamedTuple):
    """Markdown that speaks of the status or of a supersession, without its label."""

    text: str
    line: int


class Places(NamedTuple):
    """What a record says of its status, by where it says so."""

    # Each holds the statements of one field, table or section. The first that has any counts.
    statuses: list[list[StatusStatement]]
    # Lines above the first section that have no status label, such as "Superseded by 7".
    notices: list[StatusStatement]


def find(page: Page) -> Places:
    """Return the statements of the lines above the first section, and of the Status section."""
    head = _visible_lines(page, 1, _head_length(page))
    labelled = [
        [*_labelled(head), *_in_tables(head)],
        _in_section(page, _LABEL_ALONE),
        _in_section(page, rf"(?i){_DECORATION}(?:{words.HISTORY_LABEL})"),
    ]
    statuses = [place for place in labelled if place]
    if not statuses:
        # Under a label that is not known, a word of status still gives itself away.
        statuses = [[field.value] for field in short_fields(page) if _is_status(field.value.text)]
    notices = [
        statement
        for statement in _unwrapped(head)
        if re.match(_RELATION_FIELD, statement.text) or re.match(_BANNER, statement.text)
    ]
    return Places(statuses, notices)


class ShortField(NamedTuple):
    """A label or heading with one word under it."""

    label: str
    value: StatusStatement


def short_fields(page: Page) -> Iterator[ShortField]:
    """Yield the one-word fields of the head and of the first section, whatever they are called."""
    head_length = _head_length(page)
    for block in page.blocks:
        for line in block.lines:
            field = re.fullmatch(r"([^\W\d]+) ?[:\uff1a] ?([^\W\d]+)\.?", line.text)
            if field and line.number <= head_length:
                yield ShortField(field[1], StatusStatement(field[2], line.number))
    match [block for block in page.blocks if block.line > head_length][:3]:
        case [heading, body, Block(kind="heading")] | [heading, body]:
            if re.fullmatch(r"[^\W\d]+\.?", body.text) and body.kind != "heading":
                yield ShortField(heading.text, StatusStatement(body.text.rstrip("."), body.line))


def _is_status(text: str) -> bool:
    return bool(re.fullmatch(rf"(?i)\W*(?:{_ANY_STATUS})\W*", text))


def _visible_lines(page: Page, first: int, last: int) -> list[StatusStatement]:
    """Return some lines, with code, comments, struck-out words and unticked boxes left empty."""
    text = "\n".join(line[:_LONGEST_LINE] for line in page.lines[first - 1 : last][:_MOST_LINES])
    text = re.sub(_COMMENT, lambda comment: "\n" * comment[0].count("\n"), text)
    in_code = code.lines_in_code(text) if "```" in text or "~~~" in text else set()
    text = re.sub(_BADGE, r"Status: \1", text)
    lines = []
    for offset, line in enumerate(text.split("\n")):
        visible = re.sub(f"{_STRUCK_OUT}|{_TAG}", " ", line).strip()
        if offset + 1 in in_code or re.match(_UNTICKED, line):
            visible = ""
        lines.append(StatusStatement(visible, first + offset))
    return lines


def _head_length(page: Page) -> int:
    """Return the number of lines above the first section. Sections of metadata do not end it."""
    for heading in page.headings:
        is_field = re.search(_LABELLED, heading.text) or re.fullmatch(_HEAD_SECTION, heading.text)
        if not is_field and not _is_title(page, heading):
            return heading.line - 1
    return len(page.lines)


def _is_title(page: Page, heading: Block) -> bool:
    """Return whether a heading is the title, which some records write with `##`."""
    if re.fullmatch(_LABEL_ALONE, heading.text):
        return False
    if page.title:
        return heading is page.title
    return heading is page.blocks[0] and bool(re.search(r"\d", heading.text))


def _labelled(lines: Sequence[StatusStatement]) -> Iterator[StatusStatement]:
    """Yield what follows each "Status:", on its line or on the lines below."""
    for index, (text, number) in enumerate(lines):
        label = re.search(_LABELLED, text) or re.match(_LABEL_WITHOUT_COLON, text)
        if label and not text.startswith("|"):
            value = StatusStatement(text[label.end() :], number)
            yield from _unwrapped([value, *lines[index + 1 :]])[:1]
        elif re.fullmatch(_LABEL_ALONE, text) and not text.startswith("|"):
            yield from _values_below(lines[index + 1 :])


def _values_below(lines: Sequence[StatusStatement]) -> Iterator[StatusStatement]:
    """Yield the line under a lone label, and the further lines that also name a status."""
    filled = (line for line in lines if line.text)
    for index, line in enumerate(filled):
        names_status = re.match(rf"(?i)[\W\d_]*(?:{_ANY_STATUS}){words.WORD_END}", line.text)
        is_next_field = re.match(_FIELD, line.text)
        if not names_status and (index or is_next_field):
            return
        yield line


def _in_section(page: Page, names: str) -> list[StatusStatement]:
    """Return the statements of the first section with such a name."""
    for index, heading in enumerate(page.headings):
        if not re.fullmatch(names, name_of(heading)):
            continue
        last = _last_line(page, heading, page.headings[index + 1 :])
        body = _visible_lines(page, heading.last + 1, last)
        prose = [line for line in body if not _is_layout(line.text)]
        found = [*_in_tables(body), *map(_without_label, _unwrapped(prose))]
        return sorted(found, key=lambda statement: statement.line)
    return []


def _last_line(page: Page, heading: Block, later_headings: Sequence[Block]) -> int:
    """Return the last line of a Status section.

    It takes in a subsection such as "History", or one whose heading is the status. It takes in no
    other, because some records put all their sections under `# Status`.
    """
    for later in later_headings:
        belongs = _is_status(later.text) or re.fullmatch(_PART_OF_STATUS, name_of(later))
        if later.depth <= heading.depth or not belongs:
            return later.line - 1
    return len(page.lines)


def _is_layout(text: str) -> bool:
    """Return whether a line is a table's row, or a heading that is not itself a status."""
    if re.match(r"#+ ", text):
        return not _is_status(text)
    return text.startswith("|")


def _without_label(statement: StatusStatement) -> StatusStatement:
    label = re.search(_LABELLED, statement.text)
    if label:
        return StatusStatement(statement.text[label.end() :], statement.line)
    return statement


def _unwrapped(lines: Sequence[StatusStatement]) -> list[StatusStatement]:
    """Return the lines with each wrapped sentence joined, and without the empty ones."""
    joined: list[StatusStatement] = []
    previous = ""
    for text, number in lines:
        unquoted = text.lstrip("> ")
        if previous and unquoted and _continues(previous, unquoted):
            joined[-1] = StatusStatement(f"{joined[-1].text} {unquoted}", joined[-1].line)
        elif unquoted:
            joined.append(StatusStatement(unquoted, number))
        # The list after "Superseded by:" may follow an empty line.
        if unquoted or not previous.endswith(":"):
            previous = unquoted
    return joined


def _continues(previous: str, text: str) -> bool:
    if re.match(rf"{_FIELD}|\|", text) and not text.startswith("["):
        return False
    opens_with_reference = re.match(r"(?i)(?:[-*+] )?(?:\[[^ x]|adr\b)", text)
    if re.search(_UNFINISHED, previous) or opens_with_reference:
        return True
    return text[0] == "(" or (text[0].islower() and not _is_status(text))


def _in_tables(lines: Sequence[StatusStatement]) -> Iterator[StatusStatement]:
    """Yield the status from a table, where it has either a row or a column of its own."""
    header: list[str] = []
    for index, (text, number) in enumerate(lines):
        if "|" not in text:
            header = []
            continue
        if re.fullmatch(_TABLE_RULE, text):
            continue
        cells = [cell.strip() for cell in text.strip("|").split("|")]
        following = lines[index + 1].text if index + 1 < len(lines) else ""
        if re.fullmatch(_TABLE_RULE, following) and not _is_status_row(cells):
            header = cells
        elif _status_column(header) is not None:
            yield from _from_columns(header, cells, number)
        elif len(cells) > 1 and re.fullmatch(_LABEL_ALONE, cells[0]):
            yield StatusStatement(cells[1], number)


def _is_status_row(cells: list[str]) -> bool:
    """Return whether a table's first row is "Status | Accepted", and not its column titles."""
    if len(cells) != 2 or not re.fullmatch(_LABEL_ALONE, cells[0]):
        return False
    return not re.fullmatch(_COLUMN_TITLE, cells[1])


def _status_column(header: list[str]) -> int | None:
    for column, title in enumerate(header):
        if re.fullmatch(_LABEL_ALONE, title):
            return column
    return None


def _from_columns(header: list[str], cells: list[str], number: int) -> Iterator[StatusStatement]:
    """Yield a row's status with its date, and what its other columns say of a supersession."""
    row = dict(zip(header, cells, strict=False))
    # A row that links to a record, other than in its status, is about that record.
    for title, cell in row.items():
        is_own = re.fullmatch(_LABEL_ALONE, title) or re.match(_RELATION_FIELD, title)
        if not is_own and re.match(r"\[[^\]]*\]\([^():]*\.md\)", cell) and cell in cells[:2]:
            return
    date = next((cell for cell in cells if re.fullmatch(f"(?i){words.DATE}", cell)), "")
    for title, cell in row.items():
        if cell and re.fullmatch(_LABEL_ALONE, title):
            yield StatusStatement(f"{date} {cell}".strip(), number)
        elif cell and re.match(_RELATION_FIELD, title):
            yield StatusStatement(f"{title}: {cell}", number)
