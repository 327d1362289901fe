"""What waivers, merges and dismissals leave behind for a maintainer to read."""


def test_waivers_stay_in_a_rules_story_after_it_is_superseded(repo):
    repo.write("[id].py", "nap(1)\nnap(2)\n")
    repo.ok("rule", "add", "Never nap", "--forbid", "nap(")
    waivers = [repo.ok("waive", f"[id].py:{line}", "--why", "It polls") for line in (1, 2)]
    assert repo.json("show", "01")["record"]["waivers"] == waivers
    assert ", ".join(waivers) in repo.ok("show", "01")
    assert "akinator rule set 02 --except '" in repo.run("evolve", "01", "--draft").err
    repo.ok("supersede", "01", "--by", "02")
    brief = repo.ok("evolve", "02")
    assert "- Was waived at [id].py:1, [id].py:2: It polls" in brief
    assert "- Allow what was waived at [id].py:1, [id].py:2: It polls" in brief


def test_a_merged_failure_is_dismissed_only_once_it_is_parted(repo):
    for name, commit in (("slow", "a" * 8), ("hung", "b" * 8)):
        fields = f"imported: revert\ncommits: {{fix: {commit}}}"
        repo.write(f"failures/{name}-{commit}.md", f"---\n{fields}\n---\n# {name}\n")
    parted = repo.read("failures/hung-bbbbbbbb.md")
    assert "To undo that" in repo.run("failure", "merge", "slow", "hung").err
    assert "Take `merged_into` out" in repo.refused("failure", "dismiss", "hung")
    repo.write("failures/hung-bbbbbbbb.md", parted)
    assert "Moved it" in repo.run("failure", "dismiss", "hung").err
    assert "dismissed already" in repo.run("failure", "dismiss", "hung").err
