"""The checks, one module each. `no_successor.py` is the smallest to copy."""
