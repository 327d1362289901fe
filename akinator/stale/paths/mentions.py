"""The words of a statement that look like paths."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import unquote

from akinator.formats.markdown import imports
from akinator.stale.statements import StatementLine

# `word` stands bare in prose, and `code` in a fence or in a command.
Form = Literal["span", "link", "import", "tree", "word", "code"]

_MAY_NAME_A_PATH = re.compile(r"/|\.[a-z]|cd ")
# Other code holds paths as sample data.
_SHELLS = ("", "bash", "sh", "shell", "zsh", "console", "powershell", "text")
_CODE_IMPORT = re.compile(r"""\b(?:from |import |require\()["'](?:\.\.?|@)/""")
_LINK = re.compile(
    r"\]\(\s*(?:<(?P<angled>[^>]+)>|(?P<plain>(?:[^\s()]|\([^\s()]*\))+))(?:\s+[\"'][^)]*)?\)"
    r"|^\s*\[[^\]^]+\]:\s+(?P<defined>\S+)\s*$"
    r"|#\[\[file:(?P<for_kiro>[^\]]+)\]\]"
)
_WHOLE_LINK = re.compile(r"\[[^\]]*\]\((?:[^\s()]|\([^\s()]*\))+\)")
_URL = re.compile(r"\w+://\S+")
# A glob that starts with `*` describes a kind of file, of which there need be none.
_PATH = re.compile(r"[\w.@/{\[(][\w.@+/*{},\[\]()<>$-]*")
_WORD = re.compile(r"(?<![^\s(\"'=*])[\w.@][\w.@+-]*/(?:[\w.@+/*-]|[(\[{<][\w.,-]+[)\]}>])*")
# These are files, even without a folder or backticks.
_FILE_NAME = re.compile(
    r"(?<![^\s(*])(?:\.env\.(?:example|sample)"
    r"|\w[\w.-]+\.(?:md|json|ya?ml|toml|sh|py|tsx?|jsx|go|rs|rb|java|kt|swift|cs|php|dart|exs?))"
    r"(?![\w/(-]|\.\w)"
)
# `@pytest.mark` and `@types/node` are no imports.
_IMPORTED = (".md", ".mdc", ".mdx", ".rst", ".txt", ".json", ".toml", ".yaml", ".yml")
# Some frameworks keep each endpoint in a folder of its name.
_HTTP_METHOD = re.compile(r"^(?:GET|POST|PUT|PATCH|DELETE) (?=/)")
_PLACE_IN_FILE = re.compile(r"(?:#|::?)[^/]*$")
_READ_IT = r"(?i)\b(?:see|see also|refer to|(?:documented|described|defined|explained) in)\W*$"
_RUN_IT = r"(?i)(?:^[\s$]*|\b(?:run|bash|sh)\W+)$"
_INTERPRETER = r"\b(?:python3?|node|tsx|ts-node|ruby|php) $"
_INSTALL_IT = (
    r"\b(?:(?:npm|pnpm|yarn|bun|pipx?|uv|gem|cargo|brew|composer) (?:i|install|add|require)"
    r"|npx|bunx|uvx)(?: -g| --global| -D| --save-dev| --dev| -y)* $"
)
_CALLED_AN_ADDRESS = r"(?i)\W{0,4}(?:endpoints?|routes?|URLs?|URIs?)\b(?! (?:file|handler|module))"
_ENTERED = re.compile(r"\bcd ([\w-]+)(?![^\s;)])")
_GIT_REF = re.compile(
    r"(?:origin|refs/(?:heads|tags|remotes|pull))/|upstream/(?:main|master|develop|HEAD)$"
)
_BRANCH_BEFORE = re.compile(r"""\bgit .*(?:-[bB]|switch(?: -c)?|branch(?: -\w)?|origin) ["']?$""")
_EXTENSION = re.compile(r"\.[a-z][a-z0-9]*$")


class PathMention(NamedTuple):
    """A `path` that a statement names, and its `name` as written.

    In a tree diagram the path is longer than the name, since it starts at the tree's root.
    """

    statement: StatementLine
    form: Form
    name: str
    path: str

    @property
    def text_before(self) -> str:
        return self.statement.text.partition(self.name)[0]

    @property
    def text_after(self) -> str:
        return self.statement.text.partition(self.name)[2]


def has_extension(path: str) -> bool:
    return bool(_EXTENSION.search(path))


def is_pointed_to(mention: PathMention) -> bool:
    """Return whether the reader is sent to read a file, or to run it."""
    before = mention.text_before
    if mention.name.endswith(".sh") and re.search(_RUN_IT, before):
        return True
    if "/" in mention.name and re.search(_INTERPRETER, before):
        return has_extension(mention.name)
    is_file = "/" in mention.name or mention.name.endswith(".md")
    return is_file and has_extension(mention.name) and bool(re.search(_READ_IT, before))


def is_called_an_address(mention: PathMention) -> bool:
    """Return whether the line says that this is something to request: "the `api/x` endpoint"."""
    if has_extension(mention.name):
        return False
    return bool(re.match(_CALLED_AN_ADDRESS, mention.text_after))


def is_installed(mention: PathMention) -> bool:
    """Return whether this is the name of a package, as `chart.js` is in `npm i chart.js`."""
    return not mention.name.startswith(".") and bool(re.search(_INSTALL_IT, mention.text_before))


def is_git_ref(mention: PathMention) -> bool:
    """Return whether this names a branch or a tag, as `origin/main` does."""
    if has_extension(mention.path):
        return False
    return bool(_GIT_REF.match(mention.path) or _BRANCH_BEFORE.search(mention.text_before))


def leaves_the_root(mention: PathMention) -> bool:
    """Return whether a path climbs out of the repository, as to a clone beside it."""
    # An import in a sample of code starts from whichever file the sample stands for.
    if _CODE_IMPORT.search(mention.statement.text):
        return False
    path = posixpath.join(mention.statement.page.home, mention.path)
    return posixpath.normpath(path).startswith("../")


def mentions_in(statement: StatementLine) -> Iterator[PathMention]:
    """Yield the links, code spans and bare words of a line that may be paths."""
    if not _MAY_NAME_A_PATH.search(statement.text):
        return
    if statement.block.is_fence:
        if statement.block.language in _SHELLS or _CODE_IMPORT.search(statement.text):
            yield from _words(statement, statement.text, "code")
        return
    prose = statement.text
    for span in statement.spans:
        prose = prose[: span.start] + " " * len(span.text) + prose[span.end :]
    yield from _links(statement, prose)
    # A link's text only labels its target, which may be in another repository.
    labels = [link.span() for link in _WHOLE_LINK.finditer(prose)]
    for span in statement.spans:
        if not any(start < span.start < end for start, end in labels):
            yield from _in_span(statement, span.text)
    prose = _WHOLE_LINK.sub(" ", prose)
    for found in imports.find(statement.page.file, prose.strip()):
        if found.path and found.written.endswith(_IMPORTED):
            prose = prose.replace(f"@{found.written}", " ")
            yield _import(statement, found.written)
    yield from _words(statement, prose, "word")


def _import(statement: StatementLine, written: str) -> PathMention:
    path = written.replace("\\ ", " ")
    # In a Cursor rule, `@` comes before a name that the editor searches for.
    if statement.page.file.endswith(".mdc"):
        return PathMention(statement, "span", written, path)
    return PathMention(statement, "import", written, path)


def _links(statement: StatementLine, prose: str) -> Iterator[PathMention]:
    if "]" not in prose:
        return
    for link in _LINK.finditer(prose):
        target = link["angled"] or link["plain"] or link["defined"] or link["for_kiro"]
        # Cursor writes `mdc:` before a path in the repository.
        name = re.split("[#?]", target.removeprefix("mdc:"))[0]
        is_local = ":" not in name and not name.startswith(("~", "//"))
        if is_local and ("/" in name or has_extension(name)):
            yield PathMention(statement, "link", name, unquote(name))


def _in_span(statement: StatementLine, text: str) -> Iterator[PathMention]:
    text = _HTTP_METHOD.sub("", text)
    if " " in text:
        yield from _words(statement, text, "code")
        return
    name = _PLACE_IN_FILE.sub("", text)
    # A route or a slash command.
    if name.startswith("/") and name.count("/") == 1 and not has_extension(name):
        return
    if _PATH.fullmatch(name) and ("/" in name or has_extension(name)):
        yield PathMention(statement, "span", name, name)


def _words(statement: StatementLine, text: str, form: Form) -> Iterator[PathMention]:
    for name in _FILE_NAME.findall(text):
        yield PathMention(statement, form, name, name)
    if form == "code":
        for name in _ENTERED.findall(text):
            yield PathMention(statement, "span", name, name)
    if "/" not in text:
        return
    for word in _WORD.findall(_URL.sub(" ", text)):
        name = word.removesuffix("**").rstrip(".")
        yield PathMention(statement, form, name, name)
