"""What a piece of work is told as it starts."""
