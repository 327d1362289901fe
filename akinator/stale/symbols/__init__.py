"""`stale-symbol`: a class, function or constant that the code once had, and has no longer.

Each step is dearer than the last, and is asked about fewer names.

1. `names` picks the words that look like identifiers.
2. `usage` drops those that today's code uses.
3. `former` looks for a definition of the rest in old versions of the code. Examples and third
   parties' names never had one.
4. `removals` finds the commit that took each definition away, and what it put there.
"""
