"""Find the rules in force that govern the same files and cannot both be followed.

Take the mandate "Backfills must not lock rows", and another rule's "Always take the row lock".

1. `grammar` reads each as *claims*. The first gives a stance that is not wanted, with the actor
   "backfill", the action "lock" and the thing "row". Other claims pick among rivals ("use pnpm"),
   bound a quantity ("at most 20 lines"), or are stated in frontmatter (`claims`).
2. `search` sees that the two claims share the terms "lock" and "row", so it has them compared.
   It asks `rulebook` whether their scopes overlap, which `languages` may have narrowed.
3. `comparison` finds a *clash* of the kind "polarity", with a reason and a score. From 0.7 on a
   clash is a *conflict*, and below that a *weaker match*. A clash in another tool's file or an ADR
   must also pass `comparison.gate`.
4. `rulebook` lowers the score if the files set each other aside, as a nearer AGENTS.md does. It
   raises the score of a weaker match that `confirmations` has made a conflict.
5. `finder` ranks the *matches*, each of two `sides` and a clash, and sets apart those that
   `dismissals` has settled. `cache` keeps them until a rule changes.
6. `report` groups the repeats of one disagreement. `history` keeps only those that are new since a
   git ref, for which `vicinity` has only the rules near the change searched. `options` gives the
   commands that would settle each.

No model is involved, and nothing here picks a winner.
"""
