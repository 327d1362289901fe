"""The marked block of rules in `AGENTS.md`. Every byte outside it stays."""

from typing import NamedTuple

from akinator.export import rule_text
from akinator.export.checkout import AGENTS_MD
from akinator.formats.markdown import marks
from akinator.formats.markdown.marks import BLOCK_BEGIN, BLOCK_END
from akinator.model.documents import Rule
from akinator.model.errors import Refusal

_OPENING = (
    "## Rules in force\n\n`akinator export` writes this block. Change a rule in its own file."
)
_RULE_LEVEL = 3
_AFTER_A_SECTION = (f" {'#' * _RULE_LEVEL} ", f" {BLOCK_END}")


class Parts(NamedTuple):
    """A file's text around its block. The block has its marks, and is empty if there is none."""

    before: str
    block: str
    after: str


def section(rule: Rule) -> str:
    """Return a rule as the block gives it in full."""
    return rule_text.in_full(rule, _RULE_LEVEL)


def for_searching(text: str) -> str:
    """Return a file from its block's opening mark on, in the form that `gives_in_full` takes."""
    _, _, block = text.partition(BLOCK_BEGIN)
    return rule_text.without_layout(block) if block else ""


def gives_in_full(block: str, rule: Rule) -> bool:
    """Return whether a block, as `for_searching` gave it, has a rule in its present words."""
    _, found, rest = block.partition(rule_text.without_layout(section(rule)))
    # Anything but another rule or the block's end would be a mandate that has since gone.
    rest = rest.removeprefix(f" {rule_text.KEEP_AS_TYPED}")
    return bool(found) and rest.startswith(_AFTER_A_SECTION)


def split(text: str) -> Parts:
    """Return the block and the text around it, or raise Refusal if its marks do not pair up."""
    found = marks.find(text)
    if not found:
        return Parts(text, "", "")
    if [mark.text for mark in found] != [BLOCK_BEGIN, BLOCK_END]:
        raise Refusal(
            "the marks of the generated block do not pair up",
            f"Leave one {BLOCK_BEGIN} and, below it, one {BLOCK_END}. "
            "What lies between them is replaced.",
            file=AGENTS_MD,
            line=found[-1].line,
        )
    start = found[0].start
    end = found[1].end
    return Parts(text[:start], text[start:end], text[end:])


def with_body(text: str, body: str) -> str:
    """Return the file with this body in its block. One that differs only in layout is kept."""
    before, old_block, after = split(text)
    block = "\n\n".join([BLOCK_BEGIN, _OPENING, body, BLOCK_END])
    if rule_text.without_layout(block) == rule_text.without_layout(old_block):
        return text
    newline = "\r\n" if "\r\n" in text else "\n"
    if not old_block:
        before += _gap_after(text, newline)
        after = newline
    updated = before + block.replace("\n", newline) + after
    if not split(updated).block:
        cause = "a code fence is never closed, so it would swallow the rules"
        raise Refusal(cause, "Close it.", file=AGENTS_MD)
    return updated


def _gap_after(prose: str, newline: str) -> str:
    """Return what leaves one empty line between the prose and a new block."""
    if not prose.lstrip("\ufeff"):
        return ""
    if prose.endswith("\n"):
        return newline
    return newline * 2
