import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from akinator import Refusal
from akinator.playbook.conditions import ConditionPanel, condition
from akinator.playbook.drafting import draft
from akinator.playbook.routing_memory import SituationTimeline
from akinator.playbook.spec import HOUR
from akinator.playbook.spec_file import read_spec
from tests.playbook.rooms import ICED, SPEC, WARM

ROOMS = read_spec(SPEC.read_text(), SPEC.name)
numbers = st.floats(-1e6, 1e6) | st.sampled_from([0.0, 1.0, -20.0])
readings = st.fixed_dictionaries(
    {name: st.booleans() if flag else numbers for name, flag in ROOMS.features.items()}
)


@settings(max_examples=60)
@given(st.lists(readings, min_size=1, max_size=4), st.lists(readings, max_size=4))
def test_a_draft_holds_on_every_wanted_reading_and_on_no_other(wanted, unwanted):
    when, stuck = draft(wanted, unwanted, ROOMS, "iced_coil")
    assert bool(when) != bool(stuck)
    if when:
        holds = condition(when, ROOMS.features).holds
        assert all(map(holds, wanted)) and not any(map(holds, unwanted))


@pytest.mark.parametrize(
    ("unwanted", "more"),
    [
        ({"air_now": -19.5}, ""),
        ({"silent": True}, " && features.silent == false"),
        ({"stock": 11.0, "power_now": 5.8}, " && features.stock > 30.0"),
    ],
)
def test_a_draft_takes_the_widest_gap_and_a_round_threshold(unwanted, more):
    assert (
        draft([ICED, ICED | {"air_now": -13.0}], [ICED | unwanted], ROOMS, "iced_coil").when
        == WARM + more
    )


def test_a_gap_within_the_noise_separates_nothing():
    assert draft([ICED], [ICED | {"stock": 90.0}, ICED | {"stock": 50.1}], ROOMS, "iced_coil") == (
        "",
        (1,),
    )


@pytest.mark.parametrize(
    "when",
    [
        "features.air_now / features.stock < 1.0",
        "features.air_now / (features.stock * 2.0) < 1.0 // a comment",
        "1.0 / features.air_usual / -features.stock > -9.0",
    ],
)
def test_a_zero_denominator_or_a_missing_feature_decides_nothing(when):
    checked = condition(when, ROOMS.features)
    without = {name: value for name, value in ICED.items() if name != "stock"}
    for features, expected in ((ICED, True), (ICED | {"stock": 0.0}, None), (without, None)):
        assert (
            ConditionPanel([checked, checked]).holds(features)
            == [checked.holds(features)] * 2
            == [expected] * 2
        )


@pytest.mark.parametrize(
    ("when", "complaint"),
    [
        ("features.stock * 2 > 1.0", "no matching overload"),
        ("features.stock", "type-check as bool"),
        ("features.doors > 1.0", "no operator outputs"),
        ("situation.severity > 1", "undeclared reference"),
        ("true" + " && true" * 600, "limit of 4,096"),
    ],
)
def test_conditions_that_the_runtime_would_refuse(when, complaint):
    with pytest.raises(Refusal, match=complaint):
        condition(when, ROOMS.features)


@settings(max_examples=60)
@given(st.lists(st.integers(0, 12), max_size=20), st.integers(1, 4))
def test_no_hour_is_overfilled_in_whatever_order_situations_come(quarters, limit):
    timeline = SituationTimeline()
    for entity, quarter in enumerate(quarters):
        times = [*timeline.times, moment := quarter * HOUR // 4]
        overfills = any(sum(start <= it < start + HOUR for it in times) > limit for start in times)
        assert timeline.is_full(moment, limit) == overfills
        if not overfills:
            timeline.add(str(entity), moment)
