"""Where a conversation's state is kept. The hook asks this before it imports anything heavy."""

import os

MEMORY_FOLDER = "conversations"

_PLAIN_CHARACTERS = frozenset("0123456789abcdefghijklmnopqrstuvwxyz-")
_LONGEST_NAME = 64


def memory_file(shared: str, session: str) -> str:
    """Return the file that holds a conversation's state, in a ledger's shared folder."""
    # Agents send UUIDs. Only another kind of id pays for this import.
    if not 0 < len(session) <= _LONGEST_NAME or not _PLAIN_CHARACTERS.issuperset(session):
        from akinator.model.ids import derived_name

        session = derived_name(session)
    return os.path.join(shared, MEMORY_FOLDER, session)
