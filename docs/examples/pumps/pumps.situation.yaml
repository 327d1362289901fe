apiVersion: agentic-stream/v1
kind: SituationSpec

# A station of eight pumps, each compared with its own last day. The walk-through in docs/operator.md and the
# campaign in benchmarks/campaign both read this file. It has the parts of a SituationSpec that they use.

metadata:
  name: pumps
  version: 1.0.0

inputs:
  - {name: vibration, entityType: pump}
  - {name: axial, entityType: pump}
  - {name: current, entityType: pump}
  - {name: temperature, entityType: pump}

windows:
  - {name: recent, kind: sliding, size: 15m}
  - {name: trend, kind: sliding, size: 2h}
  - {name: day, kind: sliding, size: 24h}

operators:
  - {output: vibration_mean_15m, kind: aggregate, aggregate: mean, inputs: [vibration], window: recent}
  - {output: vibration_mean_24h, kind: aggregate, aggregate: mean, inputs: [vibration], window: day}
  - {output: vibration_slope_2h, kind: slope, inputs: [vibration], window: trend}
  - {output: axial_mean_15m, kind: aggregate, aggregate: mean, inputs: [axial], window: recent}
  - {output: axial_mean_24h, kind: aggregate, aggregate: mean, inputs: [axial], window: day}
  - {output: current_mean_15m, kind: aggregate, aggregate: mean, inputs: [current], window: recent}
  - {output: current_mean_24h, kind: aggregate, aggregate: mean, inputs: [current], window: day}
  - {output: temperature_mean_15m, kind: aggregate, aggregate: mean, inputs: [temperature], window: recent}
  - {output: heartbeat_missing_5m, kind: missing_heartbeat, inputs: [vibration], duration: 5m}

situation:
  type: pump_off_normal
  occurrence:
    openWhen: &off_normal >
      features.vibration_mean_15m > 1.15 * features.vibration_mean_24h ||
      features.axial_mean_15m > 1.15 * features.axial_mean_24h ||
      features.current_mean_15m > 1.2 * features.current_mean_24h
    closeWhen: >
      features.vibration_mean_15m < 1.05 * features.vibration_mean_24h &&
      features.axial_mean_15m < 1.05 * features.axial_mean_24h &&
      features.current_mean_15m < 1.08 * features.current_mean_24h
    reopenCooldown: 30m
  transitions:
    - {from: candidate, to: watch, minDuration: 20m, when: *off_normal}
    - from: watch
      to: warning
      minDuration: 20m
      when: >
        features.vibration_mean_15m > 1.3 * features.vibration_mean_24h ||
        features.axial_mean_15m > 1.3 * features.axial_mean_24h ||
        features.current_mean_15m > 1.35 * features.current_mean_24h

cognition:
  executor:
    diagnosisCatalog: >
      [{"code": "unknown"}, {"code": "bearing_wear"}, {"code": "misalignment"},
       {"code": "sensor_drift"}, {"code": "transient_none"}]

actions:
  intents:
    - type: schedule_maintenance
      risk: R1
      rateLimitPerHour: 8
      presets:
        bearing_wear: {work_order: bearing_wear}
        misalignment: {work_order: misalignment}
        sensor_drift: {work_order: sensor_drift}
    - type: reduce_load
      risk: R2
      rateLimitPerHour: 4
      presets:
        relieve: {level: relieve}
    - type: stop_motor
      risk: R3
      emergency: true
      presets:
        at_once: {}

promotion:
  settleWindows: {bearing_wear: 24h, misalignment: 24h, sensor_drift: 24h}
  recovery:
    bearing_wear: {reading: vibration_mean_15m, baseline: vibration_mean_24h, tolerance: 0.2}
    misalignment: {reading: axial_mean_15m, baseline: axial_mean_24h, tolerance: 0.3}
    sensor_drift: {reading: vibration_mean_15m, baseline: vibration_mean_24h, tolerance: 0.2}
  contextFeatures: [current_mean_15m]
  envelopeMargin: 0.1
  shadowExitAgreeing: 3
