"""The lab that sets a model's RMSE on its training rows beside its RMSE on new ones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ... import models
from ...descent import Array
from ...plots import (
    BLUE,
    INK,
    Axis,
    Marks,
    Panel,
    Shape,
    StepAxis,
    data_dots,
    key,
    line_through,
    one_feature,
)
from ...training import Run, Setup, guarded, whole_number
from .. import Lab, Scene, Slider, descent, run_length, whole_slider
from ..own_code import own_model, wrong_gradient
from ..panels import data_panel, history

RATE = 0.5
MOST_BUMPS = 40
SIZES = [5, 10, 15, 20, 30, 50, 100, 200, 500, 1000]
PENALTIES = [0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]
NEARLY = 1.25  # an RMSE within this factor of another is about as good


class Bumps:
    """A curve made of `count` bumps, for the training rows (x, y). It fits y standardized."""

    def __init__(self, x: Array, y: Array, count: int, ends: tuple[float, float]) -> None:
        self.x, self.y, self.mean, self.scale = x, y, y.mean(), y.std(ddof=1) or 1
        self.centres, self.width = np.linspace(*ends, count), 1.5 * (np.ptp(ends) + 1) / count
        self.X, self.z = self.features(x), (y - self.mean) / self.scale

    def features(self, x: Array) -> Array:
        return np.exp(-(((x[:, None] - self.centres) / self.width) ** 2))

    def rmse_on(self, x: Array, y: Array) -> Callable[[Array], Array]:
        """A function that gives the RMSE at every step of a path, from sums over the rows."""
        X, z = self.features(x), (y - self.mean) / self.scale
        XX, Xz = X.T @ X, X.T @ z

        def rmse(path: Array) -> Array:
            squares = ((path @ XX - 2 * Xz) * path).sum(axis=-1) + z @ z
            return self.scale * np.sqrt(squares.clip(0) / len(z))

        return rmse

    def slope(self, penalty: float, own: Any = None) -> Callable[[Array], Array]:
        """The ridge gradient: the reader's own, or else that of models.py."""
        X, with_zero = models.with_ones(self.X), np.zeros(len(self.centres) + 1)

        def ours(weights: Array) -> Array:
            with_zero[:-1] = weights  # the labels have a mean of 0, so the intercept stays 0
            return models.ridge_gradient(with_zero, X, self.z, penalty)[:-1]

        def yours(weights: Array) -> Array:
            return own(weights, self.X.copy(), self.z.copy(), penalty)

        return guarded(yours, "gradient", self.centres.shape) if own else ours

    def safe_rate(self, penalty: float) -> float:
        steepest = 2 / len(self.z) * np.linalg.eigvalsh(self.X.T @ self.X)[-1] + 2 * penalty
        return min(RATE, 1.5 / steepest)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(Run):
    """A run whose `costs` are the training RMSE."""

    model: Bumps
    validation: Array


def overfit_lab(
    x: Any,
    y: Any,
    x_validation: Any,
    y_validation: Any,
    *,
    seed: int = 0,
    steps: int = 3000,
    gradient: Callable | None = None,
) -> Lab:
    """Fit bumps to a sample of (x, y), and measure them on the validation rows too.

    Your own `gradient(weights, X, y, strength)` drives the run, if you give one.
    """
    data = one_feature(x, y)
    data.standardized()  # refuses a feature that never changes
    (xs, ys), held_out = data.rows().T, one_feature(x_validation, y_validation).rows().T
    n, ends = len(data), (xs.min(), xs.max())
    rows = whole_slider("training rows", min(20, n), np.minimum(SIZES, n))
    count = whole_slider("bumps", 20, range(1, MOST_BUMPS + 1))
    penalty = Slider("penalty", 0.0, PENALTIES)
    sample = whole_slider("sample", whole_number(seed, "seed", 0), range(20))
    length = run_length(steps, MOST_BUMPS)
    if gradient is not None:
        gradient = own_model(gradient, "gradient", "weights, X, y, strength")
    # How well bumps can do on each set of rows: the best of a few fits to all those on offer.
    fits = [Bumps(xs, ys, some, ends) for some in (2, 4, 8, 16)]
    best = [(fit, np.linalg.lstsq(fit.X, fit.z)[0]) for fit in fits]
    possible = [min(fit.rmse_on(*rows)(w) for fit, w in best) for rows in ((xs, ys), held_out)]

    def solve() -> Iterator[Run]:
        some = np.random.default_rng(sample.value).permutation(n)[: rows.value]
        model = Bumps(xs[some], ys[some], count.value, ends)
        fault = gradient and wrong_gradient(
            fits[0].slope(0.5, gradient),
            fits[0].slope(0.5),
            np.array([1.0, 2]),
            ", with two bumps and a penalty of 0.5,",
        )
        training, validation = model.rmse_on(model.x, model.y), model.rmse_on(*held_out)
        slope, rate = model.slope(penalty.value, gradient), model.safe_rate(penalty.value)
        setup = Setup(slope, np.zeros(count.value), rate, length.value, path_costs=training)
        so_far = np.empty(0)
        for run in descent(setup):
            so_far = np.append(so_far, validation(run.path[len(so_far) :]))[: len(run.path)]
            verdict = run.verdict and (fault or compared(run.costs, so_far, *possible))
            yield Fit(run.path, run.costs, run.status, verdict, model=model, validation=so_far)

    def numbers(run: Any, step: int) -> list[str]:
        return [
            f"step {step:,}",
            f"training RMSE {tenths(run.costs[step])}",
            f"validation RMSE {tenths(run.validation[step])}",
            f"largest weight {tenths(abs(run.path[step]).max())}",
        ]

    def paint_curve(run: Any, step: int) -> Marks:
        model, along = run.model, np.linspace(*ends, 150)
        heights = model.mean + model.scale * (model.features(along) @ run.path[step])
        line = line_through(np.column_stack([along, heights]), size=3.5, rim=True, traced=True)
        return [line, data_dots(model.x, model.y, INK, opacity=0.9)]

    behind = data_dots(held_out[0], held_out[1], BLUE, name="validation rows", size=4, opacity=0.3)
    curve = data_panel("the curve", xs, ys, data.names, width=1.5)
    curve.fixed = [key("the curve"), key("training rows", Shape.DOTS, INK, 7), behind]
    curve.paint = if_fitted(paint_curve)

    def build() -> Scene:
        alt = (
            f"A lab with two panels: {data.names[1]} against {data.names[0]} with the curve, and "
            "the training and validation RMSE by step."
        )
        panels = [curve, errors_panel(length.value, held_out[1].std())]
        return Scene(panels, solve, if_fitted(numbers), alt)

    return Lab(build, [], length, [rows, count, penalty, sample])


def if_fitted(show: Callable) -> Callable[[Run, int], list]:
    """There is nothing to show if the reader's gradient gave no run."""
    return lambda run, step: show(run, step) if isinstance(run, Fit) else []


def tenths(value: float) -> str:
    """Two digits, or one decimal if that is more: 0.037, 4.0, 12.5."""
    return f"{value:.1f}" if 1 <= value < 1e6 else f"{value:.2g}"


def compared(training: Array, validation: Array, noise: Array, possible: Any) -> str:
    """What the two errors say at the end. At step 0 the curve is flat, at the training mean.

    A fit to all the rows on offer has an RMSE of `noise` on them, and `possible` on the others.
    """
    ours, theirs = tenths(training[-1]), tenths(validation[-1])
    both = f"The training RMSE is {ours}, and the validation RMSE {theirs}."
    rival = f"A fit to all the rows on offer gets {tenths(possible)}."
    if validation[-1] <= NEARLY * possible:
        return f"Generalizing. {both} {rival}"
    if training[-1] > NEARLY * max(noise, possible) or training[-1] ** 2 > training[0] ** 2 / 2:
        return f"Underfitting. The curve does not follow even the training rows. {both} {rival}"
    if validation[-1] <= NEARLY * training[-1]:
        return f"Falling short. {both} {rival}"
    best = validation.argmin()
    if tenths(validation[best]) != theirs:
        rival = f"That was lowest at step {best:,}, at {tenths(validation[best])}."
    return f"Overfitting. {both} {rival}"


def errors_panel(steps: int, spread: float) -> Panel:
    panel = Panel("the two errors", StepAxis(steps), Axis("RMSE", 0, 1.6 * spread or 1))
    panel.fixed += [key("training RMSE", colour=INK), key("validation RMSE", colour=BLUE)]

    def paint(run: Any, step: int) -> Marks:
        shown = np.arange(step + 1)
        training = history(panel, shown, run.costs[shown], INK)
        return training + history(panel, shown, run.validation[shown], BLUE)

    panel.paint = if_fitted(paint)
    return panel
