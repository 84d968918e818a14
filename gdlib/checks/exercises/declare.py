"""What an exercise is made of, and the small made-up inputs that the exercises share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...models import with_ones
from ...training.inputs import Array


@dataclass
class Exercise:
    """`right` is a number, or a function to try on `cases`. Each dict is keyed by a message."""

    right: Any = None
    cases: list[tuple] = field(default_factory=list)
    slips: dict[str, Any] = field(default_factory=dict)  # wrong answers, in the form of `right`
    traps: dict[str, tuple] = field(default_factory=dict)  # cases that catch a nearly right answer
    rules: dict[str, Any] = field(default_factory=dict)  # (result, *case) -> is it broken?
    errors: dict[str, str] = field(default_factory=dict)  # text of an exception -> a hint
    tolerance: float = 1e-6
    keeps_input: bool = False  # must the last input be left as it was?


def floats(*values: Any) -> Array:
    return np.array(values, dtype=float)


def described(text: str, function: Callable) -> Callable:
    """A function as an input, with the words that stand for it in a message."""
    function.__doc__ = text
    return function


# Weights, features and labels. No two sizes are equal, so mixing them up always shows.
LINES = [
    (floats(2, -1), floats(1, 3, 4), floats(2, 9, 5)),
    (floats(-0.5, 3), floats(-2, 0.5, 1, 6, 7), floats(4, 1, -3, 8, 2.5)),
]
TABLES = [
    (floats(2, -1, 3), with_ones(floats([1, 4], [3, 0], [4, 2], [0, 7])), floats(2, 9, 5, 1)),
    (floats(0.5, -2), with_ones(floats(-2, 0.5, 1, 6, 7)), floats(4, 1, -3, 8, 2.5)),
]
SHAPES = {
    "matmul|not aligned|broadcast": "Have rows and features been confused? X is (rows, weights), "
    "so X @ weights has a number for each row, and X.T @ residuals has one for each weight."
}
NO_RATE = "The learning rate is not used. A step is the learning rate times the slope."
UPHILL = "Your steps go uphill. The slope points up, so subtract it."
REPLACED = "The step replaces the old value instead of changing it. Did you type =- for -= ?"
N_NOT_N_MINUS_1 = "Close, but your deviation divides by n. For n - 1, NumPy needs std(ddof=1)."


def walked(step: Callable, start: Any, steps: int) -> list:
    """The start, and each result of applying `step` to the one before."""
    path = [start]
    for _ in range(steps):
        path.append(step(path[-1]))
    return path
