"""Measure whether a prompt is given the right lesson, and an unrelated one none.

    python -m benchmarks.lessons CLONES benchmarks/lessons/held-out-repos.jsonl

CLONES holds a clone named OWNER+NAME for each line of the file. Nothing is written to one.

A task is the subject of a commit that added up to three notes, and any of those is right. No task
is dropped for being vague. It is also tried as a wordy request, and typed above a pasted file.
Unrelated prompts are chatter, and the other repositories' subjects, requests and source files.
The baseline is SQLite's BM25 over the same files, which has no floor and always answers.

The chatter is model-written. With --titles, each note is cut to its title, like a one-line lesson.
"""

import argparse
import re
import sqlite3
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from akinator import Ledger
from akinator.briefing.matching import HANDFUL, matching_lessons
from akinator.briefing.selection import Work
from akinator.store.context import Context
from benchmarks.lessons.samples import Repository, Task, chatter, repositories

Finder = Callable[[str], set[str]]
Scores = defaultdict[str, list[bool]]  # by measure, whether each prompt was answered well
Prompts = dict[str, list[str]]  # by kind

_OTHER_REQUESTS = 3


def main() -> None:
    """Print each repository's figures, and then those of all together."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("pointers", type=Path)
    parser.add_argument("--titles", action="store_true", help="cut each note to a one-line lesson")
    arguments = parser.parse_args()
    copy = Repository.copy_titles if arguments.titles else Repository.copy_notes
    sources = repositories(arguments.clones, arguments.pointers)
    offered = {source.name: _unrelated_elsewhere(source) for source in sources}

    totals: dict[str, Scores] = {"akinator": defaultdict(list), "BM25": defaultdict(list)}
    lengths: list[int] = []
    for source in sources:
        unrelated: Prompts = defaultdict(list, chatter=chatter())
        for name in offered.keys() - {source.name}:
            for kind, prompts in offered[name].items():
                unrelated[kind] += prompts
        with tempfile.TemporaryDirectory() as folder:
            copy(source, Path(folder))
            lengths += _measure(source, Path(folder), unrelated, totals)

    for name, scores in totals.items():
        print(f"\n{name}")
        for measure, results in scores.items():
            print(f"  {measure}: {_share(results)}")
    print(f"\nMedian characters, where anything was given: {statistics.median(lengths):,.0f}")


def _unrelated_elsewhere(source: Repository) -> Prompts:
    """Return the prompts that one repository supplies to the others."""
    requests = [task.request for task in source.tasks()[:_OTHER_REQUESTS]]
    return {"subjects": source.subjects(), "requests": requests, "pastes": source.pastes()}


def _measure(
    source: Repository, root: Path, unrelated: Prompts, totals: dict[str, Scores]
) -> list[int]:
    """Add a repository's results to the totals, and return the lengths of its answers."""
    ctx = Context(root)
    notes = ctx.docs.knowledge()
    files = [note.file for note in notes]
    tasks = source.tasks()

    def matched(prompt: str) -> set[str]:
        return {lesson.file for lesson in matching_lessons(ctx, Work(prompt), notes).lessons}

    print(f"{source.name}: {len(notes)} notes")
    for name, find in (("akinator", matched), ("BM25", _bm25(root, files))):
        scores = _scores(find, tasks, unrelated)
        print(f"  {name}: {_share(scores['right for a subject'])}", flush=True)
        for measure, results in scores.items():
            totals[name][measure] += results
    ctx.index.close()
    return _lengths(root, tasks)


def _scores(find: Finder, tasks: Sequence[Task], unrelated: Prompts) -> Scores:
    scores: Scores = defaultdict(list)
    pastes = sorted(unrelated["pastes"])
    for number, task in enumerate(tasks):
        prompts = {
            "a subject": task.subject,
            "a wordy request": task.request,
            "a subject above a paste": f"{task.subject}\n\n{pastes[number % len(pastes)]}",
        }
        for kind, prompt in prompts.items():
            scores[f"right for {kind}"].append(bool(find(prompt) & task.notes))
    for kind, texts in unrelated.items():
        silences = [not find(text) for text in texts]
        scores[f"silent for unrelated {kind}"] += silences
        scores["silent for all unrelated prompts"] += silences
    return scores


def _bm25(root: Path, files: Sequence[str]) -> Finder:
    """Return a search of the files by SQLite's own ranking."""
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE notes USING fts5(file UNINDEXED, text, tokenize=porter)")
    rows = ((file, (root / file).read_text(errors="replace")) for file in files)
    db.executemany("INSERT INTO notes VALUES (?, ?)", rows)

    def best(prompt: str) -> set[str]:
        words = dict.fromkeys(re.findall(r"[^\W_]+", prompt.lower()))
        query = " OR ".join(f'"{word}"' for word in words) or '""'
        sql = "SELECT file FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT ?"
        return {file for (file,) in db.execute(sql, (query, HANDFUL))}

    return best


def _lengths(root: Path, tasks: Sequence[Task]) -> list[int]:
    """Return the length of what the hook gives for each task, in a new conversation."""
    lengths = []
    with Ledger(root, role="worker") as ledger:
        for number, task in enumerate(tasks):
            ledger.open_conversation(str(number))
            if text := ledger.lessons_for_prompt(str(number), task.subject).text:
                lengths.append(len(text))
    return lengths


def _share(results: Sequence[bool]) -> str:
    return f"{sum(results)} of {len(results)} ({sum(results) / max(1, len(results)):.0%})"


if __name__ == "__main__":
    main()
