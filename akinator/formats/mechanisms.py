"""The files and tests that a rule names under "Enforcement" as what enforces it."""

import re
from collections.abc import Iterator

from akinator.formats.markdown.blocks import Block
from akinator.formats.markdown.sections import Page
from akinator.model.documents import Mechanism

_OTHER_LABEL = (
    r"(?i)(?:type|how it fails|last [\w ]+|see also|related|notes?|scope|examples?|exceptions?):"
)
_MENTION = r"(?i)see|e\.g|cf|example|like|never|not|no|scans?|walks|reads|opens|covers|searches|under|over|against|across"
_JOINERS = ("", "and", "or", "plus", "&", "+")
_RUNNERS = (
    r"python[\d.]*|pytest|bash|sh|node|ruby|npx|tsx|jest|vitest|rspec|uv|poetry|run|-m|-[qvx]+"
)
_FILE_TYPES = r"py|sh|[cm]?[jt]sx?|rb|go|rs|java|kt|cs|php|sql|ya?ml|toml|json|cfg|ini|ps1|rego|mk"


def read(page: Page) -> tuple[Mechanism, ...]:
    found: dict[str, Mechanism] = {}
    for block in page.under(lambda name: name == "enforcement"):
        if block.kind != "heading" and not re.match(_OTHER_LABEL, block.text):
            for mechanism in _named(block):
                found.setdefault(mechanism.target, mechanism)
    return tuple(found.values())


def _named(block: Block) -> Iterator[Mechanism]:
    """The first run of paths in each sentence. Later ones tell what the mechanism looks at, unless they name a test."""
    taking, taken = True, False
    for line in block.lines:
        for token in re.findall(r"`[^`]+`|[^\s`]+", line.text):
            word = token.strip("(),;:").rstrip(".")
            target = _target(word)
            if target and (taking or "::" in target):
                yield Mechanism(target, line.number)
                taken = True
            elif not target and (re.fullmatch(_MENTION, word) or (taken and word not in _JOINERS)):
                taking = False
            if (
                token.endswith(".")
                and not re.fullmatch(_MENTION, word)
                and block.kind == "paragraph"
            ):
                taking, taken = True, False


def _target(token: str) -> str:
    """The path in a word, or the script that a command runs."""
    words = token.strip("`").split()
    word = next((word for word in words if not re.fullmatch(_RUNNERS, word)), "")
    path, separator, test = word.replace("\\", "/").partition("::")
    if not re.fullmatch(r"[\w.][\w./-]*", path):
        return ""
    if "/" in path:
        is_path = re.search(r"\.[A-Za-z]\w*$|^(?:\.\w*|scripts?|bin|tools|tests?|ci)/", path)
    else:
        is_path = (
            re.search(rf".\.(?:{_FILE_TYPES})$|^(?:Makefile|CODEOWNERS)$", path)
            if token[0] == "`"
            else None
        )
    return path.removeprefix("./") + separator + test if is_path else ""
