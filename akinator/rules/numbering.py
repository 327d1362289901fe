"""Staging a new rule under the next free number."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from akinator.formats import new_text
from akinator.model import ids
from akinator.rules import record_text
from akinator.sources.own_rules import OwnRules
from akinator.store.context import Context

# A file that is named by its date has taken no number.
_DATE = r"\d{4}[-_.]\d\d?[-_.]\d\d?(?!\d)|(?:19|20)\d{6}"
_NUMBERED = re.compile(rf"(?!{_DATE})([0-9]{{1,9}})(?:[-_. ]|$)")
_FEWEST_DIGITS = 2
_HIGHEST = "highest rule number"


class RuleFile(NamedTuple):
    """A rule's id, and its path from the root."""

    id: str
    file: str


def create(
    ctx: Context, title: str, fields: Mapping[str, Any], sections: Mapping[str, str]
) -> RuleFile:
    """Stage a new rule's file, and return its id and path."""
    # What is copied from another record may hold a secret too.
    title = new_text.one_line(title)
    sections = {heading: new_text.free_text(text) for heading, text in sections.items()}
    new = _new_rule_file(ctx, title)
    text = record_text.file_text(OwnRules.name, new.file, title, fields, sections)
    ctx.write.create(new.file, text)
    return new


def _new_rule_file(ctx: Context, title: str) -> RuleFile:
    """Name a new rule, one above every number in use here or on any known branch."""
    # Within one batch the highest number is looked up once, and then counted on from.
    highest = ctx.write.memo.get(_HIGHEST) or _highest_number(ctx)
    number = _after(highest)
    while ctx.docs.matching("rule", number):
        highest = number
        number = _after(highest)
    ctx.write.memo[_HIGHEST] = highest
    file = f"{ctx.config.folders.rules}/{number}-{ids.name_for(title) or 'rule'}.md"
    return RuleFile(f"rule/{number}", file)


def _highest_number(ctx: Context) -> str:
    folder = ctx.config.folders.rules
    names = {
        *map(ids.short, ctx.docs.ids("rule")),
        *ctx.write.names_in(folder),
        *ctx.git.names_on_branches(folder),
    }
    used = [match[1] for match in map(_NUMBERED.match, names) if match]
    return max(used, key=int, default="0")


def _after(number: str) -> str:
    # A ledger that writes `0007` goes on with `0008`.
    return str(int(number) + 1).zfill(max(_FEWEST_DIGITS, len(number)))
