from hypothesis import given, settings
from hypothesis import strategies as st

from akinator.playbook.routing_memory import SituationTimeline
from akinator.playbook.spec import HOUR


@settings(max_examples=60)
@given(st.lists(st.integers(0, 12), max_size=20), st.integers(1, 4))
def test_no_hour_is_overfilled_in_whatever_order_situations_come(quarters, limit):
    timeline = SituationTimeline()
    for entity, quarter in enumerate(quarters):
        moment = quarter * HOUR // 4
        times = [*timeline.times, moment]
        in_each_hour = [sum(start <= time < start + HOUR for time in times) for start in times]
        overfills = max(in_each_hour) > limit
        assert timeline.is_full(moment, limit) == overfills
        if not overfills:
            timeline.add(str(entity), moment)
