"""The shell commands in statements, each with the folders that `cd` may have led it to."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from akinator.stale.manifests import joined
from akinator.stale.repository import Repository
from akinator.stale.statements import StatementLine

SHELLS = frozenset("bash sh shell zsh fish console terminal powershell pwsh ps1 cmd bat".split())
_PLAIN_TEXT = ("", "text", "txt", "plaintext")

_TOKEN = re.compile(r"""&&|\|\|?|[;()#]|(?:"[^"]*"|'[^']*'|[^\s;()|&"'])+""")
_SEPARATORS = ("&&", "||", "|", ";", "(", ")")
_PREFIX = re.compile(r"[$>%]|sudo|time|bundle|exec|env|corepack|python3?|-m|\w+=.*")
_REDIRECTION = re.compile(r"\d?[<>]|\\$|[-–—→]$|//|->")  # noqa: RUF001
# Outside code, nothing else is sure to be a command.
_IN_PROSE = re.compile(r"\b(?:npm|pnpm|yarn|bun) run [\w:-]*\w(?=$|[\s,)<]|\.(?:\s|$))")


class ShellCommand(NamedTuple):
    """One simple command. `tokens` are its words where they stand in the line's code."""

    statement: StatementLine
    tokens: list[re.Match[str]]
    # Where the command may run. It is empty after a `cd` to a place that the repository lacks.
    folders: list[str]
    follows_cd: bool

    @property
    def words(self) -> list[str]:
        return [token[0].strip("\"'") for token in self.tokens]

    def written_up_to(self, name: str) -> str:
        """Return the command as written, as far as the word that holds a name."""
        whole = [token for token in self.tokens[1:] if token[0] == name]
        holding = [token for token in self.tokens[1:] if name in token[0]]
        last = (whole or holding or self.tokens[-1:])[0]
        return last.string[self.tokens[0].start() : last.end()]


def _code(statement: StatementLine) -> list[str]:
    """Return the parts of a line that could be typed into a shell."""
    if statement.block.is_fence:
        language = statement.block.language
        return [statement.text] if language in SHELLS or language in _PLAIN_TEXT else []
    return [span.text for span in statement.spans] or _IN_PROSE.findall(statement.text)


def _simple_commands(code: str) -> Iterator[list[re.Match[str]]]:
    """Yield the words of each command, less prompts, variables, redirections and comments."""
    tokens: list[re.Match[str]] = []
    has_ended = False
    for token in _TOKEN.finditer(code):
        if token[0] == "#":
            break
        if token[0] in _SEPARATORS:
            if tokens:
                yield tokens
            tokens = []
            has_ended = False
        elif not tokens:
            if not _PREFIX.fullmatch(token[0]):
                tokens.append(token)
        elif has_ended or _REDIRECTION.match(token[0]):
            has_ended = True
        else:
            tokens.append(token)
    if tokens:
        yield tokens


def entered(repository: Repository, folders: Sequence[str], target: str) -> list[str]:
    """Return the repository's folders that `cd` reaches from any of these."""
    reached = dict.fromkeys(joined(folder, target) for folder in folders)
    return [folder for folder in reached if not folder or folder in repository.folders]


def shell_commands(
    statements: Sequence[StatementLine], repository: Repository, programs: Collection[str]
) -> Iterator[ShellCommand]:
    """Yield the commands that start one of these programs."""
    telltale = re.compile(
        "|".join(re.escape(f"{program} ") for program in ["cd", "pushd", *programs])
    )
    block = None
    carried: list[str] = []
    for statement in statements:
        if not telltale.search(statement.text):
            continue
        start = [statement.page.home]
        if statement.block is not block:
            block = statement.block
            carried = start
        # Some blocks are one session, and others list lines that each start afresh.
        folders = list(dict.fromkeys([*carried, *start])) if carried else []
        for code in _code(statement):
            follows_cd = False
            for tokens in _simple_commands(code):
                command = ShellCommand(statement, tokens, folders, follows_cd)
                program, *operands = command.words
                if program in ("cd", "pushd"):
                    folders = entered(repository, [*folders, *start, ""], " ".join(operands))
                    # The `cd` of a subshell holds for only some of the commands after it.
                    if folders and "(" in code:
                        folders += start
                    carried = folders
                    follows_cd = True
                elif program in programs:
                    yield command
