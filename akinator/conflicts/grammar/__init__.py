"""Reads mandates as typed claims, and finds the claims that cannot both hold. No model is involved.

A mandate goes through `tokens`, `asides`, `clauses` and `reader` to frames, and `parse` makes claims of those.
`compare` judges two claims, and `search` finds the pairs worth judging through the index in `families`.
"""
