"""The lab for a linear fit, to one feature or to many."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from ...descent import Array
from ...models import with_ones
from ...plots import (
    GREY,
    Axis,
    Marks,
    Note,
    Panel,
    across,
    cost_map,
    dashed,
    dashes_through,
    dots_at,
    grid,
    key,
    padded,
    path_on,
    thin,
    window,
)
from ...training import (
    MSE,
    Run,
    Setup,
    Summary,
    features_and_label,
    quietly,
    require_function,
    starting_weights,
)
from .. import (
    CONTROLS,
    Lab,
    Rate,
    Scene,
    Switch,
    Work,
    chosen,
    run_length,
    values_of,
    weight_slider,
)
from ..cost_grid import costs_at
from ..linear_model import Linear, in_units, takes_data
from ..own_code import not_run
from ..panels import cost_panel, data_panel, straight, weights_and_cost, weights_panel

MOST_SLIDERS = 200


@quietly  # the reader's cost may have a pole or a hole
def lab(
    x: Any,
    y: Any,
    *,
    learning_rate: float | None = None,
    start: Any = None,
    steps: int = 500,
    standardize: bool = False,
    controls: Sequence[str] = CONTROLS,
    gradient: Callable | None = None,
    cost: Callable | None = None,
    loop: Callable | None = None,
) -> Lab:
    """Watch descent fit y against one feature or several.

    It can run your own `gradient` and `cost`, each a function of (weights, x, y) or of the
    weights alone, or your own `loop(start, x, y, learning_rate, steps)`, which returns the path.
    """
    data = features_and_label(x, y)
    summary, width = Summary(data), len(data.names)
    if width > MOST_SLIDERS:
        raise ValueError(f"A lab shows at most {MOST_SLIDERS} weights. Use gdlib.fit instead.")
    first = np.zeros(width) if start is None else starting_weights(start, width)
    given = {"gradient": gradient, "cost": cost}
    blind = [name for name, f in given.items() if f is not None and not takes_data(f, name)]
    if loop is not None:
        require_function(loop, "loop", "start, x, y, learning_rate, steps")
        if gradient is not None:
            raise ValueError("Your loop finds its own gradient. Give loop= or gradient=, not both.")
    switch = Switch("standardize", bool(standardize), redraws=True)
    length = run_length(steps, width)

    @cache
    def side(standardized: bool) -> Side:
        mse, is_first = MSE(summary, standardized), standardized == switch.first
        names = [f"{name} (standardized)" if standardized else name for name in data.names]
        if standardized and cost and len(np.unique(labels := data.rows()[:, -1])) == 2:
            # The reader's cost may take two labels for classes, which must keep their values.
            classes = features_and_label(in_units(mse)[0], labels)
            mse, names[-1] = MSE(Summary(classes), False), data.names[-1]
        own = [] if blind and not is_first else [cost, gradient, loop]
        return Side(mse, own, first * is_first + 0.0, data.names, names)

    sides = [False, True] if "standardize" in chosen(controls) else [switch.value]
    limits = [MSE(summary, which).bowl.limit for which in sides]
    exact = side(switch.value).limit
    limit = exact or side(switch.value).mse.bowl.limit
    if learning_rate is None:
        learning_rate = float(f"{limit / 4:.1g}")
    rate = Rate(
        learning_rate, min(limit, *limits) / 200, max(limit, *limits) * (3 if exact else 30)
    )

    def setup(standardized: bool) -> Setup:
        now = side(standardized)
        return now.setup(values_of(now.starts), rate.value, length.value)

    def solve() -> Work:
        if blind and switch.value != switch.first:
            return not_run(
                setup(switch.value).start,
                f"Not run. Your {blind[0]} takes only the weights, so it cannot follow the "
                f"switch. Write it as {blind[0]}(weights, x, y), or switch back.",
            )
        return side(switch.value).solve(setup(switch.value))

    def changes() -> dict[str, Setup]:
        can_turn_on = not switch.value and True in sides and not blind
        return {"Turn on standardize": setup(True)} if can_turn_on else {}

    def build() -> Scene:
        now = side(switch.value)
        panels, alt = now.panels(length.value)
        numbers = weights_and_cost(now.weights)
        return Scene(panels, solve, numbers, alt, now.starts, now.limit, changes)

    return Lab(build, [rate], length, [switch], controls)


class Side(Linear):
    """The lab on one side of its switch: that side's units, starting sliders and pictures."""

    def __init__(self, mse: MSE, own: list, start: Array, columns: list, axes: list) -> None:
        super().__init__(mse, *own)
        self.first, self.axes = start, axes
        self.limit = self.bowl.limit if self.bowl else None
        self.weights = ["slope", "intercept"] if len(start) == 2 else [*columns[:-1], "intercept"]
        if len(set(self.weights)) < len(start):
            self.weights = [f"{name} ({j + 1})" for j, name in enumerate(self.weights)]
        self.limits = window(self.mse, start, *self.stars)
        names = [f"starting {name}" for name in self.weights]
        self.starts = list(map(weight_slider, names, self.first, self.limits))

    def panels(self, steps: int) -> tuple[list[Panel], str]:
        label = self.axes[-1]
        if len(self.first) == 2:
            panels = [self.line, self.map]
            alt = f"{label} against {self.axes[0]} with the line, its path on a map of the cost"
        else:
            panels = [
                agreement_panel(*in_units(self.mse, thin(self.mse.summary.n, 250)), label),
                weights_panel(steps, self.weights, self.limits, self.stars.ravel()),
            ]
            alt = f"predicted against actual {label}, each weight by step"
        costs = costs_at(self.cost, np.vstack([self.limits.T, self.first, self.stars]))
        panels.append(cost_panel(steps, costs.min(), costs.max(), len(self.stars) > 0))
        return panels, f"A lab with three panels: {alt}, and the cost by step."

    @cached_property
    def line(self) -> Panel:
        """The data, with the line as it is now and, dashed, as it began."""
        X, y = in_units(self.mse)
        panel = data_panel("the line", X[:, 0], y, self.axes)
        panel.y = Axis(self.axes[1], *padded([y, with_ones(X) @ self.first], 0.12))
        panel.fixed += [dashed(name="start"), key("now")]

        def paint(run: Run, step: int) -> Marks:
            (m0, b0), (m, b) = run.path[0], run.path[step]
            return [dashed(across(panel, [m0, -1, b0])), *straight(panel, [m, -1, b])]

        panel.paint = paint
        return panel

    @cached_property
    def map(self) -> Panel:
        limits = [padded(ends, 0.03) for ends in self.limits]
        if self.own_cost:  # one call for each point, so a long table gets a coarser map
            size = int(np.clip(8000 / self.mse.summary.n**0.5, 25, 91))
            costs = costs_at(self.cost, grid(limits, size))
        else:
            costs = self.cost(grid(limits))
        panel = cost_map(self.weights, limits, costs, self.stars)
        panel.drags = self.starts
        panel.paint = lambda run, step: path_on(panel, run.path, step)
        return panel


def agreement_panel(X: Array, y: Array, label: str) -> Panel:
    """Predicted against actual: a perfect model would put every dot on the diagonal."""
    low, high = padded(y, 0.15)
    diagonal = dashes_through([[low, low], [high, high]], GREY, 1.5)
    axes = Axis(f"actual {label}", low, high), Axis("predicted", low, high)
    panel = Panel("predictions", *axes, [diagonal])

    def paint(run: Run, step: int) -> Marks:
        points = np.column_stack([y, with_ones(X) @ run.path[step]])
        seen = points[panel.holds(points)]
        dots = dots_at(seen, size=4.5, opacity=0.7)
        return [dots if len(seen) else Note("all off the picture", 0.5)]

    panel.paint = paint
    return panel
