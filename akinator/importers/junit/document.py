"""A report's file as an XML tree. Whatever is not a plain JUnit report is refused."""

from hashlib import blake2b
from pathlib import Path
from typing import NoReturn
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from xml.parsers.expat import ErrorString

from akinator.model import limits
from akinator.model.errors import Refusal

SUITE_TAGS = ("testsuites", "testsuite")

_CHUNK_BYTES = 64 * 1024
# The levels to which a test report nests.
_DEEPEST = 32
_WRITE_AGAIN = "Have the test runner write the report again, as JUnit XML."


class _PlainTreeBuilder(TreeBuilder):
    """Builds a tree, and stops at a document type, which is where entities are declared."""

    def doctype(self, name: str, public_id: str, system_id: str) -> NoReturn:
        """Refuse the report before any of its entities is expanded."""
        raise Refusal(
            "the report has a DOCTYPE, which can declare entities",
            "Remove it. No test runner needs one.",
        )


def read_tree(file: str | Path) -> Element:
    """Return the root of a report, with no namespace in any tag, or raise Refusal."""
    try:
        return _parse(_content(file))
    except Refusal as refusal:
        refusal.file = str(file)
        raise


def content_digest(root: Element) -> str:
    """Return a name for what a report says, whatever its encoding, line ends and indentation."""
    hashed = blake2b()
    for element in root.iter():
        words = (element.text or "").split()
        hashed.update(repr((element.tag, sorted(element.items()), words)).encode())
    return hashed.hexdigest()


def _content(file: str | Path) -> bytes:
    try:
        with open(file, "rb") as stream:
            content = stream.read(limits.REPORT_BYTES + 1)
    except OSError as error:
        raise Refusal(f"it cannot be read ({error.strerror})", "Name a report's file.") from None
    # Memory grows with the number of elements, however short they are.
    if len(content) > limits.REPORT_BYTES or content.count(b"<") > limits.REPORT_TAGS:
        raise Refusal(
            f"the report is over the limit of {limits.in_words(limits.REPORT_BYTES)} "
            "or a million tags",
            "Leave the tests' output out of it, or write a report for each suite.",
        )
    # A script that prints a report may put an empty line before the XML declaration.
    return content.lstrip()


def _parse(content: bytes) -> Element:
    parser = XMLParser(target=_PlainTreeBuilder())
    try:
        # The parser finishes a chunk before it passes a refusal on, so chunks are small.
        for offset in range(0, len(content), _CHUNK_BYTES):
            parser.feed(content[offset : offset + _CHUNK_BYTES])
        root: Element = parser.close()
    except ParseError as error:
        line, _ = error.position
        cause = f"this is not whole XML ({ErrorString(error.code)})"
        raise Refusal(cause, _WRITE_AGAIN, line=line) from None
    except (LookupError, ValueError) as error:
        raise Refusal(f"its encoding cannot be read ({error})", "Save it as UTF-8.") from None
    _refuse_deep_nesting(root)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag not in SUITE_TAGS:
        raise Refusal("this is XML, but it does not open with a test suite", _WRITE_AGAIN)
    return root


def _refuse_deep_nesting(root: Element) -> None:
    """Bound the depth, since reading a test case visits all that lies inside it."""
    level = [root]
    for _ in range(_DEEPEST):
        level = [child for element in level for child in element]
    if level:
        raise Refusal(f"its elements are nested more than {_DEEPEST} deep", _WRITE_AGAIN)
