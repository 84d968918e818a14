import math
import statistics
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.core.interactiveshell import InteractiveShell

from gdlib import gradient_of
from gdlib.checks.feedback import NOT_TRIED, Feedback, State, untried
from gdlib.checks.gradient.check import check_gradient
from gdlib.running.errors import explain

rng = np.random.default_rng(0)
X = np.column_stack([rng.normal(size=(30, 2)), np.ones(30)])
y = X @ [2, -1, 0.5] + rng.normal(size=30)
AT = [0.5, 1.5, -2]


def squares(X, y):
    return lambda w: 2 * X.T @ (X @ w - y) / len(y), lambda w: np.mean((X @ w - y) ** 2)


def log_loss(X, y):
    y = y > np.median(y)
    return (
        lambda w: X.T @ (1 / (1 + np.exp(-X @ w)) - y) / len(y),
        lambda w: np.mean(np.logaddexp(0, X @ w) - y * (X @ w)),
    )


def network(X, y):
    """One tanh unit for each column, with the weights as a 2-row table."""

    def cost(w):
        return np.mean((np.tanh(X * w[0]) @ w[1] - y) ** 2)

    def gradient(w):
        hidden = np.tanh(X * w[0])
        error = 2 * (hidden @ w[1] - y) / len(y)
        return [error @ (X * (1 - hidden**2)) * w[1], error @ hidden]

    return gradient, cost


def clipped_log_loss(w):
    p = np.clip(1 / (1 + np.exp(-RAW @ w)), 1e-15, 1 - 1e-15)
    return -np.mean(np.log(np.where(y > np.median(y), p, 1 - p)))


gradient, mse = squares(X, y)
RAW = X * [800, 1e-3, 1] + [4200, 0, 0]
RIGHT = {
    "array": (gradient, mse, np.array(AT)),
    "list at integers": (lambda w: list(gradient(w)), mse, [1, 2, 3]),
    "tuple at zero": (lambda w: tuple(gradient(w)), mse, (0, 0, 0)),
    "series": (lambda w: pd.Series(gradient(w)), mse, pd.Series(AT)),
    "minimum": (gradient, mse, np.linalg.lstsq(X, y)[0]),
    "perfect fit": (*squares(RAW, RAW @ AT), AT),
    "raw data": (*squares(RAW, 1e5 * y), AT),
    "log loss": (*log_loss(X, y), AT),
    "clipped log loss": (log_loss(RAW, y)[0], clipped_log_loss, [0, 0, 0]),
    "network": (*network(X, y), [AT, [1, -1, 2]]),
    "offset": (gradient, lambda w: mse(w) + 1e12, AT),
    "offset on log loss": (log_loss(X, y)[0], lambda w: log_loss(X, y)[1](w) + 1e9, AT),
    "offset taken away": (gradient, lambda w: mse(w) + 1e9 - 1e9, AT),
    "single precision": (gradient, lambda w: np.float32(mse(w)), AT),
    "tiny cost": (lambda w: 1e-30 * gradient(w), lambda w: 1e-30 * mse(w), AT),
    "tiny weights": (gradient, mse, [1e-8, -1e-8, 1e-8]),
    "huge weights": (gradient, mse, [1e8, -1e8, 1e8]),
    "mixed weights": (gradient, mse, [1e8, 1e-8, 0]),
    "positive only": (lambda w: 1 / w, lambda w: np.log(w).sum(), [1e-8, 1, 1e8]),
    "raises below zero": (lambda w: 1 / w, math.log, 1e-8),
    "edge of the domain": (lambda p: 1 / (1 - p), lambda p: -math.log(1 - p), 0.9999),
    "wave far out": (math.cos, math.sin, 1e8),
    "narrow step": (lambda w: 1e8 / np.cosh(1e8 * w) ** 2, lambda w: np.tanh(1e8 * w), 0),
    "quartic": (lambda w: 4 * w**3, lambda w: w**4, 1e-8),
    "unused weight": (lambda w: [2 * w[0], 0], lambda w: w[0] ** 2, [1, 1]),
}


def complaint(gradient, cost=mse, at=AT):
    result = check_gradient(gradient, cost, at)
    assert not result.ok
    assert len(result.message) <= 220
    return result.message


@pytest.mark.parametrize("case", RIGHT)
def test_a_right_gradient_passes_and_one_percent_more_does_not(case):
    gradient, cost, at = RIGHT[case]
    assert check_gradient(gradient, cost, at) == Feedback(
        State.RIGHT, "Right. Your gradient matches the measured slopes of the cost."
    )
    assert "% too large" in complaint(lambda w: 1.01 * np.array(gradient(w)), cost, at)


@pytest.mark.slow
@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    model=st.sampled_from([squares, log_loss, network]),
    seed=st.integers(0, 10_000),
    powers=st.lists(st.integers(-8, 8), min_size=1, max_size=4),
    offset=st.sampled_from([0, 1e3, -1e6]),
    data=st.data(),
)
def test_no_right_gradient_is_rejected(model, seed, powers, offset, data):
    rng, units = np.random.default_rng(seed), 10.0 ** np.array(powers)
    gradient, cost = model(rng.normal(size=(20, len(units))) * units, rng.normal(size=20))
    weights = st.lists(st.floats(-3, 3), min_size=len(units), max_size=len(units))
    at = data.draw(weights) / units
    if model is network:
        at = [at, data.draw(weights)]
    result = check_gradient(gradient, lambda w: cost(w) + offset, at)
    assert result.ok, result.message


def no_return(w):
    gradient(w)


def steps_in_place(w):
    w -= 0.1 * gradient(w)
    return gradient(w)


def reuses_its_argument(w):
    w[:] = gradient(w)
    return w


def misspelt(w):
    return X.T @ erors  # noqa: F821


def wrong_way_round(w):
    return np.dot(w, X)


SLIPS = {
    "gradient has its sign flipped. A": [
        lambda w: -gradient(w),
        lambda w: [2 * np.mean((y - X @ w) * x) for x in X.T],
    ],
    "2 times too small. A square's slope brings down a 2, and some books halve the cost": [
        lambda w: gradient(w) / 2,
        lambda w: (X @ w - y) @ X / 30,
    ],
    "2 times too large. A square": [lambda w: 2 * gradient(w), squares(X * 2**0.5, y * 2**0.5)[0]],
    "gradient is exactly 30 times too large. Is that the row count? Did you sum": [
        lambda w: 2 * X.T @ (X @ w - y),
        lambda w: sum(2 * (row @ w - label) * row for row, label in zip(X, y, strict=True)),
    ],
    "30 times too small. Is that the row count?": [
        lambda w: gradient(w) / len(y),
        lambda w: [2 / 30 * np.mean((X @ w - y) * x) for x in X.T],
    ],
    "sign flipped and is exactly 15 times": [
        lambda w: X.T @ (y - X @ w),
        lambda w: -15 * gradient(w),
    ],
    "stray constant factor": [
        lambda w: 2 * X.T @ (X @ w - y) / 29,
        lambda w: 1.0001 * gradient(w),
        lambda w: 1e-12 * gradient(w),
        lambda w: 1e12 * gradient(w),
    ],
    "swapped: [0] holds what belongs in [2]": [
        lambda w: gradient(w)[::-1],
        lambda w: [2 * np.mean((X @ w - y) * x) for x in (1, X[:, 0], X[:, 1])],
    ],
    "Only component [1] is wrong": [
        lambda w: gradient(w) + [0, 1, 0],
        lambda w: [2 * np.mean((X @ w - y) * x) for x in (X[:, 0], 1, 1)],
    ],
    "Only component [2] is exactly 30 times": [
        lambda w: gradient(w) * [1, 1, 30],
        lambda w: [*gradient(w)[:2], 2 * sum(X @ w - y)],
    ],
    "right only at these weights": [
        lambda w: gradient(AT),
        lambda w: list(gradient(np.array(AT))),
    ],
    "does not match the slopes of the cost. At [0.5, 1.5, -2], component [0] is": [
        lambda w: 2 * w * np.mean(X @ w - y),
        np.zeros_like,
    ],
    "but the weights have shape (3,)": [lambda w: gradient(w)[:, None], mse],
    "must return numbers": [lambda w: [X @ w - y, 1, 1], lambda w: "2w"],
    "not finite": [lambda w: gradient(w) / 0, lambda w: np.log(w)],
    "End it with a return": [no_return, lambda w: print(gradient(w))],
    "changes its argument": [steps_in_place, reuses_its_argument],
    "must be a function": [gradient(AT), 3],
    NOT_TRIED.message: [..., lambda w: ..., lambda w: np.array([1, ..., ...])],
    "Look at `return X.T @ erors`. It stops with a NameError": [misspelt],
    "`return np.dot(w, X)`. It stops with a ValueError: shapes (3,) and (30,3) do not": [
        wrong_way_round
    ],
}


@pytest.mark.parametrize(("words", "slip"), [(k, f) for k, ways in SLIPS.items() for f in ways])
def test_each_slip_gets_its_own_message(words, slip):
    assert words in complaint(slip)


def test_a_slip_is_named_even_where_the_gradient_is_zero():
    assert "sign flipped" in complaint(lambda w: -gradient(w), at=RIGHT["minimum"][2])
    assert "2 times too small" in complaint(lambda w: w, lambda w: w**2, 0)


def test_a_gradient_that_is_right_at_one_place_by_luck_is_not_said_to_ignore_its_argument():
    assert "argument" not in complaint(lambda x: 3 * x, lambda x: x**3, 1)


def test_a_flat_bottom_passes():
    assert check_gradient(lambda w: 4 * w**3, lambda w: w**4, 0).ok


def test_one_wrong_number_is_not_taken_for_a_factor():
    assert "At 3, it is 9 but should be 6." in complaint(lambda w: w**2, lambda w: w**2, 3)


def test_a_component_of_a_table_is_named_by_row_and_column():
    gradient, cost, at = RIGHT["network"]
    flips = np.array([[1, 1, 1], [-1, 1, 1]])
    assert "component [1, 0] has its sign" in complaint(lambda w: flips * gradient(w), cost, at)


def test_a_weight_that_the_cost_ignores_must_have_no_slope():
    assert "is 1 but should be 0." in complaint(
        lambda w: [2 * w[0], 1], lambda w: w[0] ** 2, [1, 1]
    )
    assert check_gradient(lambda w: 0, lambda w: 5, 1).ok


@pytest.mark.parametrize(
    ("cost", "words"),
    [
        (lambda w: (X @ w - y) ** 2, "one number, but its result has shape (30,)"),
        (lambda w: None, "cost function gave nothing back"),
        (lambda w: np.log(w).sum(), "cost is not finite"),
        (lambda w: mse(steps_in_place(w)), "cost changes its argument"),
        (lambda w: mse(w) + 1e40, "cannot tell"),
        (lambda w: rng.normal(), "cannot tell"),
    ],
)
def test_trouble_in_the_cost_is_not_blamed_on_the_gradient(cost, words):
    assert words in complaint(gradient, cost)


@pytest.mark.parametrize(
    ("slope", "cost"), [(np.sign, abs), (lambda w: w > 0, lambda w: max(w, 0))]
)
def test_at_a_corner_it_says_that_it_cannot_tell(slope, cost):
    result = check_gradient(slope, cost, 0)
    assert result.state is State.CANNOT_TELL and not result.ok and "corner" in result.message


@pytest.mark.parametrize("at", [3, [1, 2], np.ones((2, 3), dtype=int)])
def test_functions_get_floats_shaped_like_the_weights(at):
    seen = []
    assert check_gradient(lambda w: seen.append(w) or 2 * w, lambda w: np.sum(w**2), at).ok
    assert {(np.shape(w), w.dtype.name, isinstance(w, float)) for w in seen} == {
        (np.shape(at), "float64", np.ndim(at) == 0)
    }


def test_the_readers_weights_are_left_alone():
    at = np.array(AT)
    complaint(steps_in_place, at=at)
    assert list(at) == AT


@pytest.mark.parametrize("at", [[], [1, np.nan], "one"])
def test_unusable_weights_are_refused(at):
    with pytest.raises(ValueError, match="numbers"):
        check_gradient(gradient, mse, at)


def test_feedback_shows_as_its_wrapped_message_and_is_as_true_as_ok():
    assert repr(Feedback(State.RIGHT, "word " * 20)) == "word " * 16 + "word\nword word word"
    assert Feedback(State.RIGHT, "Right.") and not NOT_TRIED


def test_untried_finds_the_dots_wherever_they_are():
    assert all(map(untried, [..., (1, [...]), {"a": ...}, np.array(...), pd.Series([1, ...])]))
    assert not any(map(untried, [None, 0, "...", [], X, pd.Series(["a"]), pd.DataFrame(X), mse]))


@pytest.mark.parametrize(
    "line", ["1 / 0", "table['mass']", "statistics.mean([])", "check_gradient(abs, abs, [])"]
)
def test_an_error_in_a_notebook_cell_is_shown_with_the_readers_line(line, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it
    names = {"table": pd.DataFrame(X), "statistics": statistics, "check_gradient": check_gradient}
    shell = InteractiveShell(ipython_dir=str(tmp_path), user_ns=names)
    shell.run_cell(f"def answer():\n    return {line}")
    with pytest.raises(Exception) as caught:
        shell.user_ns["answer"]()
    message = explain(caught.value)
    assert message.startswith(f"Look at `return {line}`. It stops with a")


def test_an_error_with_no_line_or_text_is_still_explained():
    assert explain(AssertionError()) == "Your code stops with an AssertionError."


@pytest.mark.slow
def test_a_cost_made_jagged_by_rounding_never_blames_a_right_gradient():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 3)), rng.integers(0, 2, 30)

    def cost(w):
        p = 1 / (1 + np.exp(-X @ w))
        return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))

    def gradient(w):
        return X.T @ (1 / (1 + np.exp(-X @ w)) - y) / 30

    messages = [check_gradient(gradient, cost, at).message for at in 6 * rng.normal(size=(40, 3))]
    assert any("jagged" in message for message in messages)
    assert all(m.startswith(("Right", "Finite differences", "Your cost")) for m in messages)


def naive_log_loss(X, y, squeeze):
    def cost(w):
        p = squeeze(1 / (1 + np.exp(-X @ w)))
        return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))

    return lambda w: X.T @ (1 / (1 + np.exp(-X @ w)) - y) / len(y), cost


def rounded_costs(rng):
    """Right gradients, costs that lose digits in different ways, and a size for the weights."""
    X, y = rng.normal(size=(30, 3)), rng.normal(size=30)
    gradient, cost = squares(X, y)
    single = X.astype("float32"), y.astype("float32")
    yield *naive_log_loss(X, y > 0, lambda p: p), rng.choice([1, 3, 8, 15])
    yield *naive_log_loss(X, y > 0, lambda p: np.clip(p, 1e-15, 1 - 1e-15)), 2
    yield *naive_log_loss(X, y > 0, lambda p: np.clip(p, 1e-7, 1 - 1e-7)), 0.7
    yield *naive_log_loss(X, y > 0, np.float32), rng.choice([1, 3])
    yield gradient, lambda w: squares(*single)[1](w.astype("float32")), 3
    yield gradient, lambda w: round(cost(w), int(len(X) / 10)), 1
    yield gradient, lambda w: cost(w) + 1e13 - 1e13, 1
    yield gradient, lambda w: np.mean((X @ w + 1e11 - (y + 1e11)) ** 2), 1


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_no_rounding_inside_a_cost_is_blamed_on_a_right_gradient(seed):
    rng = np.random.default_rng(seed)
    for k, (gradient, cost, size) in enumerate(rounded_costs(rng)):
        result = check_gradient(gradient, cost, size * rng.normal(size=3))
        assert result.state is not State.WRONG, (k, result)


def huber(w):
    return np.where(abs(w) < 5, w**2, 10 * abs(w) - 25).sum()


@pytest.mark.parametrize(
    ("slope", "cost", "words"),
    [
        (np.ones_like, lambda w: abs(w).sum(), "either sign"),
        (np.ones_like, lambda w: np.maximum(w, 0).sum(), "either sign"),
        (lambda w: 3 * w**2, lambda w: (abs(w) ** 3).sum(), "either sign"),
        (lambda w: 2 * w, huber, "large weights"),
        (lambda w: np.clip(2 * w, -9, 9), lambda w: w @ w, "large weights"),
        (lambda w: 10 * np.sign(w), lambda w: huber(w * 100) / 100, "small weights"),
    ],
)
def test_other_signs_and_sizes_are_tried(slope, cost, words):
    assert words in complaint(slope, cost, [1, 2, 3])


def test_a_gradient_that_is_never_reset_is_named_whatever_it_already_holds():
    total = np.full(3, 5.0)

    def adding(w):
        total[:] += gradient(w)
        return total

    assert "adds up" in complaint(adding)
    assert "another result each time" in complaint(lambda w: gradient(w) + rng.normal(size=3))


def test_overflow_is_told_from_other_ways_of_not_being_finite():
    def soft(w):
        return np.exp(1000 * w) / np.exp(1000 * w).sum()

    assert "overflows" in complaint(soft)
    assert "overflows" not in complaint(np.log)


LAYERS = {"W": rng.normal(size=(3, 4)), "b": rng.normal(size=4), "v": rng.normal(size=4)}


def relu_loss(w):
    return (((X @ w["W"] + w["b"]).relu() @ w["v"] - y) ** 2).mean()


@pytest.mark.slow
def test_weights_in_parts_and_a_cost_on_tensors():
    right = gradient_of(relu_loss)
    assert check_gradient(right, relu_loss, LAYERS).ok
    assert check_gradient(right, relu_loss, LAYERS | {"b": np.full(4, -99.0)}).ok  # dead units

    def as_list(w):
        return relu_loss(dict(zip(LAYERS, w, strict=True)))

    assert check_gradient(gradient_of(as_list), as_list, list(LAYERS.values())).ok


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda g: g | {"b": g["b"] / 30}, "Only the gradient for array 'b' is exactly 30 times"),
        (lambda g: g | {"W": g["W"] + 1}, "Only the gradient for array 'W' is wrong"),
        (lambda g: g | {"W": g["W"].T}, "gradient of weights['W'] has shape (4, 3)"),
        (lambda g: {"W": g["W"]}, "for each of ['W', 'b', 'v']"),
    ],
)
@pytest.mark.slow
def test_the_array_that_is_wrong_is_named(spoil, words):
    assert words in complaint(lambda w: spoil(gradient_of(relu_loss)(w)), relu_loss, LAYERS)
