"""The claims of the blank cells and of lessons 11 to 13, against independent answers."""

import os
import re

import numpy as np
import pytest
from course import execute, lab_in, read, solution_after, worked
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge

import gdlib


def names(lesson):
    return worked(lesson)[-1].names


def blank_cell(lesson, exercise, *edits):
    """What the check says of the solution, once each (old, new) has been swapped in it."""
    cells = worked(lesson)
    k = next(k for k, cell in enumerate(cells) if f'check("{exercise}"' in cell.source)
    source = solution_after(cells, k)
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    with np.errstate(all="ignore"):
        return execute(f"{source}\n{cells[k].source.splitlines()[-1]}", dict(cells[k].names))


def test_the_blank_cells_want_scikit_learns_answers():
    flats, birds = names("04"), names("09")
    rent = LinearRegression().fit(flats["flat_columns"], flats["rents"]).predict([[95, 3, 25]])
    assert gdlib.check("whole-fit", rent).ok
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    chance = model.fit(birds["sizes"], birds["is_male"]).predict_proba([[18, 4000]])[0, 1]
    assert gdlib.check("whole-classifier", chance).ok


NEW_FLAT = "(new_flat - flat_mean) / flat_deviation"


@pytest.mark.parametrize(
    ("edits", "slip"),
    [
        ([(NEW_FLAT, "new_flat")], "input-unscaled"),
        ([(NEW_FLAT, "new_flat"), (", ddof=1", "")], "input-unscaled"),
        ([(NEW_FLAT, "new_flat / flat_deviation")], "input-uncentred"),
        ([(NEW_FLAT, "new_flat - flat_mean")], "input-centred"),
        ([(NEW_FLAT, "(new_flat - new_flat.mean()) / new_flat.std(ddof=1)")], "own-ruler"),
        ([("with_ones", ""), ("zeros(4)", "zeros(3)")], "no-ones"),
        ([("= rents -", "= (rents - rents.mean()) / rents.std() -")], "label-standardized"),
        ([("range(1000)", "range(20)")], "not-arrived"),
        ([("- 0.1 *", "+ 0.1 *")], "blown-up"),
        ([("(flat_columns - flat_mean) / flat_deviation", "flat_columns")], "blown-up"),
        ([(NEW_FLAT, "(new_flat - mean) / deviation")], "far-off"),
        ([(", ddof=1", "")], None),
    ],
)
def test_a_whole_fit_that_slips_is_told_how(edits, slip):
    assert blank_cell("04", "whole-fit", *edits).slip == slip


@pytest.mark.parametrize(
    ("edits", "slip"),
    [
        ([("sigmoid(bird @ w)", "bird @ w")], "score-only"),
        ([("is_male -", "1 - is_male -")], "other-class"),
        ([("sigmoid(Z @ w)", "Z @ w"), ("+ 1 *", "+ 0.1 *")], "not-arrived"),
        ([("with_ones", ""), ("zeros(3)", "zeros(2)")], "not-arrived"),
        ([("(np.array([[18, 4000]]) - size_mean) / size_deviation", "[[18, 4000]]")], "certain"),
        ([("range(2000)", "range(100)")], "not-arrived"),
    ],
)
def test_a_whole_classifier_that_slips_is_told_how(edits, slip):
    assert blank_cell("09", "whole-classifier", *edits).slip == slip


@pytest.fixture
def overfit():
    lab = next(lab_in(cell.value) for cell in worked("11") if lab_in(cell.value))
    lab.reset()
    return lab


def test_the_overfitting_lab_runs_the_lessons_descent(overfit):
    lesson = names("11")
    assert_allclose(overfit.run.path, lesson["run"].path, atol=1e-9)
    for step in 0, 10, 3000:
        weights = lesson["run"].path[step]
        assert_allclose(overfit.run.costs[step], lesson["miss"](weights, lesson["training"]))
        assert_allclose(overfit.run.validation[step], lesson["miss"](weights, lesson["validation"]))
    overfit.set("penalty", 0.03)
    ridge = Ridge(alpha=0.03 * 20, fit_intercept=False).fit(lesson["X"], lesson["y"])
    assert_allclose(overfit.run.weights, ridge.coef_, atol=1e-8)


def validation_misses(lab, settings):
    misses = []
    for seed in range(20):
        lab.reset()
        for name, value in {"sample": seed, **settings}.items():
            lab.set(name, value)
        misses.append(lab.run.validation)
    return np.array(misses)


def test_the_validation_miss_falls_and_rises_and_each_cure_works(overfit):
    misses = validation_misses(overfit, {})
    best = misses.min(axis=1)
    assert np.sum((best < misses[:, 0] - 1) & (best < misses[:, -1] - 0.5)) >= 18
    for cure in {"training rows": 200}, {"bumps": 4}, {"penalty": 0.03}, {"run length": 10}:
        cured = validation_misses(overfit, cure)[:, -1]
        assert np.sum(cured < misses[:, -1]) >= 18, cure
        assert np.median(cured) < 4.5 and np.median(misses[:, -1]) > 6, cure


def test_the_test_year_is_used_once_and_last():
    code = [cell.source for cell in read("11").cells if cell.cell_type == "code"]
    assert "".join(code).count("2015") == 1 and "2015" in code[-1]
    assert len(re.findall(r", test\)", "".join(code))) == 1


def test_a_lost_route_stops_the_walk_beside_the_bottom():
    cells = worked("13")
    k = next(k for k, cell in enumerate(cells) if "def my_backward" in cell.source)
    lesson = {}
    for cell in cells[:k]:
        if cell.kind == "code":
            execute(cell.source, lesson)
    execute(solution_after(cells, k).replace("+=", "="), lesson)
    lab = execute(next(cell.source for cell in cells if "curve_lab" in cell.source), lesson)
    assert lab.verdict.startswith("Wrong gradient")
    assert lab.run.weights == pytest.approx(np.sqrt(2))


@pytest.mark.parametrize("seed", range(5))
def test_autograd_gives_lesson_tens_gradient(seed):
    weights = np.random.default_rng(seed).normal(size=13)
    assert_allclose(
        names("13")["network_gradient"](weights), names("10")["gradient"](weights), 1e-10
    )


@pytest.fixture
def torch():
    if os.environ.get("REQUIRE_TORCH"):
        return __import__("torch")
    return pytest.importorskip("torch", reason="PyTorch is not a dependency of the course")


def test_autograd_gives_pytorchs_gradients(torch):
    lesson, rng = names("13"), np.random.default_rng(0)
    w = torch.tensor(rng.normal(size=13), requires_grad=True)
    hidden = torch.tanh(torch.tensor(lesson["days"]) * w[0:4] + w[4:8])
    torch.mean((torch.tensor(lesson["temps"][:, 0]) - hidden @ w[8:12] - w[12]) ** 2).backward()
    assert_allclose(lesson["network_gradient"](w.detach().numpy()), w.grad.numpy(), 1e-10)
    W = torch.tensor(rng.normal(size=(3, 3)), requires_grad=True)
    labels = torch.tensor(lesson["truth"].argmax(axis=1))
    torch.nn.functional.cross_entropy(torch.tensor(lesson["Z"]) @ W[:2] + W[2], labels).backward()
    assert_allclose(lesson["species_gradient"](W.detach().numpy()), W.grad.numpy(), 1e-10)


def test_the_pytorch_listing_ends_on_the_lessons_weights(torch):
    lesson = dict(names("13"))
    listing = next(cell.source for cell in worked("13") if "import torch" in cell.source)
    execute(re.search(r"```python\n(.*?)```", listing, re.S)[1], lesson)
    assert_allclose(lesson["W"].detach().numpy(), lesson["run"].weights, 1e-10)
