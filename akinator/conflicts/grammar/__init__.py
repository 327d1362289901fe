"""Read an English mandate as typed claims, with word lists and word order alone.

`parse.Parser` runs the steps below. Take "Locks: never skip the row lock in backfills."

1. `tokenizer` cuts the text into tokens. Each has a *part* in the grammar (`parts`) and a *term*,
   which all the words of one meaning share (`vocabulary`).
2. `asides` takes off the label "Locks" and any remark in brackets. `headings` reads the heading,
   and `signs` tells whether that, or a mark such as "❌", makes a ban of the mandate.
3. `clauses` splits the rest into clauses of one demand each, where `boundaries` says so.
4. `reader` turns each clause into a *frame* (`frames`): the thing is "row lock" and the place is
   "backfills". `syntax` finds the verb, and `mood` makes "never skip" mean that it is wanted.
5. `normalize` and `links` fill in what a frame leaves to its list or to the clause before it, and
   `implied` spells out what "without" and "only" leave unsaid.
6. `stances`, `choices` and `limits` (with `quantities`) make `claims` of the frames, and `wording`
   adds one for a sentence that the grammar may have misread.
7. `reconcile` sees to it that the claims of one mandate agree with each other.
8. In other tools' files and ADRs, `orders` marks the claims that only describe or illustrate.

Claims in frontmatter need none of this: `stated` reads them as they are written.
"""
