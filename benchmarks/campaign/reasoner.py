"""The scripted stand-in for a model. It sees a situation's features and that entity's earlier cases, and no more."""

from datetime import datetime, timedelta
from typing import Any

Case = dict[str, Any]
SLOPE = "vibration_slope_2h"
_TIME_TO_WORK = timedelta(minutes=70)


def reason(situation: Case, earlier: list[Case]) -> Case:
    features = situation["features"]
    now = datetime.fromisoformat(situation["at"])
    acted = [
        it
        for it in earlier
        if "intent" in it and now - datetime.fromisoformat(it["at"]) < timedelta(days=1)
    ]
    if acted:
        return _follow_up(features, acted[-1], now)
    if _ratio(features, "axial") > 1.1:
        return maintain("misalignment")
    if _ratio(features, "current") < 0.98:
        return {"diagnosis": "transient_none"}
    if features["temperature_mean_15m"] > 38:
        return {"diagnosis": "bearing_wear", "intent": "reduce_load", "preset": "relieve"}
    return maintain("sensor_drift" if _like_an_earlier_drift(features, earlier) else "bearing_wear")


def maintain(diagnosis: str) -> Case:
    return {"diagnosis": diagnosis, "intent": "schedule_maintenance", "preset": diagnosis}


def _follow_up(features: Case, last: Case, now: datetime) -> Case:
    """Wait for the last action to work. If the rise goes on after it, suspect the other cause of a radial rise."""
    if last["intent"] == "reduce_load":
        return maintain("bearing_wear")
    waiting = now - datetime.fromisoformat(last["at"]) < _TIME_TO_WORK
    if waiting or features["vibration_mean_15m"] < last["features"]["vibration_mean_15m"] + 0.15:
        return {"diagnosis": last["diagnosis"]}
    return maintain("sensor_drift" if last["diagnosis"] == "bearing_wear" else "bearing_wear")


def _like_an_earlier_drift(features: Case, earlier: list[Case]) -> bool:
    """Only a pump's own history teaches it drift, and only the slope lets it see a likeness."""
    drifts = {
        it["situation_id"]
        for it in earlier
        if it["diagnosis"] == "sensor_drift" and it.get("closed_at")
    }
    slopes = [
        it["features"][SLOPE]
        for it in earlier
        if it["situation_id"] in drifts and SLOPE in it["features"]
    ]
    return bool(slopes) and features[SLOPE] > 0.6 * min(slopes)


def _ratio(features: Case, channel: str) -> float:
    return features[f"{channel}_mean_15m"] / features[f"{channel}_mean_24h"]
