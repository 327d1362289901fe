"""A rule's `when`: CEL, type-checked as the runtime does, and evaluated so that a gap in the data is never a match."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from akinator.model.errors import Refusal

Features = Mapping[str, float | bool]
MAX_LENGTH = 4096
_TOKEN = r"""(?s)//[^\n]*|'''.*?'''|\"\"\".*?\"\"\"|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\w+(?:\s*\.\s*\w+)*|\s+|."""
_REMEDY = "Write a CEL test on features.<operator output>, with float literals such as 2.0."


class Condition:
    """A checked `when`. `reads` and `divisors` are feature names."""

    def __init__(self, text: str, features: tuple[tuple[str, bool], ...]) -> None:
        if len(text) > MAX_LENGTH:
            raise Refusal(
                f"`when` has {len(text):,} characters, over the limit of {MAX_LENGTH:,}",
                "Shorten it.",
            )
        self._features = features
        found = tokens(text)
        self.reads = tuple(
            dict.fromkeys(it.split(".")[1] for it in found if it.startswith("features."))
        )
        self.divisors = tuple(
            name for name in self.reads if re.search(rf"/\(*features\.{name}\b", "".join(found))
        )
        if unknown := [name for name in self.reads if name not in dict(features)]:
            known = ", ".join(name for name, _ in features)
            raise Refusal(
                f"`when` reads features.{unknown[0]}, which no operator outputs",
                f"The spec has: {known}.",
            )
        text = re.sub(
            r"\bhas\s*\(\s*features\.\w+\s*\)", "true", text
        )  # a rule needs all that it reads anyway
        if _compile(text, features).return_type().name() != "BOOL":
            raise Refusal("`when` does not type-check as bool", _REMEDY)
        self.strict = _strict(text)
        self._program = _compile(self.strict, features)

    def holds(self, features: Features) -> bool | None:
        """None when it cannot be told, because a feature is missing or a denominator is zero."""
        result = self._program.eval(
            data={f"features.{name}": value for name, value in features.items()}
        ).value()
        if result is True:
            return True if all(name in features for name in self.reads) else None
        return False if result is False else None


class Panel:
    """Many conditions in one evaluation, which is several times as fast as asking each."""

    def __init__(self, conditions: Sequence[Condition]) -> None:
        self._conditions = conditions
        self._names = {
            name: f"features.{name}" for condition in conditions for name in condition.reads
        }
        self._program = None
        if conditions:
            try:
                self._program = _compile(
                    f"[{','.join(it.strict for it in conditions)}]", conditions[0]._features
                )
            except Refusal:  # together they are past the parser's limits
                self._program = None

    def holds(self, features: Features) -> list[bool | None]:
        if self._program and self._names.keys() <= features.keys():
            results = self._program.eval(
                data={full: features[name] for name, full in self._names.items()}
            )
            if isinstance(found := results.plain_value(), list):
                return found
        return [condition.holds(features) for condition in self._conditions]


def condition(text: str, features: Mapping[str, bool]) -> Condition:
    return _cached(text, tuple(features.items()))


_cached = lru_cache(maxsize=512)(Condition)


def tokens(text: str) -> list[str]:
    """The words of a condition, without its layout and comments."""
    return [it for it in _pieces(text) if not it.isspace()]


def _pieces(text: str) -> list[str]:
    found = (it for it in re.findall(_TOKEN, text) if not it.startswith("//"))
    return [it if it[0] in "'\"" else "".join(it.split()) or " " for it in found]


def _strict(text: str) -> str:
    """The same condition, except that dividing by zero is an error. In CEL, `x / 0.0 > 1.25` is true."""
    pieces = _pieces(text)
    for start in reversed([index + 1 for index, piece in enumerate(pieces) if piece == "/"]):
        end = _operand_end(pieces, start)
        divisor = "".join(pieces[start:end]).strip()
        if re.fullmatch(r"features\.\w+", divisor):
            pieces[start:end] = [f"({divisor} == 0.0 ? [0.0][1] : {divisor})"]
        elif "features." in divisor:
            pieces[start:end] = [f"[{divisor}].filter(it, double(it) != 0.0)[0]"]
    return "".join(pieces)


def _operand_end(pieces: list[str], start: int) -> int:
    depth, begun = 0, False
    for index in range(start, len(pieces)):
        piece = pieces[index]
        depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
        if depth < 0 or (depth == 0 and begun and len(piece) == 1 and piece in "+-*/%<>=!&|?:,"):
            return index
        begun = begun or piece not in (" ", "-")
    return len(pieces)


def _compile(text: str, features: tuple[tuple[str, bool], ...]) -> Any:
    environment = _environment(features)
    try:
        return environment.compile(text)
    except (RuntimeError, TypeError) as error:
        cause = re.sub(
            r"^\w+: (?:ERROR: <input>:[\d:-]+ )?| \[\w+\]$| \(in container ''\)",
            "",
            str(error).split("\n")[0],
        )
        raise Refusal(f"`when` does not compile: {cause}", _REMEDY) from None


@lru_cache(maxsize=8)
def _environment(features: tuple[tuple[str, bool], ...]) -> Any:
    cel = require_cel()
    return cel.NewEnv(
        variables={
            f"features.{name}": cel.Type.BOOL if flag else cel.Type.DOUBLE
            for name, flag in features
        }
    )


def require_cel() -> Any:
    try:
        from cel_expr_python import cel  # type: ignore[import-untyped]
    except ImportError:
        raise Refusal(
            "playbook conditions need the CEL library, which is not installed",
            'Install it with: pip install "akinator-ledger[playbook]"',
        ) from None
    return cel
