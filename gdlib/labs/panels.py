"""A lab's panels. Each function draws what stands still, and returns a painter for the rest."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..plots.backdrops import dots, logarithmic, name_axes, padded, step_axis
from ..plots.style import BLUE, COLOURS, GREY, INK, ORANGE
from ..training.inputs import Array
from ..training.rounding import number
from ..training.run import Run
from .frame import Painter
from .marks import Mark, Words


def across(ax: Axes, a: float, b: float, c: float) -> Array:
    """Two points, just beyond the axes, on the line a x + b y + c = 0."""
    box = ax.viewLim.get_points()
    middle, size = box.mean(axis=0), box[1] - box[0]
    normal = np.array([a, b]) * size
    length = np.hypot(*normal)
    if not length:
        return np.array([middle + 9 * size] * 2)
    normal /= length
    nearest = -normal * np.clip((middle @ [a, b] + c) / length, -9, 9)
    return middle + size * (nearest + np.outer([-1, 1], [-normal[1], normal[0]]))


def straight(ax: Axes, a: float, b: float, c: float) -> list[Mark | Words]:
    """The line a x + b y + c = 0, or a note if it misses the axes."""
    sides = np.sign(ax.viewLim.corners() @ [a, b] + c)
    note = [Words(ax, "the line is off the picture", 0.9)] if abs(sides.sum()) == 4 else []
    return [Mark(ax, "line", across(ax, a, b, c), 3), *note]


def note_if_unseen(ax: Axes, heights: Array, text: str, place: float) -> list[Words]:
    """A note, if a curve lies wholly above or below the axes."""
    low, high = ax.get_ylim()
    return [Words(ax, text, place)] if heights.max() < low or heights.min() > high else []


def key(ax: Axes, name: str, style: str = "-", colour: str = ORANGE) -> None:
    """An entry in the key for something that moves."""
    ax.plot([], [], style, color=colour, gid=name)


def data_panel(ax: Axes, x: Array, y: Array, names: Any, groups: Any = None) -> None:
    dots(ax, x, y, groups)
    ax.set(xlim=padded(x), ylim=padded(y, 0.15))
    name_axes(ax, *names)


def line_painter(ax: Axes, with_start: bool = True) -> Painter:
    """The line as it is now and, dashed, as it began."""
    if with_start:
        key(ax, "start", "--", INK)
        key(ax, "now")

    def paint(run: Run, step: int) -> list[Mark | Words]:
        (m0, b0), (m, b) = run.path[0], run.path[step]
        return [
            *[Mark(ax, "dashes", across(ax, m0, -1, b0), 1.8, INK)] * with_start,
            *straight(ax, m, -1, b),
            Words(ax, f"slope {number(rounded(m, run))}, intercept {number(rounded(b, run))}"),
        ]

    return paint


def rounded(weight: float, run: Run) -> float:
    """A weight that is zero to six digits reads better as 0."""
    return 0 if abs(weight) < 1e-6 * min(np.abs(run.weights).max(), 1) else weight


def trail(ax: Axes, points: Array) -> list[Mark | Words]:
    """A path, with a dot for each early step and a large one where it is now."""
    return [
        Mark(ax, "line", points, 1.3),
        Mark(ax, "dots", points[:12], 4.5),
        Mark(ax, "dots", points[-1], 8),
    ]


def path_painter(ax: Axes, best: Array, which: Any = slice(2)) -> Painter:
    """The path on a cost map, with a note when it cannot be seen."""
    ax.set_title("cost map")
    low, high = ax.viewLim.get_points()

    def paint(run: Run, step: int) -> list[Mark | Words]:
        path = run.path[: step + 1, which]
        marks = [Mark(ax, "dots", path[0], 10, INK), *trail(ax, path)]
        off = f"{number(np.abs(path[-1] - best).max(), 2)} from the minimum"
        if ((path[-1] < low) | (path[-1] > high)).any():
            marks += [Words(ax, "left the picture:", 0.14), Words(ax, off, 0.04)]
        elif step and (np.abs(path - path[0]) < 0.025 * (high - low)).all():
            marks += [Words(ax, "too short to see:", 0.14), Words(ax, off, 0.04)]
        return marks

    return paint


def cost_axis(ax: Axes, lowest: float | None, highest: float, floor: float = 0) -> float:
    """Logarithmic, because on a linear axis a stalled run looks finished. Returns its bottom."""
    highest = highest or 1
    bottom = max(lowest or floor, 1e-7 * highest)
    ax.set_ylim(bottom / 1.6, max(3 * highest, 6 * bottom))
    logarithmic(ax, "y")
    if lowest is not None:
        name = "lowest cost" if lowest == bottom else "lowest cost (about 0)"
        ax.axhline(bottom, color=BLUE, ls=":", gid=name)
    return bottom if lowest is not None else bottom / 1.6


def cost_panel(
    ax: Axes, steps: int, lowest: float | None, highest: float, floor: float = 0
) -> Painter:
    step_axis(ax, steps)
    bottom = cost_axis(ax, lowest, highest, floor)
    name_axes(ax, "step", "cost")

    def paint(run: Run, step: int) -> list[Mark | Words]:
        costs = np.asarray(run.costs)[: step + 1]
        points = np.column_stack([np.arange(step + 1), costs.clip(bottom)])
        title = Words(ax, f"step {step:,}: cost {number(costs[-1])}")
        note = note_if_unseen(ax, points[:, 1], "above the picture", 0.5)
        return [Mark(ax, "line", points), Mark(ax, "dots", points[-1], 9), title, *note]

    return paint


def weights_panel(ax: Axes, steps: int, names: list[str], limits: Any, best: Any = ()) -> Painter:
    """Each weight by step. A marker at the right shows where it should end."""
    step_axis(ax, steps)
    ax.set(ylim=padded(limits, 0.03), title="weights")
    name_axes(ax, "step", "weight")
    colours = [COLOURS[j % len(COLOURS)] for j in range(len(names))]
    shapes = "osD^vP"
    for j, value in enumerate(best):
        ax.plot(ax.get_xlim()[1], value, shapes[j % 6], color=colours[j], ms=8, clip_on=False)
    if len(names) <= len(COLOURS):
        for j, name in enumerate(names):
            key(ax, name, "-" + shapes[j] * bool(len(best)), colours[j])

    def paint(run: Run, step: int) -> list[Mark | Words]:
        # The axis is logarithmic, so late steps crowd: keep a few pairs, which shows a zigzag.
        some = np.geomspace(1, step + 1, 1200 // len(names) // 2 + 2).astype(int)
        shown = np.unique(np.concatenate([some - 1, some]).clip(0, step))
        lines = zip(run.path[shown].T, colours, strict=True)
        return [Mark(ax, "line", np.column_stack([shown, w]), 2.2, colour) for w, colour in lines]

    return paint


def agreement_panel(ax: Axes, predict: Callable, y: Array, label: str) -> Painter:
    """Predicted against actual: a perfect model would put every dot on the diagonal."""
    limits = padded(y, 0.15)
    ax.plot(limits, limits, "--", color=GREY, lw=1.5)
    ax.set(xlim=limits, ylim=limits, title="predictions")
    name_axes(ax, f"actual {label}", "predicted")

    def paint(run: Run, step: int) -> list[Mark | Words]:
        predicted = predict(run.path[step])
        seen = (limits[0] < predicted) & (predicted < limits[1])
        if not seen.any():
            return [Words(ax, "all off the picture", 0.5)]
        return [Mark(ax, "dots", np.column_stack([y, predicted])[seen], 3.5)]

    return paint
