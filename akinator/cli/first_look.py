"""The screen that `akinator` shows without a command. It fits in 24 lines of 80 columns."""

import sys
import textwrap
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

import typer

from akinator.cli.output import columns_of, echo, is_terminal, visible
from akinator.cli.session import ledger, none_found
from akinator.cli.styles import Printable, paint
from akinator.model.debts import Debt
from akinator.model.results import clipped, counted

if TYPE_CHECKING:
    from akinator.orient.first_look import FirstLook, Suggestion

_WIDTH = 79
_LINES_OF_SUMMARY = 3
_HEIGHT = 24
# The third line is where a stale statement's "It is now ..." falls, after a long subject.
_LINES_OF_A_DEBT = 3
# The empty line and the heading above the debts.
_LINES_OF_HEADING = 2
_INDENT = "    "
_CUT = " …"
# The text of these debts is only a title, and this screen has no headings to explain it.
_REASONS = {"candidate": "Awaits review: ", "incident": "Fixed, and taught nothing: "}
_NOTHING_READ = (
    "There are no rules here yet. In a git repository, akinator reads AGENTS.md, CLAUDE.md, "
    "other agents' rule files and ADRs with no set-up."
)


def show(ctx: typer.Context) -> None:
    """Print what was read, what needs attention, and the next commands."""
    look = ledger(ctx).first_look()
    top = _wrapped(_summary(look), _LINES_OF_SUMMARY)
    bottom = [*_count_lines(look), *_closing_lines(look.suggestions)]
    echo(*top)
    if look.debts:
        echo(*_attention_lines(look, room=_HEIGHT - len(top) - len(bottom)))
    elif look.other_findings:
        echo("")
    elif look.inventory.read or look.inventory.skills:
        echo("", none_found(ctx, "Nothing needs attention."))
    echo(*bottom)


def _summary(look: "FirstLook") -> str:
    sentences = look.inventory.in_words(with_skills=True)
    counts = {"failure": look.failures, "lesson": look.lessons}
    held = [counted(count, noun) for noun, count in counts.items() if count]
    if held:
        # Before the lines on skipped files, which are the first to be cut.
        sentences.insert(1, f"The ledger holds {' and '.join(held)}.")
    return " ".join(sentences) or _NOTHING_READ


def _attention_lines(look: "FirstLook", room: int) -> list[Printable]:
    """Return a heading, and as many whole debts as fit in so many lines."""
    items = [list(_debt_lines(debt)) for debt in look.debts]
    while _LINES_OF_HEADING + sum(map(len, items)) > room:
        items.pop()
    return ["", paint(_heading(len(items), look.debt_count), "bold"), *chain.from_iterable(items)]


def _heading(shown: int, total: int) -> str:
    if total > shown:
        return f"Worth attention ({shown} of {total:,})"
    return "Worth attention"


def _debt_lines(debt: Debt) -> Iterator[Printable]:
    yield "  " + paint(clipped(debt.id, _WIDTH - 2), "cyan")
    text = _REASONS.get(debt.kind, "") + debt.text
    yield from _wrapped(text, _LINES_OF_A_DEBT, _INDENT)


def _count_lines(look: "FirstLook") -> Iterator[Printable]:
    """Yield a line for each kind of thing that is only counted here."""
    if count := look.other_findings:
        noun = "more finding" if look.debts else "finding"
        yield f"{counted(count, noun)}. To see which: akinator check"
    if count := look.possible_count:
        yield f"{counted(count, 'statement')} may be stale. To see which: akinator check --possible"


def _closing_lines(suggestions: "list[Suggestion]") -> Iterator[Printable]:
    yield from ("", paint("Next", "bold"))
    width = max(len(suggestion.command) for suggestion in suggestions)
    for suggestion in suggestions:
        yield f"  {suggestion.command:{width}}  " + paint(suggestion.purpose, "dim")
    yield from ("", paint("`akinator --help` lists every command.", "dim"))


def _width() -> int:
    if is_terminal(sys.stdout):
        return min(_WIDTH, columns_of(sys.stdout))
    return _WIDTH


def _wrapped(text: str, most_lines: int, indent: str = "") -> list[str]:
    """Return as much of a text as fits, ending with a whole sentence if one does."""
    lines = textwrap.wrap(
        visible(text),
        _width(),
        initial_indent=indent,
        subsequent_indent=indent,
        break_on_hyphens=False,
        max_lines=most_lines,
        placeholder=_CUT,
    )
    if lines and lines[-1].endswith(_CUT) and ". " in lines[-1]:
        lines[-1] = lines[-1].rpartition(". ")[0] + "."
    return lines
