"""Fit a linear model by gradient descent."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from textwrap import fill
from typing import Any

import numpy as np

from ..descent import Array, Update, momentum_step, walk
from ..models import mse_gradient
from .advice import Reach
from .bowl import size, tolerance
from .findings import Outcome
from .inputs import (
    MOST_NUMBERS,
    Columns,
    columns,
    features_and_label,
    named_columns,
    require_rate,
    require_same_rows,
    starting_weights,
    step_count,
)
from .mse import MSE
from .rounding import number
from .run import Run, examine, with_advice
from .summary import Summary
from .verdicts import reached

THINNEST = 1e-8  # flattest curvature over steepest; below this, six digits are out of reach


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted line or plane. Slopes and intercept are in the data's own units."""

    slopes: Array
    intercept: float
    features: list[str]
    label: str
    run: Run
    rate_limit: float
    by_name: bool  # did the features come with names of their own?

    def predict(self, X: Any) -> Array:
        """A prediction for each row. Columns with names may come in any order."""
        if self.run.status == "diverged":
            raise ValueError(f"This fit cannot predict. {self.run.verdict}")
        new, d = self.read(X), len(self.features)
        if len(new.names) != d:
            raise ValueError(
                f"Each row needs one number for each feature ({', '.join(self.features)}), "
                f"but these rows have {len(new.names)}. Give an array of shape (rows, {d})."
            )
        slopes = np.split(self.slopes, len(new.parts))
        with np.errstate(all="ignore"):
            total = self.intercept + sum(a @ m for a, m in zip(new.parts, slopes, strict=True))
        if not np.isfinite(total).all():
            new.require_finite()
        return np.asarray(total)

    def read(self, X: Any) -> Columns:
        """The new rows: by name where both they and the features have names, else by position."""
        named = list(X.items()) if self.is_a_named_row(X) else named_columns(X)
        if named is None or not (self.by_name or isinstance(X, dict)):
            one_row = len(self.features) > 1 and columns(X, "x").names[1:] == [] and np.ndim(X) == 1
            return columns([X] if one_row else X, "x")
        titles = [str(title) for title, _ in named]
        for name in self.features:
            if titles.count(name) != 1:
                raise ValueError(
                    f"The new data needs one column called {name!r}, but it has "
                    f"{', '.join(map(repr, titles[:10]))}. Add it, or rename one."
                )
        picked = {name: named[titles.index(name)][1] for name in self.features}
        require_same_rows(picked)
        return columns(picked, "x")

    def is_a_named_row(self, X: Any) -> bool:
        """A pandas Series may be a column, or one row with the columns' names as its index."""
        if not hasattr(X, "iloc") or X.ndim != 1 or not self.by_name:
            return False
        if len(self.features) == 1 and str(X.name) == self.features[0]:
            return False
        if X.index.dtype.kind in "iu":  # numbers are names only if the features' names are numbers
            return len(self.features) > 1 and set(self.features) <= set(map(str, X.index))
        return len(self.features) > 1 or self.features[0] in X.index

    def __repr__(self) -> str:
        if self.run.status == "diverged":
            return fill(self.run.verdict, 88)
        terms = [
            f"    {'-' if slope < 0 else '+'} {number(abs(slope), 6)} × {name}"
            for name, slope in zip(self.features, self.slopes, strict=True)
        ]
        first = f"{self.label} = {number(self.intercept, 6)}"
        return "\n".join([first, *terms, fill(self.run.verdict, 88)])


def fit(
    X: Any,
    y: Any,
    *,
    standardize: bool = True,
    learning_rate: float | None = None,
    steps: int | None = None,
    start: Any = None,
) -> Model:
    """Descend the mean squared error of y against X.

    With a `learning_rate` this is the textbook loop. Without one it picks its own
    settings, and returns least squares to six digits or says why it cannot.
    """
    data = features_and_label(X, y)
    width = len(data.names)
    first = np.zeros(width) if start is None else starting_weights(start, width)
    steps = None if steps is None else step_count(steps, width)
    if not isinstance(standardize, bool | np.bool_) and standardize not in (0, 1):
        raise ValueError(f"standardize must be True or False, not {standardize!r}.")
    if learning_rate is None:
        mse = MSE(Summary(data, THINNEST), standardize)
        run = self_tuned(mse, first, steps, standardize)
    else:
        require_rate(learning_rate)
        mse = MSE(Summary(data), standardize)
        steps = step_count(1000, width) if steps is None else steps
        run = at_a_rate(mse, first, float(learning_rate), steps, standardize)
    slopes, intercept = mse.units.line(run.path[-1])
    limit = standardized_limit(mse.summary) if standardize else mse.bowl.limit
    by_name = hasattr(X, "columns") or named_columns(X) is not None
    return Model(slopes, intercept, data.names[:-1], data.names[-1], run, limit, by_name)


def standardized_limit(summary: Summary) -> float:
    """2 / L, where the curvature is 2 for the intercept and follows the correlations for slopes."""
    n = len(summary.data)
    return float(2 / max(2, 2 * summary.steepest * (n - 1) / n))


def curvatures(X: Any, *, standardize: bool = True) -> Array:
    """How sharply the MSE curves in each of its directions, steepest first. No label is needed."""
    any_label = np.cos(np.arange(len(columns(X, "x"))))
    return MSE(Summary(features_and_label(X, any_label)), standardize).bowl.curvatures


def at_a_rate(mse: MSE, start: Array, rate: float, steps: int, standardize: bool) -> Run:
    run = examine(mse.setup(start, rate, steps))
    changes = {}
    if run.wants_advice and not standardize:
        changes["Use standardize=True"] = MSE(mse.summary, True).setup(start, rate, steps)
    return with_advice(run, Reach(changes=changes))


def tuned_momentum(
    X: Array, weights: Array, gradient: Array, learning_rate: float, memory: dict
) -> Array:
    """Momentum, with the best beta and rate worked out at each step: conjugate gradients."""
    last = memory.get("gradient", gradient)
    memory["gradient"] = gradient
    beta = max(gradient @ (gradient - last), 0) / (last @ last or 1)
    velocity = beta * memory.get("velocity", 0) + gradient
    change = X @ velocity
    curvature = 2 / len(X) * (change @ change)
    to_the_lowest_point = gradient @ velocity / curvature if curvature else 0
    return momentum_step(beta, weights, gradient, learning_rate * to_the_lowest_point, memory)


@np.errstate(all="ignore")
def self_tuned(mse: MSE, start: Array, steps: int | None, standardize: bool) -> Run:
    """Descend until the weights are least squares."""
    condition = mse.summary.condition
    if not standardize:
        condition = mse.bowl.curvatures[0] / mse.bowl.curvatures[-1]
    if condition > 1 / THINNEST:
        raise too_thin("The columns are far from zero or differ in scale: use standardize=True.")
    gradient, update = partial(mse_gradient, X=mse.X, y=mse.y), partial(tuned_momentum, mse.X)
    if steps is None:
        path = until_rounding_stops_it(gradient, start, update, mse.best, 1e-15 * condition)
    else:
        path = walk(gradient, start, 1, steps, update)
    too_far = np.abs(path - mse.best).max(axis=1) > tolerance(start, mse.best)
    if steps is not None and (too_far[-1] or not has_six_digits(mse, path[-1])):
        raise ValueError(
            f"{steps:,} steps are too few for six digits. Leave steps out, or give a "
            "learning_rate to see an unfinished run."
        )
    if too_far[-1]:
        raise too_thin("Some columns are very strongly correlated: leave some out.")
    needed = np.flatnonzero(too_far).max(initial=-1) + 1
    verdict = f"{Outcome.CONVERGED.value}. {reached(needed)}"
    return Run(path, mse.cost(path), "converged", verdict, Outcome.CONVERGED)


def until_rounding_stops_it(
    gradient: Callable, start: Array, update: Update, best: Array, blur: float
) -> Array:
    """Walk in ever longer legs. With exact arithmetic, one step for each weight would do.

    `blur` is the share of the weights' size by which rounding may keep them from `best`.
    """
    legs, steps, last = [start[None]], min(len(start), 25), np.inf
    scale = size(best) or size(start)
    while 2 * steps * len(start) <= MOST_NUMBERS:
        legs.append(walk(gradient, legs[-1][-1], 1, steps, update)[1:])
        error = size(legs[-1][-1] - best)
        if error <= 1e-14 * scale or last / 2 < error <= max(blur, 1e-10) * scale:
            break
        steps, last = 2 * steps, error
    return np.concatenate(legs)


def has_six_digits(mse: MSE, weights: Array) -> bool:
    """Each weight, in the data's own units; or the weights are as close as rounding allows."""
    found, best = (np.append(*mse.units.line(w)) for w in (weights, mse.best))
    return np.allclose(found, best, 1e-6, 0) or size(weights - mse.best) <= 1e-12 * size(mse.best)


def too_thin(cure: str) -> ValueError:
    return ValueError(
        f"The valley of this cost is too thin for descent to reach six digits. {cure}"
    )
