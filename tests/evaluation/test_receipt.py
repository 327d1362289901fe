"""The receipt: its hashes, its figures and its comparisons."""

import json

import pytest

from tests.evaluation.datasets import (
    confirmation,
    question,
    run,
    run_script,
    script,
    valve_case,
    write,
)


def case_hashes(receipt):
    [arm] = receipt["candidates"]
    return [case["hash"] for case in arm["cases"]]


def test_a_rerun_has_the_same_hashes_and_each_input_changes_the_input_hash(repo):
    cases = [valve_case(after=[confirmation(5, "inlet")])]
    mine = script(repo, f"reply(actions=[{write()}], note=str(time.time()))")
    first = run(repo, cases, "--candidate", mine)
    rerun = run(repo, cases, "--candidate", mine)
    assert rerun["input_hash"] == first["input_hash"]
    assert case_hashes(rerun) == case_hashes(first)

    others = [
        run(repo, [valve_case()], "--candidate", mine),
        run(repo, cases, "--candidate", mine, "--seed", "1"),
        run(repo, cases, "--candidate", mine, "--budget", "calls=2"),
        run(repo, cases, "--candidate", mine, context="briefing"),
        run(repo, cases, "--candidate", script(repo, "reply()")),
    ]
    assert all(case_hashes(other) != case_hashes(first) for other in others)
    repo.write("rules/01-one.md", "# One\n")
    others.append(run(repo, cases, "--candidate", mine))
    input_hashes = {receipt["input_hash"] for receipt in (first, *others)}
    assert len(input_hashes) == len(others) + 1


def test_a_receipt_is_never_overwritten(repo):
    receipt = run(repo, [question()], "--candidate", "fake", "--output", "receipt.json")
    assert json.loads(repo.read("receipt.json")) == receipt
    assert "never overwritten" in repo.refused(
        "eval", "run", "cases.json", "--candidate", "fake", "--output", "receipt.json"
    )


def test_figures_have_a_scope_and_confirmation_is_apart_from_inference(repo):
    cases = [valve_case(after=[confirmation(900, "inlet")]), valve_case() | {"id": "second"}]
    arm = run_script(repo, cases, f"time.sleep(0.2); reply(actions=[{write()}])")
    assert all(figure["scope"] for figure in arm["resources"].values())
    figures = {name: figure["value"] for name, figure in arm["resources"].items()}
    assert figures["confirmation_seconds"] == 900
    assert figures["inference_seconds"] == pytest.approx(
        figures["cold_seconds"] + figures["warm_seconds"], abs=1e-5
    )
    assert figures["memory_sampled_max_bytes"] > 1_000_000
    assert figures["memory_peak_bytes"] > 1_000_000
    assert set(arm["manifest"].values()) == {None}


def model_reporting(repo, *usages):
    """Return the model's part of a receipt, after one reply with each usage."""
    repo.write("manifest.json", '{"role": "reasoner", "artifact": "small-7b"}')
    cases = [question(str(number), data=usage) for number, usage in enumerate(usages)]
    arm = run_script(
        repo, cases, "reply(answer=4, model=request['data'])", "--manifest", "mine=manifest.json"
    )
    return arm["model"]


def value_and_status(model, name):
    figure = model["figures"][name]
    return figure["value"], figure["status"]


def test_a_models_figures_count_when_it_names_the_manifests_artifact(repo):
    usages = (
        {"artifact": "small-7b", "tokens": 10, "cpu_seconds_total": total} for total in (5, 7.5)
    )
    model = model_reporting(repo, *usages)
    assert model["attributed"] is True
    assert {name: value_and_status(model, name) for name in model["figures"]} == {
        "tokens": (20, "measured"),
        "cpu_seconds": (2.5, "measured"),
        "memory_sampled_max_bytes": (None, "unmeasured"),
    }


@pytest.mark.parametrize("other", [{"artifact": "large-70b", "tokens": 10}, None])
def test_one_reply_from_anything_else_and_they_do_not(repo, other):
    model = model_reporting(repo, {"artifact": "small-7b", "tokens": 10}, other)
    assert model["attributed"] is False
    assert value_and_status(model, "tokens") == (None, "unmeasured")


def test_a_counter_that_goes_down_fails_the_measurement(repo):
    model = model_reporting(
        repo, *({"artifact": "small-7b", "cpu_seconds_total": total} for total in (5, 1, 9))
    )
    assert value_and_status(model, "cpu_seconds") == (None, "failed")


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
    assert pair["second"] == "mine+briefing"
    assert (pair["wins"], pair["regressions"]) == (["won", "won too"], ["lost"])


def test_the_peak_is_the_candidates_own_however_brief(repo):
    def peak(megabytes):
        arm = run_script(repo, [question()], f"len(b'x' * ({megabytes} << 20)); reply()")
        return arm["resources"]["memory_peak_bytes"]["value"] / 2**20

    assert peak(0) < 30
    assert 60 < peak(60) < 90
