apiVersion: agentic-stream/v1
kind: Playbook
metadata: {name: fleet, spec: pumps}
rules:
  - id: misalignment
    version: 1
    diagnosisCode: misalignment
    when: features.axial_mean_24h > 0.0 && features.axial_mean_15m / features.axial_mean_24h > 1.1
    recommend: {intent: schedule_maintenance, preset: misalignment}
    envelope: {}
    cap:
      axial_mean_15m: {min: 2.0, max: 3.0}
    pinnedKind:
      name: pump
      digest: sha256:1111111111111111111111111111111111111111111111111111111111111111
    mode: active
    auditEvery: 1
    rateCapPerHour: 6
    provenance: {sourceEpisodes: []}
