"""The lab for a small network of one feature.

A network's weights drift on long after its curve has settled, so it is judged by its fit.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ... import models
from ...descent import Array, momentum
from ...plots import (
    BLUE,
    GOLD,
    GREEN,
    GREY,
    PINK,
    PURPLE,
    SKY,
    Axis,
    Marks,
    Note,
    Panel,
    dashed,
    key,
    line_through,
    one_feature,
)
from ...training import Run, Setup, count, in_words, number
from .. import Lab, Rate, Scene, growing, run_length, whole_slider
from ..panels import cost_at, cost_panel, data_panel, level_line, named

UNITS = [BLUE, GREEN, PURPLE, GOLD, PINK, SKY]
CLEAR = 0.9**2  # of the mean's loss: an RMSE that is a tenth lower


def network_lab(x: Any, y: Any, *, learning_rate: float = 0.1, steps: int = 300) -> Lab:
    """Watch a small network bend to fit y against one feature, with momentum 0.9."""
    data = one_feature(x, y)
    rows, (z, labels) = data.rows(), data.standardized().T
    centre, scale = rows.mean(axis=0), rows.std(axis=0, ddof=1)
    judge = Judge(z, labels, scale[1])
    rate, length = Rate(learning_rate, 0.001, 2), run_length(steps, 3 * len(UNITS) + 1)
    units = whole_slider("hidden units", 4, range(1, len(UNITS) + 1))
    seed = whole_slider("starting seed", 0, range(40))
    along = np.linspace(z.min(), z.max(), 80)
    xs = centre[0] + scale[0] * along

    def loss(weights: Array) -> float:
        residuals = labels - models.network(weights, z)
        return residuals @ residuals / len(z)

    def solve() -> Iterator[Run]:
        gradient = partial(models.network_gradient, x=z, y=labels)
        start = models.network_start(units.value, seed.value)
        setup = Setup(gradient, start, rate.value, length.value, momentum(0.9), loss)
        run = yield from growing(setup)
        yield judge.judged(run, length.value)

    def curve(weights: Array) -> Array:
        return np.column_stack([xs, centre[1] + scale[1] * models.network(weights, along)])

    def paint_curve(run: Run, step: int) -> Marks:
        now = curve(run.path[step])
        start = dashed(curve(run.path[0]))
        marks: Marks = [start, line_through(now, size=4, rim=True, traced=True)]
        return marks if whole.holds(now).any() else [*marks, Note("the curve is off the picture")]

    def paint_shares(run: Run, step: int) -> Marks:
        a, c, m, _ = models.layers(run.path[step])
        lines = scale[1] * m[:, None] * np.tanh(np.outer(a, along) + c[:, None])
        pairs = zip(lines, UNITS, strict=False)
        return [line_through(np.column_stack([xs, line]), colour) for line, colour in pairs]

    def numbers(run: Run, step: int) -> list[str]:
        weights, ran_away = run.path[step], run.status == "diverged"
        rmse = named("RMSE", scale[1] * np.sqrt(loss(weights)), ran_away)
        largest = named(f"largest of {len(weights)} weights", abs(weights).max(), ran_away)
        return [f"step {step:,}", cost_at(run, step, "loss"), rmse, largest]

    whole = data_panel("the network", rows[:, 0], rows[:, 1], data.names, width=1.3)
    whole.fixed += [dashed(name="start"), key("now")]
    whole.paint = paint_curve
    half = 0.75 * (whole.y.high - whole.y.low)
    share, zero = Axis("what it adds", -half, half), level_line(whole.x, 0, "", GREY)
    shares = Panel("each unit's share", whole.x, share, [zero], paint_shares)

    def build() -> Scene:
        losses = cost_panel(length.value, max(0.9 * judge.best, 1e-4), 12, name="loss")
        losses.fixed.append(level_line(losses.x, judge.good, "a good fit", GREEN))
        alt = (
            f"A lab with three panels: {data.names[1]} against {data.names[0]} with the network's "
            "curve, each unit's share of it, and the loss by step."
        )
        return Scene([whole, shares, losses], solve, numbers, alt)

    return Lab(build, [rate], length, [units, seed])


class Judge:
    """Sets a loss between two others: the mean's, and a far more flexible curve's."""

    def __init__(self, x: Array, y: Array, scale: float) -> None:
        self.x, self.y, self.scale, self.flat = x, y, scale, np.var(y)
        degree = min(12, len(np.unique(x)) // 4 + 1)
        curve = np.polynomial.Chebyshev.fit(x, y, degree, full=True)[0]
        # A curve with many weights also fits a little of the noise, which is not owed.
        self.best = min(np.sum((y - curve(x)) ** 2) / max(len(y) - degree - 1, 1), self.flat)
        # Go 95% of the way from the mean to that curve, and beat the mean clearly.
        self.good = min(self.best + 0.05 * (self.flat - self.best), CLEAR * self.flat)

    def rmse(self, loss: float) -> str:
        return number(self.scale * np.sqrt(loss))

    @cached_property
    def one_is_too_few(self) -> bool:
        """Does even the best single step, at any place and steepness, fall well short?"""
        places = np.quantile(self.x, np.linspace(0, 1, 21))
        steps = (np.tanh(a * (self.x - c)) for a in np.geomspace(0.1, 50, 10) for c in places)
        explained = max(np.corrcoef(step, self.y)[0, 1] ** 2 for step in steps)
        return self.flat * (1 - explained) > 1.2 * self.good

    def judged(self, run: Run, steps: int) -> Run:
        losses = run.costs
        if len(losses) <= steps or not losses[-1] <= max(100 * self.flat, losses[0]):
            verdict = f"Diverged. The loss rose from {number(losses[0])} to {in_words(losses[-1])}."
            return replace(run, status="diverged", verdict=verdict)
        verdict = (
            f"{self.opening(losses, run.weights)} The RMSE is {self.rmse(losses[-1])}. The mean "
            f"alone gets {self.rmse(self.flat)}, and a flexible curve {self.rmse(self.best)}."
        )
        return replace(run, verdict=verdict)

    def opening(self, losses: Array, weights: Array) -> str:
        late = losses[-2 - len(losses) // 4 :]
        if losses[-1 - len(losses) // 20 :].max() < self.good:  # not one lucky swing
            return "Good fit."
        if min(self.best, losses[-1]) >= CLEAR * self.flat:
            return "No clear pattern."
        if len(models.layers(weights)[0]) == 1 and self.one_is_too_few:
            return "Too few units. One unit makes one step, and no single step fits these data."
        if (late - np.minimum.accumulate(late)).max() > 0.01 * late.min():
            return "Not settled. The loss still swings up and down."
        if len(losses) > 50 and late[0] - late[-1] < 0.02 * late[-1]:
            steps = count(len(late) - 1, "step")
            return f"Stuck on a plateau. The loss fell by under 2% in the last {steps}."
        return "Still crawling."
