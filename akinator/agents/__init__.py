"""What a coding agent is told during a conversation."""
