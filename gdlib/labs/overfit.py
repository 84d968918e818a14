"""The lab that sets a model's miss on its training rows beside its miss on new ones."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..checks.check import check
from ..descent import Array
from ..plots.colours import BLUE, INK, ORANGE
from ..plots.limits import padded
from ..training.inputs import Columns, features_and_label, whole_number
from ..training.run import Run, examine
from ..training.setup import Setup
from .axes import Axis, StepAxis
from .controls import Slider, run_length, whole_slider
from .frame import Lab, Scene
from .marks import Mark, Marks, Panel, Shape, key
from .own_code import own
from .panels import data_dots, history
from .recipes import recipe

RATE = 0.5
MOST_BUMPS = 40
PENALTIES = [0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]
NEARLY = 1.25  # a miss within this factor of another is about as good


@dataclass
class Bumps:
    """A curve made of `count` bumps, fitted to the rows (x, y) with y standardized."""

    x: Array
    y: Array
    count: int
    ends: tuple[float, float]

    def features(self, x: Array) -> Array:
        low, high = self.ends
        width = 1.5 * (high - low + 1) / self.count
        return np.exp(-(((x[:, None] - np.linspace(low, high, self.count)) / width) ** 2))

    @property
    def deviation(self) -> float:
        return float(self.y.std(ddof=1)) or 1

    def standardized(self, y: Array) -> Array:
        return (y - self.y.mean()) / self.deviation

    def predict(self, weights: Array, x: Array) -> Array:
        return self.y.mean() + self.deviation * self.features(x) @ weights

    def misses(self, path: Array, x: Array, y: Array) -> Array:
        """The typical miss on (x, y) at every step, from sums over the rows."""
        X, z = self.features(x), self.standardized(y)
        squares = np.sum(path @ (X.T @ X) * path, axis=1) - 2 * path @ (X.T @ z) + z @ z
        return self.deviation * np.sqrt(squares.clip(0) / len(z))

    def setup(self, strength: float, steps: int, gradient: Callable | None) -> Setup:
        X, z = self.features(self.x), self.standardized(self.y)
        hessian = 2 / len(z) * X.T @ X + 2 * strength * np.eye(self.count)
        pull = 2 / len(z) * X.T @ z
        rate = min(RATE, 1.5 / np.linalg.eigvalsh(hessian)[-1])  # safely under the limit
        start = np.zeros(self.count)
        if gradient is None:
            return Setup(lambda weights: hessian.dot(weights) - pull, start, rate, steps)
        slope = own(lambda w: gradient(w, X.copy(), z.copy(), strength), "gradient", start.shape)
        return Setup(slope, start, rate, steps)


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Run):
    """A run whose `costs` are the training misses."""

    model: Any = None
    validation: Any = None


def one_feature(x: Any, y: Any) -> Columns:
    data = features_and_label(x, y)
    if len(data.names) > 2:
        raise ValueError("This lab draws a curve, so it takes one feature. Give one column.")
    data.standardized()  # refuses a gap, or a feature that never changes
    return data


@recipe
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
    """Fit bumps to a sample of (x, y), and score them on the validation rows too.

    Your own `gradient(weights, X, y, strength)` drives the run, if you give one.
    """
    data = one_feature(x, y)
    pool, held_out = data.rows().T, one_feature(x_validation, y_validation).rows().T
    n, ends = len(data), (pool[0].min(), pool[0].max())
    sizes = [size for size in (5, 10, 15, 20, 30, 50, 100, 200, 500) if size < n]
    rows = whole_slider("training rows", min(20, n), [*sizes, min(n, 1000)])
    count = whole_slider("bumps", 20, range(1, MOST_BUMPS + 1))
    penalty = Slider("penalty", 0.0, PENALTIES)
    sample = whole_slider("sample", whole_number(seed, "seed", 0), range(20))
    length, reachable = run_length(steps, MOST_BUMPS), best_miss(pool, held_out, ends)
    feedback = None if gradient is None else check("ridge-gradient", gradient)

    def solve() -> Run:
        some = np.random.default_rng(sample.value).permutation(n)[: rows.value]
        model = Bumps(pool[0, some], pool[1, some], count.value, ends)
        run = examine(model.setup(penalty.value, length.value, gradient))
        training, validation = (
            model.misses(run.path, model.x, model.y),
            model.misses(run.path, *held_out),
        )
        verdict = compared(training, validation, reachable)
        if feedback is not None and not feedback.ok:
            verdict = f"Wrong gradient. {feedback.message}"
        return Fit(run.path, training, run.status, verdict, model=model, validation=validation)

    def numbers(run: Run, step: int) -> list[str]:
        if not isinstance(run, Fit):
            return []
        training, validation = np.asarray(run.costs)[step], run.validation[step]
        largest = np.abs(run.path[step]).max()
        misses = [f"training miss {tenths(training)}", f"validation miss {tenths(validation)}"]
        return [f"step {step:,}", *misses, f"largest weight {tenths(largest)}"]

    def build() -> Scene:
        panels = [curve_panel(data, held_out, ends), misses_panel(length.value, held_out[1].std())]
        alt = (
            f"A lab with two panels: {data.names[1]} against {data.names[0]} with the curve, and "
            "the training and validation misses by step."
        )
        return Scene(panels, solve, numbers, alt)

    return Lab(build, [], length, [rows, count, penalty, sample])


def best_miss(pool: Array, held_out: Array, ends: tuple[float, float]) -> float:
    """How well bumps can do on the validation rows: the best of a few fits to the whole pool."""
    misses = []
    for count in 2, 4, 8, 16:
        model = Bumps(pool[0], pool[1], count, ends)
        weights = np.linalg.lstsq(model.features(model.x), model.standardized(model.y))[0]
        misses.append(model.misses(weights[None], *held_out)[0])
    return min(misses)


def tenths(value: float) -> str:
    """Two digits, or one decimal if that is more: 0.037, 4.0, 12.5."""
    return f"{value:.1f}" if 1 <= value < 1e6 else f"{value:.2g}"


def compared(training: Array, validation: Array, reachable: float) -> str:
    """What the two misses say, at the end of the run."""
    best = int(validation.argmin())
    ours, theirs, possible = tenths(training[-1]), tenths(validation[-1]), tenths(reachable)
    if validation[-1] <= NEARLY * reachable:
        return (
            f"Generalizing. The validation miss ends at {theirs}, and a fit to all the rows on "
            f"offer gets {possible}. The training miss is {ours}."
        )
    if validation[-1] > 1.05 * max(validation[best], training[-1]):
        return (
            f"Overfitting. The training miss falls to {ours}, but the validation miss rises to "
            f"{theirs}. It was lowest at step {best:,}, at {tenths(validation[best])}."
        )
    if training[-1] > reachable:
        return (
            f"Underfitting. It misses even the training rows by {ours}, and the validation rows "
            f"by {theirs}. A fit to all the rows on offer gets {possible}."
        )
    word = "Overfitting" if validation[-1] > 2 * training[-1] else "Falling short"
    return (
        f"{word}. It misses the training rows by {ours}, but the validation rows by "
        f"{theirs}. A fit to all the rows on offer gets {possible}."
    )


def curve_panel(data: Columns, held_out: Array, ends: tuple[float, float]) -> Panel:
    axes = (
        Axis(data.names[0], *padded(ends, 0.03)),
        Axis(data.names[1], *padded(data.rows()[:, 1], 0.2)),
    )
    behind = replace(
        data_dots(held_out[0], held_out[1], BLUE), name="validation rows", size=4, opacity=0.3
    )
    panel = Panel("the curve", *axes, [key("training rows", Shape.DOTS, INK, 7), behind], width=1.5)
    along = np.linspace(*ends, 180)

    def paint(run: Run, step: int) -> Marks:
        if not isinstance(run, Fit):
            return []
        curve = np.column_stack([along, run.model.predict(run.path[step], along)])
        dots = replace(data_dots(run.model.x, run.model.y, INK), opacity=0.9)
        return [Mark(Shape.LINE, curve, size=3.5, rim=True, traced=True), dots]

    panel.paint = paint
    return panel


def misses_panel(steps: int, spread: float) -> Panel:
    panel = Panel("the two misses", StepAxis(steps), Axis("typical miss", 0, 1.6 * spread or 1))
    panel.fixed += [key("training miss", colour=ORANGE), key("validation miss", colour=BLUE)]

    def paint(run: Run, step: int) -> Marks:
        if not isinstance(run, Fit):
            return []
        shown = np.unique(np.geomspace(1, step + 1, 200).round().astype(int)) - 1
        training = history(panel, shown, np.asarray(run.costs)[shown], ORANGE)
        return [*training, *history(panel, shown, run.validation[shown], BLUE)]

    panel.paint = paint
    return panel
