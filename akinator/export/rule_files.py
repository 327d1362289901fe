"""Rules written as each coding tool reads them."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from akinator.formats.markdown import marks
from akinator.formats.scope import globs
from akinator.model import ids
from akinator.model.documents import Rule


class Tool(NamedTuple):
    folder: str
    suffix: str
    fields: Callable[[Rule], list[str]]

    def file(self, rule: Rule) -> str:
        """Named by the id alone, so that a new title moves no file. A digest keeps apart ids that slug alike."""
        name = ids.short(rule.id)
        is_plain = re.fullmatch(r"[a-z0-9][a-z0-9-]{0,47}", name)
        return f"{self.folder}/rule-{name if is_plain else f'{ids.slug(name)}.{ids.digest(name)}'}{self.suffix}"

    def text(self, rule: Rule) -> str:
        fields = self.fields(rule)
        mark = f"{marks.GENERATED} by `akinator export`. Change the rule's own file, then export again. -->"
        return "\n".join(
            [*(["---", *fields, "---"] if fields else []), mark, "", *in_full(rule, "#"), ""]
        )


def in_full(rule: Rule, level: str) -> list[str]:
    """A rule's lines. Each mandate keeps its heading, without which "Use `any`" under "Do NOT" would be an order."""
    lines = [
        f"{level} {_inert(rule.title)}",
        "",
        f"{_code(rule.id)} applies {_where(rule)}. Source: {_code(rule.file)}.",
    ]
    heading = None
    for mandate in rule.mandates:
        if mandate.heading != heading:
            heading = mandate.heading
            is_telling = heading.lower().rstrip(": ") not in (
                "",
                "mandatory rules",
                rule.title.lower(),
            )
            lines += ["", f"{level}# {_inert(heading) if is_telling else 'Mandatory rules'}", ""]
        lines.append(f"- {_inert(mandate.text)}")
    return lines


def in_brief(rule: Rule) -> str:
    return f"- {_inert(rule.title)}: applies {_where(rule)}. Read {_code(rule.file)}."


def _where(rule: Rule) -> str:
    return "to " + ", ".join(map(_code, rule.scope)) if rule.scope else "everywhere"


def _inert(text: str) -> str:
    """On one line, and opening no comment or code fence that would hide what follows."""
    flat = re.sub(r"^(?=```|~~~)", r"\\", " ".join(text.split()))
    return (
        re.sub(r"(`+).*?\1|(<!--)", lambda it: "\\<!--" if it[2] else it[0], flat)
        if "<!--" in flat
        else flat
    )


def _code(text: str) -> str:
    flat = " ".join(text.split())
    fence = "`" * max(map(len, re.findall("`+", flat)), default=0)
    return f"`{fence} {flat} {fence}`" if fence else f"`{flat}`"


def _quoted(text: str) -> str:
    from akinator.formats.yaml.writing import scalar

    return scalar(text, like='"')


def _portable(scope: Sequence[str]) -> list[str]:
    """Globs that mean the same to every tool: no braces, and a bare name as both a file and a folder."""
    patterns = [pattern for glob in scope for pattern in globs.patterns(glob)]
    return list(
        dict.fromkeys(
            it.glob + end for it in patterns for end in (("", "/**") if it.bare else ("",))
        )
    )


def _joined(scope: Sequence[str], unsafe: str) -> str:
    """A comma-separated list, with `?` in place of each character that such a list cannot hold."""
    return ",".join(re.sub(rf"\[[{unsafe}]\]|[{unsafe}]", "?", glob) for glob in _portable(scope))


def _claude(rule: Rule) -> list[str]:
    return (
        ["paths:", *(f"  - {_quoted(glob)}" for glob in _portable(rule.scope))]
        if rule.scope
        else []
    )


def _cursor(rule: Rule) -> list[str]:
    scope = _joined(rule.scope, r",\s")
    described = f"description: {_quoted(rule.title)}"
    return [described, f"globs: {scope}".rstrip(), f"alwaysApply: {'false' if scope else 'true'}"]


def _copilot(rule: Rule) -> list[str]:
    return [f"applyTo: {_quoted(_joined(rule.scope, ',') or '**')}"]


TOOLS = {
    "claude": Tool(".claude/rules/akinator", ".md", _claude),
    "cursor": Tool(".cursor/rules/akinator", ".mdc", _cursor),
    "copilot": Tool(".github/instructions/akinator", ".instructions.md", _copilot),
}
