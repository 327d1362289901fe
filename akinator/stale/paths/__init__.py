"""`stale-path`: a path, glob, link or import that is gone or spelled otherwise.

`mentions` and `trees` find what looks like a path, `lookup` says what became of it, `certainty`
weighs that against the words around it, and `finder` reports it.
"""
