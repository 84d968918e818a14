"""The optimizers and models of lessons 08 to 10, in gdlib and as the lessons write them."""

import numpy as np
import pytest
from course import worked
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

import gdlib
from gdlib import models


def lesson(number):
    return worked(number)[-1].names


def in_batches(size):
    X, y = lesson("08")["X"], lesson("08")["y"]
    supply = models.batches(len(y), size)

    def gradient(weights):
        rows = next(supply)
        return models.mse_gradient(weights, X[rows], y[rows])

    return gradient


def two_steps(update, rate):
    return gdlib.descend(lambda x: 2 * x, 1, learning_rate=rate, steps=2, update=update).path[1:]


def test_momentum_by_hand():
    # v = 2, x = 0.8; then v = 0.5 × 2 + 1.6 = 2.6, x = 0.54.
    for update in gdlib.momentum(0.5), lesson("08")["momentum"]:
        assert_allclose([two_steps(update, 0.1), two_steps(update, 0.1)], [[0.8, 0.54]] * 2)


def test_adam_by_hand():
    # Gradients 2 and 1.8. Corrected averages at step 2: 0.36 / 0.19 and 0.007236 / 0.001999.
    second = 0.9 - 0.1 * (0.36 / 0.19) / (0.007236 / 0.001999) ** 0.5
    for update in gdlib.adam(), lesson("12")["adam"]:
        assert_allclose(two_steps(update, 0.1), [0.9, second], rtol=1e-7)


def test_schedule_by_hand():
    assert_allclose(two_steps(lesson("08")["shrinking"], 0.1), [0.8, 0.8 - 0.16 / 1.002])


def test_beta_must_be_a_fraction():
    with pytest.raises(ValueError, match="less than 1"):
        gdlib.momentum(1)


def test_each_epoch_deals_every_row_in_a_new_order():
    supply = models.batches(10, 4)
    first, second = (np.concatenate([next(supply) for _ in range(3)]) for _ in range(2))
    assert sorted(first) == sorted(second) == list(range(10))
    assert list(first) != list(second)


@pytest.mark.parametrize(
    ("number", "size", "features", "gradient"),
    [
        ("08", 4, "X", models.mse_gradient),
        ("09", 3, "X", models.log_loss_gradient),
        ("10", 13, "x", models.network_gradient),
    ],
)
def test_gradients_match_the_lessons_cost(number, size, features, gradient):
    names, at = lesson(number), np.random.default_rng(1).normal(size=size)
    assert gdlib.check_gradient(names["gradient"], names["cost"], at).ok
    assert gdlib.check_gradient(
        lambda w: gradient(w, names[features], names["y"]), names["cost"], at
    ).ok


def test_momentum_needs_a_fifth_of_the_steps_on_the_flights():
    names = lesson("08")
    X, y = names["X"], names["y"]
    best, curvatures = np.linalg.lstsq(X, y)[0], np.linalg.eigvalsh(2 * X.T @ X / len(y))

    def steps(rate, update):
        run = gdlib.descend(
            names["gradient"], np.zeros(4), learning_rate=rate, steps=1500, update=update
        )
        assert run.status == "converged"
        return np.flatnonzero(np.abs(run.path - best).max(axis=1) > 1e-6 * best.max())[-1] + 1

    assert 5 * steps(0.85, gdlib.momentum(0.76)) <= steps(
        2 / (curvatures[0] + curvatures[-1]), None
    )


@pytest.mark.parametrize(("size", "rate"), [(1, 0.01), (1, 0.1), (32, 1e-7), (32, 0.1), (512, 0.3)])
@pytest.mark.parametrize("steps", [5, 40, 1000])
def test_a_noisy_run_is_neither_converged_nor_diverged(size, rate, steps):
    names = lesson("08")
    for start in np.zeros(4), np.linalg.lstsq(names["X"], names["y"])[0]:
        run = gdlib.descend(in_batches(size), start, learning_rate=rate, steps=steps)
        assert (run.status, run.verdict[:5]) == ("unfinished", "Noisy")


def test_no_limit_is_quoted_for_batches_or_momentum():
    names = lesson("08")
    for gradient, update in (
        (in_batches(32), None),
        (names["gradient"], gdlib.momentum(0.5)),
    ):
        run = gdlib.descend(gradient, np.zeros(4), learning_rate=1, steps=100, update=update)
        assert run.status == "diverged" and "limit" not in run.verdict


def test_logistic_weights_match_scikit_learn():
    names = lesson("09")
    theirs = LogisticRegression(C=np.inf, tol=1e-12, max_iter=9999).fit(
        names["X"][:, :2], names["y"]
    )
    assert_allclose(names["run"].weights, [*theirs.coef_[0], *theirs.intercept_], rtol=1e-5)


def test_extreme_scores_do_not_overflow():
    X, y = np.array([[1e6], [-1e6]]), np.array([0, 0])
    assert list(models.sigmoid(X[:, 0])) == [1, 0]
    assert models.log_loss(np.ones(1), X, y) == 5e5
    assert models.log_loss_gradient(np.ones(1), X, y) == 5e5


@pytest.mark.parametrize("rate", [0.1, 10, 1e4])
def test_separable_classes_never_converge(rate):
    X, y = models.with_ones(np.array([-2, -1, 1, 3])), np.array([0, 0, 1, 1])
    run = gdlib.descend(lambda w: models.log_loss_gradient(w, X, y), [0, 0], learning_rate=rate)
    assert run.status == "unfinished" and "separates the classes" in run.verdict


@pytest.mark.parametrize("seed", range(10))
def test_four_units_beat_a_line_on_2015(seed):
    names = lesson("10")
    day, temp = names["day"], names["temp"]
    weights = names["train"](models.network_start(4, seed))

    def forecast(days):
        z = ((days - day.mean()) / day.std()).to_numpy()
        return temp.mean() + temp.std() * models.network(weights, z)

    assert names["miss_in_2015"](forecast) < 4.2
