"""The stated limits. Input past one is refused at once."""

MARKDOWN_BYTES = 2 * 1024 * 1024
FRONTMATTER_BYTES = 64 * 1024
LOG_LINE_BYTES = 64 * 1024
BRACE_EXPANSIONS = 1000
CITATIONS = 60

# The length of a briefing, unless the caller gives another budget.
BRIEFING_CHARACTERS = 8000
