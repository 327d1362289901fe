import pytest

from akinator.stale.current import stale_statements
from akinator.stale.symbols import code, former
from akinator.store.context import Context

JOB = "class SyncJob:\n    def run_all(self):\n        return 1\n"


def found(repo):
    findings = stale_statements(Context(repo.path))
    return [finding for finding in findings if finding.code == "stale-symbol"]


def after_change(repo, line, new_code="", old_code=JOB):
    """Commit a rule beside the code, change the code, and return the findings."""
    repo.write("src/jobs.py", old_code)
    repo.write("AGENTS.md", f"# Guide\n\n- {line}\n")
    repo.commit("Add the job")
    repo.write("src/jobs.py", new_code)
    repo.commit("Change the job")
    return found(repo)


def test_a_removed_class_is_named_with_its_commit(repo):
    [finding] = after_change(repo, "Write rows through `SyncJob.run_all()`.")
    assert (finding.file, finding.line, finding.name) == ("AGENTS.md", 3, "SyncJob.run_all()")
    assert repo.git("rev-parse", "HEAD").startswith(finding.commit.id)
    assert finding.commit.subject == "Change the job"
    assert "`SyncJob` is gone from src/jobs.py" in finding.message
    assert (finding.possible, finding.replacement, finding.edit) == (False, "", None)


def test_a_rename_gives_the_new_name(repo):
    [finding] = after_change(repo, "Call `SyncJob.run_all()`.", JOB.replace("run_all", "start"))
    assert finding.replacement == finding.edit.new == "SyncJob.start()"


def test_a_rename_to_a_longer_name_is_blamed_and_not_the_later_tidying(repo):
    renamed = "# It was SyncJob.\n\n" + JOB.replace("SyncJob", "SyncJobRunner")
    assert after_change(repo, "Use `SyncJob(...)`.", renamed, f"# A job.\n\n{JOB}")
    repo.write("src/jobs.py", renamed.replace("It was SyncJob", "A job"))
    repo.commit("Tidy")
    [finding] = found(repo)
    assert (finding.commit.subject, finding.replacement) == ("Change the job", "SyncJobRunner(...)")


def test_a_new_name_that_has_gone_too_is_not_offered(repo):
    assert after_change(repo, "Use `SyncJob`.", JOB.replace("SyncJob", "ImportJob"))
    repo.write("src/jobs.py", "")
    assert [finding.replacement for finding in found(repo)] == [""]


def test_another_class_in_its_place_is_no_rename(repo):
    [finding] = after_change(
        repo, "**SyncJob** runs at night.", "class Mailer:\n    sender = None\n"
    )
    assert finding.replacement == ""


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("Rows are written by SyncJob at night.", "SyncJob"),
        ("```python\nfrom jobs import SyncJob\n```", "SyncJob"),
        ("Return `from_cache` too.", "from_cache"),
    ],
)
def test_a_name_in_prose_an_import_and_a_field(repo, line, name):
    [finding] = after_change(repo, line, old_code=f"{JOB}    from_cache: bool\n")
    assert (finding.name, finding.possible) == (name, False)


def test_a_class_that_went_with_its_file_before_the_line_was_written(repo, monkeypatch):
    monkeypatch.setattr(former, "_LATEST_COMMITS", 1)
    repo.write("src/sync_job.py", JOB)
    repo.commit()
    repo.git("rm", "-q", "src/sync_job.py")
    repo.commit("Drop it")
    [finding] = after_change(repo, "Use `SyncJob`.", old_code="a = 1\n")
    assert finding.commit.subject == "Drop it"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("写入必须通过 `SyncJob`。", "`SyncJob` 已被 `Mailer` 替代。"),
        ("Rows flow: `SyncJob` → disk", "## What changed\n\n| `SyncJob` | `Mailer` |"),
    ],
)
def test_a_line_that_may_tell_of_the_removal_is_certain_only_if_it_is_older(repo, before, after):
    assert after_change(repo, before)
    repo.write("CLAUDE.md", f"{after}\n")
    possible = {finding.file: finding.possible for finding in found(repo)}
    assert possible == {"AGENTS.md": False, "CLAUDE.md": True}


def test_a_comment_does_not_keep_a_name_alive(repo):
    assert len(after_change(repo, "Use `SyncJob`.", "# This took over from SyncJob.\n")) == 1


@pytest.mark.parametrize(
    ("line", "new_code"),
    [
        ("Use `SyncJob`.", "from queues import SyncJob\n"),
        ("Use `NeverThere`.", ""),
        ("Read with `DictReader`.", ""),
        ("```python\njob = SyncJob()\n```", ""),
        ("Never use `SyncJob`.", ""),
        ("`SyncJob` was removed.", ""),
        ("Name jobs by what they do, e.g. `SyncJob`.", ""),
    ],
)
def test_what_stays_silent(repo, line, new_code):
    assert after_change(repo, line, new_code, f"from csv import DictReader\n{JOB}") == []


def test_a_name_that_a_setting_still_has_is_only_possible(repo):
    repo.write("schedule.yml", "nightly: SyncJob\n")
    [finding] = after_change(repo, "Use `SyncJob`.")
    assert finding.possible


def test_an_old_removal_is_found_from_the_line_and_followed_through_a_move(repo, monkeypatch):
    monkeypatch.setattr(former, "_LATEST_COMMITS", 1)
    repo.write("src/sync.py", JOB)
    assert after_change(repo, "Use `SyncJob`.") == []
    repo.write("src/sync.py", "")
    repo.write("src/later.py", f"import os\n{JOB}")
    repo.commit("Move it")
    repo.git("rm", "-q", "src/later.py")
    repo.commit("Drop it")
    repo.commit("Go on")
    [finding] = found(repo)
    assert finding.commit.subject == "Drop it"
    assert "src/later.py" in finding.message


def test_a_file_that_is_generated_now_is_not_judged(repo):
    assert after_change(repo, "Use `SyncJob`.", JOB) == []
    repo.git("rm", "-q", "src/jobs.py")
    repo.write(".gitignore", "src/jobs.py\n")
    assert found(repo) == []


def test_a_removal_that_is_not_committed(repo):
    assert after_change(repo, "Use `SyncJob`.", JOB) == []
    repo.write("src/jobs.py", JOB.replace("SyncJob", "ImportJob"))
    [finding] = found(repo)
    assert "not committed yet" in finding.message
    assert finding.replacement == "ImportJob"


@pytest.mark.parametrize(
    "line",
    [
        "export default async function doWork(a) {",
        "export const doWork = (a) => a;",
        "  async doWork(a: Task): Promise<void> {",
        "  doWork(a) {",
        "func (s *Server) doWork(ctx context.Context) error {",
        "type doWork struct {",
        "pub(crate) async fn doWork<T>(a: T) {",
        "    def self.doWork",
        "defmodule App.Jobs.doWork do",
        "    private static List<Task> doWork(int a)",
        "    suspend fun Task.doWork(): Int {",
        "    public function doWork(): void",
        "int doWork(struct task *a)",
        "  Future<void> doWork() async {",
        "#define doWork(a) (a)",
        "doWork: int = 3",
    ],
)
def test_a_definition(line):
    assert code.defines(line.encode(), b"doWork")


@pytest.mark.parametrize(
    "line",
    [
        "import { doWork } from 'lib';",
        "import type doWork from 'lib';",
        "  type doWork,",
        "const doWork = require('lib');",
        "    const doWork = 3;",
        "    return doWork(a);",
        "await doWork(",
        "  if (doWork(a)) {",
        "class Task(doWork):",
        "def doWorkLater():",
        "// function doWork() {",
        "    struct doWork *next = a;",
        "    The function doWork is called first.",
    ],
)
def test_no_definition(line):
    assert not code.defines(line.encode(), b"doWork")


def test_many_guides_are_each_traced_to_the_code_of_their_day(repo, monkeypatch):
    # Neither the latest commits nor a file's name may give the classes away.
    monkeypatch.setattr("akinator.stale.symbols.former._LATEST_COMMITS", 1)
    for number in range(5):
        # The last guide names a class outside its own folder.
        repo.write(f"p{number % 4}/part{number}.py", f"class OldJob{number}: ...\n")
        repo.write(f"p{number}/AGENTS.md", f"Extend `OldJob{number}` for each job.\n")
        repo.commit()
    for number in range(5):
        repo.write(f"p{number % 4}/part{number}.py", f"class NewJob{number}: ...\n")
    repo.commit()
    repo.commit()
    replacements = [finding["replacement"] for finding in repo.json("check")]
    assert replacements == [f"NewJob{number}" for number in range(5)]
