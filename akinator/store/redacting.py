"""Finding a named secret in any text, and replacing it in the outbox and in workers' proposals."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import structs

from akinator.model import ids
from akinator.model.errors import Refusal
from akinator.store import outbox, proposals
from akinator.store.workspace import Workspace

# It is one plain word, so that it can also stand in an id or a file's name.
REPLACEMENT = "redacted"
# Anything shorter is a part of many innocent words, which would be lost for good.
_SHORTEST_SECRET = 6
# A line cannot be read without these, and nobody types free text into them.
_KEYWORD_FIELDS = frozenset(("op", "type", "id", "at", "role", "status", "result"))


class NamedSecrets:
    """Texts to remove: in any letter case, as JSON escapes them, and as file names spell them."""

    def __init__(self, texts: Sequence[str]) -> None:
        secrets = [text.strip() for text in texts]
        if min(map(len, secrets), default=0) < _SHORTEST_SECRET:
            raise Refusal(
                f"a secret to scrub needs at least {_SHORTEST_SECRET} characters",
                "Give it together with the text that stands next to it.",
            )
        spellings = set(secrets)
        for secret in secrets:
            spellings.add(msgspec.json.encode(secret).decode()[1:-1])
            spellings.add(ids.slug(secret, len(secret)))
            spellings.add(ids.name_for(secret, len(secret)))
        usable = [spelling for spelling in spellings if len(spelling) >= _SHORTEST_SECRET]
        longest_first = sorted(usable, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, longest_first)), re.IGNORECASE)

    def are_in(self, text: str) -> bool:
        """Return whether a text holds any of them."""
        return self._pattern.search(text) is not None

    def are_in_file(self, folder: Path, file: str) -> bool:
        """Return whether a file holds any of them, in its name or content. No link is followed."""
        path = folder / file
        if self.are_in(file):
            return os.path.lexists(path)
        if path.is_symlink() or not path.is_file():
            return False
        with path.open(encoding="utf-8", errors="replace") as stream:
            return any(map(self.are_in, stream))

    def redacted(self, text: str) -> str:
        """Return a text with each of them replaced."""
        return self._pattern.sub(REPLACEMENT, text)


def redact_state(workspace: Workspace, state_folder: Path, secrets: NamedSecrets) -> None:
    """Replace the secrets in one ledger's outbox and proposals. The caller holds its lock."""
    for path in outbox.files_in(state_folder):
        lines = path.read_bytes().split(b"\n")
        redacted_lines = [_redacted_line(line, secrets) for line in lines]
        if redacted_lines != lines:
            workspace.store(path, b"\n".join(redacted_lines))
    for proposal in proposals.kept(state_folder):
        file = secrets.redacted(proposal.file)
        redacted = structs.replace(proposal, file=file, text=secrets.redacted(proposal.text))
        if redacted != proposal:
            workspace.store(proposal.path(state_folder), redacted.encoded())


def _redacted_line(line: bytes, secrets: NamedSecrets) -> bytes:
    text = line.decode(errors="replace")
    if not secrets.are_in(text):
        return line
    with suppress(msgspec.DecodeError):
        fields = msgspec.json.decode(text, type=dict[str, object])
        for name in fields.keys() - _KEYWORD_FIELDS:
            fields[name] = _redacted_value(fields[name], secrets)
        return msgspec.json.encode(fields)
    # A torn line has no structure to keep.
    return secrets.redacted(text).encode()


def _redacted_value(value: object, secrets: NamedSecrets) -> object:
    if isinstance(value, str):
        return secrets.redacted(value)
    if isinstance(value, list):
        return [_redacted_value(item, secrets) for item in value]
    if isinstance(value, dict):
        return {secrets.redacted(key): _redacted_value(value[key], secrets) for key in value}
    return value
