"""Fit a linear model by gradient descent."""

from dataclasses import dataclass
from textwrap import fill
from typing import Any

import numpy as np

from ..descent import Update, momentum, plain
from .inputs import (
    MOST_NUMBERS,
    Array,
    columns,
    features_and_label,
    require_rate,
    starting_weights,
    step_count,
)
from .mse import MSE, Summary
from .rounding import number
from .run import Run, walk
from .verdicts import judge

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
        d = len(self.features)
        if isinstance(X, dict):
            X = np.column_stack(self.pick(X, list(X)))
        elif self.by_name and hasattr(X, "columns"):
            X = X[self.pick(dict(zip(X.columns, X.columns, strict=True)), list(X.columns))]
        elif self.by_name and d > 1 and hasattr(X, "iloc") and X.index.dtype.kind != "i":
            X = [self.pick(X, list(X.index))]  # one row of a table
        elif d > 1 and np.ndim(X) == 1:
            X = [X]
        new = columns(X, "x")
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

    def pick(self, table: Any, keys: list) -> list:
        """The entries of `table` that this model was fitted on, in the same order."""
        named = {str(key): key for key in keys}
        if missing := [name for name in self.features if name not in named]:
            raise ValueError(f"The new data has no column {missing[0]!r}. Add it, or rename one.")
        return [table[named[name]] for name in self.features]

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
    start = np.zeros(width) if start is None else starting_weights(start, width)
    steps = None if steps is None else step_count(steps, width)
    if learning_rate is None:
        mse = MSE(Summary(data, THINNEST), standardize)
        run = self_tuned(mse, start, steps, standardize)
    else:
        require_rate(learning_rate)
        mse = MSE(Summary(data), standardize)
        run = descend_mse(mse, start, learning_rate, 1000 if steps is None else steps)
    by_name = hasattr(X, "columns") or getattr(X, "name", None) is not None
    slopes, intercept = mse.units.line(run.weights)
    return Model(slopes, intercept, data.names[:-1], data.names[-1], run, mse.bowl.limit, by_name)


def curvatures(X: Any, *, standardize: bool = True) -> Array:
    """How sharply the MSE curves in each of its directions, steepest first. No label is needed."""
    any_label = np.arange(len(columns(X, "x")))
    return MSE(Summary(features_and_label(X, any_label)), standardize).bowl.curvatures


@np.errstate(all="ignore")
def descend_mse(mse: MSE, start: Array, rate: float, steps: int, update: Update = plain) -> Run:
    """As `descend`, but the shape of this cost is known, so there is nothing to measure."""
    path = walk(mse.gradient, start, rate, steps, update)
    costs = np.minimum(mse.cost(path), np.finfo(float).max)
    status, verdict = judge(path, mse.bowl, rate, steps, update is plain)
    steepest, flattest = mse.bowl.curvatures[[0, -1]]
    if status == "unfinished" and steepest > 100 * mse.summary.condition * flattest:
        verdict += " Standardizing would help."
    return Run(path, costs, status, verdict)


def self_tuned(mse: MSE, start: Array, steps: int | None, standardize: bool) -> Run:
    """Rate 1 / L, with just enough momentum that the flattest direction does not swing."""
    steepest, flattest = mse.bowl.curvatures.max(), mse.bowl.curvatures.min()
    pace = np.sqrt(flattest / steepest)  # each step removes this fraction of the error
    head_start = np.log1p(np.abs(start).max() / (np.abs(mse.bowl.bottom).max() or 1))
    needed = np.ceil((42 + head_start) / pace)  # e to the -42 is below a float's last digit
    if needed * len(start) > MOST_NUMBERS or pace**2 < THINNEST:
        raise ValueError(
            "The valley of this cost is too thin for descent to reach six digits. "
            + (
                "Some columns are very strongly correlated: leave some out."
                if standardize
                else "The columns are far from zero or differ in scale: use standardize=True."
            )
        )
    taken = int(needed) if steps is None else steps
    run = descend_mse(mse, start, 1 / steepest, taken, momentum((1 - pace) ** 2))
    reached, best = (np.append(*mse.units.line(w)) for w in (run.weights, mse.bowl.bottom))
    if run.status != "converged" or (taken < needed and not np.allclose(reached, best, 1e-6, 0)):
        raise ValueError(
            f"{taken:,} steps are too few for six digits. Leave steps out, or give a "
            "learning_rate to see an unfinished run."
        )
    return run
