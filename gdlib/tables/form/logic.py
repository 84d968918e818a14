"""What the form shows, and what each change to it does."""

from ast import literal_eval, parse
from collections import defaultdict
from contextlib import suppress
from html import escape
from typing import Any

import numpy as np

from ...labs import Lab
from ...labs.recipes.line import lab
from ...pictures import residuals
from ...training import count, number
from ..bundled import data_path
from ..notation import OTHER, as_number, marks_of, written
from ..predictions import save_like, with_predictions
from ..reading import Options, Table, read
from .fields import Field, attempt, grid, paragraphs
from .fitted import Fitted, can_be_a_feature

TYPED_ROW = "Type a new row to get its prediction:"
SECOND_FILE = "Or give a second file, with the same column names:"


def options_in(text: str) -> dict[str, Any]:
    """Read `sheet="May", decimal=","` as values, without running it as code."""
    try:
        call: Any = parse(f"f({text})", mode="eval").body
        options = {option.arg: literal_eval(option.value) for option in call.keywords}
        if call.args or options.keys() - vars(Options()):
            raise TypeError
    except (SyntaxError, ValueError, TypeError, AttributeError):
        raise ValueError('Write the options like this: sheet="May", skip_rows=[14]') from None
    return options


def typed_number(name: str, text: str, mark: str) -> float:
    """73,6 and 73.6 are the same. The file's own decimal mark settles 1,234 only in its favour."""
    marks = marks_of(text := text.strip())
    if not marks:
        raise ValueError(f"Type a number for {name}.")
    if marks == ".," and OTHER[mark] in text:
        whole, split = text.replace(OTHER[mark], ""), text.replace(OTHER[mark], mark)
        raise ValueError(f"{name} = {text} can be read in two ways. Type {whole} or {split}.")
    return as_number(text, mark if mark in marks else marks)


class Form:
    """A view draws `fields()`, and passes on each change with the key of its field."""

    fitted: Any = None
    lab: Lab | None = None

    def __init__(self, path: str = "") -> None:
        self.values: dict[str, Any] = defaultdict(str)  # what the reader has entered
        self.kept: list[dict] = []  # typed rows to be saved, besides the one in the boxes
        self.edited: dict[str, str] = {}  # the boxes typed in since the last row was kept
        self.html: dict[str, str] = {}
        self.change("file", path)

    def change(self, key: str, value: Any = None) -> None:
        self.html["saved"] = attempt(self.save) if key == "save" else ""
        if key.startswith("box "):
            self.edited[key.removeprefix("box ")] = value
        elif key == "keep":
            with suppress(ValueError):  # the prediction already says what is wrong
                self.kept, self.edited = [*self.kept, self.typed_row()], {}
        elif key == "clear":
            self.kept, self.edited = [], {}
        elif key != "save":
            if value != self.values[key]:
                self.values[f"{key} options"] = ""  # they were meant for the last file
            self.values[key] = value
            if key.startswith("file"):
                self.labels: list[str] = []
                self.html["file"] = attempt(self.read_first)
            if not key.startswith("new file"):
                self.forget_fit()
                self.html["fit"] = attempt(self.fit)
            self.html["new file"] = attempt(self.read_second)

    def read(self, key: str, encoding: str = "utf-8", **defaults: Any) -> tuple[Table, str]:
        path = self.path(key)
        options = Options(**defaults | options_in(self.values[f"{key} options"]))
        table = read(path or data_path("penguins"), options, encoding)
        summary = f"Read {path or 'penguins'}: {count(len(table.rows), 'row')}."
        return table, paragraphs(" ".join([summary, *table.notes]))

    def forget_fit(self) -> None:
        if self.lab:
            self.lab.close()
        self.fitted = self.lab = None

    def path(self, key: str) -> str:
        return self.values[key].strip().strip("\"'")

    def read_first(self) -> str:
        self.table, summary = self.read("file")
        columns = self.table.columns
        self.offered = [name for name in columns if can_be_a_feature(columns[name])]
        self.labels = [name for name in columns if columns[name].dtype != object]
        self.kept = [row for row in self.kept if row.keys() & columns]  # unless it is another table
        summary += grid(self.table.rows[:3], columns)
        if text := ", ".join(name for name in columns if name not in self.offered):
            summary += paragraphs(
                f"Not listed, as they are neither numbers nor a few kinds: {text}."
            )
        return summary

    def fit(self) -> str:
        """What the reader picked stays picked, if this table has it."""
        self.label = self.values["label"]
        if self.label not in self.labels:
            self.label = self.labels[-1]
        asked = self.values["features"]
        self.features = [name for name in self.offered if name in list(asked)]
        if not self.features and asked != []:  # unless the reader has just unpicked them all
            self.features = [self.offered[self.offered.index(self.label) - 1]]
        fitted = Fitted(self.table, self.features, self.label)
        self.lab = lab(fitted.X, fitted.y, standardize=True)
        picture = residuals(fitted.model.predict(fitted.X), fitted.y).html()
        self.html["residuals"] = paragraphs("The residuals of the fit:") + picture
        self.code = fitted.code(self.path("file"), self.values["file options"])
        self.fitted = fitted
        return paragraphs(*fitted.sentences()) + f"<pre>{escape(self.code)}</pre>"

    def read_second(self) -> str:
        self.second: Table | None = None
        if not self.path("new file"):
            return ""
        # A few new rows may not show what the first file did about its marks and letters.
        first = self.table
        table, summary = self.read(
            "new file",
            first.encoding,
            columns=self.fitted.features,
            decimal="," if first.style.mark == "," else first.style.asked,
            stand_ins=options_in(self.values["file options"]).get("stand_ins"),
        )
        # Without names, a column is known by its place, which a missing label would shift.
        is_shifted = len(table.names) != len(first.names) and self.label != [*first.columns][-1]
        if table.names_row is None and is_shifted:
            raise ValueError("These rows have no names, so give them the first file's columns.")
        columns, notes = self.fitted.predict(table.columns, table.rows)
        self.second = table
        return summary + grid(table.rows[:10], columns) + paragraphs(*notes)

    def box(self, name: str) -> Field:
        """For one feature. It holds what was typed, or else a usual value."""
        text = self.edited.get(name)
        if kinds := self.fitted.kinds.get(name):
            return Field("choice", name, text if text in kinds else kinds[0], kinds)
        usual = written(np.median(1.0 * self.fitted.used[name]), self.table.style.mark)
        return Field("text", name, self.edited.get(name, usual))

    def typed_row(self) -> dict:
        return {
            name: text if kinds else typed_number(name, text, self.table.style.mark)
            for _, name, text, kinds in map(self.box, self.fitted.features)
        }

    def prediction(self) -> str:
        columns, notes = self.fitted.predict_typed([self.typed_row()])
        answer = f"Predicted {self.label}: {number(columns[self.fitted.heading][0], 5)}"
        return f"<b>{paragraphs(answer, *notes)}</b>"

    def kept_rows(self) -> str:
        kept = self.kept
        columns, notes = self.fitted.predict_typed(kept)
        return grid(range(1, len(kept) + 1), columns) + paragraphs(*notes) if kept else ""

    def save(self) -> str:
        """The second file if one is named, or else the first."""
        table = self.second if self.path("new file") else self.table
        if table is None:
            raise ValueError("Nothing was saved: mend the file of new rows, or clear its name.")
        typed = self.kept + ([self.typed_row()] if self.edited.keys() & self.features else [])
        heading, values = self.fitted.heading, self.fitted.predict_typed(typed)[0]
        typed = [row | {heading: value} for row, value in zip(typed, values[heading], strict=True)]
        predicted = self.fitted.predict(table.columns, table.rows)[0][heading]
        path, notes = save_like(table, with_predictions(table, heading, predicted, typed))
        return paragraphs(f"Saved {count(len(predicted) + len(typed), 'row')} as {path}.", *notes)

    def fields(self) -> dict[str, Field]:
        """The form from top to bottom."""
        fields = self.file_fields("file", "Open a file")
        if self.labels:
            fields["label"] = Field("choice", "label", self.label, self.labels)
            fields["features"] = Field("choices", "features", self.features, self.offered)
            fields["fit"] = self.html["fit"]
        if self.fitted:
            fields |= {
                "lab": Field("lab", value=self.lab),
                "residuals": self.html["residuals"] + paragraphs(TYPED_ROW),
                **{f"box {name}": self.box(name) for name in self.fitted.features},
                "prediction": attempt(self.prediction),
                "keep": Field("button", "Keep this row"),
                "clear": Field("button", "Clear typed rows"),
                "kept": attempt(self.kept_rows) + paragraphs(SECOND_FILE),
                **self.file_fields("new file", "Open new rows"),
                "save": Field("button", "Save predictions"),
                "saved": self.html["saved"],
            }
        return {k: Field("html", value=v) if isinstance(v, str) else v for k, v in fields.items()}

    def file_fields(self, key: str, label: str) -> dict[str, Any]:
        return {
            f"{key} upload": Field("upload", label, key),
            key: Field("line", "file", self.values[key]),
            f"{key} options": Field("line", "options", self.values[f"{key} options"]),
            f"{key} read": self.html[key],
        }
