"""Judge whether two claims can both hold.

`compare` hands a pair to the module for its kind of claim, which answers with a `Clash` or None:

    two stances         `polarity`, with `sameness`     kinds "polarity" and "preference"
    two choices         `alternatives`, with `rivals`   kind "alternative"
    two limits          `bounds`                        kind "limit"
    two stated claims   `exact`                         kind "stated"

Those modules only decide which situation a pair is in. What each situation is worth stands in
`scores`, and `clash` has the thresholds that make a score a conflict or a weaker match.
"""
