"""The stated limits. Input past one is refused at once."""

MARKDOWN_BYTES = 2 * 1024 * 1024
FRONTMATTER_BYTES = 64 * 1024
LOG_LINE_BYTES = 64 * 1024
BRACE_EXPANSIONS = 1000
CITATIONS = 60

# How many of the files that a commit changed are listed in its failure.
FAILURE_PATHS = 50

# A test report.
REPORT_BYTES = 32 * 1024 * 1024
REPORT_TAGS = 1_000_000

# How many of the ADRs that a search found are given to one piece of work.
BACKGROUND_RULES = 5

# The length of a briefing, unless the caller gives another budget.
BRIEFING_CHARACTERS = 8000

# What a rule may forbid, and the largest file that is parsed for a `code` pattern.
RULE_PATTERNS = 100
PATTERN_CHARACTERS = 1000
REGEX_STEPS = 5000
PARSED_FILE_BYTES = 4 * 1024 * 1024

# How many commits a rule is tried on, unless the caller gives another number.
TESTED_COMMITS = 1000
