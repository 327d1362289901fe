"""Paired comparisons of candidates on controlled inputs, and the playbook under injected faults.

A comparison starts in `runs`. It reads a `dataset` of `cases`, and puts `requests` to the
`candidates` of its `roster`. Each reply goes through `replay` against a simulated `plant`, the
`oracle` judges what happened, and the `receipt` sums it up.

Fault injection starts in `faults`. It applies each `injection` to a new `site`, and runs each of
the `probes` there.
"""
