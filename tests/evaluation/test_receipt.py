import json

import pytest

from tests.evaluation.datasets import arm, done, question, run, script, valve_case, write


def hashes(receipt):
    return receipt["input_hash"], [
        case["hash"] for it in receipt["candidates"] for case in it["cases"]
    ]


def test_a_rerun_has_the_same_hashes_and_each_input_changes_the_input_hash(repo):
    cases, mine = (
        [valve_case(after=[done(5, "inlet")])],
        script(repo, f"reply(actions=[{write()}], note=str(time.time()))"),
    )
    first = hashes(run(repo, cases, "--candidate", mine))
    assert hashes(run(repo, cases, "--candidate", mine)) == first
    others = [
        run(repo, [valve_case()], "--candidate", mine),
        run(repo, cases, "--candidate", mine, "--seed", "1"),
        run(repo, cases, "--candidate", mine, "--budget", "calls=2"),
        run(repo, cases, "--candidate", mine, context="briefing"),
        run(repo, cases, "--candidate", script(repo, "reply()")),
    ]
    assert all(hashes(it)[1] != first[1] for it in others)
    repo.write("rules/01-one.md", "# One\n")
    others.append(run(repo, cases, "--candidate", mine))
    assert len({first[0], *(it["input_hash"] for it in others)}) == len(others) + 1


def test_a_receipt_is_never_overwritten(repo):
    receipt = run(repo, [question()], "--candidate", "fake", "--output", "receipt.json")
    assert json.loads(repo.read("receipt.json")) == receipt
    assert "never overwritten" in repo.refused(
        "eval", "run", "cases.json", "--candidate", "fake", "--output", "receipt.json"
    )


def test_figures_have_a_scope_and_confirmation_is_apart_from_inference(repo):
    cases = [valve_case(after=[done(900, "inlet")]), valve_case() | {"id": "second"}]
    found = arm(repo, cases, f"time.sleep(0.2); reply(actions=[{write()}])")
    figures = {name: it["value"] for name, it in found["resources"].items() if it["scope"]}
    assert figures["confirmation_seconds"] == 900
    assert figures["inference_seconds"] == pytest.approx(
        figures["cold_seconds"] + figures["warm_seconds"], abs=1e-5
    )
    assert figures["memory_sampled_max_bytes"] > 1_000_000
    assert figures["memory_peak_bytes"] is None
    assert set(found["manifest"].values()) == {None}


def model(repo, *usages):
    repo.write("manifest.json", '{"role": "reasoner", "artifact": "small-7b"}')
    cases = [question(str(number), data=usage) for number, usage in enumerate(usages)]
    found = arm(
        repo, cases, "reply(answer=4, model=request['data'])", "--manifest", "mine=manifest.json"
    )
    return found["model"]["attributed"], {
        name: (it["value"], it["status"]) for name, it in found["model"]["figures"].items()
    }


def test_a_models_figures_count_when_it_names_the_manifests_artifact(repo):
    usages = (
        {"artifact": "small-7b", "tokens": 10, "cpu_seconds_total": total} for total in (5, 7.5)
    )
    assert model(repo, *usages) == (
        True,
        {
            "tokens": (20, "measured"),
            "cpu_seconds": (2.5, "measured"),
            "memory_sampled_max_bytes": (None, "unmeasured"),
        },
    )


@pytest.mark.parametrize("other", [{"artifact": "large-70b", "tokens": 10}, None])
def test_one_reply_from_anything_else_and_they_do_not(repo, other):
    is_its_own, figures = model(repo, {"artifact": "small-7b", "tokens": 10}, other)
    assert (is_its_own, figures["tokens"]) == (False, (None, "unmeasured"))


def test_a_counter_that_goes_down_fails_the_measurement(repo):
    _, figures = model(
        repo, *({"artifact": "small-7b", "cpu_seconds_total": total} for total in (5, 1, 9))
    )
    assert figures["cpu_seconds"] == (None, "failed")


def test_wins_and_regressions_are_paired_by_case(repo):
    cases = [question(name, name != "lost") for name in ("won", "won too", "lost")]
    receipt = run(
        repo,
        cases,
        "--candidate",
        script(repo, "reply(answer=bool(request['briefing']))"),
        context="both",
    )
    [pair] = receipt["comparisons"]
    assert (pair["second"], pair["wins"], pair["regressions"]) == (
        "mine+briefing",
        ["won", "won too"],
        ["lost"],
    )
