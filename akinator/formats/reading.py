"""One file being read: its fields by type, its Markdown, and the findings so far."""

from collections.abc import Callable
from posixpath import basename

from akinator.formats import order
from akinator.formats.markdown import endnote, frontmatter
from akinator.formats.markdown.frontmatter import STRAY, Field, Node
from akinator.formats.markdown.sections import Page
from akinator.formats.yaml import lenient
from akinator.model.documents import Link, LinkField, Order
from akinator.model.errors import Refusal
from akinator.model.findings import Finding, Severity

INVALID = (
    "invalid"  # the status of a record whose own status or scope cannot be read: it binds no one
)

_MEND = "Write one `name: value` a line, close each bracket and quote, and give each name once."


class Reading:
    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.findings: list[Finding] = []
        self.page = Page(text)
        self.fields: dict[str, Field] = {}
        self.unreadable: set[str] = set()
        try:
            self.fields = frontmatter.read(text) | endnote.read(text)
        except Refusal as refusal:
            self.refuse(
                "too-large"
                if isinstance(refusal, frontmatter.TooLarge)
                else "malformed-frontmatter",
                refusal,
            )
            self.unreadable.add(STRAY)
        for name, field in self.fields.items():
            if field.fault:
                self.refuse("malformed-frontmatter", Refusal(field.fault, _MEND), field.line)
                self.unreadable.add(name)

    @property
    def stem(self) -> str:
        name = basename(self.file)
        return name.rpartition(".")[0].removesuffix(".instructions") or name

    def report(self, code: str, severity: Severity, line: int, message: str) -> None:
        self.findings.append(Finding(code, severity, self.file, line, message))

    def refuse(self, code: str, refusal: Refusal, line: int = 1) -> None:
        self.report(
            code, "error", refusal.line or line, f"{refusal.cause}. {refusal.remedy}".strip()
        )

    def reject(self, name: str, wanted: str) -> None:
        self.refuse(
            "bad-field",
            Refusal(f"`{name}` has the wrong form", f"Give it {wanted}."),
            self.line(name),
        )
        self.unreadable.add(name)

    def can_trust(self, *names: str) -> bool:
        """Whether these fields were read, and no stray line could have been meant as one of them."""
        return self.unreadable.isdisjoint((STRAY, *names))

    def line(self, name: str) -> int:
        return self.fields[name].line if name in self.fields else 1

    def node(self, name: str) -> Node | None:
        field = self.fields.get(name)
        return field.node if field and not field.node.null else None

    def text(self, name: str) -> str:
        """Free text on one line. `title: [red]` is text, although YAML sees a list."""
        node = self.node(name)
        return " ".join(node.typed.split()) if node else ""

    def word(self, name: str) -> str:
        """One value, where a list or mapping would be a mistake."""
        node = self.node(name)
        if node and not isinstance(node.value, str):
            self.reject(name, "one value")
            return ""
        return self.text(name)

    def items(self, name: str) -> list[Node]:
        node = self.node(name)
        return node.items() if node else []

    def mapping(self, name: str, wanted: str) -> dict[str, str]:
        node = self.node(name)
        if node is None or not node.value:
            return {}
        if not isinstance(node.value, dict) or not all(
            isinstance(it.value, str) for it in node.value.values()
        ):
            self.reject(name, wanted)
            return {}
        return {key: "" if value.null else value.typed for key, value in node.value.items()}

    def links(self, name: LinkField, qualify: Callable[[str], str] = str) -> list[Link]:
        links: dict[str, Link] = {}
        for item in self.items(name):
            if not isinstance(item.value, str):
                self.reject(name, "an id or a list of ids")
                break
            for ref in map(qualify, filter(None, lenient.split(item.value))):
                links.setdefault(ref, Link(name, ref, item.line))
        return list(links.values())

    def scope(self, name: str, adapt: Callable[[list[str]], list[str]] = list) -> tuple[str, ...]:
        """A field's globs. `adapt` turns another tool's dialect into ours."""
        items = self.items(name)
        if not items:
            return ()
        from akinator.formats.scope import globs

        if not all(
            isinstance(it.value, str) or (it.typed[:1] == "{" and ": " not in it.typed)
            for it in items
        ):
            refusal = Refusal(
                f"`{name}` is not a glob or a list of globs", 'Write it like "src/**".'
            )
        else:
            try:
                quoted = [
                    lenient.split(it.typed) if it.typed[:1] in "\"'" else [it.typed] for it in items
                ]
                return globs.read_scope(adapt([glob for part in quoted for glob in part]))
            except Refusal as refused:
                refusal = refused
        self.refuse("bad-scope", refusal, self.line(name))
        self.unreadable.add(name)
        return ()

    def order(self) -> tuple[Order, ...]:
        orders: list[Order] = []
        for item in self.items("order"):
            try:
                orders += order.from_node(item)
            except Refusal as refusal:
                self.refuse("bad-field", refusal, item.line)
        return tuple(orders)
