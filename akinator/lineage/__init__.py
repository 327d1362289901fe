"""How records connect: the edges between them, graphs of those, and one record in its context."""
