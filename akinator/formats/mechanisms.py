"""The files and tests that a rule names under "Enforcement" as what enforces it."""

import re
from collections.abc import Iterator

from akinator.formats.markdown.blocks import Block
from akinator.formats.markdown.sections import Page
from akinator.model.documents import Mechanism

# An item with one of these labels is about something other than the mechanism.
_OTHER_LABEL = (
    r"(?i)(?:type|how it fails|last [\w ]+|see also|related|notes?|scope|examples?|exceptions?):"
)
# A path after one of these words is only mentioned.
_MENTION = (
    r"(?i)see|e\.g|cf|example|like|never|not|no|scans?|walks|reads|opens|covers|searches"
    r"|under|over|against|across"
)
_JOINERS = ("", "and", "or", "plus", "&", "+")
_RUNNERS = (
    r"python[\d.]*|pytest|bash|sh|node|ruby|npx|tsx|jest|vitest|rspec|uv|poetry|run|-m|-[qvx]+"
)
_FILE_TYPES = r"py|sh|[cm]?[jt]sx?|rb|go|rs|java|kt|cs|php|sql|ya?ml|toml|json|cfg|ini|ps1|rego|mk"
_CODE_OR_WORD = r"`[^`]+`|[^\s`]+"


def read(page: Page) -> tuple[Mechanism, ...]:
    """Return each mechanism that the Enforcement section names, once."""
    found: dict[str, Mechanism] = {}
    for block in page.under("enforcement"):
        if block.kind == "heading" or re.match(_OTHER_LABEL, block.text):
            continue
        for mechanism in _named(block):
            found.setdefault(mechanism.target, mechanism)
    return tuple(found.values())


def _named(block: Block) -> Iterator[Mechanism]:
    """Yield the first run of paths in each sentence, and every test.

    Later paths tell what the mechanism looks at, as in "`lint.sh` fails on `src/old.py`".
    """
    run_has_begun = False
    run_is_over = False
    for line in block.lines:
        for token in re.findall(_CODE_OR_WORD, line.text):
            word = token.strip("(),;:").rstrip(".")
            target = _target(word)
            is_mention = re.fullmatch(_MENTION, word)
            if target:
                if not run_is_over or "::" in target:
                    yield Mechanism(target, line.number)
                    run_has_begun = True
            elif is_mention or (run_has_begun and word not in _JOINERS):
                run_is_over = True
            if block.kind == "paragraph" and token.endswith(".") and not is_mention:
                run_has_begun = False
                run_is_over = False


def _target(token: str) -> str:
    """Return the path in a word, or the script that a command runs, or nothing."""
    words = token.strip("`").split()
    word = next((word for word in words if not re.fullmatch(_RUNNERS, word)), "")
    path, separator, test = word.replace("\\", "/").partition("::")
    if not _is_path(path, in_code=token.startswith("`")):
        return ""
    return path.removeprefix("./") + separator + test


def _is_path(text: str, in_code: bool) -> bool:
    """Return whether a word is a path, unlike "and/or" or "Node.js"."""
    if not re.fullmatch(r"[\w.][\w./-]*", text):
        return False
    if "/" in text:
        return bool(re.search(r"\.[A-Za-z]\w*$|^(?:\.\w*|scripts?|bin|tools|tests?|ci)/", text))
    return in_code and bool(re.search(rf".\.(?:{_FILE_TYPES})$|^(?:Makefile|CODEOWNERS)$", text))
