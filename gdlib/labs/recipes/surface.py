"""The lab for any cost of two weights, where several update rules can race."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...descent import Array, Update
from ...plots import (
    FOREST,
    GOLD,
    INK,
    ORANGE,
    PINK,
    PURPLE,
    Mark,
    Marks,
    Panel,
    cost_map,
    key,
    path_on,
    start_of,
    trail,
)
from ...training import Run, listing, number
from .. import CONTROLS, Lab, Rate, Scene, run_length, values_of
from ..cost_grid import CostGrid, costs_at
from ..own_code import attempt, own
from ..panels import cost_at, cost_panel, weights_and_cost, without_dust

RUNNERS = [GOLD, PURPLE, FOREST, ORANGE, PINK, INK]  # none is blue, as the map is


@dataclass(frozen=True, eq=False, kw_only=True)
class Race(Run):
    """Several runs. Its own path is that of the first that went the whole way."""

    runs: dict[str, Run]


def surface_lab(
    cost: Callable,
    gradient: Callable,
    *,
    between: Any,
    start: Any,
    learning_rate: float = 0.1,
    steps: int = 100,
    updates: Mapping[str, Update | None] | None = None,
    rates: Mapping[str, float] | None = None,
    controls: Sequence[str] = CONTROLS,
) -> Lab:
    """Watch descent on a cost of two weights, drawn `between` ((low, high), (low, high)).

    `updates` names the rules that race; None is plain descent. A rule that is named in
    `rates` gets a slider of its own.
    """
    updates, rates = {"plain": None} if updates is None else updates, rates or {}
    if not isinstance(updates, Mapping) or not 0 < len(updates) <= len(RUNNERS):
        raise ValueError(
            f"updates must name 1 to {len(RUNNERS)} rules, as in "
            '{"plain": None, "momentum": gdlib.momentum()}.'
        )
    if not isinstance(rates, Mapping) or not set(rates) <= set(updates):
        raise ValueError(f"rates must be a dict with names from updates: {list(updates)}.")
    drawn = CostGrid(own(cost, "cost", ()), own(gradient, "gradient", (2,)), start, between, (2,))
    rules = {name: drawn.rule(update) for name, update in updates.items()}
    limit = drawn.limit if list(updates.values()) == [None] else None
    length = run_length(steps, 2 * len(rules))
    rate_of = dict.fromkeys(rules, Rate.around(learning_rate, limit))
    rate_of |= {name: Rate.around(rate, limit, f"{name} rate") for name, rate in rates.items()}
    stars, sliders, spans = drawn.stars, drawn.sliders, np.ptp(drawn.limits, axis=1)
    the_map = cost_map("ab", drawn.limits, drawn.costs, stars)
    the_map.width = np.clip(spans[0] / spans[1], 1, 1.5)
    the_map.drags = sliders
    near = 10.0 ** np.floor(np.log10(spans.max() / 100))

    # The ends of the cost's axis leave out any pit or pole.
    known = drawn.costs[np.isfinite(drawn.costs)]
    low, high = np.quantile(known, [0.002, 0.98]) if known.size else (1, 10)
    lowest = costs_at(drawn.cost, stars).min(initial=np.inf)
    high = np.fmax(high, costs_at(drawn.cost, drawn.first))
    is_lowest = lowest < known.min(initial=low) + 1e-9

    def solve(name: str) -> Iterator[Run]:
        return drawn.descent(rate_of[name].value, length.value, rules[name])

    def race() -> Iterator[Run]:
        """The runner that is furthest behind goes next, so all are drawn at the same step."""
        work = {name: attempt(partial(solve, name), values_of(sliders)) for name in rules}
        runs = {name: next(work[name]) for name in rules}
        while going := [name for name in rules if not runs[name].verdict]:
            last = min(going, key=lambda name: len(runs[name].path))
            yield Race(runs[last].path, None, runs=runs)
            runs[last] = next(work[last])
        lines = [f"{name}: {result(run, stars, near)}" for name, run in runs.items()]
        longest = max(runs.values(), key=lambda run: len(run.path))
        yield Race(longest.path, longest.costs, longest.status, "\n".join(lines), runs=runs)

    def build() -> Scene:
        panels = [the_map, cost_panel(length.value, min(low, lowest), high, is_lowest)]
        alt = "A lab with two panels: each path on a map of the cost, and the cost by step."
        if len(rules) > 1:
            show_runners(the_map, panels[1], list(rules))
            return Scene(panels, race, runners_costs, alt, sliders)
        the_map.paint = lambda run, step: path_on(the_map, run.path, step)
        alone, numbers = partial(solve, *rules), weights_and_cost("ab")
        return Scene(panels, alone, numbers, alt, sliders, limit)

    return Lab(build, list(dict.fromkeys(rate_of.values())), length, controls=controls)


def result(run: Run, stars: Array, near: float) -> str:
    """A runner's verdict or, if it ends `near` a star, the step from which it stayed there."""
    for star in stars if run.outcome and run.status != "diverged" else []:
        away = abs(run.path - star).max(axis=1) >= near
        if not away[-1]:
            opening, arrival = run.verdict.split(". ")[0], np.flatnonzero(away).max(initial=-1) + 1
            return f"{opening}. Within {number(near)} of a star from step {arrival:,}."
    return run.verdict


def show_runners(the_map: Panel, costs: Panel, names: list[str]) -> None:
    # Each runner is thinner than the one under it, so that a shared route hides none of them.
    sizes = np.geomspace(2.2, 0.75, len(names))
    looks = list(zip(names, RUNNERS, sizes, strict=False))
    costs.fixed += [key(str(name), colour=colour, size=2 * size) for name, colour, size in looks]
    paint_one = costs.paint

    def paint_paths(race: Race, step: int) -> Marks:
        routes, dots, remarks = [], [], []
        for name, colour, size in looks:
            path = race.runs[name].path[: step + 1]
            *route, now = trail(the_map, path, colour, size, rim=name == names[0])
            routes += route
            dots.append(now)
            if not the_map.holds(path[-1]):
                remarks.append(f"{name} left the picture")
        return routes + start_of(the_map, race.path, remarks) + dots

    def paint_costs(race: Race, step: int) -> Marks:
        marks: Marks = []
        for name, colour, size in looks:
            run = race.runs[name]
            for mark in paint_one(run, min(step, len(run.path) - 1)):
                if isinstance(mark, Mark):
                    marks.append(replace(mark, colour=colour, size=mark.size * size**0.6))
        return marks

    the_map.paint, costs.paint = paint_paths, paint_costs


def runners_costs(race: Any, step: int) -> list[str]:
    parts = [f"step {step:,}"]
    for name, run in race.runs.items():
        last = min(step, len(run.path) - 1)
        weights = without_dust(run, last)
        place = listing(weights, 3) if abs(weights).max() < 1e9 else "far off,"
        parts.append(f"{name} {place} {cost_at(run, last)}")
    return parts
