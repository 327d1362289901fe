"""Notes, and the prompts that they should and should not answer, from a repository's history."""

import io
import json
import random
import re
import subprocess
import tarfile
from pathlib import Path
from typing import NamedTuple, TypeVar

from akinator.model.config import Config
from akinator.store.areas import is_note
from akinator.store.context import Context

_MOST_TASKS = 60  # of one repository, so that the largest does not decide the figure
_MOST_ADDED = 3  # a commit that adds more notes is an import, and its subject names none of them
_OTHER_SUBJECTS = 10
_PASTES = 2
_PASTE_CHARACTERS = 4000
_BODY_WORDS = 50
# What people put around a request.
_FRAMES = (
    "Hi, could you take a look at something for me? {} Please keep the change small, and tell me "
    "what you did when you are done.",
    "OK, next thing. I think we need to do this before the end of the week: {} Let me know if "
    "anything is unclear before you start.",
    "{} Can you work out what is going on here and sort it out? Don't commit anything yet, I want "
    "to read it first.",
)


ItemT = TypeVar("ItemT")


class Task(NamedTuple):
    """A commit's subject, the same as a wordy request, and the notes that the commit added."""

    subject: str
    request: str
    notes: set[str]


class Repository(NamedTuple):
    """A clone, and the folder of notes that it has at one commit."""

    name: str
    clone: Path
    commit: str
    folder: str

    def git(self, *arguments: str) -> bytes:
        """Return the output of a git command."""
        command = ["git", "-C", str(self.clone), "-c", "core.quotePath=false", *arguments]
        return subprocess.run(command, check=True, capture_output=True).stdout

    def copy_notes(self, root: Path) -> None:
        """Make a ledger that reads the notes."""
        archive = self.git("archive", self.commit, self.folder)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(root, filter="data")
        (root / "akinator.toml").write_text(f"lessons = {json.dumps([self.folder])}\n")

    def copy_titles(self, root: Path) -> None:
        """Make a ledger whose own lessons are the notes' titles, each in its note's place."""
        self.copy_notes(root)
        ctx = Context(root)
        notes = ctx.docs.knowledge()
        ctx.index.close()
        for number, note in enumerate(notes):
            fields = f"id: k-{number}\nstatus: accepted"
            (root / note.file).write_text(f"---\n{fields}\n---\n{note.title}\n")
        (root / "akinator.toml").write_text(f"[folders]\nknowledge = {json.dumps(self.folder)}\n")

    def tasks(self) -> list[Task]:
        """Return a task for each commit that added a few of the notes which are still there."""
        listed = self.git("ls-tree", "-r", "--name-only", self.commit, self.folder).decode()
        notes = {
            file for file in listed.splitlines() if is_note(Config(lessons=(self.folder,)), file)
        }
        options = ("--no-merges", "--no-renames", "--diff-filter=A", "--name-only")
        log = self.git("log", *options, "--format=%x01%s%x00%b%x00", self.commit, "--", self.folder)
        tasks: list[Task] = []
        for commit in log.decode(errors="replace").split("\x01")[1:]:
            subject, body, files = commit.split("\0")
            added = set(files.strip().split("\n"))
            if len(added) <= _MOST_ADDED and added & notes:
                frame = _FRAMES[len(tasks) % len(_FRAMES)]
                opening = " ".join(body.split()[:_BODY_WORDS])
                tasks.append(Task(subject, frame.format(f"{subject}. {opening}"), added & notes))
        return _some(tasks, _MOST_TASKS)

    def subjects(self) -> list[str]:
        """Return some subjects of any commits, which are tasks that no other repository has."""
        log = self.git("log", "--no-merges", "--format=%s", self.commit).decode(errors="replace")
        return _some(log.splitlines(), _OTHER_SUBJECTS)

    def pastes(self) -> list[str]:
        """Return the starts of some source files, as someone might paste them."""
        files = self.git("ls-tree", "-r", "--name-only", self.commit).decode().splitlines()
        sources = [file for file in files if re.search(r"\.(?:py|go|ts|sh)$", file)]
        texts = [self.git("show", f"{self.commit}:{file}") for file in _some(sources, _PASTES)]
        return [text.decode(errors="replace")[:_PASTE_CHARACTERS] for text in texts]


def repositories(clones: Path, pointers: Path) -> list[Repository]:
    """Return the repositories that a file points to. Each clone is named OWNER+NAME."""
    found = []
    for line in pointers.read_text().splitlines():
        pointer = json.loads(line)
        clone = clones / pointer["repo"].replace("/", "+")
        found.append(Repository(pointer["repo"], clone, pointer["commit"], pointer["folder"]))
    return found


def chatter() -> list[str]:
    """Return model-written prompts that name no task."""
    return Path(__file__).with_name("chatter.txt").read_text().splitlines()


def _some(items: list[ItemT], count: int) -> list[ItemT]:
    return random.Random(0).sample(items, min(count, len(items)))
