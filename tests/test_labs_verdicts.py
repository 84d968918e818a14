"""Sweep every lab's controls, and hold each verdict against the run's own numbers."""

import re

import numpy as np
import pytest
from lab_cases import LABS, WEATHER

import gdlib
from gdlib import models
from gdlib.descent import walk
from gdlib.labs.controls import Switch

NUMBER = r"(-?[\d,]*\.?\d+(?:e[-+]?\d+)?)"
ADVICE = {
    r"Turn (on) standardize": "standardize",
    rf"batch size to (all|{NUMBER})": "batch size",
    rf"momentum to {NUMBER}": "momentum",
    rf"starting seed to {NUMBER}": "starting seed",
    rf"hidden units to {NUMBER}": "hidden units",
    rf"run length to {NUMBER}": "run length",
    rf"(?:such as|rate of) {NUMBER}": "learning rate",
}


def shake(lab, rng):
    """Put every control somewhere at random, and often at one of its ends."""
    if "standardize" in lab.controls:
        lab.set("standardize", rng.random() < 0.5)
    for name, control in lab.controls.items():
        if not isinstance(control, Switch) and name not in ("step", "run length"):
            last = len(control.notches) - 1
            place = np.clip(rng.uniform(-0.1, 1.1), 0, 1)
            lab.set(name, control.notches[round(place * last)])


def quoted(pattern, text):
    found = re.search(pattern.replace("#", NUMBER), text)
    return [float(part.replace(",", "")) for part in found.groups()] if found else None


def hold_to_its_numbers(run, steps):
    verdict, costs = run.verdict, np.asarray(run.costs)
    path = run.path.reshape(len(run.path), -1)
    moves = np.abs(np.diff(path, axis=0)).max(axis=1)
    size = max(np.abs(path[[0, -1]]).max(), 1e-3)
    assert not re.search(r"^Stopped|\b(nan|inf|None)\b", verdict)
    assert (run.status == "diverged") == verdict.startswith("Diverged")
    if len(path) <= steps or np.abs(path[-1]).max() > 1e12:
        assert run.status == "diverged"
    if run.status == "diverged" and "limit" not in verdict:
        assert len(path) <= steps or costs[-1] > costs[0] or np.abs(path[-1]).max() > 1000
    if verdict.startswith("Converged"):
        assert run.status == "converged" and moves[-1] <= 4e-6 * size
    if "overshoot" in verdict and len(path) > 3:
        strides = np.diff(path, axis=0)
        assert ((strides[1:] * strides[:-1]).sum(axis=1) < 0).any()
    if verdict.startswith("Never settling"):
        assert costs[-1] <= costs[len(costs) // 2]
    if verdict.startswith("Stuck on a plateau"):
        assert costs[-1] > 0.97 * costs[len(costs) * 3 // 4]
    if ends := quoted("cost (?:fell|rose) from # to #", verdict):
        assert ends == pytest.approx(costs[[0, -1]], rel=0.01)
        assert ("cost fell" in verdict) == (costs[-1] < costs[0])
    if arrival := quoted("to six digits, in # step", verdict):
        assert np.abs(path[int(arrival[0]) :] - path[-1]).max() <= 4e-6 * size
    if verdict.startswith("Overfitting"):
        assert costs[-1] < run.validation[-1]
    if "validation miss rises" in verdict:
        assert run.validation[-1] > run.validation.min()
    if miss := quoted(r"validation (?:miss ends at|miss rises to|rows by) #", verdict):
        assert miss[0] == pytest.approx(run.validation[-1], rel=0.05)
    if miss := quoted("typical miss is #", verdict):
        assert miss[0] == pytest.approx(WEATHER["temp_max"].std() * costs[-1] ** 0.5, rel=0.01)
        assert miss[0] < 3.9 if verdict.startswith("Good fit") else miss[0] > 3.3


def follow(lab, advice):
    if start := re.search(r"Start at \[?([^\]:]*?)\]?(:|, with| and)", advice):
        for slider, value in zip(lab.scene.starts, start[1].split(", "), strict=True):
            lab.set(slider.name, value)
    for pattern, name in ADVICE.items():
        if found := re.search(pattern, advice):
            lab.set(name, found[1])


@pytest.mark.parametrize("name", sorted(set(LABS) - {"hand"}))
def test_no_verdict_contradicts_its_run_and_advice_works(name, seed=0, settings=20):
    lab, rng, followed = LABS[name](), np.random.default_rng(seed), 0
    for _ in range(settings):
        lab.reset()
        shake(lab, rng)
        quick, whole = lab.frame(dragging=True), lab.frame()
        case = lab.settings, lab.verdict
        assert whole.verdict.startswith(quick.verdict.removesuffix("</b>").strip()), case
        paths = " ".join(re.findall(' d="(.*?)"', "".join(whole.marks)))
        assert max(map(int, re.findall(r"\d+", paths))) < 12_000, case
        assert not re.search(r"\b(nan|inf)\b", "".join(whole.marks) + whole.numbers), case
        try:
            for run in lab.runs.values():
                hold_to_its_numbers(run, lab.controls["run length"].value)
        except AssertionError as error:
            raise AssertionError(case) from error
        if re.search("(that|it) arrives|that brings it", advice := lab.run.advice):
            follow(lab, advice)
            assert lab.verdict.startswith(("Converged", "Good fit")), (case, lab.verdict)
            followed += 1
    assert followed or name in ("mae", "rules", "separable", "overfit", "softmax")


def test_the_hand_lab_is_level_only_at_the_lowest_score():
    lab = LABS["hand"]()
    lab.set("slope", 2)
    for intercept, opening in (4.4, "Level"), (4.7, "Nearly level"), (6, "Behind"):
        lab.set("intercept", intercept)
        assert lab.verdict.startswith(opening)


@pytest.mark.parametrize(
    ("units", "seed", "rate", "opening"),
    [
        (4, 0, 0.1, "Good fit"),
        (1, 0, 0.1, "Too few units"),
        (2, 2, 0.1, "Stuck on a plateau"),
        (2, 2, 0.5, "Stuck on a plateau"),
        (3, 3, 0.56, "Diverged. A weight has run to"),
    ],
)
def test_the_network_tells_a_good_fit_from_a_failed_one(units, seed, rate, opening):
    past = WEATHER[:1096]
    lab = gdlib.network_lab(past["day_of_year"], past["temp_max"], learning_rate=rate)
    lab.set("hidden units", units)
    lab.set("starting seed", seed)
    assert lab.verdict.startswith(opening)


def test_one_unit_is_not_too_few_for_one_step():
    x = np.linspace(-2, 2, 200)
    y = np.tanh(2 * x) + np.random.default_rng(0).normal(0, 0.1, 200)
    lab = gdlib.network_lab(x, y)
    lab.set("hidden units", 1)
    assert lab.verdict.startswith("Good fit")


@pytest.mark.parametrize(("rows", "within"), [(1461, 1e-9), (20_000, 2e-3)])
def test_the_network_lab_runs_the_models_own_backpropagation(rows, within):
    x, y = WEATHER[["day_of_year", "temp_max"]].to_numpy().T
    if rows > len(x):
        x, noise = np.random.default_rng(1).normal(size=(2, rows))
        y = np.sin(2 * x) + 0.3 * noise
    z, labels = models.standardize(x), models.standardize(y)
    start, rule = models.network_start(4, 0), gdlib.momentum(0.9)
    path = walk(lambda w: models.network_gradient(w, z, labels), start, 0.1, 60, rule)
    run = gdlib.network_lab(x, y, steps=60).run
    np.testing.assert_allclose(run.path, path, atol=within)
    assert run.costs[-1] == pytest.approx(models.backpropagate(path[-1], z, labels)[0], within)
