"""The parts that a token can play in a sentence, and the groups of them that several steps test.

Most parts are named after a typical word. grammar.toml lists all the words of each.
"""

from typing import Literal

# Words that say whether a thing is wanted, and how much.
_Negative = Literal["never", "avoid", "banned", "curb", "omit", "optional"]
_Positive = Literal["always", "must", "needed", "ensure", "may", "allowed", "prefer", "preferred"]
_Degree = Literal["hedge", "sometimes", "excess", "only", "all", "harm"]
# Words that open a phrase or a clause.
_Preposition = Literal["place", "means", "for", "per", "of", "without", "outside", "instead"]
_Conjunction = Literal["when", "unless", "order", "that", "because", "example", "and", "or"]
_Amount = Literal["number", "most", "least", "less", "more"]
_Small = Literal["the", "it", "be", "use", "filler"]
_Punctuation = Literal[",", ":", "(", ")", "stop"]
# No text has these two. "resume" is put where a lead such as "When in doubt," ends, and "end"
# stands for what lies beyond the first and the last token.
_Marker = Literal["resume", "end"]

# "word" is everything that carries meaning: nouns, adjectives and most verbs.
Part = Literal[
    "word",
    _Negative,
    _Positive,
    _Degree,
    _Preposition,
    _Conjunction,
    _Amount,
    _Small,
    _Punctuation,
    _Marker,
]

# Between the items of a list, or between two clauses.
JOINS = frozenset([",", "and", "or"])
# Before a clause that depends on another.
SUBORDINATE = frozenset(["when", "unless", "that", "order"])
# Before a noun, or in the place of one.
DETERMINERS = frozenset(["the", "all", "it"])
# At the start of a demand.
OPENERS = frozenset(["never", "avoid", "always", "prefer", "ensure", "curb", "omit"])
# At the start of a lead, which comes before the demand that it limits: "In tests, ...".
LEADS = frozenset("when unless for place order means without outside instead because".split())
# At the start of a quantity.
AMOUNTS = frozenset(["most", "least", "less", "more", "number"])
