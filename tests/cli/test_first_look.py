from tests.repo import Repo


def test_it_says_what_was_read_what_is_wrong_and_what_to_run(repo, snapshot):
    repo.write("AGENTS.md", "# Guide\n\n- Always take the row lock.\n- Start in `src/main.py`.\n")
    repo.write("src/main.py", "")
    repo.write("src/other.py", "print()\n")
    repo.commit()
    (repo.path / "src/main.py").unlink()
    repo.ok("rule", "add", "Backfill", "--mandate", "Never take the row lock.")
    assert repo.ok() == snapshot


def test_it_fits_one_screen_and_shows_each_kind_before_a_second_of_any(repo):
    names = [f"src/{'long_' * 20}{number}.py" for number in range(9)]
    repo.write("AGENTS.md", "# Guide\n\n" + "".join(f"- Start in `{name}`.\n" for name in names))
    for name in names:
        repo.write(name, name)
    repo.commit()
    repo.git("rm", "-q", *names)
    repo.commit("Remove them")
    repo.ok("--as", "worker", "knowledge", "add", "--statement", "Retry the upload once")
    lines = repo.ok().splitlines()
    assert len(lines) < 25
    assert max(map(len, lines)) < 80
    assert "Worth attention (4 of 10)" in lines
    assert "    Awaits review: Retry the upload once" in lines


def test_a_sound_ledger_needs_no_attention(repo):
    repo.write("AGENTS.md", "# Guide\n\n- Always take the row lock.\n")
    repo.commit()
    shown = repo.ok()
    assert "Nothing needs attention." in shown
    assert "akinator import git --dry-run" in shown
    assert "To see which" not in shown


def test_it_counts_the_other_findings_of_check(repo):
    repo.write("rules/01-lock.md", "---\nscope: gone/**\n---\nNever wait.\n")
    repo.write("src/main.py", "")
    repo.write("src/old.py", "")
    repo.commit()
    shown = repo.ok()
    assert "1 finding. To see which: akinator check" in shown.splitlines()
    assert "Nothing needs attention" not in shown

    repo.write("AGENTS.md", "- Start in `src/old.py`.\n")
    repo.commit()
    repo.git("rm", "-q", "src/old.py")
    assert "1 more finding. To see which: akinator check" in repo.ok().splitlines()


def test_doubtful_statements_are_counted_as_check_counts_them(repo):
    lines = "- Keep modules small, e.g. `src/cache.py`.\n- Name them well, like `src/pool.py`.\n"
    repo.write("AGENTS.md", lines)
    for name in ("cache", "pool", "main"):
        repo.write(f"src/{name}.py", name)
    repo.commit()
    repo.git("rm", "-q", "src/cache.py", "src/pool.py")
    repo.commit()
    assert "2 statements may be stale. To see which: akinator check --possible" in repo.ok()
    assert "2 more are possible" in repo.run("check").err
    repo.ok("waive", "AGENTS.md:1", "--why", "It is an example")
    assert "1 statement may be stale" in repo.ok()
    assert "1 more is possible" in repo.run("check").err


def test_the_count_of_doubtful_statements_fits_on_a_full_screen(repo):
    names = [f"src/{'long_' * 20}{number}.py" for number in range(9)]
    certain = "".join(f"- Start in `{name}`.\n" for name in names)
    repo.write("AGENTS.md", f"{certain}- Keep modules small, e.g. `src/cache.py`.\n")
    for name in (*names, "src/cache.py", "src/main.py"):
        repo.write(name, name)
    repo.commit()
    repo.git("rm", "-q", "src/cache.py", *names)
    repo.commit("Remove them")
    lines = repo.ok().splitlines()
    assert len(lines) < 25
    assert any(line.startswith("1 statement may be stale") for line in lines)


def test_an_empty_folder_is_told_how_to_begin_and_is_not_searched(tmp_path, snapshot):
    home = Repo(tmp_path)
    home.write("projects/one/AGENTS.md", "# Guide\n\n- Always take the row lock.\n")
    before = home.files()
    assert home.ok() == snapshot
    assert home.files() == before


def test_rule_files_outside_git_are_read(tmp_path):
    folder = Repo(tmp_path)
    folder.write("AGENTS.md", "# Guide\n\n- Always take the row lock.\n")
    assert folder.ok().startswith("Read 1 ")


def test_a_long_subject_does_not_crowd_out_the_new_name(repo):
    repo.write("AGENTS.md", "Settings are read in `src/config.rs`.\n")
    repo.write("src/config.rs", "fn load() {}\n")
    repo.commit()
    repo.git("mv", "src/config.rs", "src/settings.rs")
    repo.commit("refactor: give the settings, the providers and their types one home (#458)")
    assert "It is now `src/settings.rs`." in " ".join(repo.ok().split())
