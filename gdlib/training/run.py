"""Run a descent, and say how it went."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from textwrap import fill
from typing import Any

import numpy as np

from ..descent import Array, Update
from .advice import Adviser, Reach
from .differentiation import on_arrays
from .formatting import listing
from .guard import as_flat, guarded, guarded_update, probing, quietly, require_function
from .inputs import require_rate, starting_weights, step_count
from .outcomes import Outcome
from .packing import Packing, has_parts, map_arrays
from .probes import Probes
from .setup import Setup
from .verdicts import judge


@dataclass(frozen=True, eq=False)
class Run:
    """Where a descent went. Row 0 of `path` and `costs` is the start."""

    path: Array
    costs: Any  # an array, or None if no cost was given
    status: str = "unfinished"  # or "converged" or "diverged"
    verdict: str = ""
    outcome: Outcome | None = None
    advice: str = ""  # the end of the verdict, which says what to try
    probes: Probes | None = field(default=None, repr=False)  # kept until it has been advised
    packing: Packing | None = None  # for weights in a list or dict, whose path is flat

    @property
    def weights(self) -> Any:
        """Where it ended, in the form of the start."""
        end = self.path[-1].copy()
        return self.packing.unpack(end) if self.packing else end

    def __repr__(self) -> str:
        ending = f"Weights at step {len(self.path) - 1:,}: {listing(self.path[-1])}"
        return f"{fill(self.verdict, 88)}\n{ending}"


@quietly
def descend(
    gradient: Callable,
    start: Any,
    *,
    learning_rate: float,
    steps: int = 1000,
    cost: Callable | None = None,
    update: Update | None = None,
    advice: bool = True,
) -> Run:
    """Walk downhill from `start`, and say how it went.

    `gradient` and `cost` are functions of the weights. `update` is the step rule.
    With `advice=False` no other settings are tried, and the verdict suggests none.
    """
    if cost is not None:
        require_function(cost, "cost")
        cost = on_arrays(cost)
    if packing := Packing(start) if has_parts(start) else None:
        start = packing.pack(map_arrays(starting_weights, start))
        gradient, cost = on_packed_weights(packing, gradient, cost)
    start = starting_weights(start)
    require_rate(learning_rate)
    setup = Setup(
        guarded(gradient, "gradient", start.shape),
        start,
        float(learning_rate),
        step_count(steps, start.size),
        guarded_update(update, start.shape),
        cost and guarded(cost, "cost", ()),
    )
    run = examine(setup)
    if advice:
        run = with_advice(run, Reach())
    # A model that keeps the weights it is given must keep these.
    for function in filter(None, [setup.gradient, setup.cost]):
        probing(function, ())(run.path[-1])
    return replace(run, probes=None, packing=packing)


def on_packed_weights(packing: Packing, gradient: Callable, cost: Any) -> tuple[Callable, Any]:
    """The gradient and cost of a list or dict of arrays, as functions of one flat array."""
    require_function(gradient, "gradient")

    def flat_gradient(flat: Array) -> Array:
        return as_flat(gradient(packing.unpack(flat)), "gradient", packing)

    return flat_gradient, cost and (lambda flat: cost(packing.unpack(flat)))


@quietly
def examine(setup: Setup, path: Array | None = None, costs: Array | None = None) -> Run:
    """Say what happened, trying no other settings. The path and costs may be made elsewhere."""
    path = setup.path() if path is None else path
    costs = costs_along(path, setup) if costs is None else costs
    if costs is not None and not np.isfinite(costs[0]):
        raise ValueError("The cost at the start is not a finite number. Start elsewhere.")
    if len(path) == 1 and not np.isfinite(setup.gradient(path[0])).all():
        raise ValueError(
            "The gradient at the start is not a finite number. Look for missing values, a "
            "division by zero or a log of zero, or start elsewhere."
        )
    verdict = judge(probes := Probes(setup, path, costs))
    words, outcome = str(verdict).replace("cost", setup.cost_name), verdict.outcome
    if costs is not None and (lost := np.isfinite(costs).argmin()):
        if outcome is Outcome.DIVERGED:
            path, costs = path[:lost], costs[:lost]
        else:
            words += f" The {setup.cost_name} gave no number at step {lost:,}."
    return Run(
        path, costs, outcome.status, words, outcome, "", None if verdict.is_final else probes
    )


def costs_along(path: Array, setup: Setup) -> Array | None:
    if setup.path_costs:
        return setup.path_costs(path)
    return np.array([*map(setup.cost, path)], dtype=float) if setup.cost else None


def with_advice(run: Run, reach: Reach) -> Run:
    """The same run, with what to try at the end of its verdict."""
    *_, advised = advising(run, reach)
    return advised


def advising(run: Run, reach: Reach) -> Iterator[Run]:
    """`with_advice` in slices: the run as it is while trials go on, and last the advised run."""
    if run.probes and run.outcome:
        trials, advice = Adviser(run.probes, run.outcome, reach).advice(), None
        while advice is None:
            yield run
            with np.errstate(all="ignore"):
                advice = next(trials)
        advice = advice.replace("cost", run.probes.setup.cost_name)
        run = replace(run, verdict=f"{run.verdict} {advice}".strip(), advice=advice, probes=None)
    yield run
