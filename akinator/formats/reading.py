"""One file being read: its fields by type, its Markdown, and the findings so far."""

import re
from collections.abc import Callable
from posixpath import basename

from akinator.formats import order
from akinator.formats.markdown import endnote, frontmatter
from akinator.formats.markdown.code import single_spaced
from akinator.formats.markdown.sections import Page
from akinator.formats.yaml import lenient
from akinator.formats.yaml.nodes import STRAY, Field, TooLarge, YamlNode, canonical
from akinator.model.documents import Link, LinkField, Order
from akinator.model.errors import Refusal
from akinator.model.findings import Finding, Severity

# The status of a record whose own status or scope cannot be read. It binds no one.
INVALID = "invalid"

_MEND = "Write one `name: value` a line, close each bracket and quote, and give each name once."


class Reading:
    """A file that a parser is turning into a record.

    A field may be asked for in any spelling. One of the wrong form gives a finding and an empty
    value, so that a parser needs no error handling and one bad field hides no other.
    """

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.findings: list[Finding] = []
        self.page = Page(text)
        self.fields: dict[str, Field] = {}
        self._unreadable: set[str] = set()
        try:
            self.fields = frontmatter.read(text) | endnote.read(text)
        except TooLarge as refusal:
            self.distrust(STRAY, "too-large", refusal)
        except Refusal as refusal:
            self.distrust(STRAY, "malformed-frontmatter", refusal)
        for name, field in self.fields.items():
            if field.flaw:
                self.distrust(name, "malformed-frontmatter", Refusal(field.flaw, _MEND))

    @property
    def stem(self) -> str:
        """The file's name without its suffix."""
        name = basename(self.file)
        return name.rpartition(".")[0].removesuffix(".instructions") or name

    def title(self, heading: str) -> str:
        """Return the title field, else the heading, else the description, else the file's name."""
        # `# ---` is a divider, and names nothing.
        if not heading.strip("-=_*#~ "):
            heading = ""
        return self.text("title") or heading or self.text("description") or self.stem

    def report(self, code: str, severity: Severity, line: int, message: str) -> None:
        """Add a finding."""
        self.findings.append(Finding(code, severity, self.file, line, message))

    def refuse(self, code: str, refusal: Refusal, line: int = 1) -> None:
        """Add an error, at the refusal's own line if it has one."""
        message = f"{refusal.cause}. {refusal.remedy}".strip()
        self.report(code, "error", refusal.line or line, message)

    def distrust(self, name: str, code: str, refusal: Refusal) -> None:
        """Add an error about a field, and remember that it could not be read."""
        self.refuse(code, refusal, self.line(name))
        self._unreadable.add(canonical(name))

    def reject(self, name: str, wanted: str) -> None:
        """Distrust a field for having the wrong form."""
        refusal = Refusal(f"`{name}` has the wrong form", f"Give it {wanted}.")
        self.distrust(name, "bad-field", refusal)

    def can_trust(self, *names: str) -> bool:
        """Return whether these fields were read, and no stray line could be one of them."""
        return self._unreadable.isdisjoint((STRAY, *map(canonical, names)))

    def line(self, name: str) -> int:
        """Return the line of a field, or 1 if it is absent."""
        field = self.fields.get(canonical(name))
        return field.line if field else 1

    def node(self, name: str) -> YamlNode | None:
        """Return a field's value, unless it is absent or null."""
        field = self.fields.get(canonical(name))
        if field is None or field.node.null:
            return None
        return field.node

    def text(self, name: str) -> str:
        """Return free text on one line. `title: [red]` is text, although YAML sees a list."""
        node = self.node(name)
        if node is None:
            return ""
        return single_spaced(node.typed)

    def word(self, name: str) -> str:
        """Return one value, where a list or mapping would be a mistake."""
        node = self.node(name)
        if node and not isinstance(node.value, str):
            self.reject(name, "one value")
            return ""
        return self.text(name)

    def words(self, name: str) -> list[str]:
        """Return the values of a list, or of a text with commas."""
        return [word for item in self.items(name) for word in lenient.split(item.typed)]

    def items(self, name: str) -> list[YamlNode]:
        """Return a list's items, or a lone value as a list of one."""
        node = self.node(name)
        return node.items() if node else []

    def mapping(self, name: str, wanted: str) -> dict[str, str]:
        """Return a mapping from text to text.

        :param wanted: The form to ask for if the field has another.
        """
        node = self.node(name)
        if node is None or not node.value:
            return {}
        if not isinstance(node.value, dict):
            self.reject(name, wanted)
            return {}
        pairs = {}
        for key, item in node.value.items():
            if not isinstance(item.value, str):
                self.reject(name, wanted)
                return {}
            pairs[key] = "" if item.null else item.typed
        return pairs

    def links(self, name: LinkField, qualify: Callable[[str], str] = str) -> list[Link]:
        """Return a link for each id that a field names.

        :param qualify: Turns an id as typed into its full form, or into nothing if it is no id.
        """
        links: dict[str, Link] = {}
        for item in self.items(name):
            if not isinstance(item.value, str):
                self.reject(name, "an id or a list of ids")
                break
            typed = filter(None, lenient.split(item.value))
            for ref in filter(None, map(qualify, typed)):
                links.setdefault(ref, Link(name, ref, item.line))
        return list(links.values())

    def holds_globs(self, name: str) -> bool:
        """Return whether a field looks like globs, and not like a label such as `org`."""
        node = self.node(name)
        if node is None:
            return False
        return isinstance(node.value, list) or bool(re.fullmatch(r"\S*[*/]\S*", node.typed))

    def scope(self, name: str, adapt: Callable[[list[str]], list[str]] = list) -> tuple[str, ...]:
        """Return a field's globs.

        :param adapt: Turns another tool's dialect into akinator's.
        """
        items = self.items(name)
        if not items:
            return ()
        from akinator.formats.scope import globs

        try:
            typed = [glob for item in items for glob in _typed_globs(name, item)]
            return globs.read_scope(adapt(typed))
        except Refusal as refusal:
            self.distrust(name, "bad-scope", refusal)
            return ()

    def order(self) -> tuple[Order, ...]:
        """Return what the `order` field says."""
        orders: list[Order] = []
        for item in self.items("order"):
            try:
                orders += order.from_node(item)
            except Refusal as refusal:
                self.refuse("bad-field", refusal, item.line)
        return tuple(orders)


def _typed_globs(name: str, item: YamlNode) -> list[str]:
    """Return the globs in one item of a field, or raise Refusal if it is a list or mapping."""
    # YAML takes `{src,lib}` for a mapping, but it is a glob.
    is_braces = item.typed.startswith("{") and ": " not in item.typed
    if not isinstance(item.value, str) and not is_braces:
        raise Refusal(f"`{name}` is not a glob or a list of globs", 'Write it like "src/**".')
    if item.typed.startswith(("'", '"')):
        return lenient.split(item.typed)
    return [item.typed]
