"""A lab: controls, panels, and the way from its settings to a frame. It needs NumPy alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from threading import RLock
from time import perf_counter
from typing import Any

import numpy as np

from ..plots import Marks, Panel, Picture, markup
from ..training import Reach, Run, advising, number, quietly
from .controls import Control, Handle, Slider, Switch, values_of
from .own_code import attempt
from .scene import Frame, Scene, Work, faint, numbers_html, verdict_html

CONTROLS = ("learning_rate", "start", "step", "standardize")
HIDDEN = "What do you think happened? Turn on show verdict when you have decided."
BLINK = 0.3  # seconds. If the next verdict comes this soon, "Running" would only flicker.


def chosen(controls: Any) -> set[str]:
    choices = (*CONTROLS, "verdict")
    for control in controls if isinstance(controls, list | tuple | set) else [controls]:
        if control not in choices or control is controls:
            raise ValueError(f"There is no control {control!r}. Give a list from {choices}.")
    return set(controls)


class Lab:
    """Pictures of a run, with its verdict, that follow some controls.

    A lab that `waits` has its step at 0, until the reader presses play.
    """

    def __init__(
        self,
        build: Callable[[], Scene],
        rates: Sequence[Slider] = (),
        length: Slider | None = None,
        extras: Sequence[Control] = (),
        controls: Sequence[str] = CONTROLS,
        waits: bool = False,
    ) -> None:
        self.build, self.wanted, self.waits = build, chosen(controls), waits
        self.rates, self.length, self.extras = rates, length, extras
        self.step = Slider("step", 0, range(1), whole=True, keeps_run=True)
        self.reveal = Switch("show verdict", "verdict" not in controls, keeps_run=True)
        self.starts: set[Slider] = set()
        self.lock = RLock()  # ipykernel 7 moves the sliders on one thread and runs cells on another
        self.view: Any = None
        self.said, self.said_until = "", 0.0
        self.change_scene()

    # Controls

    def rows(self) -> list[list[Control]]:
        """The controls, in the rows that a view puts them in."""

        def only(controls: Sequence[Any], *names: str) -> list[Control]:
            return list(controls) if self.wanted.intersection(names) else []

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
        return {name: Handle(control, self.move) for name, control in self.controls.items()}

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
        self.move(controls[name], value)

    def drag(self, panel: int, across: float, up: float) -> None:
        """Put the start at these fractions of a panel's box."""
        box = self.panels[panel]
        for slider, axis, share in zip(box.drags, (box.x, box.y), (across, up), strict=False):
            self.move(slider, slider.nearest(axis.low + share * (axis.high - axis.low)))

    def move(self, control: Control, given: Any, in_slices: bool = False) -> None:
        """A notebook's view shows the whole run at once, unless it is to draw it `in_slices`."""
        with self.lock:
            old, control.value = control.value, control.read(given)
            if control.value != old and control.redraws:
                self.change_scene()
            elif control.value != old and not control.keeps_run:
                self.start_again()
            if self.view:
                self.view.follow(in_slices)

    def reset(self) -> None:
        with self.lock:
            controls = filter(
                None, [*self.rates, self.length, *self.extras, *self.starts, self.reveal]
            )
            moved = [control for control in controls if control.value != control.first]
            for control in moved:
                control.value = control.first
            if not all(control.keeps_run for control in moved):
                self.change_scene()
            self.move(self.step, self.step.first, in_slices=True)

    @quietly
    def change_scene(self) -> None:
        steps = self.length.value if self.length else 0
        if steps != self.step.notches[-1]:
            self.step.notches = range(steps + 1)
            self.step.value = self.step.first = 0 if self.waits else steps
        self.scene = self.build()
        self.panels: list[Panel] = self.scene.panels
        self.starts.update(self.scene.starts)
        if "start" not in self.wanted:
            for panel in self.panels:
                panel.drags = ()
        self.rested: list[Marks] = [[] for _ in self.panels]
        self.start_again()

    # The run

    def start_again(self) -> None:
        self.work = self.slices()
        self.so_far: Any = None
        self.is_advised = False
        self.traces = self.rested

    def slices(self) -> Iterator[Run]:
        """The run as it grows, with no verdict until it has ended; then the search for advice."""
        start = values_of(self.scene.starts)
        yield from attempt(self.scene.solve, start)
        yield from attempt(self.advise, start, self.so_far)
        self.is_advised = True
        yield self.so_far

    def advise(self) -> Work:
        """A verdict may advise only what these controls can do."""
        run, shown = self.so_far, self.controls.values()
        if not (self.scene.changes and run.probes):
            return run
        rates = ((rate.notches[0], rate.notches[-1]) for rate in self.rates if rate in shown)
        lengths = self.length.notches if self.length and self.length in shown else ()
        return advising(run, Reach(next(rates, None), lengths, self.scene.changes()))

    def is_done(self, advised: bool) -> bool:
        return self.is_advised or bool(not advised and self.so_far and self.so_far.verdict)

    @quietly
    def solve(self, advised: bool, seconds: float = np.inf) -> Run:
        """Work until the run is done, or the time is up."""
        with self.lock:
            deadline = perf_counter() + seconds
            try:
                while not self.is_done(advised):
                    self.so_far = next(self.work)
                    if perf_counter() > deadline:
                        break
            except KeyboardInterrupt:  # a generator cannot go on after this
                self.start_again()
                raise
            return self.so_far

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

    def words_at(self, step: int) -> str:
        """The verdict as it is shown. It is about the whole run, whichever step is drawn."""
        verdict, last = self.so_far.verdict, len(self.so_far.path) - 1
        if not self.reveal.value:
            return HIDDEN
        if not verdict:
            self.said_until = min(self.said_until, perf_counter() + BLINK)
            return self.said if perf_counter() < self.said_until else "Running."
        if step < last:
            gap = "\n" if "\n" in verdict else " "
            verdict = f"At the end, step {last:,}:{gap}{verdict}"
        self.said, self.said_until = verdict, np.inf
        return verdict

    @quietly
    def picture(
        self, dragging: bool = False, seconds: float = np.inf
    ) -> tuple[list[Marks], list[str], str]:
        """Each panel's marks, the numbers and the verdict, before they are drawn."""
        with self.lock:
            run = self.solve(self.reveal.value and not dragging, seconds)
            step = min(self.step.value, len(run.path) - 1)
            marks = [panel.paint(run, step) for panel in self.panels]
            if run.verdict and not dragging:
                self.rested = [faint(some) for some in marks]
            marks = [trace + some for trace, some in zip(self.traces, marks, strict=True)]
            return marks, self.scene.numbers(run, step), self.words_at(step)

    @quietly
    def frame(self, dragging: bool = False, seconds: float = np.inf) -> Frame:
        """The lab after `seconds` more work, which may be `unfinished`. A drag gets no advice."""
        marks, numbers, verdict = self.picture(dragging, seconds)
        return Frame(
            self.scene.backdrop,
            list(map(markup.drawing, self.panels, marks)),
            numbers_html(numbers),
            verdict_html(verdict),
            f"largest stable rate {number(limit)}" if (limit := self.scene.limit) else "",
            unfinished=not self.is_done(self.reveal.value and not dragging),
        )

    def html(self) -> str:
        return self.frame().html()

    def still(self) -> Picture:
        """A picture, for places with no Python behind them."""
        marks, numbers, verdict = self.picture()
        pairs = zip(self.panels, marks, strict=True)
        panels = [replace(panel, fixed=panel.fixed + more) for panel, more in pairs]
        caption = "    ".join(numbers) + "\n" + verdict.replace("`", "")
        now = f" Now: {'; '.join(numbers)}." if numbers else ""
        return Picture(panels, f"{self.scene.alt}{now} {verdict}", caption)

    # The view below needs ipywidgets, so it is imported only when asked for.

    @property
    def widget(self) -> Any:
        from .notebook import View

        self.view = self.view or View(self)
        return self.view.widget

    def _ipython_display_(self) -> None:
        from .cells import show

        show(self.widget, self.still)
        self.view.draw(dragging=False)  # the still has finished the run, and timers wait for cells

    def close(self) -> None:
        if self.view:
            self.view.close()
