"""The form as a whole: open a file, pick its columns, and see the fit."""

from html import escape
from pathlib import Path

import ipywidgets as widgets

from ... import pictures
from ...labs import Lab, lab
from ...labs.cells import close, close_on_rerun, show
from .fitted import Fitted, features_of, first_feature, labels_of, well_filled
from .new_rows import NewRows
from .opener import Opener
from .parts import STYLE, WIDE, errors_in, paragraphs, row


class Explorer:
    """The form. `fitted`, `code` and `lab` belong to the current fit."""

    def __init__(self, path: str | Path = "") -> None:
        self.file = Opener("Upload a file", self.offer_columns, str(path), example="penguins")
        self.label = widgets.Select(description="label", rows=6, **WIDE)
        self.features = widgets.SelectMultiple(description="features", rows=6, **WIDE)
        self.hint, self.report, self.results = widgets.HTML(), widgets.HTML(), widgets.VBox()
        self.new_rows = NewRows(self.file)
        style = widgets.HTML(STYLE, layout={"display": "none"})
        choices = [self.file.widget, row(self.label, self.features), self.hint]
        answers = [self.report, self.results, self.new_rows.widget]
        self.widget = widgets.VBox([style, *choices, *answers]).add_class("gdlib-form")
        self.lab: Lab | None = None
        self.picked: tuple[str | None, tuple[str, ...]] = (None, ())
        self.busy = False
        for control in self.label, self.features:
            control.observe(lambda _: self.pick(), "value")
        self.file.open(str(path), "")
        close_on_rerun(self.close)

    def offer_columns(self) -> None:
        """List the new table's columns. What the reader picked stays picked, if it is there."""
        self.clear()
        self.busy, table = True, self.file.table
        self.label.options = self.features.options = ()
        self.hint.value = ""
        if table is not None and (labels := labels_of(table)):
            label, features = self.picked
            label = label if label in labels else well_filled(table[labels]).columns[-1]
            self.label.options, self.features.options = labels, features_of(table)
            kept = [name for name in features if name in self.features.options and name != label]
            self.label.value, self.features.value = label, kept or first_feature(table, label)
            text = [name for name in table.columns if name not in self.features.options]
            unlisted = f" Neither numbers nor a few kinds, so not listed: {', '.join(text)}."
            several = "Hold Ctrl or ⌘ to pick several features."
            self.hint.value = paragraphs(several + (unlisted if text else ""))
        self.busy = False
        self.fit()

    def pick(self) -> None:
        if not self.busy:
            self.picked = (self.label.value, self.features.value)
            self.clear()
            self.fit()

    def clear(self) -> None:
        """Nothing from the last fit may stay on show beside a new file."""
        if self.lab:
            self.lab.close()
        old, self.results.children = self.results.children, []
        close(*old)
        self.lab, self.report.value = None, ""
        self.new_rows.widget.layout.display = "none"

    def fit(self) -> None:
        if self.file.table is None:
            return
        with errors_in(self.report):
            features = [name for name in self.features.value if name != self.label.value]
            if not features:
                raise ValueError("A fit needs two columns. Pick a label and a different feature.")
            self.fitted = fitted = Fitted(self.file.table, features, self.label.value)
            self.code = fitted.code(self.file.code)
            code = f'<pre style="line-height:1.4;white-space:pre-wrap">{escape(self.code)}</pre>'
            self.report.value = paragraphs(*fitted.sentences(), "The same in code:") + code
            self.lab = lab(fitted.X, fitted.y, standardize=True)
            residuals = pictures.residuals(fitted.model.predict(fitted.X), fitted.y)
            self.results.children = [
                widgets.HTML(paragraphs("The descent itself, in standardized units:")),
                self.lab.widget,
                widgets.HTML(paragraphs("What the fitted model misses:") + residuals.html()),
            ]
            self.new_rows.follow(fitted)
            self.new_rows.widget.layout.display = None

    def _ipython_display_(self) -> None:
        show(self.widget, self.lab.still if self.lab else None)

    def close(self) -> None:
        self.clear()
        close(self.widget)


def explore(path: str | Path = "") -> Explorer:
    """A form to read a table, fit it and predict. With no path it starts on the penguins."""
    return Explorer(path)
