"""Where an adopted rule's sentence stands today, and the commit that added it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from akinator.model.documents import Rule
from akinator.model.errors import Fault
from akinator.rules.listing import lines_of
from akinator.store.context import Context

# Between two words, Markdown may have markup, a line break or the target of a link.
_BETWEEN_WORDS = "(]\\([^)]*\\)|[^0-9A-Za-z]|\n)+"
# With fewer words than this, a search could find another sentence.
_FEWEST_WORDS = 2
_MOST_WORDS = 30


class _Commit(NamedTuple):
    hash: str
    date: str
    author: str
    parents: str
    subject: str


def story(ctx: Context, rule: Rule) -> Iterator[str]:
    """Yield sentences on where a line or an adopted rule came from. Other rules get none."""
    if rule.named_line:
        yield _how_added(ctx, rule.file, rule.mandates[0].text)
    elif rule.origin:
        if lines := lines_of(ctx, rule):
            yield f"Adopted from `{'` and `'.join(lines)}`."
        else:
            yield f"Adopted from `{rule.origin.file}`, which no longer has the sentence."
        yield _how_added(ctx, rule.origin.file, rule.origin.mandates[0])


def _how_added(ctx: Context, file: str, sentence: str) -> str:
    """Return a sentence that names the commit that added a sentence, or says why it cannot."""
    try:
        commit = _first_commit(ctx, file, sentence)
    except Fault:
        # A partial clone may lack the file's earlier versions.
        return "Git could not read the history of the file."
    if commit is None:
        return ""
    if not commit.parents and ctx.git.run("rev-parse", "--is-shallow-repository") == b"true\n":
        return f"This clone is shallow, so it shows only that it was there on {commit.date}."
    return f'Added by {commit.author} on {commit.date} in {commit.hash}, "{commit.subject}".'


def _first_commit(ctx: Context, file: str, sentence: str) -> _Commit | None:
    """Return the oldest commit that has a sentence's words in a file.

    `git blame` would name the last commit that moved, wrapped or formatted the line instead.
    """
    # A table's row is read with its columns' titles, so only a part of it stands in the file.
    longest_part = max(re.split(r"[.:] ", sentence), key=len)
    for text in dict.fromkeys((sentence, longest_part)):
        words = re.findall(r"[0-9A-Za-z]+", text)[:_MOST_WORDS]
        if len(words) >= _FEWEST_WORDS:
            search = ("--pickaxe-regex", f"-S{_BETWEEN_WORDS.join(words)}")
        else:
            search = ("--no-textconv", f"-S{text}")
        listed = ctx.git.run(
            *("log", "--follow", "--no-show-signature", "--format=%h%x00%as%x00%an%x00%p%x00%s"),
            *(*search, "--ignore-missing", "HEAD", "--", f":(literal){file}"),
        )
        if listed:
            oldest = listed.decode(errors="replace").rstrip("\n").rpartition("\n")[2]
            return _Commit(*oldest.split("\0"))
    return None
