"""What a rule forbids in code, and where code breaks the rule."""

from msgspec import Struct

from akinator.model.choices import PatternKind

VIOLATION_CODE = "violation"


class Forbidden(Struct, frozen=True, omit_defaults=True, gc=False):
    """One item of a rule's `forbid`. It has exactly one of `text`, `regex` and `code`.

    `language` belongs to `code`. Without it, each file is read in its own language.
    """

    text: str = ""
    regex: str = ""
    code: str = ""
    language: str = ""

    @property
    def kind(self) -> PatternKind:
        if self.code:
            return "code"
        if self.regex:
            return "regex"
        return "text"

    @property
    def value(self) -> str:
        """The pattern itself, of whichever kind."""
        return self.code or self.regex or self.text

    @property
    def on_one_line(self) -> str:
        """The pattern with its line breaks written as `\\n`."""
        return self.value.replace("\n", "\\n")

    @property
    def label(self) -> str:
        """The kind as people read it, such as `regex` or `python code`."""
        return f"{self.language} {self.kind}".strip()


class Violation(Struct, frozen=True):
    """A place where code matches a pattern of a rule. `text` is the line on which it starts."""

    rule: str
    pattern: Forbidden
    file: str
    line: int
    text: str
