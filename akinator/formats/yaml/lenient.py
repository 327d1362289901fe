"""What an author meant by a line that is not valid YAML, such as `globs: *.json` or `title: Bug: x`."""

import re

from akinator.formats.markdown.frontmatter import YamlNode

NULLS = frozenset(("", "~", "null", "Null", "NULL"))

_QUOTED = r""""(?>(?:[^"\\]|\\.)*)"|'(?>(?:[^']|'')*)'"""


def value_end(text: str) -> int:
    """Where a line's value ends and its comment, or trailing space, begins."""
    for token in re.finditer(rf"(?<![^\s,\[])(?:{_QUOTED})|(?<!\S)(#)", text):
        if token[1]:
            return len(text[: token.start()].rstrip())
    return len(text.rstrip())


def spans(text: str) -> list[tuple[int, int]]:
    """The offsets of the parts between commas, where those in quotes, braces and brackets do not count."""
    cuts, depth = [-1], 0
    for token in re.finditer(rf"(?<![^\s,])(?:{_QUOTED})|[,{{}}\[\]]", text):
        depth += (token[0] in "{[") - (token[0] in "}]")
        if token[0] == "," and depth <= 0:
            cuts.append(token.start())
    parts = (
        (start + 1, text[start + 1 : end])
        for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)
    )
    return [
        (at + len(part) - len(part.lstrip()), at + len(part.rstrip()))
        for at, part in parts
        if part.strip()
    ]


def split(text: str) -> list[str]:
    """`a, "b", {c,d}` as three items."""
    return [unquote(text[start:end]) for start, end in spans(text)]


def unquote(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    return (
        text[1:-1].replace("''", "'") if text[0] == "'" else re.sub(r'\\(["\\])', r"\1", text[1:-1])
    )


def is_list(text: str) -> bool:
    """`[*.ts, *.js]` is a list; `[ab]*/[cd]` and `[red] text` are not."""
    if not (text.startswith("[") and text.endswith("]")):
        return False
    depth = 0
    for bracket in re.findall(r"[\[\]]", re.sub(_QUOTED, "", text[1:-1])):
        depth += 1 if bracket == "[" else -1
        if depth < 0:
            return False
    return depth == 0


def read(lines: list[str], line: int) -> YamlNode | None:
    """A field's value from its lines, the first without its key. None when there is no one way to read it."""
    rows = [(number, text[: value_end(text)].strip()) for number, text in enumerate(lines, line)]
    rows = [(number, text) for number, text in rows if text]
    typed = " ".join(text for _, text in rows)
    if rows and rows[0][0] > line:
        if all(re.match(r"-(?:\s|$)", text) for _, text in rows):
            items = [(number, text[1:].strip()) for number, text in rows]
            if any(_is_left_open(text) for _, text in items):
                return None
            return YamlNode([_scalar(text, number) for number, text in items], line, typed)
        if re.match(r"-\s|[\w-]+:(?:\s|$)", typed):
            return None
    if is_list(typed):
        items = [(line, typed[1:-1][start:end]) for start, end in spans(typed[1:-1])]
        if any(_is_left_open(text) for _, text in items):
            return None
        return YamlNode([_scalar(text, number) for number, text in items], line, typed)
    if _is_left_open(typed) or any(re.match(r"[\w-]+:\s|-\s", text) for _, text in rows[1:]):
        return None
    return _scalar(typed, line)


def _scalar(text: str, line: int) -> YamlNode:
    return YamlNode(unquote(text), line, unquote(text), null=text in NULLS)


def _is_left_open(text: str) -> bool:
    if text.startswith(("'", '"')):
        return text[0] not in text[1:]
    return any(
        text.startswith(left) and text.count(left) > text.count(right)
        for left, right in ("[]", "{}")
    )
