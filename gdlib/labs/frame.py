"""A lab: controls, panels, and the way from its settings to a frame. It needs NumPy alone."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

import numpy as np

from ..training.advice import Reach
from ..training.run import Run
from . import markup
from .controls import Control, Handle, Slider, Switch
from .marks import Marks, Panel
from .own_code import attempt
from .scene import Frame, Scene, faint

CONTROLS = ("learning_rate", "start", "step", "standardize")
HIDDEN = "What do you think happened? Turn on show verdict when you have decided."


def chosen(controls: Any) -> set[str]:
    choices = (*CONTROLS, "verdict")
    for control in controls if isinstance(controls, list | tuple | set) else [controls]:
        if control not in choices or control is controls:
            raise ValueError(f"There is no control {control!r}. Give a list from {choices}.")
    return set(controls)


class Lab:
    """Pictures of a run, with its verdict, that follow some controls."""

    recipe: str  # the function that made it, and what that was given: see recipes.py
    arguments: dict[str, Any]

    def __init__(
        self,
        build: Callable[[], Scene],
        rates: Sequence[Slider] = (),
        length: Slider | None = None,
        extras: Sequence[Control] = (),
        controls: Sequence[str] = CONTROLS,
    ) -> None:
        self.build, self.wanted = build, chosen(controls)
        self.rates, self.length, self.extras = list(rates), length, list(extras)
        self.step = Slider("step", 0, range(1), whole=True)
        self.reveal = Switch("show verdict", "verdict" not in controls)
        self.scenes: dict[tuple, Scene] = {}
        self.starts: set[Slider] = set()
        self.on_change: Callable[[], None] = lambda: None
        self.view: Any = None
        self.reset()

    # Controls

    def rows(self, hidden_too: bool = False) -> list[list[Control]]:
        """The controls, in the rows that a view puts them in."""

        def only(controls: Sequence[Any], *names: str) -> list[Control]:
            return list(controls) if hidden_too or self.wanted.intersection(names) else []

        switches = [extra for extra in self.extras if extra.name == "standardize"]
        others = [extra for extra in self.extras if extra not in switches]
        top = only(self.rates, "learning_rate") + only(switches, "standardize")
        rows = [top + only([self.reveal], "verdict"), only(self.scene.starts, "start") + others]
        if self.length:
            rows.append(only([self.length], "learning_rate", "step") + only([self.step], "step"))
        return [row for row in rows if row]

    @property
    def controls(self) -> dict[str, Control]:
        """The controls that are on show, by name."""
        return {control.name: control for row in self.rows() for control in row}

    @property
    def sliders(self) -> dict[str, Handle]:
        return {c.name: Handle(c, self.move) for row in self.rows(hidden_too=True) for c in row}

    @property
    def settings(self) -> dict[str, str]:
        """What has been changed, in an order that `set` can follow."""
        ordered = sorted(self.controls.values(), key=lambda control: not control.redraws)
        return {control.name: control.text for control in ordered if control.value != control.first}

    def set(self, name: str, value: Any) -> None:
        """Move a control, as in set("learning rate", 0.5) or set("standardize", "on")."""
        controls = self.controls
        if name not in controls:
            raise ValueError(f"This lab has no control {name!r}. It has: {', '.join(controls)}.")
        self.move({controls[name]: value})

    def drag(self, panel: int, across: float, up: float) -> None:
        """Put the start at these fractions of a panel's box."""
        box, controls = self.panels[panel], {start.name: start for start in self.scene.starts}
        places = zip(box.drags, (box.x, box.y), (across, up), strict=False)
        moves = {controls[name]: a.low + share * (a.high - a.low) for name, a, share in places}
        self.move({slider: slider.nearest(value) for slider, value in moves.items()})

    def move(self, values: dict[Any, Any]) -> None:
        values = {control: control.read(value) for control, value in values.items()}
        for control, value in values.items():
            if value == control.value:
                continue
            control.value = value
            if control.redraws:
                self.change_scene()
            elif control not in (self.step, self.reveal):
                self.forget_the_run()
        self.on_change()

    def reset(self) -> None:
        for control in *self.rates, self.length, *self.extras, *self.starts, self.reveal:
            if control:
                control.value = control.first
        self.change_scene()
        self.step.value = self.step.first
        self.on_change()

    @np.errstate(all="ignore")
    def change_scene(self) -> None:
        steps = self.length.value if self.length else 0
        if steps != self.step.first:
            self.step.notches, self.step.first, self.step.value = range(steps + 1), steps, steps
        which = (steps, *(extra.value for extra in self.extras if extra.redraws))
        if which not in self.scenes:
            self.scenes = dict(list(self.scenes.items())[-7:]) | {which: self.build()}
        self.scene = self.scenes[which]
        self.starts.update(self.scene.starts)
        for panel in self.panels:
            panel.drags = panel.drags if "start" in self.wanted else ()
        self.rested: list[Marks] = [[] for _ in self.panels]
        self.forget_the_run()

    # The run

    def forget_the_run(self) -> None:
        self.latest: Run | None = None
        self.advised = False

    @np.errstate(all="ignore")
    def solve(self, advised: bool) -> Run:
        start = np.array([slider.value for slider in self.scene.starts])
        if self.latest is None:
            self.latest = attempt(self.scene.solve, start)
            self.before = self.rested
        if advised and not self.advised:
            run = self.latest
            self.latest = attempt(lambda: self.scene.advise(run, self.reach()), start, run)
            self.advised = True
        return self.latest

    def reach(self) -> Reach:
        """What a verdict may advise: only what these controls can do."""
        shown = self.controls.values()
        rates = [(rate.notches[0], rate.notches[-1]) for rate in self.rates if rate in shown]
        lengths = self.length.notches if self.length and self.length in shown else ()
        return Reach(rates=rates[0] if rates else None, run_lengths=tuple(lengths))

    @property
    def run(self) -> Run:
        return self.solve(advised=True)

    @property
    def runs(self) -> dict[str, Run]:
        """Each runner's run, in a lab where several race."""
        return getattr(self.run, "runs", {"": self.run})

    @property
    def verdict(self) -> str:
        return self.run.verdict

    @property
    def numbers(self) -> list[str]:
        """What is written under the panels, such as "step 500" and "cost 3.12"."""
        return self.picture(dragging=True)[1]

    # Pictures

    @property
    def panels(self) -> list[Panel]:
        return self.scene.panels

    @np.errstate(all="ignore")
    def picture(self, dragging: bool = False) -> tuple[list[Marks], list[str], str]:
        """Each panel's marks, the numbers and the verdict, before they are drawn."""
        run = self.solve(advised=self.reveal.value and not dragging)
        step = min(self.step.value, len(run.path) - 1)
        marks = [panel.paint(run, step) for panel in self.panels]
        if not dragging:
            self.rested = [faint(some) for some in marks]
        marks = [trace + some for trace, some in zip(self.before, marks, strict=True)]
        return marks, self.scene.numbers(run, step), run.verdict if self.reveal.value else HIDDEN

    @np.errstate(all="ignore")
    def frame(self, dragging: bool = False) -> Frame:
        """The lab as it stands. While `dragging`, the verdict leaves out its advice."""
        marks, numbers, verdict = self.picture(dragging)
        drawn = [markup.svg(markup.drawing(*pair)) for pair in zip(self.panels, marks, strict=True)]
        said = markup.numbers(numbers), markup.verdict(verdict)
        return Frame(self.scene.backdrop, drawn, *said, self.scene.limit_text)

    def preview(self, slider: Slider, value: Any) -> Frame:
        """The frame that a drag to `value` would give, for a slider that redraws nothing."""
        trial, kept = copy(self), slider.value
        trial.on_change = lambda: None
        try:
            trial.move({slider: value})
            return trial.frame(dragging=True)
        finally:
            slider.value = kept  # the copy shares this lab's controls

    def html(self) -> str:
        frame = self.frame()
        return self.scene.html(frame.marks) + markup.words(frame.numbers, frame.verdict)

    # The views below need matplotlib and ipywidgets, so they are imported only when asked for.

    def still(self) -> Any:
        """A picture, for places with no Python behind them."""
        from ..plots.lab_still import still

        return still(self.panels, *self.picture(), self.scene.alt)

    @property
    def widget(self) -> Any:
        from .notebook import View

        self.view = self.view or View(self)
        return self.view.widget

    def _ipython_display_(self) -> None:
        from .cells import show

        show(self.widget, self.still)

    def close(self) -> None:
        if self.view:
            self.view.close()
