"""One look for every picture, and how a picture gets into a notebook."""

from base64 import b64encode
from dataclasses import dataclass
from html import escape
from io import BytesIO
from textwrap import fill, shorten
from typing import Any

import matplotlib as mpl
import numpy as np
from IPython.core.getipython import get_ipython
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from PIL import Image

from .colours import GREY, INK

DASHES = ["-", "--", "-.", ":"]
DPI = 200  # two dots to a screen pixel

# Column names may be in scripts that matplotlib's own font lacks.
WIDE_FONTS = {"Noto Sans CJK JP", "Microsoft YaHei", "Yu Gothic", "Arial Unicode MS"}
STYLE: Any = {
    "font.family": ["DejaVu Sans", *sorted(WIDE_FONTS & set(fontManager.get_font_names()))],
    "font.size": 12,
    "text.parse_math": False,  # a column called "cost in $" is not a formula
    "text.usetex": False,
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
    "axes.edgecolor": GREY,
    "axes.grid": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 12,
    "axes.formatter.limits": (-4, 5),
    "xtick.labelsize": 11,
    "ytick.labelsize": 11,
    "lines.linewidth": 2.5,
    "legend.frameon": False,
    "legend.fontsize": 11,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
}


def running_request() -> dict[str, Any]:
    """The message that asked the kernel to run this cell."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel.get_parent() if kernel else {}


def running_cell() -> tuple[str | None, str]:
    """Ids for the cell that is running and for this run of it. Only an editor gives cells ids."""
    request = running_request()
    metadata = request.get("metadata", {})
    cell = metadata.get("cellId") or metadata.get("colab", {}).get("cell_id")
    return cell, request.get("msg_id", "")


def styled() -> Any:
    """A decorator for functions that draw. It leaves the reader's own settings alone."""
    return mpl.rc_context(STYLE)


def new_figure(width: float, height: float) -> Figure:
    """Without pyplot, which would keep the figure alive and is not safe in a slider's thread."""
    figure = Figure((width, height), dpi=DPI, layout="constrained")
    FigureCanvasAgg(figure)
    return figure


def axis_name(name: str) -> str:
    return fill(name, 24, max_lines=3, placeholder="…")


def add_key(figure: Figure) -> None:
    """One key above all the panels, where it cannot cover any data."""
    lines = [line for ax in figure.axes for line in ax.lines if line.get_gid()]
    entries = {shorten(str(line.get_gid()), 40, placeholder="…"): line for line in lines}
    if entries:
        room = sum(len(name) + 8 for name in entries) / (12.5 * figure.get_figwidth())
        columns = int(np.ceil(len(entries) / np.ceil(room)))
        figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=columns)


def png(figure: Figure) -> str:
    """What is on the figure's canvas now, in base64."""
    canvas: Any = figure.canvas
    file = BytesIO()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    # A palette makes the file a third of the size, and notebooks are saved with their pictures.
    palette = image.quantize(256, Image.Quantize.MAXCOVERAGE)
    palette.save(file, "png")
    return b64encode(file.getvalue()).decode()


@dataclass(repr=False)
class Picture:
    """A finished picture, with words for those who cannot see it."""

    png: str
    alt: str
    width: int

    @classmethod
    def of(cls, figure: Figure, alt: str) -> "Picture":
        add_key(figure)
        figure.canvas.draw()
        return cls(png(figure), alt, round(100 * figure.get_figwidth()))

    def html(self) -> str:
        source, css = f"data:image/png;base64,{self.png}", "max-width:100%"
        return f'<img src="{source}" alt="{escape(self.alt)}" width="{self.width}" style="{css}">'

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict, dict]:
        data = {"image/png": self.png, "text/plain": repr(self)}
        # JupyterLab ignores the alt text in a PNG's metadata, so it gets HTML as well.
        if running_cell()[0]:
            data["text/html"] = self.html()
        return data, {"image/png": {"alt": self.alt, "width": self.width}}

    def __repr__(self) -> str:
        return fill(self.alt, 88)
