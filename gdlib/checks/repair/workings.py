"""The values that a program works out on its way. They can be compared, whatever the style."""

import ast
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...models import Array
from ...running import FAILURES
from ..results import as_numbers
from ..source import Program, name_of, names_in, parsed, program_of, rewritten
from ..target import Target
from .isolation import Isolation

MOST_WORKINGS = 200  # the first few rounds of a loop


class Working(NamedTuple):
    at: int  # its line
    text: str
    is_whole: bool  # is it all that the line works out?
    value: Array


class Noting(ast.NodeTransformer):
    """Pass each sum, product, comparison and call through `_note`."""

    def __init__(self, at: int, whole: Any) -> None:
        self.at, self.whole = at, whole
        self.halfway: list = []  # a - b is no step of its own in a - b + c

    def visit(self, node: Any) -> Any:
        is_step = isinstance(node, ast.BinOp | ast.Call | ast.Compare) or (
            node is self.whole and type(node) is ast.UnaryOp
        )
        if (
            isinstance(node, ast.BinOp)
            and isinstance(node.left, ast.BinOp)
            and is_sum(node) == is_sum(node.left)
        ):
            self.halfway.append(node.left)
        if (
            not is_step
            or node in self.halfway
            or not names_in(node)
            or name_of(node) in ("len", "zeros")
        ):
            return self.generic_visit(node)
        about: Any = self.at, ast.unparse(node), node is self.whole
        self.generic_visit(node)
        return ast.Call(ast.Name("_note"), [ast.Constant(about), node], [])


def is_sum(node: ast.BinOp) -> bool:
    return isinstance(node.op, ast.Add | ast.Sub)


@lru_cache(4096)
def noting(at: int, text: str) -> str:
    statement = parsed.__wrapped__(text)
    whole: Any = getattr(statement, "value", None)
    whole = whole.args[0] if name_of(whole) == "append" and whole.args else whole
    return rewritten(text, Noting(at, whole).visit(statement))


def workings(program: Program, isolation: Isolation, case: tuple) -> list[Working]:
    found: list[Working] = []

    def note(about: tuple[int, str, bool], value: Any) -> Any:
        if len(found) < MOST_WORKINGS:
            numbers = as_numbers(getattr(value, "value", value))  # a node or a tensor holds one
            if numbers is not None:
                found.append(Working(*about, numbers))
        return value

    isolation.names["_note"] = note
    noted = tuple(line._replace(text=noting(at, line.text)) for at, line in enumerate(program))
    with suppress(*FAILURES):
        next(isolation.results(noted, [case]))
    return found


@lru_cache(128)
def right_workings(target: Target, k: int) -> list[Working]:
    function, right = target.exercise.right, program_of(target.exercise.right)
    return (
        workings(right, Isolation(function, right, target, 5000), target.cases[k]) if right else []
    )


def key_of(value: Any) -> tuple:
    """The same for values that differ only by rounding."""
    return tuple(np.float32(value).ravel()[:8].tolist())


def keys_of(steps: list[Working]) -> set[tuple]:
    """With their entries, since a loop works out one at a time what an array holds at once."""
    keys = {key_of(step.value) for step in steps}
    return keys | {(entry,) for key in keys for entry in key}


def line_values(steps: list[Working]) -> dict[int, list[tuple]]:
    """What each line came to, each time that it ran."""
    values = defaultdict(list)
    for step in steps:
        if step.is_whole:
            values[step.at].append(key_of(step.value))
    return values


def sharing(steps: list[Working], rows: int) -> Callable[[Array], bool]:
    """Is a value among these, or all its entries? Another route may put off a 2 or an n."""
    keys = keys_of(steps) | {key_of(total) for step in steps for total in step.value.cumsum()}
    by_n = np.sqrt(1 - 1 / rows) or 1  # what dividing by n, not n - 1, does to a standard deviation
    factors = np.outer([1, -1, 2, -2, 0.5, -0.5], [1, rows, 1 / rows, by_n, 1 / by_n]).ravel()
    return lambda value: any(all((one,) in keys for one in key_of(f * value)) for f in factors)


def first_stray(program: Program, steps: list[Working], is_shared: Callable) -> Working | None:
    """The first whole line whose value is not shared, and does not lead to one that is."""
    wholes, strays = [step for step in steps if step.is_whole and step.value.any()], []
    for k, step in enumerate(wholes):
        # All of a line's values so far: one alone is often shared by chance.
        so_far = [other.value for other in wholes[: k + 1] if other.at == step.at]
        strays += [step] * (not is_shared(np.concatenate(so_far, axis=None)))
    cleared = list(line_values(steps).keys() - {step.at for step in strays})
    for at in cleared:
        feeding = [k for k in range(at) if set(program[k].sets) & set(program[at].reads)]
        cleared += [k for k in feeding if k not in cleared]
    return next((step for step in strays if step.at not in cleared), None)
