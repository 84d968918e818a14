"""A lab in a notebook. All its widgets are stock ipywidgets, so it needs no extension."""

import asyncio
import sys
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..plots import markup
from ..running import explain
from .cells import close, close_on_rerun
from .controls import Control
from .knobs import Knob, SliderKnob, StepKnob
from .scene import verdict_html, words_html
from .slices import SLICE

# In seconds. A notebook shows 30 frames a second, so it has time for longer slices than a page.
LONG_SLICE = 0.02
PAUSE = 0.03  # after a move, in which the drag's next move may come
BREATH = 0.005  # between slices, in which the kernel reads its messages
REST = 0.4  # without a move, after which a drag has ended

CSS = markup.CSS + files("gdlib.labs").joinpath("notebook.css").read_text("utf-8")
# Notebook 7 takes the arrow keys for itself, except from an element with this attribute.
ARROW_KEYS = """window.gdlibKeys ??= !window.addEventListener('keydown', ({target, key}) => {
  if (target.matches?.('.gdlib-knob .noUi-handle'))
    target.toggleAttribute('data-lm-suppress-shortcuts', key.startsWith('Arrow'));
}, true)"""


class View:
    """The widgets of one lab. All the marks of a frame go to the browser in one message."""

    def __init__(self, lab: Any) -> None:
        self.lab, self.busy, self.refusal = lab, False, ""
        self.turn = 0  # counts the frames, so that a timer knows when it has been overtaken
        self.knobs: dict[Control, Any] = {}
        self.backdrop, self.overlay = widgets.HTML(), widgets.HTML()
        self.limit = widgets.HTML().add_class("gdlib-limit")
        self.reset = widgets.Button(description="reset")
        self.reset.on_click(lambda _: lab.reset())
        self.rows = [widgets.Box().add_class("gdlib-row") for _ in lab.rows()]
        style = f'<style onload="{ARROW_KEYS}">{CSS}</style>'
        sheet = widgets.HTML(style, layout={"display": "none"})
        stage = widgets.Box([self.backdrop, self.overlay]).add_class("gdlib-stage")
        body = widgets.VBox([*self.rows, stage]).add_class("gdlib-body")
        self.widget = widgets.Box([sheet, body]).add_class("gdlib-lab")
        close_on_rerun(self.close)
        self.follow(in_slices=True)

    def knob(self, control: Any) -> Any:
        if control not in self.knobs:
            kind: Any = SliderKnob if control.kind == "slider" else Knob
            if control.kind == "pad":
                from .pad_widget import PadKnob as kind
            self.knobs[control] = (StepKnob if control is self.lab.step else kind)(
                control, self.move
            )
        return self.knobs[control]

    def move(self, control: Control, value: Any) -> None:
        """The reader has moved a control, unless it is show_controls that did."""
        with self.lab.lock:
            try:
                if not self.busy:
                    self.lab.move(control, value, in_slices=True)
            except ValueError as error:
                self.follow(True, f"Not changed. {error}")

    def follow(self, in_slices: bool, refusal: str = "") -> None:
        """A control has moved."""
        self.refusal = refusal
        # Colab does not show what a timer sends (googlecolab/colabtools, issue 3373).
        if in_slices and "google.colab" not in sys.modules:
            self.draw(True, SLICE, PAUSE)
        else:
            self.draw(False, np.inf)
        self.show_controls()  # after the picture, which is what the eye is waiting for

    def draw(self, dragging: bool, seconds: float = LONG_SLICE, wait: float = BREATH) -> None:
        """Show a frame, and set a timer for the next: more of the run, or its advice."""
        self.turn = turn = self.turn + 1
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:  # outside a kernel nothing would come back to finish the run
            self.show_frame(False, np.inf)
            return

        def go_on(dragging: bool) -> None:
            with self.lab.lock:
                if turn == self.turn:
                    self.draw(dragging)

        if self.show_frame(dragging, seconds):
            loop.call_later(wait, go_on, dragging)
        elif dragging:
            loop.call_later(REST, go_on, False)

    def show_frame(self, dragging: bool, seconds: float) -> bool:
        """Returns whether there is more to come."""
        try:
            frame = self.lab.frame(dragging, seconds)
        except Exception as error:  # Jupyter would hide it, and the lab would seem stuck
            self.overlay.value = words_html("", verdict_html(f"Stopped. {explain(error)}"))
            raise
        words = words_html(frame.numbers, verdict_html(self.refusal) or frame.verdict)
        self.backdrop.value = frame.backdrop
        self.overlay.value = markup.row(self.lab.panels, frame.marks) + words
        self.limit.value = escape(frame.limit)
        return frame.unfinished

    def show_controls(self) -> None:
        self.busy = True
        try:
            for box, row in zip(self.rows, self.lab.rows(), strict=True):
                children = []
                for control in row:
                    self.knob(control).show()
                    children.append(self.knob(control).widget)
                    if control in self.lab.rates[:1]:
                        children.append(self.limit)
                box.children = [*children, self.reset] if box is self.rows[0] else children
        finally:
            self.busy = False

    def close(self) -> None:
        self.turn += 1
        self.lab.view = None
        if step := self.knobs.get(self.lab.step):
            step.play.playing = step.play._playing = False  # its names in ipywidgets 8 and 7
        close(self.widget, self.limit, *(knob.widget for knob in self.knobs.values()))
