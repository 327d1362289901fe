"""Routing with no ledger at hand, from an exported playbook and its spec.

1. `deployment` holds the rules that serve, with the suspensions and resumes that were sent.
2. `memory` counts what they do, and words it as the `events` that leave a router.
3. `standalone` is a router made of these two, and `stages` cuts it in two for a stream engine.
4. `collecting` brings the audits, suspensions and `counts` back to the ledger.
"""
