"""Which stage of a fit from a blank cell is off: the table, the ones, the descent or the new row.

Each message rests on the arrays that the cell left behind, whatever their names.
"""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from ...models import Array, standardize, with_ones
from ..blank_cell import Work, names_set, statements_in
from ..inputs import listed
from ..results import as_numbers, form_of, shown
from ..source import name_of, names_in

LOOPS = ast.For | ast.While
Found = Iterator[tuple[str, str, str | None]]  # each a slip, a message and a line


def arrays_in(work: Work) -> dict[str, Array]:
    plain = {name: v for name, v in work.values.items() if not hasattr(v, "columns")}
    numbers = {name: as_numbers(value) for name, value in plain.items()}
    return {name: array for name, array in numbers.items() if array is not None}


def line_setting(name: str, work: Work) -> str | None:
    """The last line that gives this name a value."""
    assignments = work.nodes(ast.Assign | ast.AugAssign)
    return [None, *(line for node, line in assignments if name in names_set(node))][-1]


def from_above(work: Work) -> dict[str, Array]:
    """The arrays that the answer takes from other cells."""
    own = [name for statement in work.statements for name in names_set(statement)]
    return {name: array for name, array in arrays_in(work).items() if name not in own}


def has_idle_loop(work: Work) -> bool:
    """Is there a loop in the cell, but none that the answer depends on?"""
    has_loop = any(isinstance(statement, LOOPS) for statement in statements_in(work.cell))
    return has_loop and not any(work.nodes(LOOPS))


def left_above_the_loop(work: Work) -> Found:
    """A value is worked out once, from weights that the loop goes on to change, and used in it."""
    above: dict[str, ast.stmt] = {}
    for statement in work.statements:
        if isinstance(statement, ast.Assign):
            above |= dict.fromkeys(names_in(statement, ast.Store), statement)
        elif isinstance(statement, LOOPS):
            changed = set(names_set(statement))
            used = [name for name in names_in(statement) if name in above.keys() - changed]
            for name in used:  # and what those are made from
                used += set(names_in(above[name])) & above.keys() - changed - set(used)
            for name in filter(used.__contains__, above):
                is_stale = changed & set(names_in(above[name])) and follows_values(above[name])
                if is_stale:
                    words = (
                        f"It is above the loop, so `{name}` is worked out only once, from the "
                        "starting weights. Every step needs it afresh."
                    )
                    yield "outside-loop", words, line_setting(name, work)


def follows_values(statement: ast.stmt) -> bool:
    """Does it depend on the weights' values, and not just on their names or sizes?"""
    return bool(
        re.search(r"@|\.dot\(|[tT]ensor|gradient", ast.unparse(statement).partition("=")[2])
    )


@dataclass
class WholeFit:
    rows: int
    new_row: list[float]
    label: str  # the name of the lesson's labels
    columns: str  # and of its table of features
    predict: Callable[[Array], Array] = np.positive  # from X @ weights

    def __call__(self, work: Work) -> Found:
        arrays, width = arrays_in(work), len(self.new_row)
        raw, y = (as_numbers(work.names.get(name)) for name in (self.columns, self.label))
        yield from left_above_the_loop(work)
        if has_idle_loop(work):
            words = "Your answer does not depend on your loop."
            if old := [name for name, a in from_above(work).items() if a.size == width + 1]:
                words += f" It uses {listed(old)} from a cell above, in place of your own weights."
                yield "lessons-data", words, None
            cure = "Store each step back in the weights, and predict with those."
            yield "not-stored", f"{words} {cure}", None
        if raw is None or y is None or raw.shape != (self.rows, width) or y.size != self.rows:
            return
        if any(work.nodes(LOOPS)) and not any(a.size == self.rows for a in arrays.values()):
            words = f"Your loop does not use `{self.label}`. Are earlier labels in its place?"
            yield "lessons-data", words, None
        shapes = (self.rows, width), (self.rows, width + 1)
        tables = {
            name: a for name, a in arrays.items() if a.shape in shapes and name != self.columns
        }
        name = max(reversed(tables), key=lambda name: tables[name].shape, default=self.columns)
        X, line = tables.get(name, raw), line_setting(name, work)
        if not np.isfinite(X).all():
            words = (
                f"`{name}` holds NaN. A column of ones has a standard deviation of 0, so "
                "standardize first, and add the ones afterwards."
            )
            yield "ones-standardized", words, line
            return
        features = X[:, np.ptp(X, axis=0) > 0]
        if features.shape != raw.shape:
            return
        vectors = {name: a.ravel() for name, a in arrays.items() if a.size == width + 1}
        if X.shape == raw.shape:  # the ones may be added on the spot, or the intercept kept apart
            X, vectors = (
                with_ones(X),
                vectors if self.adds_ones(work) else self.joined(work, arrays),
            )
        best = [weights for weights in vectors.values() if self.is_best(weights, X, y.ravel())]
        if best:
            yield from self.wrong_row(X, raw, work)
        if tables:
            yield from self.unscaled(name, features, work)
        # The weights are the last such array to be used, apart from the new row with its 1.
        read = [name for statement in work.statements for name in names_in(statement)]
        stepped = [name for name in read if name in vectors and 1 not in vectors[name]]
        if tables and stepped:
            yield from self.not_fitted(stepped[-1], vectors, X, y.ravel())

    def adds_ones(self, work: Work) -> bool:
        return any(name_of(call) == "with_ones" for call, _ in work.nodes(ast.Call))

    def joined(self, work: Work, arrays: dict[str, Array]) -> dict[str, Array]:
        """The slopes with the intercept, if a loop changes one of each and the answer uses both."""
        changed = {name for loop, _ in work.nodes(LOOPS) for name in names_set(loop)}
        after = takewhile(
            lambda statement: not isinstance(statement, LOOPS), reversed(work.statements)
        )
        used = changed & arrays.keys() & {name for line in after for name in names_in(line)}
        match sorted(used, key=lambda name: arrays[name].size):
            case [b, w] if (arrays[b].size, arrays[w].size) == (1, len(self.new_row)):
                return {w: np.append(arrays[w], arrays[b])}
        return {}

    def gradient(self, weights: Array, X: Array, y: Array) -> Array:
        return X.T @ (self.predict(X @ weights) - y) / len(y)

    def is_best(self, weights: Array, X: Array, y: Array) -> bool:
        """Is the gradient all but gone, for the labels as they are or standardized?"""
        for labels in y, standardize(y):
            at_start = self.gradient(0 * weights, X, labels)
            if np.all(abs(self.gradient(weights, X, labels)) < 1e-4 * abs(at_start).max()):
                return True
        return False

    def unscaled(self, name: str, features: Array, work: Work) -> Found:
        means, stds = features.mean(axis=0), features.std(axis=0)
        if np.allclose(means, 0, atol=1e-6) and np.allclose(stds, 1, atol=0.05):
            return
        words = (
            f"The features in `{name}` are not standardized. Their means are {shown(means, 2)} "
            f"and their standard deviations are {shown(stds, 2)}, where each column should have "
            "0 and 1."
        )
        for call, line in work.nodes(ast.Call):
            is_statistic = getattr(call.func, "attr", "") in ("mean", "std")
            if is_statistic and self.columns in names_in(call) and "0" not in ast.unparse(call):
                cause = f"`{ast.unparse(call)}` mixes all the columns together: it needs `axis=0`."
                yield "axis", f"{cause} {words}", line
        cure = (
            f"Subtract the means of `{self.columns}`, and then divide by its standard deviations."
        )
        yield "not-scaled", f"{words} {cure}", None

    def route(self, X: Array, raw: Array) -> Array:
        """The new row, after whatever turned the table into X."""
        steps = np.linalg.lstsq(with_ones(raw), X, rcond=None)[0]
        return np.append(self.new_row, 1) @ steps

    def wrong_row(self, X: Array, raw: Array, work: Work) -> Found:
        words = "Your table and your weights are right, so the slip is in the prediction."
        row, answer = self.route(X, raw), as_numbers(work.answer)
        if answer is not None and answer.size != 1:
            words += (
                f" It should be one number, for the new row alone, but it is {form_of(answer)}."
            )
        elif any(a.size == row.size and np.allclose(a, row) for a in arrays_in(work).values()):
            words += " The new row is right too. Look at the last step, from that to the answer."
        elif old := [name for name, a in from_above(work).items() if self.is_foreign(a, raw)]:
            words += f" It uses {listed(old)} from a cell above. Scale the new row as your table."
        else:
            words += (
                f" Sent the same way as the table, the new row {shown(self.new_row)} becomes "
                f"{shown(row, 3)}. Print yours, and then look at the last step."
            )
        yield "new-row", words, None

    def is_foreign(self, array: Array, raw: Array) -> bool:
        """Has it a number for each feature, but is neither this table's means nor its spreads?"""
        own = raw.mean(axis=0), raw.std(axis=0), self.new_row
        return array.shape == raw.shape[1:] and not any(np.allclose(array, a, 0.05) for a in own)

    def not_fitted(self, name: str, vectors: dict, X: Array, y: Array) -> Found:
        weights, opening = vectors[name], "Your table is right, so the slip is in the descent."
        slopes = self.gradient(weights, X, y)
        error, at_start = (
            np.mean((self.predict(X @ w) - y) ** 2) for w in (weights, np.zeros(len(weights)))
        )
        slip = "not-arrived"
        if not weights.any():
            words = f"`{name}` is still all zeros. Does the loop store each step in it?"
        elif np.allclose(weights, np.linalg.lstsq(X, y, rcond=None)[0], rtol=0.01):
            slip = "no-sigmoid"
            words = (
                "Those weights fit a straight line to the labels. The residuals need the sigmoid."
            )
        elif not error < at_start:
            slip = "blown-up"
            words = (
                f"The weights have gone to {shown(weights, 3)}, which fits worse than zeros do. "
                "The predictions must use every weight, each step must go against the gradient, "
                "and the gradient must be a mean over the rows. If all that holds, lower the rate."
            )
        elif self.is_along(weights, self.gradient(0 * weights, X, y), 1e-12):
            slip = "not-stored"
            words = (
                f"Every step in `{name}` uses the gradient at the start. Make the zeros above the "
                "loop, and put the residuals, the gradient and the update inside it."
            )
        elif any(
            self.is_along(other, slopes, 0.01) for key, other in vectors.items() if key != name
        ):
            words = (
                f"Your gradient points the right way, but `{name}` has not arrived: it is "
                f"{shown(weights, 3)}. Take more steps, or raise the rate."
            )
        else:
            words = (
                f"`{name}` is {shown(weights, 3)}, which is not the minimum. Take ten times the "
                "steps. If it jumps about, lower the rate. If it does not move, check that "
                f"the residuals are `{self.label}` minus the predictions."
            )
        yield slip, f"{opening} {words}", None

    @staticmethod
    def is_along(a: Array, b: Array, slack: float) -> bool:
        return bool(abs(a @ b) > (1 - slack) * np.linalg.norm(a) * np.linalg.norm(b))
