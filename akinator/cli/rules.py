"""The commands `rule add`, `adopt`, `set`, `retire` and `list`."""

from typing import Annotated

import typer

from akinator.cli.output import echo, echo_json, echo_recorded, note, warn
from akinator.cli.parsing import Adr, Json, Why, id_argument, id_option
from akinator.cli.session import ledger, none_found
from akinator.cli.styles import Printable, Styled, paint, paint_status
from akinator.cli.tables import echo_table
from akinator.model import ids, limits
from akinator.model.errors import Fault
from akinator.model.patterns import Forbidden
from akinator.model.results import command, counted, option
from akinator.rules.listing import RuleRow, where

# With a longer id and scope than this, a table would push the titles off the screen.
_MOST_BEFORE_TITLE = 56
_FLAGS = {"text": "--forbid", "regex": "--forbid-regex", "code": "--forbid-code"}

RuleId = Annotated[
    str, id_argument("The rule: 07, 7, rule/07 or FILE:LINE.", "rule", metavar="RULE")
]
Scope = Annotated[
    list[str] | None, typer.Option("--scope", metavar="GLOB...", help="The paths that it governs.")
]
From = Annotated[
    str,
    id_option(
        "--from",
        "The failure that introduced it, or the id of the commit that fixed one.",
        "failure",
        metavar="FAILURE",
    ),
]
Forbid = Annotated[
    list[str] | None,
    typer.Option("--forbid", metavar="TEXT", help="Text that code must not hold. Repeat for more."),
]
ForbidRegex = Annotated[
    list[str] | None,
    typer.Option("--forbid-regex", metavar="REGEX", help="A regex that no line may match."),
]
ForbidCode = Annotated[
    list[str] | None,
    typer.Option("--forbid-code", metavar="CODE", help="Code to forbid, like 'time.sleep($$$)'."),
]
Language = Annotated[
    str,
    typer.Option("--language", "--lang", metavar="NAME", help="The language of --forbid-code."),
]
Except = Annotated[
    list[str] | None,
    typer.Option("--except", metavar="GLOB...", help="Paths in which the patterns are allowed."),
]


def add(
    ctx: typer.Context,
    title: Annotated[str, typer.Argument(help="The rule in one line.")],
    scope: Scope = None,
    mandate: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="One demand. Repeat for more.")
    ] = None,
    from_failure: From = "",
    forbid: Forbid = None,
    forbid_regex: ForbidRegex = None,
    forbid_code: ForbidCode = None,
    language: Language = "",
    exceptions: Except = None,
) -> None:
    """Add a rule under the next free number. With --from, it offers patterns from the fix.

    Numbers that other known branches have taken are skipped. Without --mandate, the title is the
    mandate. A worker's rule is a draft.

    Example: `akinator rule add "One writer" --scope "src/quota/**" --mandate "Take the row lock."`
    """
    added = ledger(ctx).add_rule(
        title,
        scope=scope or (),
        mandates=mandate or (),
        from_failure=from_failure,
        forbid=forbid or (),
        forbid_regex=forbid_regex or (),
        forbid_code=forbid_code or (),
        language=language,
        exceptions=exceptions or (),
    )
    echo_recorded(added)
    if from_failure and not (forbid or forbid_regex or forbid_code):
        offered = _offer_patterns(ctx, added.id)
        if not offered:
            adding = command("rule", "set", ids.short(added.id), "--forbid", "<text>")
            note(f"It has no pattern, so no check enforces it. To give it one: {adding}")


def _offer_patterns(ctx: typer.Context, rule_id: str) -> bool:
    """Print a command for each pattern that a rule's failure suggests, and say if there was one."""
    try:
        offers = ledger(ctx).pattern_offers(rule_id)
    except Fault as fault:
        # The rule is written by now, so the command has not failed.
        warn(f"No pattern can be offered: {fault.cause}.")
        return False
    if not offers:
        return False
    note(f"Each of these patterns fires before the fix of {offers[0].failure}, and not after:")
    for offer in offers:
        adding = command("rule", "set", ids.short(rule_id), *_as_options(offer.pattern))
        facts = f"would have blocked {counted(offer.blocked, 'commit')}; {offer.existing} existing"
        note(f"  {adding}", paint(f"      {facts}", "dim"))
    if not all(offer.blocked for offer in offers):
        # A proven pattern that blocks nothing would read as a contradiction.
        note(f"Blocked commits are counted among the last {limits.TESTED_COMMITS:,} only.")
    return True


def _as_options(pattern: Forbidden) -> list[str]:
    words = option(_FLAGS[pattern.kind], pattern.value)
    if pattern.language:
        words += ["--language", pattern.language]
    return words


def adopt(
    ctx: typer.Context,
    line: Annotated[
        str, typer.Argument(metavar="FILE:LINE", help="A mandate in a file that agents load.")
    ],
) -> None:
    """Make one line of a rule file a numbered rule. That file is left as it is.

    `caused`, `supersede`, `evolve --draft`, `rule set` and `rule retire` adopt a line by
    themselves. `graph` and citations take the whole file's rule until the line is adopted.

    Example: `akinator rule adopt CLAUDE.md:42`
    """
    echo_recorded(ledger(ctx).adopt_rule(line))


def change(
    ctx: typer.Context,
    rule: RuleId,
    scope: Scope = None,
    from_failure: From = "",
    forbid: Forbid = None,
    forbid_regex: ForbidRegex = None,
    forbid_code: ForbidCode = None,
    language: Language = "",
    exceptions: Except = None,
    remove: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="A pattern or an exception to take out, as written."),
    ] = None,
    accept: Annotated[bool, typer.Option("--accept", help="Put a draft in force.")] = False,
    why: Why = "",
    adr: Adr = "",
) -> None:
    """Change a rule's scope or origin, add or remove patterns, or put a draft in force.

    Example: `akinator rule set 07 --scope "src/quota/api/**" --why "Batch jobs have their own"`
    """
    changed = ledger(ctx).set_rule(
        rule,
        scope=scope or (),
        from_failure=from_failure,
        forbid=forbid or (),
        forbid_regex=forbid_regex or (),
        forbid_code=forbid_code or (),
        language=language,
        exceptions=exceptions or (),
        remove=remove or (),
        accept=accept,
        why=why,
        adr=adr,
    )
    note(*changed.notes)
    if from_failure:
        _offer_patterns(ctx, changed.id)


def retire(ctx: typer.Context, rule: RuleId, why: Why) -> None:
    """End a rule without a successor. Its file stays.

    Example: `akinator rule retire 03 --why "The service is gone"`
    """
    note(*ledger(ctx).retire_rule(rule, why=why).notes)


def rules(
    ctx: typer.Context,
    paths: Annotated[
        list[str] | None,
        typer.Option(
            "--for",
            metavar="PATH...",
            help="Only those that govern these files, which need not exist.",
        ),
    ] = None,
    show_all: Annotated[
        bool, typer.Option("--all", help="Drafts, superseded and retired rules too.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List the rules in force.

    Example: `akinator rule list --for src/quota/writer.py`
    """
    rows = ledger(ctx).rules(paths=paths or (), all=show_all)
    inner_roots = ledger(ctx).inner_ledgers(paths) if paths else []
    for root in inner_roots:
        note(f"{root} has a ledger of its own. For its rules, run this command in that folder.")
    if as_json:
        echo_json(rows)
    elif rows:
        _echo_rules(rows)
    elif inner_roots:
        note(none_found(ctx, "No rule of this ledger governs that."))
    elif paths:
        note(none_found(ctx, "No rule governs that."))
    else:
        note(none_found(ctx, "No rules yet. Add one with `akinator rule add`."))


def _echo_rules(rows: list[RuleRow]) -> None:
    """Print a table or, for the long ids and scopes of other tools' files, two lines a rule."""
    longest_id = max(len(row.id) for row in rows)
    longest_scope = max(len(_scope(row)) for row in rows)
    if longest_id + longest_scope <= _MOST_BEFORE_TITLE:
        echo_table(("RULE", "STATUS", "SCOPE", "TITLE"), map(_cells, rows))
    else:
        echo(*map(_on_two_lines, rows))


def _scope(row: RuleRow) -> str:
    return where(row.scope, row.on_request)


def _cells(row: RuleRow) -> list[Printable]:
    return [paint(row.id, "cyan"), paint_status(row.status), _scope(row), row.title]


def _on_two_lines(row: RuleRow) -> Styled:
    facts = paint_status(row.status) + ", " + paint(_scope(row), "dim")
    return paint(row.id, "cyan") + "  [" + facts + f"]\n    {row.title}"
