"""What `--since HEAD` means when the pre-commit framework runs a command."""

import os


def commit_to_compare(since: str | None) -> str | None:
    """Return the ref to compare with, or None if everything is new.

    One list of arguments serves every stage of a hook. Before a commit, `HEAD` is the state
    without the change. Before a push it already holds the change, so comparing with it would
    check nothing, and the commit at which the pushed range begins takes its place.
    """
    if since != "HEAD":
        return since
    if start_of_range := os.environ.get("PRE_COMMIT_FROM_REF"):
        return start_of_range
    if os.environ.get("PRE_COMMIT_REMOTE_BRANCH"):
        # A push with no range sends the whole history.
        return None
    return since
