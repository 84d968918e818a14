"""What the form fits: the columns on offer, the model, and the same in words and in code."""

import numpy as np

from ...descent import Array
from ...training import count, number
from ...training.fitting import fit
from ..bundled import data_path
from ..reading import Table

Columns = dict[str, Array]
MOST_KINDS = 12


def known(values: Array) -> Array:
    """Which are not gaps. Only NaN differs from itself."""
    return values == values


def can_be_a_feature(values: Array) -> bool:
    """Numbers can, and so can a few kinds that repeat, such as species."""
    cells = values[known(values)]
    return values.dtype != object or 1 < len(set(cells)) <= min(MOST_KINDS, len(cells) - 2)


def name_rows(rows: Array) -> str:
    some = ", ".join(map(str, rows[:8])) + (" and others" if len(rows) > 8 else "")
    return f"{'row' if len(rows) == 1 else 'rows'} {some}"


class Fitted:
    """A model of one column of a table from some others."""

    def __init__(self, table: Table, features: list[str], label: str) -> None:
        self.features = features = [name for name in features if name != label]
        self.label, self.heading = label, f"predicted {label}"
        if not features:
            raise ValueError("A fit needs two columns. Pick a label and a different feature.")
        usable = np.all([known(table.columns[name]) for name in (*features, label)], axis=0)
        self.left_out = table.rows[~usable]
        if not usable.any():
            raise ValueError("No row has a value in all of these columns. Pick fewer features.")
        self.used = {name: table.columns[name][usable] for name in features}
        self.kinds = {
            name: sorted(set(values))
            for name, values in self.used.items()
            if values.dtype == object
        }
        # The model's columns, each with its feature and kind. The first kind goes without.
        self.terms: dict[str, tuple[str, str | None]] = {}
        for name in features:
            if kinds := self.kinds.get(name):  # a lone kind stays, for `fit` to call it constant
                self.terms |= {f"{name} is {kind}": (name, kind) for kind in kinds[1:] or kinds}
            else:
                self.terms[name] = name, None
        self.X, self.y = self.encoded(self.used), {label: table.columns[label][usable]}
        self.model = fit(self.X, self.y)

    def encoded(self, columns: Columns) -> Columns:
        return {
            title: 1.0 * (columns[name] if kind is None else columns[name] == kind)
            for title, (name, kind) in self.terms.items()
        }

    def predict(self, columns: Columns, rows: Array) -> tuple[Columns, list[str]]:
        """The columns, with a prediction for each row that can have one; and what to know."""
        usable, notes = np.ones(len(rows), bool), []
        for name in self.features:
            values = columns[name]
            if name in self.kinds:
                is_known, fault = np.isin(values.astype(str), self.kinds[name]), "missing or new"
            elif values.dtype == object:
                raise ValueError(f"Column {name!r} of the new rows is text, but must be numbers.")
            else:
                is_known, fault = known(values), "missing"
                low, high = self.used[name].min(), self.used[name].max()
                if len(outside := rows[(values < low) | (values > high)]):
                    where = f" in {name_rows(outside)}" if len(rows) > 1 else ""
                    notes.append(
                        f"{name}{where} is outside the data's range, {number(low, 7)} to "
                        f"{number(high, 7)}. Nothing shows that the line still holds there."
                    )
            if not is_known.all():
                notes.append(f"No prediction for {name_rows(rows[~is_known])}: {name} is {fault}.")
            usable &= is_known
        predicted = np.full(len(rows), np.nan)
        if usable.any():
            new = {name: columns[name][usable] for name in self.features}
            predicted[usable] = self.model.predict(self.encoded(new))
        return columns | {self.heading: predicted}, notes

    def predict_typed(self, typed: list[dict]) -> tuple[Columns, list[str]]:
        """A row that was typed before a feature was added has a gap there."""
        columns = {
            name: np.array([row.get(name, np.nan) for row in typed], np.result_type(values, float))
            for name, values in self.used.items()
        }
        return self.predict(columns, np.arange(len(typed)) + 1)

    def sentences(self) -> list[str]:
        held = ", with the other features held still" if len(self.features) > 1 else ""
        slopes = []
        for (name, kind), slope in zip(self.terms.values(), self.model.slopes, strict=True):
            step = f"for 1 more {name}"
            if kind is not None:
                step = f"when {name} is {kind} and not {self.kinds[name][0]}"
            slopes.append(f"Slope {number(slope, 5)}: the change in {self.label} {step}{held}.")
        y = self.y[self.label]
        rmse = np.sqrt(np.mean((y - self.model.predict(self.X)) ** 2))
        if rmse < 1e-10 * abs(y).max():
            rmse = 0  # only rounding
        size = f"Fitted to {count(len(y), 'row')}."
        if len(self.left_out):
            size += f" Left out {len(self.left_out):,} with a gap: {name_rows(self.left_out)}."
        return [
            size,
            *slopes,
            f"Intercept {number(self.model.intercept, 5)}. RMSE {number(rmse)}.",
            "The same in code:",
        ]

    def code(self, path: str, options: str) -> str:
        """Lines that do the same. Their names are not the lesson's, so they disturb no cell."""
        arguments = f"{path or str(data_path('penguins'))!r}, {options}".rstrip(", ")
        source = f"read_table({arguments})" if path or options else "load('penguins')"
        lines = [f"my_table = gdlib.{source}"]
        lines.append(f"my_rows = my_table[{[*self.features, self.label]}].dropna()")
        for title, (name, kind) in self.terms.items():
            if kind is not None:
                lines.append(f"my_rows[{title!r}] = my_rows[{name!r}] == {kind!r}")
        lines.append(f"my_model = gdlib.fit(my_rows[{list(self.X)}], my_rows[{self.label!r}])")
        return "\n".join(lines)
