"""Fit a linear model by gradient descent."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from textwrap import fill
from typing import Any

import numpy as np

from ..descent import Array, momentum_step, plain, walk
from ..models import mse_gradient
from . import inputs
from .advice import Reach
from .formatting import number
from .guard import quietly
from .inputs import Columns, columns
from .minimum import size
from .motion import Motion, tolerance
from .mse import MSE
from .outcomes import Outcome
from .run import Run, examine, with_advice
from .summary import Summary
from .verdicts import reached

THINNEST = 1e-8  # flattest curvature over steepest; below this, six digits are out of reach
TOO_THIN = "The valley of this cost is too thin for descent to reach six digits."


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted line or plane. Slopes and intercept are in the data's own units."""

    slopes: Array
    intercept: float
    features: list[str]
    label: str
    by_name: bool  # did the features come with names of their own?
    mse: MSE
    judge: Callable[[], Run]

    @property
    def rate_limit(self) -> float:
        return self.mse.bowl.limit

    @cached_property
    def run(self) -> Run:
        """Judged when it is first asked for, since a verdict takes longer than a short fit."""
        return self.judge()

    @quietly
    def predict(self, X: Any) -> Array:
        """A prediction for each row. Columns with names may come in any order."""
        if self.run.status == "diverged":
            raise ValueError(f"This fit cannot predict. {self.run.verdict}")
        new, d = self.read(inputs.spelled_out(X)), len(self.features)
        if len(new.names) != d:
            raise ValueError(
                f"Each row needs one number for each feature ({', '.join(self.features)}), "
                f"but these rows have {len(new.names)}. Give an array of shape (rows, {d})."
            )
        slopes = np.split(self.slopes, len(new.parts))
        total: Any = self.intercept + sum(a @ m for a, m in zip(new.parts, slopes, strict=True))
        if not np.isfinite(total).all():
            new.require_finite()
        return total

    def read(self, X: Any) -> Columns:
        """The new rows: by name where both they and the features have names, else by position."""
        named = list(X.items()) if self.is_a_named_row(X) else inputs.named_columns(X)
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
        inputs.require_same_rows(picked)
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


@quietly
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
    data = inputs.features_and_label(X, y)
    width = len(data.names)
    first = np.zeros(width) if start is None else inputs.starting_weights(start, width)
    steps = None if steps is None else inputs.step_count(steps, width)
    if standardize not in (True, False):
        raise ValueError(f"standardize must be True or False, not {standardize!r}.")
    if learning_rate is None:
        mse = MSE(Summary(data, THINNEST), standardize)
        path = self_tuned(mse, first, steps, standardize)
        judge = partial(converged, mse, path)
    else:
        inputs.require_rate(learning_rate)
        mse = MSE(Summary(data), standardize)
        rate, steps = float(learning_rate), 1000 if steps is None else steps
        path = walk(mse.gradient, first, rate, steps, plain)
        judge = partial(advised, mse, path, rate, steps, standardize)
    del mse.summary.data  # a model must not keep the reader's rows
    return Model(*mse.line(path[-1]), data.names[:-1], data.names[-1], data.named, mse, judge)


def curvatures(X: Any, *, standardize: bool = True) -> Array:
    """How sharply the MSE curves in each of its directions, steepest first. No label is needed."""
    X = inputs.spelled_out(X)
    any_label = np.cos(np.arange(len(columns(X, "x"))))
    return MSE(Summary(inputs.features_and_label(X, any_label)), standardize).bowl.curvatures


def advised(mse: MSE, path: Array, rate: float, steps: int, standardize: bool) -> Run:
    run, changes = examine(mse.setup(path[0], rate, steps), path), {}
    if run.probes and not standardize:
        changes["Use standardize=True"] = MSE(mse.summary, True).setup(path[0], rate, steps)
    return with_advice(run, Reach(changes=changes))


def converged(mse: MSE, path: Array) -> Run:
    needed = Motion(path).steps_to(mse.best, tolerance(path[0], mse.best))
    return Run(
        path, mse.cost(path), "converged", f"Converged. {reached(needed)}", Outcome.CONVERGED
    )


def conjugate_step(X: Array, weights: Array, gradient: Array, rate: float, memory: dict) -> Array:
    """Momentum at its best: go to the lowest point along a way that undoes no earlier step.

    In exact arithmetic only the last way would matter. In a thin valley, rounding needs them all.
    """
    if not 0 < len(memory.get("ways", [])) < len(weights):
        memory["ways"] = memory["changes"] = np.empty((0, len(weights)))
    memory["velocity"] = -(memory["changes"] @ (X @ gradient)) @ memory["ways"]
    way = memory["velocity"] + gradient
    change = X @ way  # in the predictions
    length = np.linalg.norm(change) or 1
    memory["ways"] = np.vstack([memory["ways"], way / length])
    memory["changes"] = np.vstack([memory["changes"], change / length])
    to_the_lowest_point = len(X) / 2 * (gradient / length) @ (way / length)
    return momentum_step(1, weights, gradient, rate * to_the_lowest_point, memory)


@quietly
def self_tuned(mse: MSE, start: Array, steps: int | None, standardize: bool) -> Array:
    """A path that ends at least squares."""
    condition = mse.summary.condition
    if not standardize:
        condition = mse.bowl.curvatures[0] / mse.bowl.curvatures[-1]
    if condition > 1 / THINNEST:
        raise ValueError(
            f"{TOO_THIN} The columns are far from zero or differ in scale: use standardize=True."
        )
    if steps is None:
        path = until_rounding_stops_it(mse, start, 1e-15 * condition)
    else:
        path = conjugate_walk(mse, start, steps)
    arrived = size(path[-1] - mse.best) <= tolerance(start, mse.best)
    if steps is not None and not (arrived and has_six_digits(mse, path[-1])):
        raise ValueError(
            f"{steps:,} steps are too few for six digits. Leave steps out, or give a "
            "learning_rate to see an unfinished run."
        )
    if not arrived:
        raise ValueError(f"{TOO_THIN} Some columns are very strongly correlated: leave some out.")
    return path


def conjugate_walk(mse: MSE, start: Array, steps: int) -> Array:
    gradient = partial(mse_gradient, X=mse.X, y=mse.y)
    return walk(gradient, start, 1, steps, partial(conjugate_step, mse.X))


def until_rounding_stops_it(mse: MSE, start: Array, blur: float) -> Array:
    """Walk in ever longer legs. `blur` is the share of the weights that rounding may spoil."""
    legs, last, scale = [start[None]], np.inf, size(mse.best) or size(start)
    for leg in range(12):
        legs.append(conjugate_walk(mse, legs[-1][-1], min(25 * 3**leg, len(start)))[1:])
        error = size(legs[-1][-1] - mse.best)
        if error <= 1e-14 * scale or last / 2 < error <= max(blur, 1e-10) * scale:
            break
        last = error
    return np.concatenate(legs)


def has_six_digits(mse: MSE, weights: Array) -> bool:
    """Each weight, in the data's own units; or the weights are as close as rounding allows."""
    found, best = (np.append(*mse.line(w)) for w in (weights, mse.best))
    return np.allclose(found, best, 1e-6, 0) or size(weights - mse.best) <= 1e-12 * size(mse.best)
