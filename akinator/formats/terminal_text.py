"""What programs print for a terminal, as plain text."""

import re

_ESCAPE_CODES = (
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(?:\a|\x1b\\)|[ -/]*[0-~])|[\0-\b\v\f\x0e-\x1f\x7f]"
)


def without_escape_codes(output: str) -> str:
    """Return output with no colour or control character, apart from tabs and line ends."""
    return re.sub(_ESCAPE_CODES, "", output)
