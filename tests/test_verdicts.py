"""A verdict says nothing false, and its advice works."""

import math
import pickle
import re
import tracemalloc
from collections import Counter
from copy import copy
from dataclasses import replace

import numpy as np
import pytest
from judge import CLAIMS, Case
from problems import KINDS, ODD_KINDS, OWN_RULES, nudged

import gdlib
from gdlib import descend, models
from gdlib.training import advice as adviser
from gdlib.training.advice import Reach
from gdlib.training.inputs import features_and_label
from gdlib.training.mse import MSE, Summary
from gdlib.training.outcomes import Outcome
from gdlib.training.run import advising, examine, with_advice
from gdlib.training.setup import Setup

HOURS, GRADES = [2, 3, 5, 7, 4, 6], [50, 54, 61, 70, 59, 64]


def cubic(x):
    return x**3 + x - 2


def seeded_cases(seeds):
    for j, kind in enumerate(KINDS):
        yield from (Case(kind, 100 * seed + j) for seed in seeds)
    rules, lengths = ["momentum", "adam", *OWN_RULES], [0, 1, 2, 3, 5, 30, 200, 200]
    for j, kind in enumerate(ODD_KINDS):
        yield from (Case(kind, 100 * seed + j, rules, lengths) for seed in seeds)


@pytest.mark.slow
@np.errstate(all="ignore")
def test_seeded_runs_against_an_independent_loop():
    checked, outcomes, false = Counter(), set(), []
    for case in seeded_cases(range(8)):
        false += [f"{claim}: {case}" for claim in case.falsehoods()]
        checked += case.checked
        outcomes.add(case.run.outcome)
    assert not false
    assert set(Outcome) - outcomes <= {Outcome.BOUNCING}
    assert len(checked) >= len(CLAIMS) - 3


@pytest.fixture(scope="module")
def crawl():
    cases = (Case(KINDS[0], seed, rules=[], lengths=[30]) for seed in range(99))
    return next(case for case in cases if case.run.outcome is Outcome.CRAWLING)


@pytest.mark.parametrize(
    "lie",
    [
        "Converged.",
        "Diverged.",
        "The gradient is almost zero.",
        "Step 3 left the region.",
        "Nearly there.",
        "It started at the minimum, and stayed there.",
        "The weights run away.",
        "It is 99 from the minimum.",
        "It would take about 3 more steps.",
        "Try a larger rate, such as 50: it arrives.",
        "Try a larger rate, such as 50: that gives a lower cost.",
    ],
)
@np.errstate(all="ignore")
def test_the_judge_of_verdicts_catches_a_lie(lie, crawl):
    case = copy(crawl)
    assert not case.falsehoods()
    case.run = replace(case.run, verdict=lie, advice=lie)
    assert case.falsehoods()


def test_a_cost_that_gives_out_does_not_end_a_healthy_run():
    run = descend(cubic, 0, learning_rate=0.1, cost=lambda x: -x if x < 0.5 else np.nan)
    assert run.status == "converged" and len(run.costs) == 1001
    assert run.verdict.endswith("The cost gave no number at step 3.")


@pytest.mark.parametrize("log", [np.log, math.log])
def test_leaving_the_domain(log):
    for gradient, cost in (lambda x: log(x) + 1, None), (lambda x: 1 - 1 / x, lambda x: x - log(x)):
        run = descend(gradient, 3, learning_rate=5, cost=cost)
        assert re.match("Diverged. (Step 1 left the region|After step 1 the gradient)", run.verdict)
        assert "it arrives" in run.advice


def test_the_step_that_leaves_the_domain_is_the_first():
    run = descend(lambda x: 1 / x, 2, learning_rate=0.1, cost=math.log)
    assert run.verdict.startswith("Diverged. Step 22 left") and len(run.path) == 22


def test_a_huge_leap_does_not_make_a_slope_level():
    assert descend(math.expm1, 20, learning_rate=0.1).outcome is Outcome.CRAWLING
    assert descend(math.cos, 1, learning_rate=1e6, cost=math.sin).outcome is Outcome.ZIGZAGGING


def test_a_lucky_landing_has_not_converged():
    near_a_bottom = 2 * math.pi * 10_000 - math.pi / 2 + 0.02
    run = descend(math.cos, math.pi, learning_rate=near_a_bottom - math.pi, steps=1)
    assert run.outcome is Outcome.NOT_SETTLED


def test_a_start_within_six_digits_is_not_said_to_stay_put():
    run = descend(lambda x: 2 * (x - 1e6), 1e6 + 0.9, learning_rate=1e-4)
    assert run.verdict.endswith("It started at the minimum, and stayed there.")


def test_weights_that_a_rule_holds_still_are_stuck():
    def boxed(weights, gradient, rate, memory):
        return np.clip(weights - rate * gradient, 0, 1)

    run = descend(lambda x: 2 * (x - 3), 0, learning_rate=0.1, update=boxed)
    assert run.outcome is Outcome.STUCK and run.verdict.endswith("since step 2.")


def test_coasting_past_the_minimum_is_not_crawling():
    run = descend(lambda x: 2 * (x - 3), 0, learning_rate=0.1, steps=5, update=gdlib.momentum())
    assert run.outcome is Outcome.NOT_SETTLED


def test_no_steps_say_nothing_about_the_rate():
    run = descend(math.cos, 1, learning_rate=0.1, steps=0)
    assert "no steps yet" in run.verdict and "rate" not in run.verdict


def test_a_schedule_is_not_foretold_to_run_away():
    def rule(weights, gradient, rate, memory):
        memory["t"] = memory.get("t", 0) + 1
        return weights - rate / memory["t"] * gradient

    for steps in range(1, 13):
        run = descend(lambda x: 2 * (x - 3), 0, learning_rate=5, steps=steps, update=rule)
        assert "run away" not in run.verdict
    assert run.status == "converged"


@pytest.mark.parametrize(("nudge", "status"), [(1e-3, "unfinished"), (1e-7, "converged")])
def test_six_digits_are_those_of_the_cost(nudge, status):
    run = descend(lambda x: 2 * (x - 3) + nudge, 0, learning_rate=0.1, cost=lambda x: (x - 3) ** 2)
    assert run.status == status


def test_the_readers_own_rate_is_given_more_steps():
    run = descend(lambda x: 1 - 1 / x, 0.001, learning_rate=1, cost=lambda x: x - math.log(x))
    assert run.advice == "Use steps=3000: that arrives."


def test_a_lucky_leap_is_not_advice():
    assert descend(lambda x: 1 / x, 2, learning_rate=0.1).advice == ""
    assert "rate" not in descend(math.cos, 1, learning_rate=0.1, steps=1, cost=math.sin).advice


@pytest.mark.parametrize(("start", "update"), [(0, None), (5, None), (0, gdlib.momentum())])
def test_a_flat_bottom_is_a_minimum_and_a_dead_unit_is_not(start, update):
    for hinge in lambda x: -2 * max(0, 1 - x), lambda x: -float(x < 1):
        assert descend(hinge, start, learning_rate=0.7, update=update).status == "converged"
    dead = descend(lambda x: 2 * (x - 1) * (x > 0), 5, learning_rate=2, update=update)
    assert dead.verdict.startswith("Stuck on a plateau")


def test_a_hinge_loss_of_several_weights_comes_to_rest():
    X = np.array([[2, 1, 1], [1, 3, 1], [1, 2, -1], [3, 1, -1]])  # each row times its class, ±1
    run = descend(lambda w: -X.T @ (X @ w < 1), np.zeros(3), learning_rate=0.01)
    steps = np.argmax((run.path @ X.T >= 1).all(axis=1))
    assert run.verdict == f"Converged. It reached a minimum in {steps} steps."


def test_above_the_limit_by_luck():
    run = descend(lambda x: 2 * x + 4, -2, learning_rate=1.1)
    assert run.status == "converged" and "above the largest stable rate, 1." in run.verdict


def test_raw_timestamps_are_far_from_their_minimum():
    X, y = np.c_[1.7e9 + 86400 * np.arange(30), np.ones(30)], 10 + 0.5 * np.arange(30)
    run = descend(lambda w: models.mse_gradient(w, X, y), [0, 0], learning_rate=2e-19)
    assert "It is 9,800 from the minimum" in run.verdict  # the intercept is 10 - 1.7e9 / 172,800


def test_an_update_that_climbs_or_fails_is_named():
    assert (
        "uphill" in descend(cubic, 2, learning_rate=0.01, update=lambda w, g, r, m: w + g).verdict
    )
    broken = descend(cubic, 2, learning_rate=0.01, update=lambda w, g, r, m: w - r * g / (0 * w))
    assert "the update gave no usable weights" in broken.verdict


def test_a_run_along_a_ridge_is_stuck_on_the_pass():
    run = descend(lambda w: [2 * w[0], 4 * w[1] ** 3 - 4 * w[1]], [1.5, 0], learning_rate=0.01)
    assert run.verdict.startswith("Stuck at a saddle point")


def test_a_network_with_saturated_units_is_stuck():
    x = np.linspace(-1, 1, 20)
    start = [0.1, 0.1, 40, -40, 1, 2, 0]
    run = descend(lambda w: models.network_gradient(w, x, x**2), start, learning_rate=0.1)
    assert run.verdict.startswith("Stuck on a plateau")


def test_a_gradient_that_fails_off_the_path_spoils_nothing():
    supply = iter(range(10))
    run = descend(lambda x: x + 0 * next(supply), 1, learning_rate=0.1, steps=10)
    assert (run.outcome, run.advice) == (Outcome.NOT_SETTLED, "")


def test_an_error_on_the_path_is_the_readers_to_see():
    with pytest.raises(KeyError):
        descend(lambda x: x if x > 0.5 else {}["oops"], 1, learning_rate=0.1)


@pytest.mark.parametrize("weights", [1, 20, 500])
@pytest.mark.parametrize("steps", [10, 1000])
def test_the_documented_budget(weights, steps):
    calls = Counter()

    def gradient(w):
        calls["so far"] += 1
        return w**3

    run = examine(Setup(gradient, np.ones(weights), 0.001, steps))
    assert calls.pop("so far") - steps <= 4 * min(weights, 200) + 200
    assert with_advice(run, Reach()).verdict.startswith(run.verdict)
    assert calls["so far"] <= 2 * max(10 * steps, 3000)


def test_trials_stop_when_their_time_is_up(monkeypatch):
    calls = []
    monkeypatch.setattr(adviser, "perf_counter", lambda: len(calls))  # a second for each call
    run = descend(lambda x: calls.append(x) or x**3, 1, learning_rate=1e-3, steps=2000)
    assert run.advice == "" and len(calls) < 2200


def test_advice_pauses_often_enough_for_a_lab_to_draw():
    calls = []
    run = examine(Setup(lambda x: calls.append(x) or x**3 + x, np.array(1.0), 1e-4, 2000))
    so_far = [(len(calls), part.advice) for part in advising(run, Reach())]
    assert np.diff([made for made, _ in so_far]).max() < 300 and "arrives" in so_far[-1][1]


def test_a_verdict_needs_little_memory():
    tracemalloc.start()
    descend(lambda w: w**3, np.ones(10_000), learning_rate=0.1, steps=10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_runs_and_models_can_be_saved():
    for thing in descend(lambda x: x, 1, learning_rate=1e-3), gdlib.fit(HOURS, GRADES):
        assert repr(pickle.loads(pickle.dumps(thing))) == repr(thing)


def test_advice_stays_within_a_labs_reach():
    summary = Summary(features_and_label(HOURS, GRADES))
    raw, standardized = (MSE(summary, side).setup(np.zeros(2), 0.01, 100) for side in (0, 1))
    run = examine(raw)
    assert run.probes and run.advice == ""

    def advice(**reach):
        return with_advice(run, Reach(**reach)).advice

    assert "run length" not in advice(run_lengths=()) and "steps=" not in advice(run_lengths=())
    assert "Set the run length to 50,000: that" in advice(run_lengths=(100, 50_000))
    assert examine(replace(raw, steps=50_000)).status == "converged"
    switch = {"Turn on standardize": standardized}
    assert "Turn on standardize, with a rate of 0.1:" in advice(rates=(0.001, 0.1), changes=switch)
    assert examine(replace(standardized, learning_rate=0.1)).status == "converged"
    assert "rate" not in advice(rates=None, run_lengths=(), changes=switch)


def test_a_path_made_elsewhere_is_judged_as_it_is():
    setup = MSE(Summary(features_and_label(HOURS, GRADES)), True).setup(np.ones(2), 0.3, 100)
    assert examine(setup, path=setup.path()).status == "converged"
    path = setup.path()[:3]
    assert examine(replace(setup, steps=2), path, np.array([7.0, 8, 9])).costs.tolist() == [7, 8, 9]
    frozen = examine(setup, path=np.ones((101, 2)))
    assert frozen.outcome is Outcome.STUCK


def test_a_dot_on_the_star_is_nearly_there():
    far, close = (descend(lambda x: 2 * x + 4, 3, learning_rate=0.01, steps=n) for n in (113, 114))
    assert 0.98**114 < 0.1 < 0.98**113
    assert (far.outcome, close.outcome) == (Outcome.CRAWLING, Outcome.NEARLY_THERE)
    assert close.status == "unfinished"


@pytest.mark.parametrize("steps", [100, 1000])
@pytest.mark.parametrize("formula", [lambda a, b: a * b, lambda a, b: -(a**2) - b**2])
def test_a_cost_with_no_bottom_runs_away_on_a_gradient_from_nudges(formula, steps):
    cost = lambda w: formula(*w)  # noqa: E731
    run = descend(nudged(cost), [2.8, 2.5], learning_rate=0.1, steps=steps, cost=cost)
    assert run.verdict.startswith("Diverged. The weights run away") and not run.advice


def test_the_error_of_a_nudge_is_not_a_wrong_gradient():
    cost = lambda w: w[0] ** 2 * (1 if w[0] > 0 else 2) + w[1] ** 2  # noqa: E731
    for start in [2.8, 2.5], [-2.8, 2.5], [0, 0]:
        assert descend(nudged(cost), start, learning_rate=0.1, cost=cost).status == "converged"


def test_a_gradient_that_walks_past_a_valley_is_wrong():
    cost = lambda x: (x**2 - 2) ** 2 + x  # noqa: E731
    short, long = (
        descend(np.ones_like, 2, learning_rate=0.02, steps=n, cost=cost) for n in (9, 99)
    )
    assert "no minimum" not in short.verdict and long.outcome is Outcome.WRONG_GRADIENT


def test_weights_kept_in_float32_are_not_stuck():
    def rule(weights, gradient, rate, memory):
        return np.float32(weights - rate * gradient)

    run = descend(lambda x: x - 3.3, 0, learning_rate=0.01, steps=2000, update=rule, advice=False)
    assert run.outcome is Outcome.NEARLY_THERE


def test_a_bowl_is_still_known_after_one_weight_has_run_away():
    X = np.c_[np.linspace(-1, 1, 20), np.ones(20)]
    run = descend(lambda w: 2 * X.T @ (X @ w - 1 - X[:, 0]), [0, 0], learning_rate=0.3)
    assert "largest stable rate, 0.05," in run.verdict


@pytest.mark.parametrize("noise", [0, 1])
def test_a_gradient_that_is_never_reset_is_named(noise):
    total, rng = np.zeros(2), np.random.default_rng(0)
    gradient = lambda w: np.add(total, 2 * w + rng.normal(0, noise, 2), out=total)  # noqa: E731
    run = descend(gradient, [1, 2], learning_rate=0.01)
    assert run.verdict.startswith("Wrong gradient. The gradient adds up") and not run.advice


@pytest.mark.parametrize("advice", [False, True])
def test_a_model_with_state_is_left_at_the_runs_weights(advice):
    model = {}
    gradient = lambda w: model.update(weights=w) or w**3  # noqa: E731
    run = descend(gradient, [1, 2], learning_rate=0.01, steps=50, advice=advice)
    assert (model["weights"] == run.weights).all()


@pytest.mark.parametrize("rate", [1, 1e3, 1e9])
def test_classes_that_separate_have_no_minimum_at_any_rate(rate):
    X, y = models.with_ones(np.array([-2.0, -1, 1, 3])), np.array([0, 0, 1, 1])
    run = descend(lambda w: models.log_loss_gradient(w, X, y), [0, 0], learning_rate=rate)
    assert run.outcome is Outcome.NEVER_SETTLING


@pytest.mark.parametrize("units", [2, 100])
@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_a_network_of_zeros_is_not_at_a_minimum(activation, units):
    X, y = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([-1.0, 1, 1, 2])

    def cost(w):
        hidden = getattr(X @ w["W"] + w["b"], activation)()
        return ((hidden @ w["v"] + w["c"] - y) ** 2).mean()

    start = {"W": np.zeros((2, units)), "b": np.zeros(units), "v": np.zeros(units), "c": 0}
    run = descend(gdlib.gradient_of(cost), start, learning_rate=0.3, steps=60, advice=False)
    assert run.outcome is Outcome.STUCK


@pytest.mark.parametrize("form", [list, dict])
def test_weights_in_parts_with_a_cost_on_tensors(form):
    def cost(w):
        return ((w[0].tanh() - 0.5) ** 2).sum() + ((w[1].relu() - 3) ** 2).sum()

    parts = [np.zeros((2, 2)), np.ones(3)]
    start = parts if form is list else dict(enumerate(parts))
    run = descend(gdlib.gradient_of(cost), start, learning_rate=0.4, steps=100, cost=cost)
    assert run.status == "converged" and type(run.weights) is form and run.costs[0] == 13
    np.testing.assert_allclose(run.weights[0], np.full((2, 2), np.arctanh(0.5)))
    with pytest.raises(ValueError, match=r"weights\[0\] has shape \(3,\)"):
        descend(lambda w: [w[1], w[0]], start, learning_rate=0.1)
    with pytest.raises(ValueError, match="an array for each"):
        descend(lambda w: w[0], start, learning_rate=0.1)
    with pytest.raises(ValueError, match="one flat list"):
        descend(lambda w: w, [tuple(parts)], learning_rate=0.1)
