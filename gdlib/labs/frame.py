"""The frame that every lab shares.

matplotlib is too slow to follow a slider, so it draws only what stands still, once.
Each move of a slider then sends the browser a few SVG marks to lay on top.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from html import escape
from importlib.resources import files
from textwrap import fill
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from matplotlib.text import Text

from ..checks.feedback import explain
from ..plots.style import Picture, new_figure, png, styled
from ..training.inputs import Array, require_rate
from ..training.rounding import number
from ..training.run import Run
from .cells import close, close_on_rerun, show
from .controls import Rate, step_controls
from .marks import Mark, Words, svg

CONTROLS = ("learning_rate", "start", "step", "standardize")
STRIP = 0.175  # the share of the picture's height that is kept for the verdict
CSS = files(__package__).joinpath("lab.css").read_text(encoding="utf-8")

Painter = Callable[[Run, int], list[Mark | Words]]  # one panel's marks, for a run up to a step


def panels(*widths: float) -> tuple[Figure, Any]:
    figure = new_figure(9, 4.2)
    figure.set_layout_engine("constrained", rect=(0, STRIP, 0.995, 1 - STRIP), wspace=0.04)
    axes = figure.subplots(1, len(widths), width_ratios=widths)
    for ax in axes:
        ax.set_title(" ")  # keeps room for a title that moves
    return figure, axes


@dataclass
class Scene:
    """What a lab shows on one side of its switch, and how it gets a run to show."""

    figure: Figure
    painters: list[Painter]
    solve: Callable[[float, Array], Run]  # from the learning rate and the start
    alt: str
    starts: list[widgets.FloatSlider] = field(default_factory=list)
    limit: float | None = None

    def __post_init__(self) -> None:
        self.backdrop = Picture.of(self.figure, self.alt)
        self.figure.set_layout_engine("none")
        self.first_values = [slider.value for slider in self.starts]
        self.box = widgets.GridBox(self.starts).add_class("gdlib-starts")


class Lab:
    """Pictures, a verdict and controls. `sliders` has the controls by name; `run` is the run."""

    def __init__(
        self,
        build: Callable[[bool], Scene],
        rate: Rate,
        steps: int,
        controls: Sequence[str],
        standardize: bool = False,
        extras: Sequence[widgets.Widget] = (),
    ) -> None:
        if unknown := set(controls) - set(CONTROLS):
            raise ValueError(f"There is no control {unknown.pop()!r}. Give a list from {CONTROLS}.")
        self.build, self.scenes = styled()(build), dict[bool, Scene]()
        self.rate, self.extras, self.busy = rate, extras, False
        self.step, self.play, self.link = step_controls(steps)
        self.switch = widgets.Checkbox(standardize, description="standardize", indent=False)
        self.reset_button = widgets.Button(description="reset")
        self.backdrop, self.overlay, self.limit = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self.starts = widgets.Box().add_class("gdlib-shelf")
        self.first_values = {w: w.value for w in [self.switch, rate.box, self.step, *extras]}
        self.change_scene()
        self.widget = self.lay_out(controls)
        for control in [rate.slider, *self.first_values]:
            control.observe(self.changed, "value")
        self.reset_button.on_click(lambda _: self.reset())
        self.refresh()
        close_on_rerun(self.close)

    def lay_out(self, controls: Sequence[str]) -> widgets.VBox:
        def only(control: str, *parts: widgets.Widget) -> list[widgets.Widget]:
            return list(parts) if control in controls else []

        self.starts.add_class(f"gdlib-rows-{min((len(self.scene.starts) + 1) // 2, 2)}")
        rows = [
            only("learning_rate", self.rate.slider, self.rate.box, self.limit)
            + only("standardize", self.switch),
            only("start", self.starts) + list(self.extras),
            only("step", self.step, self.play),
        ]
        rows = [row for row in rows if row]
        if rows:
            rows[-1].append(self.reset_button)
        stage = widgets.GridBox([self.backdrop, self.overlay]).add_class("gdlib-stage")
        sheet = widgets.HTML(f"<style>{CSS}</style>", layout={"display": "none"})
        return widgets.VBox([sheet, stage, *map(widgets.HBox, rows)]).add_class("gdlib-lab")

    @property
    def sliders(self) -> dict[str, widgets.Widget]:
        controls = [self.rate.slider, *self.scene.starts, *self.extras, self.step, self.switch]
        return {control.tooltip or control.description: control for control in controls}

    def change_scene(self) -> None:
        side = self.switch.value
        if side not in self.scenes:
            self.scenes[side] = self.build(side)
            for slider in self.scenes[side].starts:
                slider.observe(self.changed, "value")
        self.scene = scene = self.scenes[side]
        self.backdrop.value = scene.backdrop.html()
        self.limit.value = "" if scene.limit is None else f"limit {number(scene.limit)}"
        self.starts.children = [scene.box]

    def changed(self, change: Any) -> None:
        if self.busy:
            return
        if change.owner in (self.rate.slider, self.rate.box):
            self.rate.follow(change.owner)
        self.refresh(solve=change.owner is not self.step)

    def reset(self) -> None:
        self.busy = True
        for control, value in self.first_values.items():
            if control is not self.step or not self.play.playing:  # while playing, it is not ours
                control.value = value
        for scene in self.scenes.values():
            for slider, value in zip(scene.starts, scene.first_values, strict=True):
                slider.value = value
        self.rate.value = self.rate.box.value
        self.refresh()

    @np.errstate(all="ignore")
    def refresh(self, solve: bool = True) -> None:
        self.busy = True
        try:
            if self.scene is not self.scenes.get(self.switch.value):
                self.change_scene()
            if solve or self.run is None:
                self.run: Run | None = None
                require_rate(self.rate.value)
                start = np.array([slider.value for slider in self.scene.starts])
                self.run = self.scene.solve(self.rate.value, start)
            step = min(self.step.value, len(self.run.path) - 1)
            self.marks = [mark for paint in self.scene.painters for mark in paint(self.run, step)]
            self.verdict = self.run.verdict
        except Exception as error:  # Jupyter would hide it, and the lab would seem stuck
            self.marks, self.verdict = [], f"Stopped. {explain(error)}"
        finally:
            self.busy = False
        word, dot, rest = escape(self.verdict).partition(". ")
        picture = svg(self.marks, *self.scene.figure.canvas.get_width_height())
        self.overlay.value = f'{picture}<p role="status"><b>{word}{dot}</b>{rest}</p>'
        self.busy = True
        self.rate.show()  # after the picture, which is what the eye is waiting for
        self.busy = False

    @styled()
    def still(self) -> Picture:
        """The lab as it stands, for places with no kernel."""
        figure: Any = self.scene.figure
        clean = figure.canvas.copy_from_bbox(figure.bbox)
        verdict = Text(
            24, STRIP * figure.bbox.height - 12, fill(self.verdict, 104), va="top", size=11
        )
        for artist in [*(mark.artist() for mark in self.marks), verdict]:
            artist.set_figure(figure)
            figure.draw_artist(artist)
        titles = "; ".join(mark.text for mark in self.marks if isinstance(mark, Words))
        alt = f"{self.scene.alt} Now: {titles}. {self.verdict}"
        picture = Picture(png(figure), alt, self.scene.backdrop.width)
        figure.canvas.restore_region(clean)
        return picture

    def _ipython_display_(self) -> None:
        show(self.widget, self.still())

    def close(self) -> None:
        self.play.playing = False
        parts = [*vars(self).values(), *vars(self.rate).values()]
        close(*parts, *(scene.box for scene in self.scenes.values()))
