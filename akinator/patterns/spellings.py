"""The other ways in which a language writes what the author of a `code` pattern meant."""

import re
from itertools import product
from typing import NamedTuple

from akinator.patterns.brackets import is_balanced
from akinator.patterns.languages import Grammar

_LEADING_PARTS = re.compile(r"\$\$\$[A-Z0-9_]*\s*,\s*")
_TRAILING_PARTS = re.compile(r",\s*\$\$\$[A-Z0-9_]*")
_ANY_PARTS = re.compile(r"\$\$\$[A-Z0-9_]*")
_ONE_PART = re.compile(r"(?<!\$)\$[A-Z_][A-Z0-9_]*")
_CALLED_NAME = re.compile(r"[\w$.]+")
_OTHER_QUOTES = str.maketrans("'\"", "\"'")
_PYTHON_IMPORT = re.compile(r"(?P<opening>(?:from \S+ )?import) (?P<name>\w[\w.]*)")
# Where one name may stand among those that are imported.
_IMPORTED_NAMES = ("{}", "$$$, {}", "({})", "({}, $$$)", "($$$, {})", "($$$, {}, $$$)")


class Spelling(NamedTuple):
    """A pattern for ast-grep.

    :param unless: Patterns that a match must not fit. Where no bracket closes the arguments,
        ast-grep lets more of them follow: `new Date` would match `new Date(0)`.
    :param last_operand: The name that must end what is called. Some parsers read `1 + f<T>()` as
        `(1 + f)<T>()`, in which there is no call of `f` to find.
    """

    code: str
    unless: tuple[str, ...] = ()
    last_operand: str = ""


class _CallForms(NamedTuple):
    """How else a language writes `name(arguments)`.

    :param generics: What may stand between the name and the parentheses.
    :param of_one_argument: What may follow the name in place of one argument in parentheses.
    :param bare: A regex for the names that are a call by themselves, and cannot be a variable.
    :param prefixes: Operators that the parser takes for a part of the name's first word. It reads
        `!a.f()` as `(!a).f()`.
    """

    generics: tuple[str, ...] = ()
    of_one_argument: tuple[str, ...] = ()
    bare: str = ""
    prefixes: tuple[str, ...] = ()


_GENERIC = "<$$$>"
_SQUARE_GENERIC = "[$$$]"
_CLOSURE = " { $$$ }"
# No wildcard can stand for a generator's clauses, so each order of them is written out.
_CLAUSES = (" for $_ in $_", " if $_")
_MOST_CLAUSES = 4
_GENERATORS = tuple(
    f"($_ for $_ in $_{''.join(later_clauses)})"
    for count in range(_MOST_CLAUSES)
    for later_clauses in product(_CLAUSES, repeat=count)
)
_NEW = r"new\s"
_METHOD = r".*\."
_TYPESCRIPT = _CallForms((_GENERIC,), bare=_NEW)

_CALL_FORMS = {
    "cpp": _CallForms((_GENERIC,), bare=_NEW),
    "csharp": _CallForms((_GENERIC,), bare=_NEW),
    "dart": _CallForms((_GENERIC,)),
    "elixir": _CallForms(bare=_METHOD),
    "go": _CallForms((_SQUARE_GENERIC, "[$_]")),
    "java": _CallForms((_GENERIC, "<>")),
    "javascript": _CallForms(bare=_NEW),
    "kotlin": _CallForms((_GENERIC,), (_CLOSURE, _GENERIC + _CLOSURE)),
    "lua": _CallForms(of_one_argument=(' "$_"', " '$_'", _CLOSURE)),
    "php": _CallForms(bare=_NEW),
    "python": _CallForms(of_one_argument=_GENERATORS),
    "ruby": _CallForms(bare=_METHOD),
    "rust": _CallForms(("::<$$$>",)),
    "scala": _CallForms((_SQUARE_GENERIC,), (_CLOSURE,), bare=f"{_NEW}|{_METHOD}"),
    "swift": _CallForms((_GENERIC,), (_CLOSURE,), prefixes=("!",)),
    "tsx": _TYPESCRIPT,
    "typescript": _TYPESCRIPT,
}

# For each language, a regex for the place in a pattern where a namespace may be written out, and
# what may stand there.
_NAMESPACES = {
    "cpp": (r"^(?=\w[\w:]*\()", ("::", "std::")),
    "csharp": (r"^(?=[A-Z]\w*\.)|(?<=^new )", ("$_.",)),
    "java": (r"^(?=[A-Z]\w*\.)|(?<=^new )", ("$_.",)),
    "php": (r"^(?=\w+(?:\(|::))|(?<=^new )", ("\\",)),
    "ruby": (r"^(?=[A-Z])", ("::",)),
    "rust": (r"^(?=\w+::)", ("$_::",)),
}


def spellings(code: str, grammar: Grammar) -> list[Spelling]:
    """Return a pattern, and the other ways to write it. Some may be no code in the language."""
    codes = {code}
    # `f($$$, x, $$$)` is meant to match `f(x)`, which lacks the commas.
    for part in (_LEADING_PARTS, _TRAILING_PARTS):
        codes |= {part.sub("", each) for each in codes}
    # `except:` is meant to match whatever its body is.
    if code.endswith(":"):
        codes.add(f"{code} $$$")
    if grammar.name == "python":
        codes.update(_python_imports(code))
    if grammar.has_two_quotes:
        codes |= {each.translate(_OTHER_QUOTES) for each in codes}
    codes |= {full for each in codes for full in _with_namespace(each, grammar)}
    calls = {call for each in codes for call in _other_calls(each, grammar)}
    return sorted({*map(Spelling, codes), *calls})


def _python_imports(code: str) -> list[str]:
    """Return the import of a name among others, in parentheses, and under another name."""
    parts = _PYTHON_IMPORT.fullmatch(code)
    if parts is None:
        return []
    opening = parts["opening"]
    names = (parts["name"], f"{parts['name']} as $_")
    return [f"{opening} {form.format(name)}" for name in names for form in _IMPORTED_NAMES]


def _with_namespace(code: str, grammar: Grammar) -> list[str]:
    """Return `Thread.sleep()` as it matches `java.lang.Thread.sleep()`."""
    if grammar.name not in _NAMESPACES:
        return []
    regex, namespaces = _NAMESPACES[grammar.name]
    place = re.search(regex, code)
    if place is None:
        return []
    return [code[: place.start()] + each + code[place.start() :] for each in namespaces]


def _other_calls(code: str, grammar: Grammar) -> list[Spelling]:
    """Return the other forms of the call with which a pattern ends, if it ends with one."""
    forms = _CALL_FORMS.get(grammar.name)
    opening = _opening_of_arguments(code)
    if forms is None or opening is None:
        return []
    name = code[:opening]
    arguments = code[opening + 1 : -1].strip()
    endings = [f"{generic}({arguments})" for generic in forms.generics]
    if _ANY_PARTS.fullmatch(arguments) or _ONE_PART.fullmatch(arguments):
        endings += forms.of_one_argument
    found = [Spelling(name + ending) for ending in endings]
    # Before a longer expression, such as `a == f()`, an operator would change the meaning.
    if _CALLED_NAME.fullmatch(name):
        found += [Spelling(f"{prefix}{name}({arguments})") for prefix in forms.prefixes]
        if grammar.operations:
            generic_endings = [each for each in endings if each.startswith(_GENERIC)]
            found += [Spelling(f"$_{each}", last_operand=name) for each in generic_endings]
    if grammar.name == "rust" and name.endswith("!"):
        found += [Spelling(f"{name}[{arguments}]"), Spelling(f"{name}{{{arguments}}}")]
    if grammar.has_bare_calls and arguments:
        found.append(_without_parentheses(name, arguments))
    may_lack_arguments = not arguments or _ANY_PARTS.fullmatch(arguments)
    if may_lack_arguments and forms.bare and re.match(forms.bare, name):
        found.append(_name_alone(name, forms, grammar))
    return found


def _name_alone(name: str, forms: _CallForms, grammar: Grammar) -> Spelling:
    """Return `Time.now`, which leaves a call that has arguments to the other spellings."""
    with_arguments = [f"{name}{generic}($$$)" for generic in ("", *forms.generics)]
    if grammar.has_bare_calls:
        with_arguments.append(f"{name} $_")
    return Spelling(name, unless=tuple(with_arguments))


def _without_parentheses(name: str, arguments: str) -> Spelling:
    """Return `sleep $A`, which matches neither `sleep()` nor `sleep 1, 2`."""
    code = f"{name} {arguments}"
    if _ANY_PARTS.fullmatch(arguments.rpartition(",")[2].strip()):
        return Spelling(code)
    # ast-grep may bind `$A` to the whole list, and would then look for that list again.
    one_more = _ONE_PART.sub("$_", arguments) + ", $_"
    return Spelling(code, unless=(f"{name}()", f"{name} {one_more}", f"{name}({one_more})"))


def _opening_of_arguments(code: str) -> int | None:
    """Return where the parenthesis opens with which a pattern ends, if it follows a name."""
    if not code.endswith(")"):
        return None
    for match in reversed(list(re.finditer(r"(?<=[\w!?])\(", code))):
        if is_balanced(code[match.start() :]):
            return match.start()
    return None
