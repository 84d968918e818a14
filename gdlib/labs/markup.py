"""Panels and marks as HTML and SVG, which lab.css lays out.

Shapes stretch with their panel. Text and the widths of lines do not, so they stay legible.
"""

from html import escape

import numpy as np

from ..descent import Array
from ..plots.colours import COST_SCALE, ON_A_DARK_PAGE, PAPER
from .marks import Mark, Marks, Note, Panel, Shape

UNITS = 1000  # across a panel, and up it
MOST_POINTS = 2500
STAR = "M0-10 2.6-3.6 9.5-3.1 4.2 1.4 5.9 8.1 0 4.4-5.9 8.1-4.2 1.4-9.5-3.1-2.6-3.6z"


def themed(colour: str) -> str:
    return f"light-dark({colour},{ON_A_DARK_PAGE.get(colour, colour)})"


def thinned(units: Array) -> Array:
    """Leave out the points of a line that would add nothing to its picture."""
    near = np.flatnonzero(np.abs(units - UNITS / 2).max(axis=1) < 5 * UNITS)
    units = units[: near.max(initial=0) + 2]  # a run that has left for good
    coarse = units >> 2
    moved = (coarse[1:-1] != coarse[:-2]).any(axis=1)
    kept = np.flatnonzero(np.concatenate([[True], moved, [True]]))
    if len(kept) > MOST_POINTS:  # an odd stride keeps both sides of a zigzag
        kept = np.concatenate([kept[:500], kept[500 :: len(kept) // 1000 | 1], kept[-1:]])
    return units[kept] if len(units) > 2 else units


def outline(shape: Shape, places: Array) -> str:
    """The `d` of an SVG path."""
    lifted = np.isnan(places[:, 0] + places[:, 1])
    units = (places[~lifted] * (UNITS, -UNITS) + (0.5, UNITS + 0.5)).astype(int)
    if shape in (Shape.DOTS, Shape.SQUARES):
        pattern = "M%d %dh.01" * len(units)
    elif lifted.any():
        begins = np.append(True, lifted[:-1])[~lifted]
        pattern = "".join(["M%d %d " if new else "%d %d " for new in begins.tolist()])
    else:
        units = thinned(units) if len(units) > 20 and shape is not Shape.AREA else units
        pattern = "M" + "%d %d " * len(units)
    return pattern % tuple(units.ravel().tolist()) if len(units) else ""


def path(mark: Mark, places: Array) -> str:
    d = outline(mark.shape, places)
    if not d:
        return ""
    look = "fill" if mark.shape is Shape.AREA else "stroke"
    style = f"{look}:{themed(mark.colour)};stroke-width:{mark.size / 14:.2f}em"
    if mark.opacity < 1:
        style += f";{look}-opacity:{mark.opacity:.2f}"
    begin = f'<path class="{mark.shape.name.lower()}" d="{d}"'
    rim = f"stroke:{themed(PAPER)};stroke-width:{(mark.size + 2.4) / 14:.2f}em;stroke-opacity:.8"
    return (f'{begin} style="{rim}"/>' if mark.rim else "") + f'{begin} style="{style}"/>'


def stars(mark: Mark, places: Array) -> str:
    size = f"{mark.size / 28:.2f}em"
    star = f'<path class="star" d="{STAR}" style="fill:{themed(mark.colour)}"/>'
    box = f'width="{size}" height="{size}" viewBox="0 0 10 10"'
    box += f' style="height:{size};overflow:visible"'  # against a notebook's own rules for svg
    return "".join(f'<svg x="{x:.1%}" y="{1 - y:.1%}" {box}>{star}</svg>' for x, y in places)


def stretched(paths: str) -> str:
    return f'<svg viewBox="0 0 {UNITS} {UNITS}" preserveAspectRatio="none">{paths}</svg>'


def drawing(panel: Panel, marks: Marks) -> str:
    """The inside of an <svg>: shapes first, then stars and notes on top."""
    paths, on_top = [], []
    for mark in marks:
        if isinstance(mark, Note):
            place = f'x="{mark.across:.1%}" y="{1 - mark.height:.1%}"'
            on_top.append(f'<text class="note" {place}>{escape(mark.text)}</text>')
        elif mark.shape is Shape.STARS:
            on_top.append(stars(mark, panel.place(mark.points)))
        else:
            paths.append(path(mark, panel.place(mark.points)))
    return stretched("".join(paths)) + "".join(on_top)


def svg(inside: str) -> str:
    return f'<svg aria-hidden="true">{inside}</svg>'


def backdrop(panel: Panel) -> str:
    """All of a panel that stands still."""
    (x_name, x_ticks), (y_name, y_ticks) = panel.x.labels(), panel.y.labels()
    rules, labels = [], []
    for place, text in x_ticks:
        rules.append(f'<line x1="{place:.1%}" x2="{place:.1%}" y2="100%"/>')
        labels.append(f'<text class="x" x="{place:.1%}" y="100%" dy="1.3em">{text}</text>')
    for place, text in y_ticks:
        rules.append(f'<line y1="{1 - place:.1%}" y2="{1 - place:.1%}" x2="100%"/>')
        labels.append(f'<text class="y" y="{1 - place:.1%}" dx="-.4em" dy=".35em">{text}</text>')
    names = {"title": panel.title, "x-name": x_name, "y-name": y_name}
    return svg("".join(rules + labels) + drawing(panel, panel.fixed)) + "".join(
        f'<span class="gdlib-{part}" title="{escape(name)}">{escape(name)}</span>'
        for part, name in names.items()
    )


def row(panels: list[Panel], insides: list[str]) -> str:
    figures = []
    for panel, inside in zip(panels, insides, strict=True):
        kind = " gdlib-map" * panel.is_map + " gdlib-drags" * bool(panel.drags)
        plot = f'<div class="gdlib-plot">{inside}</div>'
        figures.append(
            f'<figure class="gdlib-panel{kind}" style="--share:{panel.width}">{plot}</figure>'
        )
    return f'<div class="gdlib-panels gdlib-of-{len(panels)}">{"".join(figures)}</div>'


def swatch(mark: Mark) -> str:
    if mark.shape is Shape.SCALE:
        colours = ",".join(map(themed, COST_SCALE))
        return f'<i style="background:linear-gradient(90deg,{colours})"></i>'
    if mark.shape is Shape.STARS:
        return svg(stars(mark, np.array([[0.5, 0.5]])))
    places = {
        Shape.AREA: [[0, 0], [1, 0], [1, 1], [0, 1]],
        Shape.LINE: [[0, 0.5], [1, 0.5]],
        Shape.DASHES: [[0, 0.5], [1, 0.5]],
    }.get(mark.shape, [[0.5, 0.5]])
    return svg(stretched(path(mark, np.array(places))))


def key(marks: Marks) -> str:
    named = {mark.name: mark for mark in marks if isinstance(mark, Mark) and mark.name}
    entries = [f"<span>{swatch(mark)}{escape(name)}</span>" for name, mark in named.items()]
    return f'<div class="gdlib-key">{"".join(entries)}</div>'


def numbers(parts: list[str]) -> str:
    return " ".join(f"<span>{escape(part)}</span>" for part in parts)


def verdict(text: str) -> str:
    """Each line's first sentence is bold, and what stands in backticks is code."""
    lines = []
    for line in escape(text).splitlines():
        opening, stop, rest = line.partition(". ")
        parts = rest.split("`")
        parts[1::2] = [f"<code>{code}</code>" for code in parts[1::2]]
        lines.append(f"<b>{opening}{stop}</b>{''.join(parts)}")
    return "<br>".join(lines)


def words(numbers: str, verdict: str) -> str:
    return (
        f'<p class="gdlib-numbers">{numbers}</p>'
        f'<p class="gdlib-verdict" role="status">{verdict}</p>'
    )
