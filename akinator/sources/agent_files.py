"""Other tools' rule files, each scoped as its own tool would scope it."""

import posixpath
import re
from functools import partial

from akinator.formats import rules
from akinator.formats.markdown import frontmatter, mandates, marks
from akinator.formats.reading import Reading
from akinator.formats.yaml import lenient
from akinator.model.documents import Rule, Source
from akinator.model.findings import Finding

_SCOPE_FIELDS = {"claude": "paths", "cursor": "globs", "copilot": "applyto"}


def parse(source: Source, file: str, text: str) -> tuple[Rule | None, list[Finding]]:
    """Nothing comes of a file that holds only what `export` wrote."""
    if marks.is_generated(frontmatter.body(text)):
        return None, []
    has_block = marks.BLOCK_BEGIN in text
    text, unclosed = marks.without_blocks(text) if has_block else (text, 0)
    reading = Reading(file, text)
    if unclosed:
        message = f"the generated block never ends, so the rest of the file is not read. End it with {marks.BLOCK_END}."
        reading.report("unclosed-block", "warning", unclosed, message)
    if (has_block or source == "agents") and not reading.page.text.strip():
        return None, reading.findings

    field = _SCOPE_FIELDS.get(source, "")
    always = source == "cursor" and (file == ".cursorrules" or _always_applies(reading))
    if file == ".cursorrules" and reading.node(field):
        message = "Cursor applies this file everywhere, whatever its globs. Move it to .cursor/rules/, as an .mdc file."
        reading.report("bad-scope", "warning", reading.line(field), message)
    globs = reading.scope(field, partial(_adapt, reading, field)) if field and not always else ()
    rule = rules.build(
        reading,
        id=f"rule/{file}",
        source=source,
        status=rules.status(reading),
        demands=mandates.of_rule(reading.page),
        rests_on=() if always else (field, "alwaysapply"),
        scope=_within(_folder(source, file), globs),
        scope_line=reading.line(field) if field else 1,
        on_request=source in ("cursor", "copilot") and not always and not globs,
        order=reading.order() if not reading.text("order").isdigit() else (),
    )
    return rule, reading.findings


def _adapt(reading: Reading, field: str, typed: list[str]) -> list[str]:
    """A scope cannot leave files out, so a `!glob` beside others is set aside. `**.py` means any depth."""
    globs = [glob for text in typed for glob in lenient.split(text)]
    covered = [glob for glob in globs if not glob.startswith("!")]
    if covered and covered != globs:
        message = "a negated glob is not applied, so this rule also covers those files. List only what it does cover."
        reading.report("bad-scope", "warning", reading.line(field), message)
    return [re.sub(r"(?<![^/])\*\*(?=[^*/])", "**/*", glob) for glob in covered or globs]


def _always_applies(reading: Reading) -> bool:
    value = reading.word("alwaysapply").lower()
    if value not in ("", "true", "false"):
        reading.reject("alwaysapply", "true or false")
    return value == "true"


def _folder(source: Source, file: str) -> str:
    """The folder that a file speaks for: `web` for `web/AGENTS.md` and for `web/.cursor/rules/a.mdc`."""
    if file == ".github/copilot-instructions.md":
        return ""
    if source == "agents":
        return re.sub(r"(?:^|/)\.claude$", "", posixpath.dirname(file))
    nested = re.match(r"(.+?)/\.(?:claude|cursor)/rules/", file)
    return nested[1] if nested else ""


def _within(folder: str, scope: tuple[str, ...]) -> tuple[str, ...]:
    if not folder:
        return scope
    from akinator.formats.scope import globs

    prefix = globs.escape(folder) + "/"
    return tuple(glob if glob.startswith(prefix) else prefix + glob for glob in scope or ("**",))
