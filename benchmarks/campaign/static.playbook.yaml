# The static arm: the thresholds that one would write before seeing any case.
apiVersion: agentic-stream/v1
kind: Playbook
metadata: {name: static, spec: pumps}
rules:
  - id: radial-rise
    version: 1
    diagnosisCode: bearing_wear
    when: >
      features.vibration_mean_15m > 1.1 * features.vibration_mean_24h &&
      features.axial_mean_15m < 1.1 * features.axial_mean_24h
    recommend: {intent: schedule_maintenance, preset: bearing_wear}
    envelope: {}
    cap: {}
    pinnedKind: &first_probes
      name: pump
      digest: sha256:1111111111111111111111111111111111111111111111111111111111111111
    mode: active
    auditEvery: 1000
    rateCapPerHour: 8
    provenance: {sourceEpisodes: []}
  - id: axial-rise
    version: 1
    diagnosisCode: misalignment
    when: features.axial_mean_15m >= 1.1 * features.axial_mean_24h
    recommend: {intent: schedule_maintenance, preset: misalignment}
    envelope: {}
    cap: {}
    pinnedKind: *first_probes
    mode: active
    auditEvery: 1000
    rateCapPerHour: 8
    provenance: {sourceEpisodes: []}
