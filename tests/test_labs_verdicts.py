"""Take every lab through all pairs of its controls' ends, and judge each verdict independently."""

import re
from itertools import combinations, product

import numpy as np
import pytest
from lab_cases import BIRDS, FLIGHTS, LABS, TWO, WEATHER, X, Y
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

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
VALLEYS = np.sort(np.roots([4, 0, -8, 1]))[::2]  # of the quartic


def scaled(values):
    return (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)


def true_minima(name, standardized):
    """Each lab's minima, found without gdlib; None where they are not known."""
    if name in ("curve", "surface", "rules"):
        return np.array(list(product(VALLEYS, repeat=1 if name == "curve" else 2)))
    if name == "boundary":
        model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-14)
        model.fit(scaled(TWO.iloc[:, [2, 4]].to_numpy()), TWO["species"])
        return np.c_[model.coef_, model.intercept_]
    if name not in ("line", "loop", "ridge", "mae", "many", "race"):
        return None
    x, y = {
        "many": (BIRDS.iloc[:, 2:5], BIRDS["body_mass_g"]),
        "race": (FLIGHTS.iloc[:, :3], FLIGHTS["arr_delay"]),
    }.get(name, (X, Y))
    x, y = (scaled(v.to_numpy()) if standardized or name == "race" else v for v in (x, y))
    rows = np.c_[x, np.ones(len(y))]
    if name == "ridge":
        rows, y = np.r_[rows, [[np.sqrt(3 * len(y)), 0]]], np.r_[y, 0]
    best = np.linalg.lstsq(rows, y)[0]
    if name == "mae":
        best = minimize(lambda w: abs(y - rows @ w).mean(), best, method="Nelder-Mead", tol=1e-9).x
    return best[None]


def ends(lab, longest):
    """Settings with one control, or two, at an end of its range."""
    choices = {}
    for name, control in lab.controls.items():
        low, high = (False, True) if isinstance(control, Switch) else (0, -1)
        if name == "run length":
            choices[name] = [{name: control.notches[0]}, {name: min(control.notches[-1], longest)}]
        elif name != "step":
            choices[name] = [{name: low}, {name: high}]
    singles = [setting for both in choices.values() for setting in both]
    pairs = combinations(choices.values(), 2)
    return singles + [a | b for one, other in pairs for a, b in product(one, other)]


def put(lab, setting):
    lab.reset()
    for name in sorted(setting, key=lambda name: name != "standardize"):
        if control := lab.controls.get(name):  # a switch may bring other sliders
            is_notch = not isinstance(control, Switch) and name != "run length"
            lab.set(name, control.notches[setting[name]] if is_notch else setting[name])


def quoted(pattern, text):
    found = re.search(pattern.replace("#", NUMBER) + r"(?! [mb]illion|[\d,]|\.\d)", text)
    return [float(part.replace(",", "")) for part in found.groups()] if found else None


def hold_to_its_numbers(run, steps):
    """The definitions of docs/reference.md and docs/labs.md, as far as a run's numbers show."""
    verdict, costs, path = run.verdict, np.asarray(run.costs), run.path.reshape(len(run.path), -1)
    moves = np.diff(path, axis=0)
    turns = (moves[1:] * moves[:-1]).sum(axis=1) < 0
    opening = verdict.split(".")[0]
    assert not re.search(r"^Stopped|^Wrong|\b(nan|inf|None)\b|`|six digits", verdict)
    assert (run.status == "diverged") == (opening == "Diverged")
    if len(path) <= steps or (np.abs(path[-1]).max() > 1e12 and steps > 3):
        assert opening == "Diverged"
    if opening == "Diverged" and "stable rate" not in verdict:
        assert len(path) <= steps or costs[-1] > max(costs[0], 100 * min(abs(costs[0]), 1))
    if opening == "Zigzagging" or "zigzagged" in verdict:
        assert turns.any()
    if opening in ("Still crawling", "Nearly there"):
        assert costs[-1] <= costs[0] and not (len(turns) and turns[-20:].mean() > 1 / 2)
    if opening == "Never settling":
        assert costs[-1] <= costs[len(costs) // 2]
    if opening.startswith("Stuck"):
        assert costs[-1] > 0.97 * costs[len(costs) * 3 // 4]
    if said := quoted("(?:cost|loss) (?:fell|rose) from # to #", verdict):
        assert said == pytest.approx(costs[[0, -1]], rel=0.05)
        assert (" fell from" in verdict) == (costs[-1] < costs[0])
    if opening == "Overfitting":
        assert costs[-1] < min(run.validation[-1], 0.75 * costs[0])
    if said := quoted("training RMSE is #, and the validation RMSE #", verdict):
        assert said == pytest.approx([costs[-1], run.validation[-1]], rel=0.05)
    if said := quoted("The RMSE is #", verdict):
        assert said[0] == pytest.approx(WEATHER["temp_max"].std() * costs[-1] ** 0.5, rel=0.01)
        assert said[0] < 3.9 if opening == "Good fit" else said[0] > 3.3


def hold_to_the_minima(run, minima):
    path, opening = run.path.reshape(len(run.path), -1), run.verdict.split(".")[0]
    best = minima[np.abs(path[-1] - minima).max(axis=1).argmin()]
    gaps, near = np.abs(path - best).max(axis=1), 1e-6 * np.abs(best).max()
    assert opening not in ("Never settling", "Stuck on a plateau")
    if opening == "Converged":
        assert gaps[-1] <= 1.01 * near
    elif opening != "Noisy" and "stable rate" not in run.verdict:
        assert gaps[-2:].max() > 0.99 * near
    if opening in ("Nearly there", "Still crawling"):
        assert (gaps[-1] < gaps[0] / 10) == (opening == "Nearly there")
    if said := quoted("It is # from \\w+ minimum", run.verdict):
        assert said[0] == pytest.approx(gaps[-1], rel=0.06)
    if said := quoted("minimum in #", run.verdict):
        assert gaps[int(said[0]) :].max() < 1.01 * near < 1.02 * gaps[int(said[0]) - 1]


def falsehoods(name, longest):
    lab, false = LABS[name](), []
    minima = [true_minima(name, standardized) for standardized in (False, True)]
    for setting in ends(lab, longest):
        put(lab, setting)
        frame, run = lab.frame(dragging=True), lab.solve(advised=False)
        switch = lab.controls.get("standardize")
        try:
            assert not re.search(r"\b(nan|inf)\b", "".join(frame.marks) + frame.numbers)
            for one in getattr(run, "runs", {"": run}).values():
                hold_to_its_numbers(one, lab.controls["run length"].value)
                assert name != "separable" or not re.match("Converged|Nearly|Stuck", one.verdict)
                if minima[0] is not None:
                    hold_to_the_minima(one, minima[bool(switch and switch.value)])
        except AssertionError as error:
            false.append((lab.settings, run.verdict, str(error)[:200]))
    return false


DESCENTS = sorted(set(LABS) - {"hand"})


@pytest.mark.slow
@pytest.mark.parametrize("name", DESCENTS)
def test_no_verdict_is_false_at_the_ends_of_the_sliders(name):
    assert not falsehoods(name, longest=500)


def follow(lab, advice):
    for pattern, name in ADVICE.items():
        if found := re.search(pattern, advice):
            lab.set(name, found[1])


@pytest.mark.slow
@pytest.mark.parametrize("end", [0, -1])
@pytest.mark.parametrize("name", ["line", "many", "curve", "surface", "race", "boundary"])
def test_advice_works_on_the_labs_own_controls(name, end):
    lab = LABS[name]()
    put(lab, {"learning rate": end})
    assert re.search("arrives|brings it", lab.run.advice), lab.verdict
    follow(lab, lab.run.advice)
    assert lab.verdict.startswith("Converged")


@pytest.mark.parametrize(
    ("size", "beta", "rate", "opening"),
    [(32, 0.99, 0.0079, "Noisy"), (1, 0.99, 0.001, "Noisy"), (1, 0.9, 0.1, "Diverged")],
)
def test_a_noisy_run_has_diverged_only_if_its_cost_soars(size, beta, rate, opening):
    lab = LABS["race"]()
    for name, value in {"batch size": size, "momentum": beta, "learning rate": rate}.items():
        lab.set(name, value)
    assert lab.solve(advised=False).verdict.startswith(opening)


def test_the_hand_lab_is_level_only_at_the_lowest_cost():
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
        (3, 3, 2, "Diverged. The loss rose"),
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


def test_the_network_lab_runs_the_models_own_backpropagation(within=1e-9):
    x, y = WEATHER[["day_of_year", "temp_max"]].to_numpy().T
    z, labels = models.standardize(x), models.standardize(y)
    start, rule = models.network_start(4, 0), gdlib.momentum(0.9)
    path = walk(lambda w: models.network_gradient(w, z, labels), start, 0.1, 60, rule)
    run = gdlib.network_lab(x, y, steps=60).run
    np.testing.assert_allclose(run.path, path, atol=within)
    assert run.costs[-1] == pytest.approx(models.backpropagate(path[-1], z, labels)[0], within)
