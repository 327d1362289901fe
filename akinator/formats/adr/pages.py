"""Telling a decision record from the templates and index pages that share its folder."""

import re

from akinator.formats.reading import Reading

_TEMPLATE = r"templates?|plantilla|mod[eè]l[eo]|vorlage|sjabloon|szablon|шаблон|模板|テンプレート"
_INDEX = (
    r"readme|index|toc|contents|summary|overview|sidebar|log|register|list|changelog|contributing"
)
# What surrounds those words in a name such as `0000-adr-template-minimal` or `README.fr`.
_NAME_FILLER = r"0+|[nx]{2,}|yyyy\w*|m?adrs?|decisions?|records?|architecture|bare|minimal|full"
_PLACEHOLDER = (
    r"(?i)\b(?:n{3,}|x{3,})\b|^\W*+title\W*$"
    r"|[{<\[][\w ,]{0,40}(?:title|number)[\w ,]{0,80}[}>\]]"
)
_LINK_TO_RECORD = r"\]\([^()\s]*\d[^()\s/]*\.md\b"


def is_named_as_other_page(file: str) -> bool:
    """Return whether a file's path alone shows it to be a template or an index."""
    *folders, name = file.lower().split("/")
    if folders and re.fullmatch(f"_?(?:{_TEMPLATE})", folders[-1]) and not _serial(name):
        return True
    parts = re.findall(r"[^\W_]+", name.partition(".")[0])
    telling = [part for part in parts if not re.fullmatch(_NAME_FILLER, part)]
    if len(telling) == 1 and re.fullmatch(f"{_TEMPLATE}|{_INDEX}", telling[0]):
        return True
    # Number zero is where `ODH-ADR-0000-template` lies, but `0016-app-template` is a record.
    has_zero = any(re.fullmatch("0+", part) for part in parts)
    return has_zero and bool(re.fullmatch(_TEMPLATE, parts[-1]))


def is_unfilled_template(reading: Reading, has_status: bool) -> bool:
    """Return whether a page still has a template's title or name, and no status was chosen."""
    if has_status:
        return False
    title = reading.page.title
    if title and re.search(_PLACEHOLDER, title.text):
        return True
    return bool(re.search(_TEMPLATE, reading.stem.lower())) and not _serial(reading.stem)


def is_index(reading: Reading) -> bool:
    """Return whether a page that states no status or decision only points to records."""
    return not _serial(reading.stem) and bool(re.search(_LINK_TO_RECORD, reading.page.text))


def _serial(name: str) -> bool:
    """Return whether a name holds a number other than zero."""
    return bool(re.search(r"[1-9]", name))
