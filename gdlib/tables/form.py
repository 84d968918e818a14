"""Lesson 07's form: from a file to a fitted model, without typing code."""

from ast import literal_eval, parse
from collections.abc import Callable
from html import escape
from inspect import signature
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd

from .. import pictures
from ..labs import Lab, lab
from ..labs.cells import close, close_on_rerun, described, show
from ..training.fitting import fit
from ..training.rounding import count, number
from .bundled import load
from .reading import read_table
from .saving import save_table

WIDE = {"style": {"description_width": "initial"}, "layout": {"width": "auto", "flex": "1"}}


def paragraphs(*texts: str) -> str:
    return "".join(f'<p style="line-height:1.4;margin:4px 0">{escape(t)}</p>' for t in texts)


def options_in(text: str) -> dict[str, Any]:
    """Read `sheet="May", decimal=","` as values, without running it as code."""
    try:
        call: Any = parse(f"f({text})", mode="eval").body
        options = {option.arg: literal_eval(option.value) for option in call.keywords}
        signature(read_table).bind("path", *call.args, **options)
    except (SyntaxError, ValueError, TypeError, AttributeError):
        raise ValueError('Write the options like this: sheet="May", skip_rows=[14]') from None
    return options


def left_out(table: pd.DataFrame) -> list[str]:
    """Which rows a fit cannot use, and why."""
    notes, listed = [], np.zeros(len(table), dtype=bool)
    for name, column in table.items():
        rows = np.flatnonzero(column.isna() & ~listed)
        listed[rows] = True
        if rows.size:
            some = ", ".join(map(str, rows[:8] + 1)) + (" and others" if rows.size > 8 else "")
            where = f"data {'row' if rows.size == 1 else 'rows'} {some}"
            notes.append(f"Left out {count(rows.size, 'row')} with no {name}: {where}.")
    return notes


class Explorer:
    """The form. `table` is what was read; `rows`, `model` and `lab` belong to the current fit."""

    def __init__(self, path: str | Path = "") -> None:
        self.upload = widgets.FileUpload(description="Upload a file", layout={"width": "160px"})
        self.path = widgets.Text(str(path), description="or path", continuous_update=False, **WIDE)
        self.options = widgets.Text(description="options", continuous_update=False, **WIDE)
        self.label = widgets.Select(description="label", rows=5, **WIDE)
        self.features = widgets.SelectMultiple(description="features", rows=5, **WIDE)
        self.save_button = widgets.Button(description="Save predictions", layout={"width": "160px"})
        self.preview, self.report, self.prediction, self.saved = (widgets.HTML() for _ in range(4))
        self.results, self.inputs = widgets.VBox(), list[widgets.FloatText]()
        self.uploaded, self.busy = None, False
        self.lab: Lab | None = None
        self.widget = widgets.VBox(
            [
                widgets.HBox([self.upload, self.path, self.options]),
                self.preview,
                widgets.HBox([self.label, self.features]),
                self.report,
                self.results,
                widgets.HBox([self.save_button, self.saved]),
            ],
            layout={"max_width": "920px"},
        )
        for control in self.upload, self.path, self.options, self.label, self.features:
            control.observe(self.changed, "value")
        self.save_button.on_click(lambda _: self.attempt(self.save, self.saved))
        self.update(reread=True)
        close_on_rerun(self.close)

    def attempt(self, action: Callable, where: widgets.HTML) -> bool:
        """Jupyter hides an error in a callback, so show it in the form."""
        try:
            action()
        except Exception as error:
            where.value = f'<b role="alert">{paragraphs(str(error))}</b>'
            return False
        return True

    def changed(self, change: Any) -> None:
        if self.busy or (change.owner is self.upload and not change.new):
            return
        self.busy = True
        if change.owner is self.upload:
            self.uploaded, self.path.value, self.options.value = change.new[0], "", ""
        elif change.owner is self.path:
            self.uploaded, self.options.value = None, ""
        self.update(reread=change.owner not in (self.label, self.features))

    def update(self, reread: bool) -> None:
        self.busy = True
        self.clear()
        if not reread or self.attempt(self.read, self.preview):
            self.attempt(self.fit, self.report)
        self.busy = False

    def clear(self) -> None:
        """Nothing from the last fit may stay on show beside a new file."""
        if self.lab:
            self.lab.close()
        old, self.results.children = self.results.children, []
        close(*(part for part in old if part is not self.prediction))
        self.report.value = self.saved.value = ""
        self.lab, self.save_button.disabled = None, True

    def read(self) -> None:
        self.label.options = self.features.options = ()
        path, options = self.path.value.strip().strip("\"'"), options_in(self.options.value)
        if self.uploaded or path:
            self.table = read_table(self.uploaded or path, **options)
            name = self.uploaded["name"] if self.uploaded else path
            arguments = [repr(name), *(f"{key}={value!r}" for key, value in options.items())]
            self.source = f"gdlib.read_table({', '.join(arguments)})"
        else:
            self.table, name, self.source = load("penguins"), "penguins", "gdlib.load('penguins')"
        table, usable = self.table, self.table.select_dtypes(["number", "bool"])
        notes = [f"Read {name}: {count(len(table), 'row')}.", *table.attrs.get("notes", [])]
        if text := [column for column in table if column not in usable]:
            notes.append(f"Not numbers, so not in the lists: {', '.join(map(str, text))}.")
        head = table.head(3).set_axis(range(1, min(len(table), 3) + 1))
        grid = head.to_html(na_rep="", border=0, max_cols=30)
        self.preview.value = f'{paragraphs(*notes)}<div class="jp-RenderedHTMLCommon">{grid}</div>'
        if usable.shape[1] < 2:
            return
        self.label.options = self.features.options = list(usable)
        self.label.value = usable.columns[-1]
        with np.errstate(all="ignore"):  # begin with the feature that follows the label best
            sample = usable.head(10_000).astype(float)
            likeness = sample.iloc[:, :-1].corrwith(sample.iloc[:, -1]).abs().fillna(0)
        self.features.value = (likeness.idxmax(),)

    def fit(self) -> None:
        label = self.label.value
        features = [name for name in self.features.value if name != label]
        if not features:
            raise ValueError(
                "A fit needs two columns of numbers. Pick a label and a different feature."
            )
        self.rows = self.table[[*features, label]].dropna()
        X, y = self.rows[features], self.rows[label]
        self.model = model = fit(X, y)
        predicted = model.predict(X)
        miss = np.sqrt(np.mean((y.to_numpy(float) - predicted) ** 2))
        held = ", with the other features held still" if len(features) > 1 else ""
        self.code = (
            f"table = {self.source}\nrows = table[{[*features, label]}].dropna()\n"
            f"model = gdlib.fit(rows[{features}], rows[{label!r}])"
        )
        self.report.value = (
            paragraphs(
                f"Fitted to {count(len(y), 'row')}. Hold Ctrl or ⌘ to pick several features.",
                *left_out(self.table[[*features, label]]),
                *(
                    f"Slope {number(slope, 5)}: the change in {label} for 1 more {name}{held}."
                    for name, slope in zip(features, model.slopes, strict=True)
                ),
                f"Intercept {number(model.intercept, 5)}. Typical miss {number(round(miss, 12))}.",
                "The same in code"
                + (", with the file beside this notebook:" if self.uploaded else ":"),
            )
            + f'<pre style="line-height:1.4;white-space:pre-wrap">{escape(self.code)}</pre>'
        )
        self.lab = lab(X, y, standardize=True)
        self.inputs = [
            widgets.FloatText(float(X[name].astype(float).median()), **described(name), **WIDE)
            for name in features
        ]
        for box in self.inputs:
            box.observe(lambda _: self.attempt(self.predict, self.prediction), "value")
        self.predict()
        residuals = widgets.HTML(pictures.residuals(predicted, y).html())
        self.results.children = [
            widgets.HTML(paragraphs("The descent itself, in standardized units:")),
            self.lab.widget,
            widgets.HTML(paragraphs("What the fitted model misses:")),
            residuals,
            widgets.HTML(paragraphs("Type new values to get a prediction:")),
            widgets.VBox(self.inputs),
            self.prediction,
        ]
        self.save_button.disabled = False

    def predict(self) -> None:
        new = {name: box.value for name, box in zip(self.model.features, self.inputs, strict=True)}
        notes = [f"Predicted {self.model.label}: {number(self.model.predict(new)[0], 5)}"]
        for name, value in new.items():
            low, high = float(self.rows[name].min()), float(self.rows[name].max())
            if not low <= value <= high:
                notes.append(
                    f"{name} = {number(value, 7)} is outside the data's range, {number(low, 7)} "
                    f"to {number(high, 7)}. Nothing shows that the line still holds there."
                )
        self.prediction.value = f"<b>{paragraphs(*notes)}</b>"

    def save(self) -> None:
        """The whole table, with a prediction for every row that has its features."""
        known = self.table[self.model.features].dropna()
        predicted = pd.Series(
            self.model.predict(known), known.index, name=f"predicted {self.model.label}"
        )
        path = save_table(pd.concat([self.table, predicted], axis=1))
        self.saved.value = paragraphs(f"Saved as {path}, beside this notebook.")

    def _ipython_display_(self) -> None:
        show(self.widget, self.lab.still() if self.lab else None)

    def close(self) -> None:
        self.clear()
        close(self.widget, self.prediction)


def explore(path: str | Path = "") -> Explorer:
    """A form to read a table, fit it and predict. With no path it starts on the penguins."""
    return Explorer(path)
