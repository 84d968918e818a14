"""The lab for a linear fit, to one feature or to many."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from ..descent import Array
from ..models import with_ones
from ..plots.limits import grid, padded, shown_rows, thin, window
from ..training.advice import Reach
from ..training.guard import require_function
from ..training.inputs import features_and_label, starting_weights
from ..training.mse import MSE, Summary
from ..training.run import Run, with_advice
from .controls import Rate, Slider, Switch, run_length, weight_slider
from .frame import CONTROLS, Lab, chosen
from .ground import heights_of
from .linear import Blamed, Linear, in_units, takes_data
from .maps import cost_map, path_on
from .marks import Panel
from .own_code import not_run
from .panels import agreement_panel, cost_panel, line_panel, weights_and_cost, weights_panel
from .recipes import recipe
from .scene import Scene

MOST_SLIDERS = 200


@recipe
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
    summary = Summary(features_and_label(x, y))
    width = len(summary.mean)
    if width > MOST_SLIDERS:
        raise ValueError(f"A lab shows at most {MOST_SLIDERS} weights. Use gdlib.fit instead.")
    first = np.zeros(width) if start is None else starting_weights(start, width)
    given = {"gradient": gradient, "cost": cost}
    blind = [name for name, f in given.items() if f is not None and not takes_data(f, name)]
    if loop is not None:
        require_function(loop, "loop", "start, x, y, learning_rate, steps")
        if gradient is not None:
            raise ValueError("Your loop finds its own gradient. Give loop= or gradient=, not both.")
    switch, length = Switch("standardize", bool(standardize), True), run_length(steps, width)

    @cache
    def side(standardized: bool) -> Side:
        mse, is_first = MSE(summary, standardized), standardized == switch.first
        if is_first:
            return Side(Linear(mse, cost, gradient, loop), first, standardized)
        model = Linear(mse, None, None, None) if blind else Linear(mse, cost, gradient, loop)
        return Side(model, 0 * first, standardized)

    sides = [False, True] if "standardize" in chosen(controls) else [switch.value]
    limits = {which: MSE(summary, which).bowl.limit for which in sides}
    limit = side(switch.value).limit or limits[switch.value]
    if learning_rate is None:
        learning_rate = float(f"{limit / 4:.1g}")
    highest = 3 * max(limit, *limits.values()) * (1 if side(switch.value).limit else 10)
    rate = Rate(learning_rate, min(limit, *limits.values()) / 200, highest)

    def solve() -> Run:
        now = side(switch.value)
        if blind and switch.value != switch.first:
            return not_run(
                now.start,
                f"Not run. Your {blind[0]} takes only the weights, so it cannot follow the "
                f"switch. Write it as {blind[0]}(weights, x, y), or switch back.",
            )
        return now.model.solve(now.start, rate.value, length.value)

    def advise(run: Run, reach: Reach) -> Run:
        if isinstance(run, Blamed):
            return side(switch.value).model.with_help(run)
        if run.wants_advice and not switch.value and True in sides and not blind:
            other = side(True).model.setup(side(True).start, rate.value, length.value)
            reach = replace(reach, changes={"Turn on standardize": other})
        return with_advice(run, reach)

    def build() -> Scene:
        now = side(switch.value)
        panels, alt = now.panels(length.value)
        numbers = weights_and_cost(now.weights)
        return Scene(panels, solve, numbers, alt, now.starts, now.limit, advise)

    return Lab(build, [rate], length, [switch], controls)


class Side:
    """The lab on one side of its switch: that side's units, starting sliders and pictures."""

    def __init__(self, model: Linear, start: Array, standardized: bool) -> None:
        self.model, self.limit = model, model.bowl.limit if model.bowl else None
        names = model.mse.summary.data.names
        self.names = [f"{name} (standardized)" if standardized else name for name in names]
        self.weights = ["slope", "intercept"] if len(start) == 2 else [*names[:-1], "intercept"]
        if len(set(self.weights)) < len(start):
            self.weights = [f"{name} ({j + 1})" for j, name in enumerate(self.weights)]
        self.stars = model.best[None] if np.isfinite(model.lowest) else np.empty((0, len(start)))
        self.limits = window(model.mse, start, *self.stars)
        places = zip(self.weights, start, self.limits, strict=True)
        self.starts: list[Slider] = [weight_slider(f"starting {n}", *rest) for n, *rest in places]
        self.first = start

    @property
    def start(self) -> Array:
        return np.array([slider.value for slider in self.starts])

    def panels(self, steps: int) -> tuple[list[Panel], str]:
        model, data = self.model, self.model.mse.summary.data
        if len(self.first) == 2:
            X, y = in_units(model.mse, shown_rows(*data.rows().T))
            panels = [line_panel(X[:, 0], y, self.names, self.first), self.map]
            alt = "{1} against {0} with the line so far, its path on a map of the cost"
        else:
            X, y = in_units(model.mse, thin(len(data), 250))
            panels = [
                agreement_panel(with_ones(X).dot, y, self.names[-1]),
                weights_panel(steps, self.weights, self.limits, self.stars.ravel()),
            ]
            alt = "predicted against actual {1}, each weight by step"
        costs = heights_of(model.cost, np.array([*self.limits.T, self.first, model.best]))
        low = model.lowest if len(self.stars) else costs.min()
        panels.append(cost_panel(steps, low, costs.max(), is_lowest=bool(len(self.stars))))
        alt = alt.format(self.names[0], self.names[-1])
        return panels, f"A lab with three panels: {alt}, and the cost by step."

    @cached_property
    def map(self) -> Panel:
        model, limits = self.model, np.array([padded(ends, 0.03) for ends in self.limits])
        if model.own_cost:  # one call for each point, so a long table gets a coarser map
            points = grid(limits, int(np.clip(8000 / len(model.data[1]) ** 0.5, 25, 91)))
            heights = heights_of(model.cost, points)
        else:
            points = grid(limits, 141)
            heights = model.cost(points)
        panel = cost_map(self.weights, points, heights, self.stars)
        panel.drags = tuple(slider.name for slider in self.starts)
        panel.paint = lambda run, step: path_on(panel, run.path, step, self.stars)
        return panel
