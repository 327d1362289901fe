"""What the parsers noted as they read the rules, failures and knowledge."""

from collections.abc import Iterator

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding
from akinator.store import audit
from akinator.store.index import DOCUMENTS

# The parsers in `formats/` and `sources/`, and the index, report these by name.
CODES = [
    Code(
        name="malformed-frontmatter",
        severity="error",
        summary="The frontmatter cannot be read",
        help="A line of frontmatter cannot be read, a name is given twice, or the block is not "
        "closed. Write one `name: value` a line.",
    ),
    Code(
        name="bad-field",
        severity="error",
        summary="A field has the wrong form",
        help="A field has the wrong form, such as a list where one value belongs. The message "
        "names the right form.",
    ),
    Code(
        name="bad-scope",
        severity="error",
        summary="A scope cannot be used as written",
        help="A glob holds `..`, is negated or is over a limit. Write it from the root, like "
        "`src/**`. It is a warning when the rule still loads, as with `globs:` in place of "
        "`scope:`.",
    ),
    Code(
        name="bad-date",
        severity="error",
        summary="A date cannot be read",
        help="A date cannot be read, or its day and month could be either way round. Write it "
        "as `2027-01-31`.",
    ),
    Code(
        name="no-statement",
        severity="error",
        summary="Knowledge has no statement",
        help="Knowledge has no first paragraph. Write its statement below the frontmatter.",
    ),
    Code(
        name="unknown-status",
        severity="warning",
        summary="A status is unknown",
        help="The status is not a known one, so the record binds no one. The message lists the "
        "known ones.",
    ),
    Code(
        name="unknown-kind",
        severity="warning",
        summary="A kind of knowledge is unknown",
        help="The kind of a piece of knowledge is unknown. Use lesson, fact, constraint, "
        "preference or ban.",
    ),
    Code(
        name="unclosed-block",
        severity="warning",
        summary="A generated block never ends",
        help="A block that `export` wrote has lost its end marker. Put the marker back.",
    ),
    Code(
        name="not-utf8",
        severity="error",
        summary="A file is not UTF-8 text",
        help="The file is in another encoding, and was not read. Save it as UTF-8.",
    ),
    Code(
        name="too-large",
        severity="error",
        summary="A file or a log line is over its limit",
        help="A file is over 2 MiB, or its frontmatter or a log line is over 64 KiB. Split it or "
        "shorten it.",
    ),
    Code(
        name="unreadable",
        severity="error",
        summary="A file cannot be opened",
        help="The file or folder cannot be opened. Mend its permissions or its name.",
    ),
    Code(
        name="outside-root",
        severity="warning",
        summary="A link is broken or leaves the root",
        help="A symlink is broken or leaves the root, and was not followed. Put the file itself "
        "in its place.",
    ),
    Code(
        name="link-as-text",
        severity="warning",
        summary="Git checked a link out as a text file",
        help="Git checked a link out as a text file, so nothing is read through it. Set "
        "`core.symlinks`, or put the file itself in its place.",
    ),
]


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield the findings that the index kept when it loaded each Markdown file."""
    for finding in audit.noted(inspection.ctx.index, *DOCUMENTS):
        yield inspection.from_reader(finding)


CHECK = Check(find, CODES)
