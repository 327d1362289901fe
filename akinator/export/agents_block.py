"""The marked block of rules in `AGENTS.md`. Every byte outside it stays."""

import re
from collections.abc import Sequence

import pyromark

from akinator.export import rule_files as exports
from akinator.formats.markdown.marks import BLOCK_BEGIN, BLOCK_END
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.model.results import counted

FILE = "AGENTS.md"
READ_BYTES = 32 * 1024  # Codex reads no further
_OPENING = (
    "\n\n## Rules in force\n\n`akinator export` writes this block. Change a rule in its own file.\n"
)
_LOOKUP = "`akinator rule list --for PATH` lists the rules that govern a file."


def with_rules(text: str, rules: Sequence[Rule]) -> tuple[str, bool]:
    """The file with its block brought up to date, and whether the rules had to be shortened to fit."""
    span = _locate(text)
    if not span and not rules:
        return text, False
    newline = "\r\n" if "\r\n" in text else "\n"
    if span:
        before, after = text[: span[0]], text[span[1] :]
    else:
        gap = "" if not text.lstrip("\ufeff") else newline if text.endswith("\n") else newline * 2
        before, after = text + gap, newline
    prose_bytes = _size((before + after).replace("\r\n", "\n"))
    body, is_short = _body(
        rules, READ_BYTES - prose_bytes - _size(f"{BLOCK_BEGIN}{_OPENING}\n\n\n{BLOCK_END}")
    )
    whole = (
        before + f"{BLOCK_BEGIN}{_OPENING}\n{body}\n\n{BLOCK_END}".replace("\n", newline) + after
    )
    if not _locate(whole):
        raise Refusal(
            "a code fence is never closed, so it would swallow the rules", "Close it.", file=FILE
        )
    return whole, is_short


def _body(rules: Sequence[Rule], room: int) -> tuple[str, bool]:
    full = (
        "\n\n".join("\n".join(exports.in_full(rule, "###")) for rule in rules)
        or "No rule is in force."
    )
    if _size(full) <= room or not rules:
        return full, False
    room -= len(_LOOKUP) + 60
    lines = []
    for line in map(exports.in_brief, rules):
        if (room := room - _size(f"{line}\n")) < 0:
            break
        lines.append(line)
    left_out = f"Not listed for lack of room: {counted(len(rules) - len(lines), 'rule')}. " * (
        len(lines) < len(rules)
    )
    return "\n".join([*lines, "", left_out + _LOOKUP]).lstrip(), True


def _size(text: str) -> int:
    """The bytes with Windows line ends, so that every checkout makes the same choice."""
    return len(text.encode()) + text.count("\n")


def _locate(text: str) -> tuple[int, int] | None:
    """From the opening mark to the end of the closing one. Marks in a code block are examples."""
    found = list(
        re.finditer(rf"(?<![^\r\n])\ufeff?[ \t]*({BLOCK_BEGIN}|{BLOCK_END})[ \t]*(?![^\r\n])", text)
    )
    examples = _code_blocks(text) if found else []
    found = [
        it
        for it in found
        if not any(len(text[: it.start(1)].encode()) in span for span in examples)
    ]
    if not found:
        return None
    if [it[1] for it in found] != [BLOCK_BEGIN, BLOCK_END]:
        remedy = f"Leave one {BLOCK_BEGIN} and, below it, one {BLOCK_END}. What lies between them is replaced."
        line = text.count("\n", 0, found[-1].start()) + 1
        raise Refusal(
            "the marks of the generated block do not pair up", remedy, file=FILE, line=line
        )
    return found[0].start(1), found[1].end(1)


def _code_blocks(text: str) -> list[range]:
    spans = []
    for event, span in pyromark.events_with_range(text):
        match event:
            case {"Start": {"CodeBlock": _}}:
                spans.append(range(span["start"], span["end"]))
    return spans
