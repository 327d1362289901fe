"""What a line of shell runs, and what its one exit code says about each command in it.

Nothing is expanded or run. Where the line is more than a chain of commands, its code says nothing.
"""

import os
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?P<comment>\#.*)
    |(?P<redirection>\d{0,2}(?:<<<|<<-?|&>>?|[<>]&|>[>|]?|<))
    |(?P<operator>&&|\|[|&]?|[;&\n()])
    |(?P<word>(?:'[^']*'|"(?:\\[\s\S]|[^"\\])*"|`[^`]*`|\$\([^()]*\)|\\.|[^\s'"`\\|&;()<>])+)
    |(?P<unclosed>\S)""",
    re.VERBOSE,
)
_OPENS_DOCUMENT = re.compile(r"""(?<!<)<<-?\s*['"\\]?([A-Za-z_]\w*)""")
_INTO_A_FILE = re.compile(r"[\d&]*>[>|]?(?![>|&]|/dev/)")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_DURATION = re.compile(r"[\d.]+[smh]?")

_SHELLS = ("bash", "sh", "zsh", "dash")
# These pass on the exit code of the command that follows them.
_WRAPPERS = ("time", "env", "nice", "timeout")
# After one of these, a command may not have run, or its exit code may have been turned round.
_KEYWORDS = frozenset("if then elif else while until do ! {".split())
_CHANGE_THE_FLOW = frozenset("for case function alias trap exit exec".split())
_DEEPEST_SHELL = 3


class SimpleCommand(NamedTuple):
    """A program with its arguments, and the operators on either side of it."""

    words: tuple[str, ...]
    before: str
    after: str  # empty at the end of the line
    reads_document: bool = False  # as in `python <<EOF`
    writes_file: bool = False  # as in `echo x >> notes.md`

    @property
    def program(self) -> str:
        return os.path.basename(self.words[0])


class ShellLine(NamedTuple):
    """The commands of a line. It is plain if they are only joined by operators."""

    commands: list[SimpleCommand]
    is_plain: bool

    def success_shows_success_of(self, position: int) -> bool:
        """Return whether the line can exit with 0 only if this command ran and did so."""
        onwards = self.commands[position:]
        if not self.is_plain or onwards[0].before == "||":
            return False
        return all(command.after in ("&&", "") for command in onwards)

    def chain_at_end(self) -> list[SimpleCommand]:
        """Return the last commands that `&&` joins. One of them gave the line its exit code."""
        chain: list[SimpleCommand] = []
        for command in reversed(self.commands):
            if command.after not in ("&&", ""):
                break
            chain.insert(0, command)
        return chain


def read_line(text: str, depth: int = 0) -> ShellLine:
    """Return the commands of a line, less variables, redirections and wrappers such as `time`."""
    tokens = list(_tokens(_without_documents(text.replace("\r\n", "\n").replace("\\\n", " "))))
    commands = []
    is_plain = _has_only_chains(tokens)
    for command in _split(tokens):
        if command.words[0] in _KEYWORDS | _CHANGE_THE_FLOW:
            is_plain = False
        if words := _unwrapped(command.words):
            commands.append(command._replace(words=words))
    # Some agents hand every line to a shell of its own.
    if len(commands) == 1 and depth < _DEEPEST_SHELL and (script := _script_of(commands[0])):
        inner = read_line(script, depth + 1)
        is_whole_line = is_plain and not commands[0].after
        return ShellLine(inner.commands, inner.is_plain and is_whole_line)
    return ShellLine(commands, is_plain)


def _without_documents(text: str) -> str:
    """Return a script without the lines of its here-documents, which are not commands."""
    kept = []
    ending = ""
    for line in text.split("\n"):
        if ending:
            if line.strip() == ending:
                ending = ""
            continue
        kept.append(line)
        if opened := _OPENS_DOCUMENT.search(line):
            ending = opened[1]
    return "\n".join(kept)


def _tokens(text: str) -> Iterator[re.Match[str]]:
    for token in _TOKEN.finditer(text):
        if token.lastgroup != "comment":
            yield token
        if token.lastgroup == "unclosed":
            return


def _has_only_chains(tokens: list[re.Match[str]]) -> bool:
    """Return False for an open quote, and for brackets that do more than group a chain."""
    texts = {token[0] for token in tokens}
    if "(" in texts and "||" in texts:
        return False
    for position, token in enumerate(tokens):
        follows_word = position > 0 and tokens[position - 1].lastgroup != "operator"
        if token.lastgroup == "unclosed" or (token[0] == "(" and follows_word):
            return False
    return True


def _split(tokens: list[re.Match[str]]) -> list[SimpleCommand]:
    """Return the commands between the operators."""
    commands: list[SimpleCommand] = []
    words: list[str] = []
    before = ""
    redirections: list[str] = []
    remaining = iter(tokens)
    for token in remaining:
        if token.lastgroup == "word":
            words.append(_unquoted(token[0]))
        elif token.lastgroup == "redirection":
            target = next(remaining, None)
            redirections.append(token[0] + (target[0] if target else ""))
        # A line break after `&&` only continues the line.
        elif token.lastgroup == "operator" and words and token[0] not in "()":
            commands.append(_command(words, before, token[0], redirections))
            words = []
            before = token[0]
            redirections = []
    if words:
        commands.append(_command(words, before, "", redirections))
    elif commands and commands[-1].after in (";", "\n"):
        commands[-1] = commands[-1]._replace(after="")
    return commands


def _command(words: list[str], before: str, after: str, redirections: list[str]) -> SimpleCommand:
    reads_document = any("<<" in each for each in redirections)
    writes_file = any(map(_INTO_A_FILE.match, redirections))
    return SimpleCommand(tuple(words), before, after, reads_document, writes_file)


def _unquoted(word: str) -> str:
    if not re.search(r"""['"\\]""", word):
        return word
    try:
        return " ".join(shlex.split(word))
    except ValueError:
        return word


def _unwrapped(words: tuple[str, ...]) -> tuple[str, ...]:
    """Return a command's words from the program that does the work."""
    if words[0] == "akinator" and "--exec" in words and "--" in words:
        words = words[words.index("--") + 1 :]
    for position, word in enumerate(words):
        is_limit = position > 0 and words[position - 1] == "timeout" and _DURATION.fullmatch(word)
        if not (is_limit or word in _WRAPPERS or word in _KEYWORDS or _ASSIGNMENT.match(word)):
            return words[position:]
    return ()


def _script_of(command: SimpleCommand) -> str:
    """Return the script of `bash -c SCRIPT`, or "" for any other command."""
    match command.words:
        case (_, options, script) if command.program in _SHELLS:
            return script if re.fullmatch(r"-[a-z]*c", options) else ""
    return ""
