"""Where a conversation's state is kept. The hook asks this before it imports anything heavy."""

import os
import re

MEMORY_FOLDER = "conversations"


def memory_file(shared: str, session: str) -> str:
    """Return the file that holds a conversation's state, in a ledger's shared folder."""
    # Agents send UUIDs. Only another kind of id pays for this import.
    if not re.fullmatch(r"[0-9a-z-]{1,64}", session):
        from akinator.model.ids import derived_name

        session = derived_name(session)
    return os.path.join(shared, MEMORY_FOLDER, session)
