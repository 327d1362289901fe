"""The scripted stand-in for a model. It sees a situation and that pump's earlier cases, no more."""

from datetime import datetime, timedelta
from typing import Any

# A line of `playbook record`, or the part of one that is known so far.
Case = dict[str, Any]

SLOPE = "vibration_slope_2h"

_FOLLOW_UP_WITHIN = timedelta(days=1)
_TIME_TO_WORK = timedelta(minutes=70)
_MISALIGNED_AXIAL_RATIO = 1.1
_CAVITATING_CURRENT_RATIO = 0.98
_HOT_DEGREES = 38
_FURTHER_RISE = 0.15
_SHARE_OF_DRIFT_SLOPE = 0.6


def reason(situation: Case, earlier: list[Case]) -> Case:
    """Return the answer to a situation."""
    features = situation["features"]
    actions = [case for case in earlier if "intent" in case]
    if actions and _time_between(actions[-1], situation) < _FOLLOW_UP_WITHIN:
        return _follow_up(situation, actions[-1])
    if _ratio(features, "axial") > _MISALIGNED_AXIAL_RATIO:
        return _maintain("misalignment")
    if _ratio(features, "current") < _CAVITATING_CURRENT_RATIO:
        return {"diagnosis": "transient_none"}
    if features["temperature_mean_15m"] > _HOT_DEGREES:
        return {"diagnosis": "bearing_wear", "intent": "reduce_load", "preset": "relieve"}
    if _is_like_an_earlier_drift(features, earlier):
        return _maintain("sensor_drift")
    return _maintain("bearing_wear")


def _maintain(diagnosis: str) -> Case:
    return {"diagnosis": diagnosis, "intent": "schedule_maintenance", "preset": diagnosis}


def _follow_up(situation: Case, last_action: Case) -> Case:
    """Wait for the last action to work. If vibration still rises, suspect its other cause."""
    if last_action["intent"] == "reduce_load":
        return _maintain("bearing_wear")
    vibration_then = last_action["features"]["vibration_mean_15m"]
    has_risen = situation["features"]["vibration_mean_15m"] >= vibration_then + _FURTHER_RISE
    if _time_between(last_action, situation) < _TIME_TO_WORK or not has_risen:
        return {"diagnosis": last_action["diagnosis"]}
    if last_action["diagnosis"] == "bearing_wear":
        return _maintain("sensor_drift")
    return _maintain("bearing_wear")


def _is_like_an_earlier_drift(features: Case, earlier: list[Case]) -> bool:
    """Only a pump's own history teaches it drift, and only the slope shows a likeness."""
    if SLOPE not in features:
        return False
    drifts = {
        case["situation_id"]
        for case in earlier
        if case["diagnosis"] == "sensor_drift" and case.get("closed_at")
    }
    if not drifts:
        return False
    slopes = [case["features"][SLOPE] for case in earlier if case["situation_id"] in drifts]
    return features[SLOPE] > _SHARE_OF_DRIFT_SLOPE * min(slopes)


def _time_between(earlier: Case, later: Case) -> timedelta:
    return datetime.fromisoformat(later["at"]) - datetime.fromisoformat(earlier["at"])


def _ratio(features: Case, channel: str) -> float:
    return features[f"{channel}_mean_15m"] / features[f"{channel}_mean_24h"]
