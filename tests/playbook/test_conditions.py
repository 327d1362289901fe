import pytest

from akinator import Refusal
from akinator.playbook.conditions import ConditionPanel, condition
from tests.playbook.rooms import ICED, ROOMS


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
        assert checked.holds(features) is expected
        assert ConditionPanel([checked, checked]).holds(features) == [expected, expected]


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
