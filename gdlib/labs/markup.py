"""Panels and marks as HTML and SVG, which lab.css lays out.

Shapes stretch with their panel. Text and the widths of lines do not, so they stay legible.
"""

from html import escape

import numpy as np

from ..descent import Array
from ..plots.colours import COST_SCALE, ON_A_DARK_PAGE, PAPER
from .marks import Mark, Marks, Note, Panel, Shape

UNITS = 1000  # across a panel, and up it
MANY_POINTS = 300
STAR = "M0-10 2.6-3.6 9.5-3.1 4.2 1.4 5.9 8.1 0 4.4-5.9 8.1-4.2 1.4-9.5-3.1-2.6-3.6z"


def themed(colour: str) -> str:
    return f"light-dark({colour},{ON_A_DARK_PAGE.get(colour, colour)})"


def thinned(units: Array) -> Array:
    """Leave out the points of a line that would add nothing. Each one slows the browser."""
    near = np.flatnonzero(np.abs(units - UNITS / 2).max(axis=1) < 5 * UNITS)
    units = moving(units[: near.max(initial=0) + 2], 4)  # less a run that has left for good
    x, y = units.T
    turns = np.count_nonzero(np.diff(y)[1:] * np.diff(y)[:-1] < 0)
    if len(units) <= MANY_POINTS or (turns < 100 and len(units) < 4 * MANY_POINTS):
        return units
    if (np.diff(x) >= 0).all():  # a graph: keep the top and bottom of each narrow column
        firsts = np.flatnonzero(np.diff(x // 5, prepend=x[0] // 5 - 1))
        tops, bottoms = np.minimum.reduceat(y, firsts), np.maximum.reduceat(y, firsts)
        ends = np.column_stack([x[firsts], tops, x[firsts], bottoms]).reshape(-1, 2)
        return moving(np.vstack([ends, units[-1:]]), 2)
    early, late = units[:100], moving(units[100:], 16)
    stride = len(late) // MANY_POINTS | 1  # odd, which keeps both sides of a zigzag
    return np.vstack([early, late[::stride], units[-1:]])


def moving(units: Array, cell: int) -> Array:
    """The two ends, and each point that is in another cell than the one before it."""
    cells = units // cell
    kept = np.ones(len(units), dtype=bool)
    kept[1:-1] = (cells[1:-1] != cells[:-2]).any(axis=1)
    return units[kept]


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
    is_dense = mark.shape is Shape.LINE and d.count(" ") > 2 * MANY_POINTS
    if is_dense:  # it stands out by itself, and round corners take long to draw
        style += ";stroke-linejoin:bevel"
    begin = f'<path class="{mark.shape.name.lower()}" d="{d}"'
    rim = f"stroke:{themed(PAPER)};stroke-width:{(mark.size + 2.4) / 14:.2f}em;stroke-opacity:.8"
    return (
        f'{begin} style="{rim}"/>' if mark.rim and not is_dense else ""
    ) + f'{begin} style="{style}"/>'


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
        kind = "last" if place > 0.96 and len(text) > 3 else "x"  # or it would leave its panel
        labels.append(f'<text class="{kind}" x="{place:.1%}" y="100%" dy="1.3em">{text}</text>')
    for place, text in y_ticks:
        rules.append(f'<line y1="{1 - place:.1%}" y2="{1 - place:.1%}" x2="100%"/>')
        labels.append(f'<text class="y" y="{1 - place:.1%}" dx="-.4em" dy=".35em">{text}</text>')
    names = {"title": panel.title, "x-name": x_name, "y-name": y_name}
    spans = []
    for part, name in names.items():
        text = escape(name) if len(name) < 25 else f"<small>{escape(name)}</small>"
        spans.append(f'<span class="gdlib-{part}" title="{escape(name)}">{text}</span>')
    return svg("".join(rules + labels) + drawing(panel, panel.fixed)) + "".join(spans)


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
