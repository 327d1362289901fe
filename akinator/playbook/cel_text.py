"""Reading and rewriting the text of a CEL condition. The library exposes no syntax tree."""

import re

_PIECE = "|".join(
    (
        r"//[^\n]*",
        r"'''.*?'''",
        r'""".*?"""',
        r"'(?:\\.|[^'\\])*'",
        r'"(?:\\.|[^"\\])*"',
        # A name or a number, with any dots in it: `features . x` is one piece.
        r"\w+(?:\s*\.\s*\w+)*",
        r"\s+",
        r".",
    )
)
_SPACE = " "
_QUOTES = ("'", '"')
_OPENERS = frozenset("([{")
_CLOSERS = frozenset(")]}")
_OPERATORS = frozenset("+-*/%<>=!&|?:,")


def tokens(text: str) -> list[str]:
    """Return the words of a condition, without its layout and comments."""
    return [piece for piece in _pieces(text) if piece != _SPACE]


def features_read(text: str) -> tuple[str, ...]:
    """Return the name of each feature that a condition reads, in order of appearance."""
    names = [token.split(".")[1] for token in tokens(text) if token.startswith("features.")]
    return tuple(dict.fromkeys(names))


def divisors(text: str) -> tuple[str, ...]:
    """Return the features that come straight after a `/`, or begin a bracket after one."""
    compact = "".join(tokens(text))
    return tuple(
        name for name in features_read(text) if re.search(rf"/\(*features\.{name}\b", compact)
    )


def with_strict_division(text: str) -> str:
    """Return the same condition, except that dividing by a zero reading is an error.

    In CEL, `x / 0.0 > 1.25` is true, so a dead sensor would make a rule fire.
    """
    pieces = _pieces(text)
    starts = [index + 1 for index, piece in enumerate(pieces) if piece == "/"]
    # Working from the right keeps the earlier positions valid.
    for start in reversed(starts):
        end = _operand_end(pieces, start)
        divisor = "".join(pieces[start:end]).strip()
        if "features." in divisor:
            pieces[start:end] = [_failing_on_zero(divisor)]
    return "".join(pieces)


def _failing_on_zero(divisor: str) -> str:
    # CEL cannot raise, but an index past the end of a list is an error.
    if re.fullmatch(r"features\.\w+", divisor):
        return f"({divisor} == 0.0 ? [0.0][1] : {divisor})"
    # A longer divisor is written once, or nested divisions would double the text at each level.
    return f"[{divisor}].filter(divisor, double(divisor) != 0.0)[0]"


def _pieces(text: str) -> list[str]:
    """Return the tokens, with one space for each run of white space and no comments."""
    pieces = []
    for piece in re.findall(_PIECE, text, re.DOTALL):
        if piece.startswith(_QUOTES):
            pieces.append(piece)
        elif piece.isspace():
            pieces.append(_SPACE)
        elif not piece.startswith("//"):
            pieces.append("".join(piece.split()))
    return pieces


def _operand_end(pieces: list[str], start: int) -> int:
    """Return the position after the operand that begins at `start`."""
    depth = 0
    has_begun = False
    for index in range(start, len(pieces)):
        piece = pieces[index]
        if piece in _OPENERS:
            depth += 1
        elif piece in _CLOSERS:
            depth -= 1
        if depth < 0:
            return index
        if depth == 0 and has_begun and piece in _OPERATORS:
            return index
        # A minus before the operand is its sign, and not a subtraction.
        if piece not in (_SPACE, "-"):
            has_begun = True
    return len(pieces)
