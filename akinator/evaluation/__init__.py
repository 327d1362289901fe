"""Paired comparisons of candidates on controlled inputs, and the playbook under injected faults.

A comparison starts in `runs`. It reads a `dataset` of `cases`, and puts `requests` to the
`candidates` of its `roster`, on each of its `sides`: the ledger as it is, and at a commit. Each
reply goes through `replay` against a simulated `plant`, the `oracle` and the `scorers` judge what
happened, and the `receipt` sums it up.

Fault injection starts in `faults`. It makes one of the `playbook_copies`, applies each `injection`
to a new `site` that has it, and runs each of the `probes` there.
"""
