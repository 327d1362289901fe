"""Reading one file without a repository."""

from akinator.sources.documents import parse


def read(fields="", body="# T\n", kind="ledger", file="rules/07-x.md"):
    document, findings = parse(
        kind, file, (f"---\n{fields}\n---\n{body}" if fields else body).encode()
    )
    return document, [(finding.code, finding.line) for finding in findings]


def clean(*args, **kwargs):
    document, findings = read(*args, **kwargs)
    assert findings == []
    return document
