"""Text for the form to show. The reader's own words stay text."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

import ipywidgets as widgets
import pandas as pd

WIDE = {"style": {"description_width": "initial"}, "layout": {"flex": "1 1 240px"}}
BUTTON = {"layout": {"width": "180px"}}
# The first rule stops Notebook 7 from squeezing so tall an output into a small scrolling box.
STYLE = """<style>
.jp-CodeCell .jp-Cell-outputArea.jp-OutputArea:has(.gdlib-form)
{ max-height: none !important; height: auto !important; box-shadow: none !important; }
.gdlib-cells { overflow: auto; }
.gdlib-cells table { border-collapse: collapse; line-height: 1.4; white-space: nowrap; }
.gdlib-cells :is(td, th) { padding: 2px 10px; text-align: right; border-bottom: 1px solid #8885; }
</style>"""


def row(*children: widgets.Widget) -> widgets.Box:
    return widgets.Box(children, layout={"flex_flow": "row wrap"})


def paragraphs(*texts: str) -> str:
    return "".join(f'<p style="line-height:1.4;margin:4px 0">{escape(t)}</p>' for t in texts)


def cells(table: pd.DataFrame) -> str:
    html = table.to_html(na_rep="", border=0, max_cols=30, float_format="{:.10g}".format)
    return f'<div class="gdlib-cells">{html}</div>'


@contextmanager
def errors_in(place: widgets.HTML) -> Iterator[None]:
    """Jupyter hides an error in a callback, so show it in the form."""
    try:
        yield
    except Exception as error:
        place.value = f'<b role="alert">{paragraphs(str(error))}</b>'
