"""The languages in which a `code` pattern can be written, and the files that hold each."""

import posixpath
import re
from typing import NamedTuple

from akinator.model.errors import Refusal
from akinator.patterns.templates import COMPONENT_FILES, ERB_FILES, has_jsx

# Where a pattern goes in a setting.
HOLE = "<>"


class Grammar(NamedTuple):
    """One of ast-grep's grammars.

    :param name: What ast-grep calls it. It ends the process with a panic on any other name.
    :param settings: Code around a hole. A fragment is often no program, or another one than its
        author meant: alone, `atoi($A)` is a type in C. So it is also read in each of these.
    :param has_two_quotes: A string means the same in either kind of quotes.
    :param has_bare_calls: A call may leave out the parentheses around its arguments.
    :param reads_anything: Any text is valid in it, so that says nothing for a pattern.
    :param operations: The kinds of node that it puts in the place of a generic call's name, where
        an operator stands before that name.
    """

    name: str
    suffixes: tuple[str, ...]
    settings: tuple[str, ...] = ()
    has_two_quotes: bool = False
    has_bare_calls: bool = False
    reads_anything: bool = False
    operations: tuple[str, ...] = ()


_C = (
    "void f() { <> }",
    "void f() { <>; }",
    "void f() { return <>; }",
    "void f() { try {} <> }",
    "<>\n",
)
_JAVA = (
    "class C { <> }",
    "class C { <> int i; }",
    "class C { void f() { <> } }",
    "class C { void f() { <>; } }",
    "class C { void f() { return <>; } }",
    "class C { void f() { try {} <> } }",
    "<>;",
)
_SCRIPT = ("({ <> })", "class C { <> }", "<> class C {}", "try {} <>", "let v: <>", "<a <> />")
_PYTHON = ("f(<>)", "{<>}", "try:\n  pass\n<>", "<>\ndef f(): pass")
_GO = ("func f() { <> }", "func f() { return <> }", "var v = T{<>}", "var v <>")
_RUST = (
    "fn f() { <> }",
    "fn f() { <>; }",
    "<> fn f() {}",
    "type T = <>;",
    "const C: T = T { <> };",
)
_TYPESCRIPT_OPERATIONS = ("await_expression", "binary_expression", "unary_expression")
_KOTLIN_OPERATIONS = (
    "additive_expression",
    "check_expression",
    "elvis_expression",
    "infix_expression",
    "multiplicative_expression",
    "prefix_expression",
    "range_expression",
)
_RUBY_FILES = (".rb", ".rake", ".gemspec", ".ru", ".jbuilder", ".builder", ".rabl", ".arb")
_CPP_FILES = (".cc", ".cpp", ".cxx", ".c++", ".cu", ".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp")
_JAVASCRIPT_FILES = (".js", ".jsx", ".mjs", ".cjs", *COMPONENT_FILES)
_TYPESCRIPT_FILES = (".ts", ".mts", ".cts", *COMPONENT_FILES)

GRAMMARS = {
    grammar.name: grammar
    for grammar in (
        Grammar("bash", (".sh", ".bash", ".bats", ".ksh", ".zsh")),
        Grammar("c", (".c", ".h"), _C),
        Grammar("cpp", _CPP_FILES, _C),
        Grammar("csharp", (".cs",), _JAVA),
        Grammar("css", (".css", ".scss"), ("a { <> }", "a { <>; }", "a { b: <>; }")),
        Grammar("dart", (".dart",), _C, has_two_quotes=True),
        Grammar("elixir", (".ex", ".exs"), has_bare_calls=True),
        Grammar("go", (".go",), _GO),
        Grammar("haskell", (".hs",), ("v = <>",)),
        Grammar("hcl", (".hcl", ".tf", ".tfvars"), ("v = <>", "v = { <> }")),
        Grammar("html", (".html", ".htm"), ("<a <>></a>",), reads_anything=True),
        Grammar("java", (".java",), _JAVA),
        Grammar("javascript", _JAVASCRIPT_FILES, _SCRIPT, has_two_quotes=True),
        Grammar("json", (".json", ".jsonc"), ("{ <> }",)),
        Grammar(
            "kotlin",
            (".kt", ".kts"),
            ("fun f() { <> }", "<> fun f() {}"),
            operations=_KOTLIN_OPERATIONS,
        ),
        Grammar("lua", (".lua",), ("return <>",), has_two_quotes=True, has_bare_calls=True),
        Grammar("nix", (".nix",), ("{ <> }",)),
        Grammar("php", (".php",), ("<>;", "class C { <> }", "try {} <>"), has_two_quotes=True),
        Grammar("python", (".py", ".pyi", ".pyw"), _PYTHON, has_two_quotes=True),
        Grammar(
            "ruby", _RUBY_FILES + ERB_FILES, ("f(<>)",), has_two_quotes=True, has_bare_calls=True
        ),
        Grammar("rust", (".rs",), _RUST),
        Grammar("scala", (".scala", ".sc", ".sbt"), ("def f = { <> }",)),
        Grammar("solidity", (".sol",), ("contract C { function f() { <>; } }",)),
        Grammar("swift", (".swift",), ("func f() { <> }",)),
        Grammar(
            "typescript",
            _TYPESCRIPT_FILES,
            _SCRIPT,
            has_two_quotes=True,
            operations=_TYPESCRIPT_OPERATIONS,
        ),
        Grammar("tsx", (".tsx",), _SCRIPT, has_two_quotes=True, operations=_TYPESCRIPT_OPERATIONS),
        Grammar("yaml", (".yaml", ".yml"), reads_anything=True),
    )
}

SUFFIXES = tuple(suffix for grammar in GRAMMARS.values() for suffix in grammar.suffixes)

_OTHER_NAMES = {
    "c#": "csharp",
    "golang": "go",
    "node": "javascript",
    "shell": "bash",
    "terraform": "hcl",
}
_RUBY_NAMES = ("Rakefile", "Gemfile", "Guardfile", "Podfile", "Fastfile", "Vagrantfile")
_INTERPRETER = r"#!\S*/(?:env +(?:-\S+ +)*)?([a-z]+)"


def named(language: str) -> list[Grammar]:
    """Return the grammars of a language, or all if none is given. Raise Refusal if it is unknown.

    A language may go by the suffix of its files, as `py` does.
    """
    if not language:
        return list(GRAMMARS.values())
    grammar = by_name(language)
    if grammar is None:
        raise Refusal(
            f"code in {language!r} cannot be parsed",
            f"Use a `text` or `regex` pattern, or one of: {', '.join(GRAMMARS)}.",
        )
    if grammar.name == "typescript":
        return [grammar, GRAMMARS["tsx"]]
    return [grammar]


def of_file(path: str, text: str, among: list[Grammar]) -> Grammar | None:
    """Return the grammar that reads a file, by its name or else by its `#!` line."""
    suffix = _suffix(path)
    if suffix in COMPONENT_FILES and GRAMMARS["tsx"] in among and has_jsx(text):
        return GRAMMARS["tsx"]
    if suffix:
        return _by_suffix(suffix, among)
    if posixpath.basename(path) in _RUBY_NAMES:
        return _by_suffix(".rb", among)
    interpreter = re.match(_INTERPRETER, text)
    grammar = by_name(interpreter[1]) if interpreter else None
    return grammar if grammar in among else None


def may_be_in(path: str, among: list[Grammar]) -> bool:
    """Return whether a file's name leaves it possible that one of these grammars reads it."""
    suffix = _suffix(path)
    return not suffix or _by_suffix(suffix, among) is not None


def by_name(name: str) -> Grammar | None:
    """Return the grammar that a name or a suffix stands for, if there is one."""
    name = _OTHER_NAMES.get(name, name)
    return GRAMMARS.get(name) or _by_suffix(f".{name}", named(""))


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def _by_suffix(suffix: str, among: list[Grammar]) -> Grammar | None:
    # Of two grammars that share a suffix, as C and C++ do `.h`, the later one reads both.
    return next((grammar for grammar in reversed(among) if suffix in grammar.suffixes), None)
