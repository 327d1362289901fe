"""Markdown as a tree of a few harmless elements. HTML in it stays text, and so do the addresses of links and images."""

from typing import Any

import pyromark

Tree = list[Any]  # a tag, and then text and further trees

_TAGS = {
    "Paragraph": "p",
    "Heading": "h4",
    "BlockQuote": "blockquote",
    "CodeBlock": "pre",
    "HtmlBlock": "pre",
    "Item": "li",
    "Emphasis": "em",
    "Strong": "strong",
    "Table": "table",
    "TableHead": "tr",
    "TableRow": "tr",
    "TableCell": "td",
}
_MARKS: dict[str, Any] = {"SoftBreak": " ", "HardBreak": ["br"], "Rule": ["hr"]}
_DEEPEST = 30


def tree(markdown: str) -> Tree:
    """The text without its title, which the panel has already given."""
    root: Tree = ["div"]
    opened: list[tuple[Tree, str]] = [(root, "")]
    for event in pyromark.events(markdown, options=pyromark.Options.ENABLE_TABLES):
        name, value = _named(event)
        parent = opened[-1][0]
        if name == "Start":
            kind, detail = _named(value)
            child: Tree = [
                ("ul" if detail is None else "ol") if kind == "List" else _TAGS.get(kind, "span")
            ]
            address = (
                f" ({detail['dest_url']})"
                if kind in ("Link", "Image") and detail["link_type"] == "Inline"
                else ""
            )
            if len(opened) > _DEEPEST:
                child = parent
            elif not (kind == "Heading" and detail["level"] == "H1" and root == ["div"]):
                parent.append(child)
            opened.append((child, address))
        elif name == "End":
            child, address = opened.pop()
            child += [address] if address else []
        else:
            parent.append(["code", value] if name == "Code" else _MARKS.get(name, value))
    return root


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))
