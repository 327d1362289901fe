# A playbook in the style of the runtime: folded conditions, flow mappings and optional keys.
apiVersion: agentic-stream/v1
kind: Playbook
metadata:
  name: north
  spec: cold_rooms
rules:
  - id: ice
    version: 4
    diagnosisCode: iced_coil
    when: >
      features.air_usual < 0.0 && !features.silent &&
      features.air_now / features.air_usual < 0.8
    recommend:
      intent: defrost
      preset: short
    envelope:
      air_now: {min: -14.5, max: -13}
    cap:
      air_now: {min: -16, max: -11.5}
      stock: {min: 0, max: 90}
    pinnedKind:
      name: room
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    mode: active
    shadowExit: {agreeing: 5, disagreeing: 1}
    auditEvery: 0
    rateCapPerHour: 3
    provenance:
      sourceEpisodes: [e-1, e-2, e-3]
      approvalDigest: sha256:cccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccc
    reads: [air_now, air_usual, silent]
  - id: leak.v_1
    version: 1
    diagnosisCode: gas_leak
    when: features.power_now < 3.0
    recommend: {intent: call_engineer, preset: gas_leak}
    envelope: {}
    cap: {}
    pinnedKind:
      name: room
      digest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    mode: shadow
    rateCapPerHour: 1
    provenance:
      sourceEpisodes: []
