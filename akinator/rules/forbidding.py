"""Giving a rule patterns and exceptions, and taking them away."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import to_builtins

from akinator.formats import forbid, new_text
from akinator.formats.markdown.editing import get_items
from akinator.model import ids
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.model.patterns import Forbidden
from akinator.model.results import command, counted, option
from akinator.patterns.matchers import matcher_for
from akinator.store.context import Context


class PatternEdit(NamedTuple):
    """The patterns and exceptions to add to a rule, and the text of those to remove."""

    patterns: Sequence[Forbidden] = ()
    exceptions: Sequence[str] = ()
    remove: Sequence[str] = ()

    @property
    def is_empty(self) -> bool:
        return not any(self)


NO_EDIT = PatternEdit()


def as_typed(
    *,
    text: Sequence[str],
    regex: Sequence[str],
    code: Sequence[str],
    language: str,
    exceptions: Sequence[str],
    remove: Sequence[str] = (),
) -> PatternEdit:
    """Return the edit that a caller asked for, or raise Refusal if a pattern cannot be used."""
    if language and not code:
        raise Refusal(
            "only a code pattern has a language",
            "Give the pattern too, or leave the language out.",
            parameters=("forbid_code", "language"),
        )
    patterns = [
        *(Forbidden(text=each) for each in text),
        *(Forbidden(regex=each) for each in regex),
        *(Forbidden(code=each, language=language.strip().lower()) for each in code),
    ]
    forbid.require_few(len(patterns))
    for pattern in patterns:
        new_text.exact_text(pattern.value, "the pattern")
        forbid.require_form(pattern)
        matcher_for(pattern)
    return PatternEdit(list(dict.fromkeys(patterns)), new_text.scope(exceptions), remove)


def as_fields(edit: PatternEdit) -> dict[str, Any]:
    """Return the frontmatter that gives a new rule these patterns and exceptions."""
    _require_something_to_except(edit.patterns, edit)
    return {forbid.FORBID: to_builtins(list(edit.patterns)), forbid.EXCEPT: list(edit.exceptions)}


def apply(ctx: Context, rule: Rule, edit: PatternEdit) -> list[str]:
    """Change a rule's file, and return a phrase for each thing that changed."""
    # The items are taken as written, so that one which cannot be read is not lost.
    items = get_items(ctx.write.read(rule.file) or "", forbid.FORBID)
    for typed in edit.remove:
        if typed not in rule.exceptions and not any(_spells(item, typed) for item in items):
            raise Refusal(
                f"{rule.id} has no pattern or exception {typed!r}",
                f"Give it exactly as it stands in {rule.file}.",
            )
    kept = [item for item in items if not any(_spells(item, typed) for typed in edit.remove)]
    staying = [pattern for pattern in rule.forbid if pattern.value not in edit.remove]
    new_patterns = [pattern for pattern in edit.patterns if pattern not in staying]
    patterns = [*kept, *to_builtins(new_patterns)]
    forbid.require_few(len(patterns))
    _require_something_to_except(patterns, edit)
    ctx.write.set_field(rule, forbid.FORBID, patterns or None)

    spared = [glob for glob in rule.exceptions if glob not in edit.remove]
    new_exceptions = [glob for glob in edit.exceptions if glob not in spared]
    if (*spared, *new_exceptions) != rule.exceptions:
        ctx.write.set_field(rule, forbid.EXCEPT, [*spared, *new_exceptions] or None)
    return [
        *(f"removed {typed}" for typed in edit.remove),
        *(f"forbade {pattern.value}" for pattern in new_patterns),
        *(f"excepted {glob}" for glob in new_exceptions),
    ]


def notes_on_earlier(rule: Rule, edit: PatternEdit) -> list[str]:
    """Return a note if new patterns join others, which their author may have meant to replace."""
    if not edit.patterns or edit.remove:
        return []
    earlier = [pattern for pattern in rule.forbid if pattern not in edit.patterns]
    if not earlier:
        return []
    removing = command("rule", "set", ids.short(rule.id), *option("--remove", earlier[-1].value))
    return [f"It keeps {counted(len(earlier), 'earlier pattern')}. To take one out: {removing}"]


def advice(rule_id: str, edit: PatternEdit) -> list[str]:
    """Return the next step after an edit, if it changes what a rule matches."""
    if not (edit.patterns or edit.exceptions):
        return []
    return [f"To try it on history: {command('rule', 'test', ids.short(rule_id))}"]


def _spells(item: object, typed: str) -> bool:
    """Return whether an item of `forbid`, of whatever form, has this text as its pattern."""
    if not isinstance(item, dict):
        return item == typed
    texts = [str(value).rstrip("\n") for key, value in item.items() if key.lower() != "language"]
    return typed in texts


def _require_something_to_except(patterns: Sequence[object], edit: PatternEdit) -> None:
    if edit.exceptions and not patterns:
        raise Refusal(
            "an exception spares files from a rule's patterns, and this rule has none",
            "Give a pattern too, or narrow its scope.",
            parameters=("forbid", "scope"),
        )
