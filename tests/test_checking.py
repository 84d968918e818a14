"""Each slip, written two ways as a learner might, gets its own message."""

import numpy as np
import pandas as pd
import pytest

from gdlib import check
from gdlib.checks.exercises import EXERCISES


def miss(w, x, y):
    return y - (w[0] * x + w[1])


def grad(w, x, y):
    return np.array([-2 * np.mean(miss(w, x, y) * x), -2 * np.mean(miss(w, x, y))])


def ones(X):
    return np.c_[X, np.ones(len(X))]


def sd(X):
    return X.std(axis=0, ddof=1)


def minus_typo(m, b, x, y, rate):
    per_m, per_b = grad([m, b], x, y)
    m = -rate * per_m
    b = -rate * per_b
    return m, b


def in_turn(m, b, x, y, rate):
    m -= rate * grad([m, b], x, y)[0]
    b -= rate * grad([m, b], x, y)[1]
    return m, b


def in_turn_in_a_loop(m, b, x, y, rate):
    w = [m, b]
    for j in range(2):
        w[j] = w[j] - rate * grad(w, x, y)[j]
    return w


def nudging(copy):
    def answer(cost, w):
        slopes = []
        for j in range(len(w)):
            up, down = copy(w), copy(w)
            up[j] += 1e-5
            down[j] -= 1e-5
            slopes.append((cost(up) - cost(down)) / 2e-5)
        return slopes

    return answer


def nudge_like(cost, w):
    slopes = np.zeros(len(w))
    for j in range(len(w)):
        nudge = np.zeros_like(w)
        nudge[j] = 1e-6
        slopes[j] = (cost(w + nudge) - cost(w)) / 1e-6
    return slopes


def raw_adam(gradients, rate):
    v = s = 0
    for g in gradients:
        v, s = 0.9 * v + 0.1 * g, 0.999 * s + 0.001 * g * g
    return -rate * v / (s**0.5 + 1e-8)


def fading(values, beta):
    return pd.Series([0, *values]).ewm(alpha=1 - beta, adjust=False).mean().iloc[-1]


def sigmoid(s):
    return 1 / (1 + np.exp(-s))


SLIPS = {
    ("line-gradient", "x is left out"): [
        lambda w, x, y: [-2 * np.mean(miss(w, x, y))] * 2,
        lambda w, x, y: tuple(2 / len(x) * sum(w[0] * x + w[1] - y) for _ in w),
    ],
    ("line-gradient", "multiplied by the weights"): [
        lambda w, x, y: -2 / len(y) * miss(w, x, y).sum() * w,
        lambda w, x, y: [np.mean(-2 * miss(w, x, y) * weight) for weight in w],
    ],
    ("line-gradient", "the cost, not its gradient"): [
        lambda w, x, y: np.mean(miss(w, x, y) ** 2),
        lambda w, x, y: np.full(2, miss(w, x, y) @ miss(w, x, y) / len(y)),
    ],
    ("line-gradient", "3 times too large, and there are 3 rows"): [
        lambda w, x, y: -2 * ones(x).T @ miss(w, x, y),
        lambda w, x, y: [-2 * sum(miss(w, x, y) * x), -2 * sum(miss(w, x, y))],
    ],
    ("one-step", "=- for -="): [minus_typo, lambda m, b, x, y, r: -r * grad([m, b], x, y)],
    ("one-step", "from the new value of the first"): [in_turn, in_turn_in_a_loop],
    ("safe-cost", "(n, 1) against"): [
        lambda p, y: np.mean((y - p) ** 2),
        lambda p, y: np.square(p - y.reshape(-1, 1)).mean(),
    ],
    ("halved-gradient", "rows and features been confused"): [
        lambda w, X, y: -X.T @ (y - X @ w) / X.shape[1],
        lambda w, X, y: -X @ (y - X @ w) / len(y),
    ],
    ("prepare-rows", "ones was standardized"): [
        lambda new, X: (ones(new) - ones(X).mean(axis=0)) / sd(ones(X)),
        lambda new, X: (ones(new) - np.append(X.mean(0), 1)) / np.append(sd(X), 1),
    ],
    ("predict-grade", "left unscaled"): [
        lambda new, r, x, y: r * new * sd(y) + y.mean(),
        lambda new, r, x, y: np.polyval([r, 0], new),
    ],
    ("own-units", "still in standardized units"): [
        lambda r, x, y: [r, y.mean() - r * x.mean()],
        lambda r, x, y: (r, 0.0),
    ],
    ("numeric-gradient", "integer array"): [nudging(np.copy), nudge_like],
    ("batch-gradient", "divided by n,"): [
        lambda w, X, y, rows: -2 / len(y) * X[rows].T @ (y[rows] - X[rows] @ w),
        lambda w, X, y, rows: sum(2 * (X[i] @ w - y[i]) * X[i] for i in rows) / X.shape[0],
    ],
    ("one-epoch", "no shuffle"): [
        lambda n, size, rng: [list(range(i, min(i + size, n))) for i in range(0, n, size)],
        lambda n, size, rng: np.split(np.arange(n), range(size, n, size))[::-1],
    ],
    ("shrinking-rate", "restarts each epoch"): [
        lambda rate, epoch, batch, per: rate / (1 + batch / 100),
        lambda rate, epoch, batch, per: 100 * rate / (100 + (epoch * per + batch) % per),
    ],
    ("adam-move", "without its bias correction"): [
        raw_adam,
        lambda g, rate: -rate * fading(g, 0.9) / np.sqrt(fading(g**2, 0.999)),
    ],
    ("safe-loss", "log(0)"): [
        lambda s, y: -np.mean(y * np.log(sigmoid(s)) + (1 - y) * np.log(1 - sigmoid(s))),
        lambda s, y: -(y @ np.log(sigmoid(s)) + (1 - y) @ np.log(sigmoid(-s))) / len(y),
    ],
    ("small-start", "units start equal"): [
        lambda units, rng: np.zeros(3 * units + 1),
        lambda units, rng: [*np.repeat(rng.uniform(-1, 1, 3), units), 0],
    ],
}


@pytest.mark.parametrize("way", [0, 1])
@pytest.mark.parametrize(("name", "words"), SLIPS)
def test_a_slip_is_named(name, words, way):
    feedback = check(name, SLIPS[name, words][way])
    assert not feedback.ok and words in feedback.message


@pytest.mark.parametrize("name", EXERCISES)
def test_no_declared_slip_is_right_or_hides_another(name):
    for message, slip in EXERCISES[name].slips.items():
        assert check(name, slip).message == message


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("line-gradient", lambda w, x, y: tuple(grad(w, x, y))),
        ("line-gradient", lambda w, x, y: pd.Series(grad(w, x, y))),
        ("numeric-gradient", nudging(lambda w: [float(v) for v in w])),
        ("measure-slope", lambda f, x, h: (f(x + h) - f(x - h)) / (2 * h)),
        ("one-epoch", lambda n, k, rng: iter(np.array_split(rng.permutation(n), -(-n // k)))),
        ("small-start", lambda units, rng: np.linspace(-1, 1, 3 * units + 1)),
        ("outside-range", lambda v, column: not (min(column) <= v <= max(column))),
        ("safe-loss", lambda s, y: -np.mean(np.log(np.where(y, sigmoid(s), sigmoid(-s))))),
        ("matrix-by-hand", (7.0, 13, 2)),
        ("fourth-step", 0.05),
    ],
)
def test_other_right_ways_pass(name, answer):
    assert check(name, answer).ok


def test_changing_the_input_matters_only_where_the_exercise_says_so():
    def never_restored(cost, w):
        slopes = nudging(lambda w: w + 0.0)(cost, w)
        w += 1
        return slopes

    assert check("kilograms", lambda grams: np.divide(grams, 1000, out=grams)).ok
    assert "changes" in check("numeric-gradient", never_restored).message


def test_a_fixed_nudge_is_not_any_nudge():
    assert "fixed" in check("measure-slope", lambda f, x, h: (f(x + 1e-3) - f(x)) / 1e-3).message


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (
            lambda g: g / 100,
            "6100], the answer is [3.25, 0.5, 6.1], but yours is [32.5, 5, 61]",
        ),
        (lambda g: (g / 1000)[:, None], "(n, 1)"),
        (lambda g: g[7], "g[7]"),
        (lambda g: print(g), "return"),
        (lambda g: g / ..., "Not tried yet"),
        (lambda g: "heavy", "yours is 'heavy'"),
        (lambda: 1, "as in the starter"),
        (lambda g: g ^ 2, "**, not"),
        (lambda g: g.mean, "brackets"),
        (3.25, "function itself"),
    ],
)
def test_other_troubles(answer, words):
    feedback = check("kilograms", answer)
    assert not feedback.ok and words in feedback.message


def test_a_misspelt_name():
    with pytest.raises(ValueError, match="Did you mean 'kilograms'"):
        check("kilogram", 1)
