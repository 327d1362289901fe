"""A rule's `when`: CEL, type-checked as the runtime does it.

Unlike plain CEL, a missing feature or a zero denominator never makes a condition hold.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from akinator.model.errors import Refusal
from akinator.playbook import cel_text

Features = Mapping[str, float | bool]

_MAX_LENGTH = 4096
_PREFIX = "features."
_HAS_TEST = r"\bhas\s*\(\s*features\.\w+\s*\)"
# The library's status, position and container, which say nothing to a rule's author.
_ERROR_TRIMMINGS = r"^\w+: (?:ERROR: <input>:[\d:-]+ )?| \[\w+\]$| \(in container ''\)"
_REMEDY = "Write a CEL test on features.<operator output>, with float literals such as 2.0."


class _Declarations(NamedTuple):
    """The features of a spec, in a form that can be a cache's key."""

    names: tuple[str, ...]
    flags: frozenset[str]


class Condition:
    """A checked `when`. Get one from `condition`.

    :ivar reads: The features that it reads.
    :ivar divisors: Those of them that it divides by.
    :ivar strict: Its text, rewritten so that dividing by zero is an error.
    """

    def __init__(self, text: str, declarations: _Declarations) -> None:
        if len(text) > _MAX_LENGTH:
            cause = f"`when` has {len(text):,} characters, over the limit of {_MAX_LENGTH:,}"
            raise Refusal(cause, "Shorten it.")
        self.declarations = declarations
        self.reads = cel_text.features_read(text)
        self.divisors = cel_text.divisors(text)
        for name in self.reads:
            if name not in declarations.names:
                cause = f"`when` reads features.{name}, which no operator outputs"
                raise Refusal(cause, f"The spec has: {', '.join(declarations.names)}.")

        # A rule answers only when it has every feature that it reads, so `has` is always true.
        text = re.sub(_HAS_TEST, "true", text)
        if _compile(text, declarations).return_type().name() != "BOOL":
            raise Refusal("`when` does not type-check as bool", _REMEDY)
        self.strict = cel_text.with_strict_division(text)
        self._program = _compile(self.strict, declarations)

    def holds(self, features: Features) -> bool | None:
        """Return whether it holds, or None if a missing feature or a zero leaves that open."""
        variables = {_PREFIX + name: features[name] for name in self.reads if name in features}
        result = self._program.eval(data=variables).value()
        if result is False:
            return False
        # CEL's `||` can be true although one of its sides reads a missing feature.
        if result is True and len(variables) == len(self.reads):
            return True
        return None


class ConditionPanel:
    """Many conditions in one evaluation. Ten take 8 µs together, and 80 µs one by one."""

    def __init__(self, conditions: Sequence[Condition]) -> None:
        self._conditions = conditions
        self._variable_by_feature = {
            name: _PREFIX + name for member in conditions for name in member.reads
        }
        self._program = _compile_as_list(conditions)

    def holds(self, features: Features) -> list[bool | None]:
        """Return what `Condition.holds` would for each condition, in order."""
        wanted = self._variable_by_feature
        if self._program and wanted.keys() <= features.keys():
            variables = {variable: features[name] for name, variable in wanted.items()}
            results = self._program.eval(data=variables).plain_value()
            # An error in any one condition takes the place of the whole list.
            if isinstance(results, list):
                return results
        return [member.holds(features) for member in self._conditions]


def condition(text: str, features: Mapping[str, bool]) -> Condition:
    """Return the compiled condition, or raise Refusal if the runtime would not take it.

    :param features: Each feature of the spec, and whether it is a flag.
    """
    flags = frozenset(name for name, is_flag in features.items() if is_flag)
    return _cached_condition(text, _Declarations(tuple(features), flags))


def require_cel() -> Any:
    """Return the CEL library, or raise Refusal if the `playbook` extra is not installed."""
    try:
        from cel_expr_python import cel  # type: ignore[import-untyped]
    except ImportError:
        raise Refusal(
            "playbook conditions need the CEL library, which is not installed",
            'Install it with: pip install "akinator-ledger[playbook]"',
        ) from None
    return cel


_cached_condition = lru_cache(maxsize=512)(Condition)


def _compile_as_list(conditions: Sequence[Condition]) -> Any:
    """Return one program that gives a list of results, or None where there can be none."""
    if not conditions:
        return None
    text = ",".join(member.strict for member in conditions)
    try:
        return _compile(f"[{text}]", conditions[0].declarations)
    except Refusal:
        # Each compiles alone, but together they are past the parser's limits.
        return None


def _compile(text: str, declarations: _Declarations) -> Any:
    environment = _environment(declarations)
    try:
        return environment.compile(text)
    except (RuntimeError, TypeError) as error:
        first_line = str(error).split("\n")[0]
        cause = re.sub(_ERROR_TRIMMINGS, "", first_line)
        raise Refusal(f"`when` does not compile: {cause}", _REMEDY) from None


@lru_cache(maxsize=8)
def _environment(declarations: _Declarations) -> Any:
    cel = require_cel()
    variables = {_PREFIX + name: cel.Type.DOUBLE for name in declarations.names}
    variables |= {_PREFIX + name: cel.Type.BOOL for name in declarations.flags}
    return cel.NewEnv(variables=variables)
