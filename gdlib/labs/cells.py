"""Put widgets in a notebook, and take them out again when their cell is re-run."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from ..plots.style import Picture, running_cell

REMINDER = "No sliders, or they do not respond? Run this cell, after the ones above it."

made_by: dict[str, tuple[str, list[Callable]]] = {}  # cell -> its latest run, and how to undo it


def show(widget: widgets.Widget, still: Picture | None) -> None:
    """One output that is live in Jupyter, and a picture where there is no kernel."""
    data, metadata = still._repr_mimebundle_() if still else ({}, {})
    data.pop("text/html", None)
    display(widget._repr_mimebundle_() | data, metadata=metadata, raw=True)
    # A saved notebook keeps no live widgets, so this line is what its next reader needs.
    display({"text/html": f"<small>{REMINDER}</small>", "text/plain": REMINDER}, raw=True)


def close(*parts: Any) -> None:
    """Close these widgets and all inside them. Until then, ipywidgets keeps them in memory."""
    for part in parts:
        if isinstance(part, widgets.Widget):
            inside = [getattr(part, name, None) for name in ("layout", "style")]
            children = getattr(part, "children", ())
            part.close()
            close(*children, *inside)


def close_on_rerun(closer: Callable) -> None:
    """Close what the current cell made when it last ran, and remember this for the next time."""
    cell, this_run = running_cell()
    if cell:
        last_run, closers = made_by.get(cell, (this_run, []))
        while last_run != this_run and closers:
            closers.pop()()
        made_by[cell] = (this_run, [*closers, closer])
