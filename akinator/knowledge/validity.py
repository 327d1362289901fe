"""Whether knowledge can still be taken as true: its expiry and its anchors."""

from akinator.model.documents import Knowledge
from akinator.model.times import stamp
from akinator.store.context import Context
from akinator.store.worktree import file_digest


class Validity:
    """Reads each anchored file once."""

    def __init__(self, ctx: Context) -> None:
        self._place = ctx.place
        self._now = stamp(ctx.now())
        self._digests: dict[str, str] = {}

    def digest(self, file: str) -> str:
        if file not in self._digests:
            self._digests[file] = file_digest(self._place, file)
        return self._digests[file]

    def has_expired(self, knowledge: Knowledge) -> bool:
        return "" < knowledge.expires <= self._now

    def staleness(self, knowledge: Knowledge) -> str:
        """What became of its anchors, or nothing if they are as they were."""
        changes = [
            f"{file} {'changed' if self.digest(file) else 'is gone'}"
            for file, digest in knowledge.anchors.items()
            if not self.digest(file) or digest.lower() not in ("", self.digest(file))
        ]
        return ", ".join(changes)

    def of(self, knowledge: Knowledge) -> tuple[str, str]:
        """`valid`, `expired` or `stale`, and why."""
        if self.has_expired(knowledge):
            return "expired", f"on {knowledge.expires[:10]}"
        reason = self.staleness(knowledge) if knowledge.anchors else ""
        return "stale" if reason else "valid", reason
