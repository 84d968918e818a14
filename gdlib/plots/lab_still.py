"""A lab as a PNG, for GitHub and anywhere else that has no Python behind the page."""

from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke

from .colours import COST_SCALE, FAINT, INK, PAPER
from .marks import Mark, Marks, Note, Shape
from .style import Picture, axis_name, new_figure, styled

POINTS = 0.75  # to a pixel
LOOKS: dict[Shape, dict[str, Any]] = {
    Shape.LINE: {"solid_capstyle": "round"},
    Shape.DASHES: {"ls": "--"},
    Shape.DOTS: {"ls": "", "marker": "o", "mew": 0},
    Shape.SQUARES: {"ls": "", "marker": "s", "mew": 0},
    Shape.STARS: {"ls": "", "marker": "*", "mec": PAPER, "mew": 0.7, "clip_on": False},
}


def draw(ax: Axes, panel: Any, mark: Mark | Note) -> None:
    if isinstance(mark, Note):
        rim: Any = [withStroke(linewidth=3, foreground=PAPER)]
        place = mark.across, mark.height
        ax.text(*place, mark.text, ha="center", size=10, path_effects=rim, zorder=3)
        return
    places, size = panel.place(mark.points), POINTS * mark.size
    look: dict[str, Any] = {"color": mark.colour, "alpha": mark.opacity, "gid": mark.name}
    if mark.shape is Shape.SCALE:
        ax.plot([], [], "s", color=COST_SCALE[-3], ms=10, gid="higher cost")
    elif mark.shape is Shape.AREA:
        ax.plot([], [], "s", ms=10, mew=0, **look)
        lifted = np.isnan(places[:, 0])
        if not lifted.all():
            codes = np.where(np.append(True, lifted[:-1]), Path.MOVETO, Path.LINETO)
            outline = Path(places[~lifted], codes[~lifted])
            edge = {"edgecolor": (INK, 0.15), "lw": size}
            ax.add_patch(PathPatch(outline, facecolor=(mark.colour, mark.opacity), **edge))
    else:
        line = ax.plot(*places.T, lw=size, ms=size, **look, **LOOKS[mark.shape])[0]
        if mark.rim:
            width = size + 1.8 if mark.shape is Shape.LINE else 1.8
            line.set_path_effects([withStroke(linewidth=width, foreground=PAPER, alpha=0.8)])


@styled()
def still(
    panels: list[Any], moving: list[Marks], numbers: list[str], verdict: str, alt: str
) -> Picture:
    """Each of a lab's panels with its moving marks, and the words below them."""
    lines = wrap("    ".join(numbers), 118)
    lines += [line for part in verdict.splitlines() for line in wrap(part, 112)]
    strip = 0.2 * len(lines) + 0.15  # inches
    height = (3.5 if len(panels) > 2 else 4.1) + strip
    figure = new_figure(9, height)
    figure.set_dpi(150)
    figure.set_layout_engine("constrained", rect=(0, strip / height, 1, 1 - strip / height))
    widths = [panel.width for panel in panels]
    axes = figure.subplots(1, len(panels), width_ratios=widths, squeeze=False)[0]
    for ax, panel, marks in zip(axes, panels, moving, strict=True):
        for axis, ours in (ax.xaxis, panel.x), (ax.yaxis, panel.y):
            name, ticks = ours.labels()
            axis.set_ticks([place for place, _ in ticks], [text for _, text in ticks], size=10)
            axis.set_label_text(axis_name(name), size=11)
        ax.set(xlim=(0, 1), ylim=(0, 1), axisbelow=True)
        ax.set_title(panel.title, size=11, weight="bold")
        ax.grid(color=FAINT, lw=0.6)
        if panel.is_map:
            ax.set_box_aspect(1 / panel.width)
        for mark in panel.fixed + marks:
            draw(ax, panel, mark)
    figure.text(0.012, (strip - 0.08) / height, "\n".join(lines), va="top", size=10.5)
    return Picture.of(figure, f"{alt} Now: {'; '.join(numbers)}. {verdict}")
