"""Cut a sentence into tokens, each with its part in the grammar and its term."""

import re

from msgspec.structs import replace

from akinator.conflicts.grammar.parts import Part
from akinator.conflicts.grammar.tokens import Token, text_of
from akinator.conflicts.grammar.vocabulary import Vocabulary

_PIECE = re.compile(
    r"""
      `[^`]+`                                   # a code span
    | (?<!\w)'[\w.@()-]+(?:\ \w+)?'(?!\w)       # one or two words in single quotes
    | "[\w.@()-]+(?:\ \w+)?"                    # or in double quotes
    | (?<!\w)\#\d+                              # the number of a ticket, which is a name
    | \d+(?:,\d{3})*(?:\.\d+)*                  # a number or a version,
      (?!\w*_)(?!(?:rd|e|tbs|fa|xx)\b)          #   unless it starts a name: 3rd, 2fa, 4xx
    | [A-Za-z]+(?:-[A-Za-z]+)+(?![\w/]|\.\w)    # a compound that is no part of a path
    | (?:(?<![\w.])[./@])?\w+(?:[./'&]\w+)*     # a word or a path,
      (?:/(?!\w)|\+\+|\#)?                      #   which may end as src/, C++ or C# do
    | <=|>=|(?<=\s)--?(?=\s)|(?<=\s)[*/](?=\s|$)|[-=]>
    | [,;:.!?()\u2014\u2013→<>≤≥%+&❌🚫⛔✅]
    """,
    re.VERBOSE,
)
_MARKUP = re.compile(
    r"""
      \*\*                                      # bold
    | \]\([^()\s]*\)                            # the target of a link
    | https?://\S+
    | (?<!\w)_(?=[^\W_][^_]*_(?!\w))            # the underscore that opens italics
    | (?<=[^\W_])_(?!\w)                        # and the one that closes them
    """,
    re.VERBOSE,
)
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_HYPHEN_AFTER_NON = re.compile(r"(?i)(?<=\bnon)-")
_DASH_IN_RANGE = re.compile(r"(?<=\d)[-\u2013](?=\d)")

_PUNCTUATION: dict[str, Part] = {",": ",", "/": "or", ":": ":", "(": "(", ")": ")"}
_STOPS = frozenset("; . ! ? \N{EM DASH} \N{EN DASH} - -- → -> =>".split())
_NUMBER_WORDS = {
    "zero": "0",
    "one": "1",
    "two": "2",
    "twice": "2",
    "three": "3",
    "four": "4",
    "five": "5",
    "six": "6",
    "seven": "7",
    "eight": "8",
    "nine": "9",
    "ten": "10",
    "eleven": "11",
    "twelve": "12",
    "fifteen": "15",
    "twenty": "20",
    "thirty": "30",
    "fifty": "50",
    "sixty": "60",
    "ninety": "90",
}


class Tokenizer:
    """Cuts text into tokens. It remembers each word that it has read, since rules repeat theirs."""

    def __init__(self, words: Vocabulary) -> None:
        self._words = words
        self._seen: dict[str, list[Token]] = {}

    def tokens(self, text: str) -> list[Token]:
        """Return the tokens of a text, with each known phrase as one."""
        tokens: list[Token] = []
        for piece in _PIECE.findall(_without_markup(text)):
            if piece not in self._seen:
                self._seen[piece] = self._read_piece(piece)
            tokens += self._seen[piece]
        if _starts_with_ordinary_capital(tokens):
            tokens[0] = replace(tokens[0], named=False)
        return self._join_phrases(tokens)

    def _read_piece(self, text: str) -> list[Token]:
        """Return the tokens of one piece. A compound or a list with slashes has several."""
        if text[0] in "`'\"":
            return [self._code(text)]
        lower = text.lower()
        if lower in _STOPS:
            return [Token("stop", "", text, lower)]
        if lower in _PUNCTUATION:
            return [Token(_PUNCTUATION[lower], "", text, lower)]
        if "-" in text:
            return self._compound(text)
        if lower[0].isdecimal() and not lower.strip("0123456789.,"):
            return [Token("number", lower.replace(",", ""), text, lower, lower)]
        if lower in _NUMBER_WORDS:
            return [Token("number", _NUMBER_WORDS[lower], text, lower, lower)]
        return self._word(text)

    def _compound(self, text: str) -> list[Token]:
        tokens: list[Token] = []
        for piece in text.split("-"):
            tokens += map(_inside_compound, self._read_piece(piece))
        return tokens

    def _word(self, text: str) -> list[Token]:
        """Look a word up in the grammar and among the meanings."""
        words = self._words
        lower = text.lower()
        if text in words.cased:
            # "Go" is a language, and only "go" is a verb.
            stem = words.stem(words.cased[text])
            part = None
        else:
            stem = words.stem(lower)
            part = words.grammar.get((lower,))
        meaning = words.meanings.get((stem,))

        if not (part or meaning) and _is_slashed_list(text):
            first, _, rest = text.partition("/")
            return [*self._read_piece(first), Token("or", "", "/", "/"), *self._read_piece(rest)]
        if words.unit(stem).kind == "interval":
            # "Daily" is a quantity: one of a unit.
            return [Token("number", "1", "", "1"), Token("word", stem, text, lower, stem)]
        term = meaning or stem
        named = self._is_name(text, term, part)
        plural = _is_plural(lower)
        return [Token(part or "word", term, text, lower, stem, named=named, plural=plural)]

    def _is_name(self, text: str, term: str, part: Part | None) -> bool:
        """Return whether a word is a path, has an inner capital, or is rare and capitalized."""
        lower = text.lower()
        if "/" in text or "." in text or text[1:] != lower[1:]:
            return True
        words = self._words
        if text == lower or part or term in words.verbs:
            return False
        return term not in words.common or term in words.settings

    def _code(self, span: str) -> Token:
        """Return a code span as one name, even if it spells a function word, as `any` does."""
        name = span.strip("`'\"<>@ ").removesuffix("()").removeprefix("./").lstrip("#")
        name = " ".join(name.lower().split())
        if name.isalpha() and name.endswith(("ed", "ing")):
            # In code, `sorted` and `sort` are two different things.
            term = name
        else:
            # An operator such as `->>` has no word to make a term of.
            term = self._words.term(name) or span
        return Token("word", term, span.strip("'\""), span.lower(), term, code=True, named=True)

    def _join_phrases(self, tokens: list[Token]) -> list[Token]:
        """Replace each known phrase by one token, the longest first."""
        in_grammar = self._words.longest_in_grammar
        in_meanings = self._words.longest_in_meanings
        joined = []
        at = 0
        while at < len(tokens) - 1:
            token = tokens[at]
            second = tokens[at + 1]
            longest = max(
                in_grammar.get((token.lower, second.lower), 1),
                in_meanings.get((token.stem, second.stem), 1),
            )
            size = min(longest, len(tokens) - at)
            while size > 1:
                phrase = self._phrase(tokens[at : at + size])
                if phrase:
                    token = phrase
                    break
                size -= 1
            joined.append(token)
            at += size
        return joined + tokens[at:]

    def _phrase(self, tokens: list[Token]) -> Token | None:
        """Return the one token for a run of tokens, if the vocabulary knows it as a phrase."""
        spellings = tuple([token.lower for token in tokens])
        stems = tuple([token.stem for token in tokens])
        part = self._words.grammar.get(spellings)
        meaning = self._words.meanings.get(stems)
        if not (part or meaning):
            return None
        return Token(
            part=part or "word",
            term=meaning or " ".join(stems),
            text=text_of(tokens),
            lower=" ".join(spellings),
            named=any(token.named for token in tokens),
            plural=tokens[-1].plural,
        )


def _without_markup(text: str) -> str:
    """Return the text without Markdown, with "3-5" as "3 to 5" and "non-null" as one word."""
    text = _MARKUP.sub("", text.translate(_STRAIGHT_QUOTES))
    text = _DASH_IN_RANGE.sub(" to ", text)
    if "on-" in text:
        text = _HYPHEN_AFTER_NON.sub("", text)
    return text


def _starts_with_ordinary_capital(tokens: list[Token]) -> bool:
    """Return whether the first word looks like a name only because it starts the sentence."""
    # Before a number it is a name after all: "Python 3.11".
    if len(tokens) < 2 or tokens[1].part == "number":
        return False
    first = tokens[0]
    return first.named and first.text.istitle() and first.text.isalpha()


def _inside_compound(token: Token) -> Token:
    """Take a small word's part away, since it has none in "no-op" or "server-only"."""
    if token.part in ("word", "filler", "number", "per") or token.lower == "over":
        return token
    return replace(token, part="word")


def _is_slashed_list(text: str) -> bool:
    """Return whether the text is a list, as "props/state" and "files/folders/links" are."""
    first, slash, rest = text.partition("/")
    if not (slash and first.isalpha() and len(first) > 1):
        return False
    # With two slashes or more it is a path, unless all its later words are plurals.
    return rest.isalpha() or all(word.isalpha() and _is_plural(word) for word in rest.split("/"))


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))
