"""The training lab: any model's run of `train`, which the reader plays epoch by epoch."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from ...plots import BLUE, INK, Axis, Marks, Panel, dashes_through, line_through
from ...running import Endless, limited
from ...training import Training, number, step_count, whole_number, written
from ...training.examples import examples
from .. import Lab, Rate, Scene, Slider
from ..own_code import own_model, why_stopped
from ..panels import cost_axis, named

LONG_SLICE = 0.05  # seconds. Once a run has begun, drawing must not take most of its time.


@dataclass
class Extra:
    """A panel for the training lab, as gdlib.panels makes them."""

    panel: Callable  # makes it, from the training X and y
    controls: Sequence = ()
    logits: Callable | None = None  # if it has them, the lab can give the accuracy


class TrainingLab(Lab):
    """`recipe()` gives a Training that has not begun, its rows, and the extra panels."""

    def __init__(self, recipe: Callable, epochs: int, rate: Rate, controls: list) -> None:
        self.recipe, self.rate, self.epochs = recipe, rate, epochs
        length = Slider("epochs", epochs, [epochs])
        super().__init__(self.make_scene, [rate], length, controls, waits=True)
        self.step.name, self.step.pace = "epoch", (2, 1)

    def rows(self) -> list[list]:
        return [[self.rate, *self.extras], [self.step]]

    def make_scene(self) -> Scene:
        begin, data, extras = self.recipe()
        first = cache(begin)  # epoch 0 is the same at every rate

        def when_new(paint: Callable) -> Callable:
            """While the run goes on unseen, the same picture is asked for again and again."""
            once = lru_cache(1)(lambda run, epoch, *changes: paint(run, epoch))
            return lambda run, epoch: once(
                run if epoch else first(),
                epoch,
                min(run.progress, epoch),
                *(control.value for control in self.extras),
            )

        panels = [extra.panel(*data) for extra in extras] + [loss_panel(self.epochs)]
        for panel in panels:
            panel.paint = when_new(panel.paint)
        return Scene(
            panels,
            lambda: recorded(first(), self.rate.value),
            when_new(partial(numbers, extras)),
            f"A lab with a model in training: {', '.join(panel.title for panel in panels)}.",
            changes=None,
        )

    def solve(self, advised: bool, seconds: float = np.inf) -> Any:
        """The loss axis grows to hold the epochs on show, so it gives nothing away."""
        run: Any = super().solve(advised, max(seconds, LONG_SLICE) if self.so_far else seconds)
        if isinstance(run, Training):
            axis = loss_axis(run, self.step.value)
            if axis != self.panels[-1].y:
                self.panels[-1] = replace(self.panels[-1], y=axis)
                vars(self.scene).pop("backdrop", None)
        return run

    def picture(self, dragging: bool = False, seconds: float = np.inf) -> tuple:
        try:
            return super().picture(dragging, seconds)
        except (Exception, Endless) as error:  # the panels run the reader's code too
            return [[]] * len(self.panels), [], why_stopped(error)

    def words_at(self, step: int) -> str:
        run = self.so_far
        if not self.step.value:
            return "Not trained yet. Press play, or drag the epoch."
        if run.verdict and step == len(run.path) - 1:
            return run.verdict
        return f"Epoch {step:,} of {self.epochs:,}. The verdict comes at the end."

    def at_the_end(self, look: Callable) -> Any:
        with self.lock:
            kept, self.step.value = (self.step.value, self.rested), self.epochs
            try:
                return look()
            finally:
                self.step.value, self.rested = kept

    @property
    def verdict(self) -> str:
        return self.at_the_end(self.picture)[2]

    def still(self) -> Any:
        """With no Python behind it nobody can press play, so it shows the end."""
        return self.at_the_end(super().still)


def recorded(first: Training, learning_rate: float) -> Iterator:
    """A fresh run from `first`. Its `path` has each epoch's weights, and last those so far."""
    step_count(first.epochs, first.flat.size)
    run, ended = copy(first), 1
    run.learning_rate, run.path = learning_rate, first.path[:]
    run.losses, run.validation_losses = first.losses[:], first.validation_losses[:]
    for _ in run.take_steps():
        run.path[ended:], ended = [run.weights], len(run.losses)
        if run.verdict:
            del run.path[ended:]
        yield run


def loss_axis(run: Training, epoch: int) -> Axis:
    shown = run.losses[: epoch + 1] + run.validation_losses[: epoch + 1]
    low, high = min(shown), max(shown)
    if low > 0:  # ends on powers of 2 seldom move
        low, high = 2 ** (np.log2([low, 2 * high]) // 1)
    return cost_axis(low, high, "loss")


def loss_panel(epochs: int) -> Panel:
    keys: list = [
        line_through([], INK, 2, "training loss", traced=True),
        dashes_through([], BLUE, 3, "validation loss"),
    ]

    def paint(run: Training, epoch: int) -> Marks:
        curves = zip(keys, (run.losses, run.validation_losses), strict=True)
        return [replace(key, points=list(enumerate(curve[: epoch + 1]))) for key, curve in curves]

    return Panel("the loss", Axis("epoch", 0, 1.03 * epochs), cost_axis(1, 1), keys, paint)


def numbers(extras: Sequence[Extra], run: Training, epoch: int) -> list[str]:
    parts = [f"epoch {number(min(run.progress, epoch), 4)}"]
    parts += [named("training loss", loss) for loss in run.losses[epoch : epoch + 1]]
    parts += [named("validation loss", loss) for loss in run.validation_losses[epoch : epoch + 1]]
    for logits in [extra.logits for extra in extras if extra.logits][:1]:
        X, y = run.validation or run.data
        accuracy = np.mean(logits(run.path[epoch], X).argmax(axis=1) == y)
        parts.append(f"{'validation' if run.validation else 'training'} accuracy {accuracy:.1%}")
    return parts


def training_lab(
    loss: Callable,
    start: Any,
    X: Any,
    y: Any,
    *,
    epochs: int,
    learning_rate: float,
    panels: Any = (),
    **settings: Any,
) -> Lab:
    """Watch `gdlib.train`, which takes the same arguments. `panels` come from gdlib.panels."""
    if not isinstance(panels, Sequence) or not all(isinstance(p, Extra) for p in panels):
        raise ValueError("Give the panels as a list, such as [gdlib.panels.boundary(logits)].")
    loss, data = own_model(loss, "loss", "weights, X, y"), examples(X, y)
    settings = {name: limited(value) for name, value in settings.items()}  # an update may be theirs

    def begin() -> Training:
        return Training(loss, written(start, "start"), X, y, epochs, learning_rate, **settings)

    controls = [control for extra in panels for control in extra.controls]
    rate, epochs = Rate.around(learning_rate, None), whole_number(epochs, "epochs")
    return TrainingLab(lambda: (begin, data, panels), epochs, rate, controls)
