"""What the ledger has seen that nobody has dealt with yet."""
