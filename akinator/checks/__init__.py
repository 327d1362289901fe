"""Finding what is wrong with a ledger. `catalog.py` lists the checks; `check.py` runs them."""
