import sys

import pytest

from tests.playbook.rooms import SPEC


def test_init_copies_a_spec_from_outside_and_keeps_the_rest_of_the_settings(repo):
    repo.write(
        "akinator.toml",
        b'[playbook] # ours\r\nname = "x" # kept\r\n\r\n# next\r\n[folders]\r\nlog = "l"\r\n',
    )
    repo.ok("playbook", "init", SPEC, "--name", "north")
    assert repo.read(SPEC.name) == SPEC.read_text()
    assert repo.read("akinator.toml") == (
        '[playbook] # ours\r\nname = "north" # kept\r\n'
        f'spec = "{SPEC.name}"\r\nkind = "room"\r\naudit_every = 3\r\n'
        '\r\n# next\r\n[folders]\r\nlog = "l"\r\n'
    )
    before = repo.files()
    repo.ok("playbook", "init", SPEC)
    assert repo.files() == before


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("6h", "six hours", "spec.yaml:29: 'six hours' is not a duration"),
        ("risk: R2", "risk: high", "spec.yaml:24: actions.intents[1].risk"),
        ("[stock]\n", "[stok]\n", "promotion names 'stok'"),
        ("'[{", "'{", "diagnosisCatalog is not a JSON list"),
        ("[call_engineer]", "call_engineer", "spec.yaml:32: promotion.remedyMap.gas_leak is not"),
        ("[call_engineer]", "[{intent: call_engineer}]", "Write `gas_leak: [call_engineer]`"),
        ("windows:", "windows: [", "not valid YAML"),
        ("promotion:", "promoted:", "missing required field `promotion`"),
        ("windows:", "x: " + "[" * 99 + "]" * 99 + "\nwindows:", "nests deeper"),
        ("windows:", "inputs: []\nwindows:", "spec.yaml:8: a key is repeated"),
    ],
)
def test_a_bad_spec_is_refused_with_its_place(repo, old, new, complaint):
    repo.write("spec.yaml", SPEC.read_text().replace(old, new))
    assert complaint in repo.refused("playbook", "init", "spec.yaml")


def test_missing_things_are_named(repo, monkeypatch):
    assert "playbook init" in repo.refused("playbook", "status")
    assert "no such file" in repo.refused("playbook", "init", "nope.yaml")
    assert "64 hex digits" in repo.refused("playbook", "init", SPEC, "--kind-digest", "abc")
    monkeypatch.setitem(sys.modules, "cel_expr_python", None)
    assert "akinator-ledger[playbook]" in repo.refused("playbook", "init", SPEC)


def test_a_worker_proposes_and_reads_but_decides_nothing(rooms):
    rooms.propose()
    for words in ("approve", "reject", "suspend", "resume"):
        assert "a worker may not" in rooms.refused(
            "--as", "worker", "playbook", words, "iced-coil-defrost"
        )
    for words in (
        ["record", "-"],
        ["run"],
        ["export", "x.yaml"],
        ["import", "x.yaml"],
        ["init", SPEC],
    ):
        assert "a worker may not" in rooms.refused("--as", "worker", "playbook", *words)
    assert rooms.ok("--as", "worker", "playbook", "propose", "--when", "features.power_now > 5.0")
    rooms.ok("--as", "worker", "playbook", "run", "--dry-run")
