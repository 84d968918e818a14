"""Run edited code apart from the notebook: on copies of its things, and with small values only."""

import ast
import builtins
import pickle
import random
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from types import FrameType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from ... import autograd, models
from ...running import Budget, Names, Printed, codes_in, in_library, outside_names
from ...training.fitting import fit
from ..results import is_vast
from ..source import Program, own_names, parsed, rewritten
from ..target import Target, fresh

MODULES = re.compile(
    r"(numpy|math|statistics|random|copy|itertools|functools|operator)\b"
    r"|gdlib.(models|autograd|training.fitting|checks.exercises)"
)
# What touches files or settings, or waits for a person.
OFF_LIMITS = re.compile(
    r"\b(open|input|exec|eval|save|savez|savetxt|load|loadtxt|tofile|fromfile|genfromtxt|dump"
    r"|memmap|seterr|set_printoptions|import (?!math|numpy|statistics|random|copy))\b"
)
DATA = int | float | str | list | tuple | dict | set | np.ndarray | np.generic | np.random.Generator
# With no larger values than these to work from, no one line can take long or fill the memory.
MOST_ENTRIES, LARGEST_INTEGER = 2_000, 100_000


def power(base: Any, exponent: Any) -> Any:
    is_whole = all(isinstance(n, int | np.integer) for n in (base, exponent))
    if is_whole and abs(float(base) ** exponent) > LARGEST_INTEGER:
        raise OverflowError
    return base**exponent


class SmallIntegers(ast.NodeTransformer):
    def visit_Constant(self, node: Any) -> ast.expr:
        is_large = type(node.value) is int and node.value > LARGEST_INTEGER
        return ast.Constant(float(node.value)) if is_large else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        is_power = isinstance(node.op, ast.Pow)
        return ast.Call(ast.Name("_power"), [node.left, node.right], []) if is_power else node


@lru_cache(4096)
def with_small_integers(text: str) -> str:
    return (
        rewritten(text, SmallIntegers().visit(parsed.__wrapped__(text)))
        if re.search(r"\*\*|\d{6}", text)
        else text
    )


class SmallBudget(Budget):
    """A budget that also runs out as soon as any name holds a large value."""

    def on_line(self, frame: FrameType, event: str, _: Any) -> Any:
        for value in frame.f_locals.values():
            kind = type(value)
            if (
                (kind is np.ndarray and value.size > MOST_ENTRIES)
                or (kind is int and abs(value) > LARGEST_INTEGER)
                or (kind in (list, tuple) and is_vast(value, MOST_ENTRIES))
            ):
                self.used += int(self.lines)
        return super().on_line(frame, event, _)


def is_harmless(function: Any) -> bool:
    codes = codes_in(function.__code__) if isinstance(function, FunctionType) else ()
    return not any(OFF_LIMITS.match(name) for code in codes for name in code.co_names)


class Isolation:
    """The names that a function can reach, as copies. What cannot be copied safely is left out."""

    def __init__(self, function: Any, programs: Program, target: Target, lines: int) -> None:
        self.target, self.budget = target, SmallBudget(lines, seconds=0.5)
        self.names: Names = {"np": np, "_power": power}
        self.data: dict[str, bytes] = {}
        # The right answer's names too, in case an edit brings one in.
        named = {name for line in programs for name in line.reads} & function.__globals__.keys()
        self.admit({name: function.__globals__[name] for name in named} | outside_names(function))

    def admit(self, names: Names) -> None:
        for name in names.keys() - self.names.keys():
            value = names[name]
            home = value.__name__ if type(value) is ModuleType else getattr(value, "__module__", "")
            is_own_class = type(value) is type and all(map(is_harmless, vars(value).values()))
            if isinstance(value, DATA) and not is_vast(value, MOST_ENTRIES):
                with suppress(Exception):
                    self.data[name] = pickle.dumps(value)
            elif isinstance(value, FunctionType) and not in_library(value.__globals__):
                if is_harmless(value) and not value.__closure__:
                    code, defaults = value.__code__, value.__defaults__
                    self.names[name] = FunctionType(code, self.names, None, defaults)
                    self.admit(outside_names(value))
            elif home == "gdlib":
                self.names[name] = SimpleNamespace(models=models, autograd=autograd, fit=fit)
            elif (
                is_own_class
                or type(value) is np.ufunc
                or (MODULES.match(str(home)) and hasattr(value, "__name__"))
            ):
                self.names[name] = value

    def without_show(self, program: Program) -> Program:
        """The program without the lines that only print, draw or wait."""
        known = {*self.names, *self.data, *own_names(program), *vars(builtins), ""} - {
            "print",
            "display",
        }
        return tuple(
            line._replace(text="pass")
            if isinstance(parsed(line.text), ast.Expr)
            and re.split(r"\W", line.text)[0] not in known
            else line
            for line in program
        )

    def results(self, program: Program, cases: list[tuple]) -> Iterator[Any]:
        """The result of the program's first function, on each case in turn."""
        self.names |= {name: pickle.loads(data) for name, data in self.data.items()}
        text = "\n".join(" " * line.depth + with_small_integers(line.text) for line in program)
        exec(text, self.names)
        for case in cases:
            inputs = fresh(case)
            with self.budget:
                result = self.target.run(self.names[parsed(program[0].text).name], inputs)
            yield result


@contextmanager
def undisturbed() -> Iterator[None]:
    """Leave no printing or warnings, and the shared random numbers as they were."""
    numpys, pythons = np.random.get_state(), random.getstate()  # noqa: NPY002
    try:
        with warnings.catch_warnings(action="ignore"), Printed():
            yield
    finally:
        np.random.set_state(numpys)  # noqa: NPY002
        random.setstate(pythons)
