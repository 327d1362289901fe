apiVersion: agentic-stream/v1
kind: SituationSpec
# Freezers: a domain with no pump in it, and with baselines below zero.
metadata: {name: cold_rooms}
inputs:
  - {name: air, entityType: room}
  - {name: power, entityType: room}
windows:
  - {name: now, size: 10m}
  - {name: week, size: 7d}
operators:
  - {output: air_now, kind: aggregate, aggregate: mean, inputs: [air], window: now}
  - {output: air_usual, kind: aggregate, aggregate: mean, inputs: [air], window: week}
  - {output: power_now, kind: aggregate, aggregate: mean, inputs: [power], window: now}
  - {output: power_usual, kind: aggregate, aggregate: mean, inputs: [power], window: week}
  - {output: stock, kind: aggregate, aggregate: last, inputs: [stock], window: now}
  - {output: silent, kind: missing_heartbeat, inputs: [air]}
cognition:
  executor:
    diagnosisCatalog: '[{"code":"unknown"},{"code":"iced_coil"},{"code":"gas_leak"},{"code":"door_open"}]'
actions:
  intents:
    - {type: defrost, risk: R1, rateLimitPerHour: 3, presets: {short: {}, off: {}}}
    - {type: call_engineer, risk: R2, presets: {gas_leak: {}}}
    - {type: vent, risk: R3, presets: {all: {}}}
    - {type: alarm, risk: R1, emergency: true, presets: {all: {}}}
    - {type: unlock, risk: R0, safetyFunction: true, presets: {all: {}}}
promotion:
  settleWindows: {iced_coil: 6h, gas_leak: 1h30m}
  recovery:
    iced_coil: {reading: air_now, baseline: air_usual, tolerance: 0.1}
  remedyMap:
    gas_leak: [call_engineer]
  contextFeatures: [stock]
  envelopeMargin: 0.1
  shadowExitAgreeing: 3
