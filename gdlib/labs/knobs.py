"""The stock ipywidgets, 7 or 8, that stand for each kind of control."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from .cells import described
from .controls import Slider

FRAME = 50  # milliseconds, at least, from one move of the play button to the next


class Knob:
    """A switch or a choice."""

    def __init__(self, control: Any, move: Callable) -> None:
        self.control, name = control, described(control.name)
        if control.kind == "choice":
            self.widget = widgets.Dropdown(options=control.options, **name)
        else:
            self.widget = widgets.Checkbox(indent=False, **name)
        self.widget.observe(lambda change: move(control, change.new), "value")

    def show(self) -> None:
        self.widget.value = self.control.value


class SliderKnob:
    """A slider that counts notches, and a box that holds the true value and can be typed in."""

    def __init__(self, control: Slider, move: Callable) -> None:
        self.control, name = control, described(control.name)
        self.slider = widgets.IntSlider(readout=False, **name)
        # A browser's box for numbers drops the comma from 0,05, and hands over 5.
        self.box = widgets.Text(continuous_update=False, **name)
        self.widget = widgets.HBox([self.slider, self.box]).add_class("gdlib-knob")
        self.slider.observe(lambda change: move(control, control.notches[change.new]), "value")
        self.box.observe(lambda change: move(control, change.new), "value")

    def show(self) -> None:
        # Send the range first, or the browser would clip the value to the old range.
        self.slider.max = self.control.last_notch
        self.slider.value = self.control.notch
        self.box.value = self.control.text


class StepKnob(SliderKnob):
    """With a play button."""

    def __init__(self, control: Slider, move: Callable) -> None:
        super().__init__(control, move)
        self.play = widgets.Play(show_repeat=False)
        self.play.observe(lambda change: move(control, self.played()[change.new]), "value")
        self.widget.children += (self.play,)

    def played(self) -> list[int]:
        last, (seconds, power) = self.control.notches[-1], self.control.pace
        frames = int(1000 * seconds / FRAME)
        return sorted({round(last * (k / frames) ** power) for k in range(frames + 1)})

    def show(self) -> None:
        super().show()
        steps = self.played()
        self.play.max = len(steps) - 1
        self.play.interval = min(int(1000 * self.control.pace[0] / len(steps)), 400)
        self.play.value = bisect_right(steps, self.control.value) - 1
