"""The screen that `akinator` shows without a command. It fits in 24 lines of 80 columns."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from akinator.cli.output import echo, visible
from akinator.cli.session import ledger, none_found
from akinator.cli.styles import Printable, paint
from akinator.model.debts import Debt
from akinator.model.results import clipped, counted

if TYPE_CHECKING:
    from akinator.orient.first_look import FirstLook, Suggestion

_WIDTH = 79
_LINES_OF_SUMMARY = 3
_LINES_OF_A_DEBT = 2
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
    echo(*_wrapped(_summary(look), _LINES_OF_SUMMARY))
    if look.debts:
        echo("", paint(_heading(look), "bold"))
        for debt in look.debts:
            echo(*_debt_lines(debt))
    elif look.inventory.read:
        echo("", none_found(ctx, "Nothing needs attention."))
    echo("", paint("Next", "bold"), *_suggestion_lines(look.suggestions))
    echo("", paint("`akinator --help` lists every command.", "dim"))


def _summary(look: "FirstLook") -> str:
    sentences = look.inventory.in_words()
    counts = {"failure": look.failures, "lesson": look.lessons}
    held = [counted(count, noun) for noun, count in counts.items() if count]
    if held:
        # Before the lines on skipped files, which are the first to be cut.
        sentences.insert(1, f"The ledger holds {' and '.join(held)}.")
    return " ".join(sentences) or _NOTHING_READ


def _heading(look: "FirstLook") -> str:
    if look.debt_count > len(look.debts):
        return f"Worth attention ({len(look.debts)} of {look.debt_count:,})"
    return "Worth attention"


def _debt_lines(debt: Debt) -> Iterator[Printable]:
    yield "  " + paint(clipped(debt.id, _WIDTH - 2), "cyan")
    text = _REASONS.get(debt.kind, "") + debt.text
    yield from _wrapped(text, _LINES_OF_A_DEBT, _INDENT)


def _suggestion_lines(suggestions: "list[Suggestion]") -> Iterator[Printable]:
    width = max(len(suggestion.command) for suggestion in suggestions)
    for suggestion in suggestions:
        yield f"  {suggestion.command:{width}}  " + paint(suggestion.purpose, "dim")


def _wrapped(text: str, most_lines: int, indent: str = "") -> list[str]:
    """Return as much of a text as fits, ending with a whole sentence if one does."""
    lines = textwrap.wrap(
        visible(text),
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=indent,
        break_on_hyphens=False,
        max_lines=most_lines,
        placeholder=_CUT,
    )
    if lines and lines[-1].endswith(_CUT) and ". " in lines[-1]:
        lines[-1] = lines[-1].rpartition(". ")[0] + "."
    return lines
