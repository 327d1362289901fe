"""Learning rules from verified cases.

1. `proposing` takes each answer in turn, with the `evidence` for and against it.
2. `planning` chooses between one rule for the whole answer and several for its parts.
3. `drafting` writes the condition for a whole answer. `covering` earns the rules for its parts,
   from the boxes that `box_search` finds in a `case_table`.
4. `new_rules` gives each condition its cap and safeguards, and writes its file.
"""
