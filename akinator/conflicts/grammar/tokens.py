"""Cuts a sentence into tokens, each with its part in the grammar and its meaning."""

import re

from msgspec import Struct
from msgspec.structs import replace

from akinator.conflicts.grammar.vocabulary import Vocabulary

_PIECE = re.compile(
    r"""`[^`]+` | (?<!\w)'[\w.@()-]+(?:\ \w+)?'(?!\w) | "[\w.@()-]+(?:\ \w+)?"
    | \d+(?:,\d{3})*(?:\.\d+)*(?!\w*_)(?!(?:rd|e|tbs|fa|xx)\b)
    | [A-Za-z]+(?:-[A-Za-z]+)+(?![\w/]|\.\w)
    | (?:(?<![\w.])[./@])?\w+(?:[./'&]\w+)*(?:/(?!\w)|\+\+|\#)?
    | <=|>=|(?<=\s)--?(?=\s)|(?<=\s)[*/](?=\s|$)|[-=]>|[,;:.!?()—–→<>≤≥%+&❌🚫⛔✅]""",  # noqa: RUF001
    re.VERBOSE,
)
_MARKUP = re.compile(
    r"\*\*|\]\([^()\s]*\)|https?://\S+|(?<!\w)_(?=[^\W_][^_]*_(?!\w))|(?<=[^\W_])_(?!\w)"
)
_QUOTES = str.maketrans("‘’“”", "''\"\"")  # noqa: RUF001
_NON = re.compile(r"(?i)(?<=\bnon)-")
_RANGE = re.compile(r"(?<=\d)[-–](?=\d)")  # noqa: RUF001
_PUNCTUATION = {",": ",", "/": "or", ":": ":", "(": "(", ")": ")"} | dict.fromkeys(
    (";", ".", "!", "?", "—", "–", "-", "--", "→", "->", "=>"),  # noqa: RUF001
    "stop",
)
_NUMBERS = {
    word: str(value)
    for value, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve".split()
    )
} | {
    "fifteen": "15",
    "twenty": "20",
    "thirty": "30",
    "fifty": "50",
    "sixty": "60",
    "ninety": "90",
    "twice": "2",
}


class Token(Struct, frozen=True, gc=False):
    """`part` is a key of grammar.toml, a punctuation mark, "number", or "word" for all that carries meaning."""

    part: str
    term: str
    text: str
    lower: str
    stem: str = ""
    code: bool = False
    named: bool = False  # in backticks, with a capital, or a path
    plural: bool = False


END = Token("end", "", "", "")


class Tokenizer:
    """Remembers each word that it has seen, since rules repeat their words."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._seen: dict[str, list[Token]] = {}

    def __call__(self, text: str) -> list[Token]:
        text = _RANGE.sub(" to ", _MARKUP.sub("", text.translate(_QUOTES)))
        text = _NON.sub("", text) if "on-" in text else text
        tokens: list[Token] = []
        for piece in _PIECE.findall(text):
            if (known := self._seen.get(piece)) is None:
                known = self._seen[piece] = (
                    self._code(piece) if piece[0] in "`'\"" else self._word(piece)
                )
            tokens += known
        if (
            len(tokens) > 1
            and tokens[0].named
            and tokens[0].text.istitle()
            and tokens[0].text.isalpha()
            and tokens[1].part != "number"
        ):
            tokens[0] = replace(tokens[0], named=False)  # any sentence starts with a capital
        return self._join_phrases(tokens)

    def _word(self, text: str) -> list[Token]:
        words, lower = self._vocabulary, text.lower()
        if lower in _PUNCTUATION:
            return [Token(_PUNCTUATION[lower], "", text, lower)]
        if "-" in text:
            return [_in_compound(token) for word in text.split("-") for token in self._word(word)]
        if lower[0].isdecimal() and not lower.strip("0123456789.,"):
            return [Token("number", lower.replace(",", ""), text, lower, lower)]
        if lower in _NUMBERS:
            return [Token("number", _NUMBERS[lower], text, lower, lower)]
        stem = words.stem(words.cased.get(text) or lower)
        part, meaning = (
            None if text in words.cased else words.grammar.get((lower,)),
            words.meanings.get((stem,)),
        )
        left, slash, right = text.partition("/")
        if slash and left.isalpha() and len(left) > 1 and _is_list(right) and not (part or meaning):
            return [*self._word(left), Token("or", "", "/", "/"), *self._word(right)]
        if words.units.get(stem, ("",))[0] == "interval":
            return [Token("number", "1", "", "1"), Token("word", stem, text, lower, stem)]
        term = meaning or stem
        ordinary = (
            part or term in words.verbs or (term in words.common and term not in words.settings)
        )
        named = (
            bool(slash) or "." in text or text[1:] != lower[1:] or (text != lower and not ordinary)
        )
        return [
            Token(part or "word", term, text, lower, stem, named=named, plural=_is_plural(lower))
        ]

    def _code(self, span: str) -> list[Token]:
        """A code span is one name, even if it spells a function word, as `any` and `for` do."""
        name = (
            " ".join(
                span.strip("`'\"<>@ ")
                .removesuffix("()")
                .removeprefix("./")
                .lstrip("#")
                .lower()
                .split()
            )
            or "`"
        )
        term = (
            name if name.endswith(("ed", "ing")) and name.isalpha() else self._vocabulary.term(name)
        )
        return [Token("word", term, span.strip("'\""), span.lower(), term, code=True, named=True)]

    def _join_phrases(self, tokens: list[Token]) -> list[Token]:
        """Replace each known phrase by one token, the longest first."""
        words = self._vocabulary
        grammar, meanings = words.longest_grammar, words.longest_meaning
        joined, at, last = [], 0, len(tokens) - 1
        while at <= last:
            token, size = tokens[at], 1
            if at < last:
                following = tokens[at + 1]
                longest = max(
                    grammar.get((token.lower, following.lower), 0),
                    meanings.get((token.stem, following.stem), 0),
                )
                if longest:
                    token, size = self._phrase(tokens[at : at + longest])
            joined.append(token)
            at += size
        return joined

    def _phrase(self, tokens: list[Token]) -> tuple[Token, int]:
        for size in range(len(tokens), 1, -1):
            lowers, stems = (
                tuple(it.lower for it in tokens[:size]),
                tuple(it.stem for it in tokens[:size]),
            )
            part, meaning = (
                self._vocabulary.grammar.get(lowers),
                self._vocabulary.meanings.get(stems),
            )
            if part or meaning:
                text = " ".join(it.text for it in tokens[:size])
                term, named = meaning or " ".join(stems), any(it.named for it in tokens[:size])
                return Token(
                    part or "word",
                    term,
                    text,
                    " ".join(lowers),
                    "",
                    False,
                    named,
                    tokens[size - 1].plural,
                ), size
        return tokens[0], 1


def _in_compound(token: Token) -> Token:
    """In "no-op", "off-chain" and "server-only", the small words have no part in the grammar."""
    is_kept = token.part in ("word", "filler", "number", "per") or token.lower == "over"
    return token if is_kept else replace(token, part="word")


def _is_list(rest: str) -> bool:
    """What follows the first slash in "props/state" or "files/folders/packages", but not in a path."""
    words = rest.split("/")
    return rest.isalpha() or all(it.isalpha() and _is_plural(it) for it in words)


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))
