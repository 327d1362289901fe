"""What routing carries from one situation to the next. Every time here is event time."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict

from akinator.playbook.spec import DAY, HOUR


class SituationTimeline:
    """Situations by time. One that comes again is counted once, so a replay changes nothing.

    :ivar times: The time of each situation, in order.
    """

    def __init__(self) -> None:
        # The key is an entity and a time. A named tuple would take 0.3 µs to make and not 0.06,
        # three times for each fire.
        self._audited: dict[tuple[str, int], bool] = {}
        self.times: list[int] = []

    def was_audited(self, entity: str, at: int) -> bool | None:
        """Return whether a situation was audited, or None if it is not here."""
        return self._audited.get((entity, at))

    def add(self, entity: str, at: int, audit: bool = False) -> bool:
        """Count a situation, and return whether it is new."""
        if (entity, at) in self._audited:
            return False
        self._audited[entity, at] = audit
        insort(self.times, at)
        return True

    def remove(self, entity: str, at: int) -> None:
        if self._audited.pop((entity, at), None) is not None:
            del self.times[bisect_left(self.times, at)]

    def forget(self, until: int) -> None:
        """Drop the situations up to a time, and those at it."""
        self._audited = {key: audit for key, audit in self._audited.items() if key[1] > until}
        del self.times[: bisect_right(self.times, until)]

    def count(self, until: int, span: int) -> int:
        """Return how many situations lie in the span of time that ends at `until`."""
        return bisect_right(self.times, until) - bisect_right(self.times, until - span)

    def is_full(self, at: int, limit: int) -> bool:
        """Return whether some hour around `at` already holds `limit` situations.

        Later hours count too: a situation that arrives late must not overfill one of them.
        """
        times = self.times
        hour_before = bisect_right(times, at - HOUR)
        here = bisect_right(times, at)
        hour_after = bisect_left(times, at + HOUR)
        # Try each run of `limit` neighbours that `at` would fall into or lie next to.
        first_start = max(hour_before, here - limit)
        last_start = min(here, hour_after - limit)
        for start in range(first_start, last_start + 1):
            earliest = min(times[start], at)
            latest = max(times[start + limit - 1], at)
            if latest - earliest < HOUR:
                return True
        return False


class RoutingMemory:
    """All that a router has counted.

    :ivar fires: The fires of each rule.
    :ivar strays: The matches outside a cap in each term, so that a resume starts afresh.
    :ivar suspended: Each suspended rule, and why it is.
    :ivar horizons: For a rule whose oldest matches were forgotten, the time of the last of them.
    """

    def __init__(self) -> None:
        self.fires: defaultdict[str, SituationTimeline] = defaultdict(SituationTimeline)
        self.strays: defaultdict[str, SituationTimeline] = defaultdict(SituationTimeline)
        self.suspended: dict[str, str] = {}
        self.horizons: dict[str, int] = {}

    def is_too_late(self, rule: str, at: int) -> bool:
        """Return whether some of the day before a time, which the caps look at, was forgotten."""
        return rule in self.horizons and at - DAY < self.horizons[rule]
