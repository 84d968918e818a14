"""Put widgets in a notebook, and take them out again when their cell is re-run."""

from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from ..kernel import running_cell, running_request
from ..plots import Picture

REMINDER = "No sliders, or they do not respond? Choose Run > Run All Cells."
HIDING = """<style>
.jp-OutputArea:has(.gdlib-lab) .gdlib-still,
.jp-OutputArea:has(.gdlib-still) .jp-OutputArea-output.jupyter-widgets:not(:has(*))
{ display: none; }
</style>"""

made_by: dict[str, tuple[str, list[Callable]]] = {}  # cell -> its latest run, and how to undo it


def described(name: str) -> dict[str, Any]:
    """Settings that show a name as typed. MathJax cannot pair up $ signs across tags."""
    text = "".join(f"<span>&#{ord(c)};</span>" if c in "$\\" else escape(c) for c in name)
    if widgets.__version__.startswith("7"):  # there, a description is always HTML
        return {"description": text, "description_tooltip": name}
    return {"description": text, "description_allow_html": True, "tooltip": name}


def show(widget: widgets.DOMWidget, still: Callable[[], Picture] | Picture | None) -> None:
    """The live widget, and a picture for wherever it is not live."""
    model = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    live = {"application/vnd.jupyter.widget-view+json": model, "text/plain": ""}
    # Only JupyterLab and Notebook 7 send this, and HIDING is written for their pages.
    in_jupyterlab = "deletedCells" in running_request().get("metadata", {})
    if in_jupyterlab:
        display(live, raw=True)  # first, because the picture takes a moment
    picture = still() if callable(still) else still
    data, metadata = picture.bundle() if picture else ({}, {})
    reminder = f"<small>{escape(REMINDER)}</small>"
    if in_jupyterlab:
        # When JupyterLab has lost a widget it shows an error, not the output's other forms. So
        # the picture is an output of its own, and is hidden while the lab is there.
        html = f'<div class="gdlib-still">{picture.img() if picture else ""}<br>{reminder}</div>'
        saved = {"text/plain": REMINDER} | data | {"text/html": html + HIDING}
        display(saved, metadata=metadata, raw=True)
    else:
        display(live | data, metadata=metadata, raw=True)
        display({"text/html": reminder, "text/plain": REMINDER}, raw=True)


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
    cell, this_run = running_cell(), running_request().get("msg_id", "")
    if cell:
        last_run, closers = made_by.get(cell, (this_run, []))
        while last_run != this_run and closers:
            closers.pop()()
        made_by[cell] = (this_run, [*closers, closer])
