"""A repository that keeps notes."""

TOPICS = {
    "quota": ("Backfill exceeds the storage quota", "Pass --batch 500."),
    "tls": ("Certificate renewal hangs behind the proxy", "Set the resolver."),
    "fonts": ("Invoice fonts vanish from the PDF", "Embed the subset."),
    "clock": ("Scheduler drifts after daylight saving", "Store UTC."),
    "locale": ("Turkish locale breaks header casing", "Fold with ASCII."),
    "socket": ("Websocket reconnect storms the gateway", "Add jitter."),
    "cache": ("Thumbnail cache serves purged avatars", "Key by revision."),
}
QUOTA = "docs/solutions/ops/quota.md"


def keep_notes(repo, count=None):
    repo.write("akinator.toml", 'lessons = ["docs/solutions"]\n')
    for name, (title, fix) in list(TOPICS.items())[:count]:
        fields = f"title: {title}\ncategory: runtime-errors\ntags: [{name}-tag]"
        body = f"## Problem\n\nIt broke.\n\n## Solution\n\n{fix}\n"
        repo.write(f"docs/solutions/ops/{name}.md", f"---\n{fields}\n---\n{body}")
