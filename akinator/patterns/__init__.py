"""The patterns that a rule forbids, and where code matches them."""
