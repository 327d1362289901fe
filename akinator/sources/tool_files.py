"""Reading a coding tool's rule file, scoped as that tool would scope it."""

import re
from functools import partial

from msgspec import structs

from akinator.formats import rules
from akinator.formats.markdown import mandates
from akinator.formats.markdown.lead_ins import is_guide_name
from akinator.formats.reading import Reading
from akinator.formats.yaml import lenient
from akinator.model.documents import Rule
from akinator.sources.tool_traits import Attachment, ToolTraits

# A `**` that opens a name, as in `**.py`.
_STARS_BEFORE_NAME = r"(?<![^/])\*\*(?=[^*/])"


def parse(source: ToolTraits, reading: Reading) -> Rule | None:
    """Return the rule in one of a tool's files. An empty guide holds none."""
    attachment: Attachment = "always"
    if source.is_guide(reading.file):
        if not reading.page.text.strip():
            return None
        _warn_of_globs_in_guide(source, reading)
    else:
        attachment = source.attachment(reading)
        if source.scope_field:
            _warn_of_ignored_fields(source, reading, attachment)

    own_globs: tuple[str, ...] = ()
    if attachment == "by-globs":
        own_globs = reading.scope(source.scope_field, partial(_translate, source, reading))
    scope = _within(source.home(reading.file), own_globs)

    rule = rules.build(
        reading,
        id=f"rule/{reading.file}",
        source=source.name,
        status=rules.status(reading),
        demands=mandates.of_rule(reading.page),
        rests_on=_deciding_fields(source, reading, attachment),
        scope=scope,
        wider_scope=source.wider_scope(scope),
        scope_line=reading.line(source.scope_field),
        on_request=attachment == "on-request",
        # GitHub documents it for `*.instructions.md`. People mean the same by it in a guide.
        excluded_agents=tuple(agent.lower() for agent in reading.words("excludeAgent")),
        # Documentation sites use `order` for a page's place in the menu.
        order=() if reading.text("order").isdigit() else reading.order(),
    )
    return _told_apart(source, rule, reading)


def _told_apart(source: ToolTraits, rule: Rule, reading: Reading) -> Rule:
    """Return a guide with its path as its title, if all that it had was a guide's name."""
    is_untitled_below_root = rule.title == reading.stem and "/" in rule.file
    if is_guide_name(rule.title) or (is_untitled_below_root and source.is_guide(rule.file)):
        return structs.replace(rule, title=rule.file)
    return rule


def _deciding_fields(source: ToolTraits, reading: Reading, attachment: Attachment) -> list[str]:
    """Return the fields without which nobody can say where the rule applies."""
    if source.is_guide(reading.file):
        return []
    overrides_globs = any(reading.node(name) for name in source.attachment_fields)
    if attachment == "always" and overrides_globs:
        return []
    return [source.scope_field, *source.attachment_fields]


def _warn_of_globs_in_guide(source: ToolTraits, reading: Reading) -> None:
    """Report a field of globs in a file that governs its whole folder whatever they say."""
    refusal = source.fixed_scope(reading.file)
    for name in rules.GLOB_FIELDS:
        if reading.items(name) and not _means_everywhere(reading, name):
            message = f"`{name}` is ignored, because {refusal.cause}. {refusal.remedy}"
            reading.report("bad-scope", "warning", reading.line(name), message)


def _warn_of_ignored_fields(source: ToolTraits, reading: Reading, attachment: Attachment) -> None:
    """Report a field of another tool's that was meant to say where the rule applies.

    A file that also has the tool's own field was written for several tools, and is right as it is.
    """
    if reading.items(source.scope_field):
        return
    applies_everywhere = attachment == "always"
    effect = "everywhere" if applies_everywhere else "only on request"

    def warn(name: str, remedy: str) -> None:
        message = f"{source.title} ignores `{name}`, so this rule applies {effect}. {remedy}"
        reading.report("bad-scope", "warning", reading.line(name), message)

    for name in (*rules.GLOB_FIELDS, "scope"):
        if not reading.items(name) or (name == "scope" and not reading.holds_globs(name)):
            continue
        if not (applies_everywhere and _means_everywhere(reading, name)):
            warn(name, f"Rename the field to `{source.scope_field}`.")
            return
    if "alwaysApply" not in source.attachment_fields:
        always = reading.text("alwaysApply").lower()
        if always == "true" and not applies_everywhere:
            warn("alwaysApply", f'Write `{source.scope_field}: "**"` instead.')
        elif always == "false" and applies_everywhere:
            warn("alwaysApply", f"List the files that it is for under `{source.scope_field}`.")


def _means_everywhere(reading: Reading, name: str) -> bool:
    """Return whether a field asks for every file, so that ignoring it changes nothing."""
    if reading.text("alwaysApply").lower() == "true":
        return True
    return any(glob in ("*", "**", "**/*") for glob in reading.words(name))


def _translate(source: ToolTraits, reading: Reading, typed: list[str]) -> list[str]:
    """Return a tool's globs in akinator's dialect."""
    globs = [glob for text in typed for glob in lenient.split(text)]
    covering = [glob for glob in globs if not glob.startswith("!")]
    if covering and covering != globs:
        message = (
            "a negated glob is not applied, so this rule also covers those files. "
            "List only what it does cover."
        )
        reading.report("bad-scope", "warning", reading.line(source.scope_field), message)
    translated = []
    # Negated globs alone are passed on, to be refused like any other scope that cannot be used.
    for glob in covering or globs:
        translated += source.read_glob(re.sub(_STARS_BEFORE_NAME, "**/*", glob))
    return translated


def _within(home: str, scope: tuple[str, ...]) -> tuple[str, ...]:
    """Return globs that start at the folder that a file speaks for as globs from the root."""
    if not home:
        return scope
    from akinator.formats.scope import globs

    prefix = f"{globs.escape(home)}/"
    return tuple(prefix + glob.removeprefix(prefix) for glob in scope or ("**",))
