import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from akinator.playbook.conditions import condition
from akinator.playbook.learning.drafting import Draft, draft
from tests.playbook.rooms import ICED, ROOMS, WARM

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
    wanted = [ICED, ICED | {"air_now": -13.0}]
    assert draft(wanted, [ICED | unwanted], ROOMS, "iced_coil").when == WARM + more


def test_a_gap_within_the_noise_separates_nothing():
    unwanted = [ICED | {"stock": 90.0}, ICED | {"stock": 50.1}]
    assert draft([ICED], unwanted, ROOMS, "iced_coil") == Draft(when="", stuck=(1,))
