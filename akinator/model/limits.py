"""The stated limits. The manual's table of limits is made from the comments here."""

# The size of a Markdown file.
MARKDOWN_BYTES = 2 * 1024 * 1024
# The size of a file's frontmatter.
FRONTMATTER_BYTES = 64 * 1024
# The size of a log line.
LOG_LINE_BYTES = 64 * 1024
# The globs that the braces of one glob expand to.
BRACE_EXPANSIONS = 1000
# The ids in one list of citations.
CITATIONS = 60

# The changed files that are listed in a commit's failure.
FAILURE_PATHS = 50

# The size of a test report.
REPORT_BYTES = 32 * 1024 * 1024
# The tags in a test report.
REPORT_TAGS = 1_000_000

# The ADRs without a scope, found by a search, that are given to one piece of work.
BACKGROUND_RULES = 5

# The characters in a briefing, unless the caller gives another budget.
BRIEFING_CHARACTERS = 8000

# The patterns in one rule.
RULE_PATTERNS = 100
# The characters in a pattern.
PATTERN_CHARACTERS = 1000
# The steps that a regex compiles to.
REGEX_STEPS = 5000
# The size of a file that is parsed for a `code` pattern.
PARSED_FILE_BYTES = 4 * 1024 * 1024
# The size of a file that is searched for patterns or names.
SEARCHED_FILE_BYTES = 64 * 1024 * 1024

# The size of a hook event.
HOOK_EVENT_BYTES = 32 * 1024 * 1024

# The commits that a rule is tested on, unless the caller gives another number.
TESTED_COMMITS = 1000


def in_words(size: int) -> str:
    """Return a limit in bytes as messages give it: `4 MiB`."""
    return f"{size // (1024 * 1024)} MiB"
