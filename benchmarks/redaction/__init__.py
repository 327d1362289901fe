"""How many credentials redaction finds, and how much ordinary text it changes."""
