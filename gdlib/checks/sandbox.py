"""Run edited code where it can reach only arithmetic, NumPy and copies of the lesson's things."""

import ast
import builtins
import random
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import lru_cache
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from .. import models
from .source import Program, codes_in, in_library, outside_names, parsed

MODULES = {"numpy", "math", "statistics", "random", "copy", "itertools", "functools", "operator"}
BUILTINS = """
    abs all any bool dict divmod enumerate filter float int isinstance iter len list map max min
    next pow range reversed round set slice sorted str sum tuple type zip
    Exception ValueError TypeError ZeroDivisionError OverflowError
"""
# The parts of NumPy that touch files or settings, and the ways into Python's own workings.
OFF_LIMITS = re.compile(
    r"save.*|load.*|.*file|.*fromtxt|fromregex|dump|memmap|set(err.*|bufsize|_printoptions)"
    r"|lib|ctypes.*|testing|f2py|info|show_.*|attrgetter|methodcaller|__\w+__"
)
LARGEST = 100_000  # entries in one of the lesson's lists or arrays that is worth copying


def safe_import(name: str, *rest: Any) -> ModuleType:
    if name.partition(".")[0] not in MODULES:
        raise ImportError(name)
    return __import__(name, *rest)


SAFE_BUILTINS = {name: getattr(builtins, name) for name in BUILTINS.split()} | {
    "print": lambda *_, **__: None,
    "__import__": safe_import,
}


def is_harmless(function: FunctionType) -> bool:
    names = [name for code in codes_in(function.__code__) for name in code.co_names]
    return not any(OFF_LIMITS.fullmatch(name) for name in names)


def is_data(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype != object and value.size <= LARGEST
    if isinstance(value, list | tuple | set | dict):
        items = value.values() if isinstance(value, dict) else value
        return len(value) < 1000 and all(item is not value and is_data(item) for item in items)
    return value is None or isinstance(value, int | float | str | np.number | np.random.Generator)


class Sandbox:
    """The names that an answer reaches, as copies. What cannot be copied safely is left out."""

    def __init__(self, answer: FunctionType, extra: dict[str, Any]) -> None:
        self.names: dict[str, Any] = {"__builtins__": SAFE_BUILTINS, "np": np}
        self.data: dict[str, Any] = {}
        self.seen: set[str] = set()
        self.admit(outside_names(answer))
        self.admit(extra)
        self.names |= self.data

    def admit(self, names: dict[str, Any]) -> None:
        for name, value in names.items():
            if name in self.seen:
                continue
            self.seen.add(name)
            if is_data(value):
                self.data[name] = value
            elif (copy := self.stand_in(value)) is not None:
                self.names[name] = copy

    def stand_in(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            if value.__name__ == "gdlib":
                return SimpleNamespace(models=models)
            return value if value is models or value.__name__.split(".")[0] in MODULES else None
        home = "numpy" if isinstance(value, np.ufunc) else str(getattr(value, "__module__", ""))
        if isinstance(value, FunctionType) and not in_library(value.__globals__):
            return self.rebuilt(value)
        if home.partition(".")[0] in MODULES or home == models.__name__:
            name = getattr(value, "__name__", "")
            return value if name and not OFF_LIMITS.fullmatch(name) else None
        if callable(value) and home.startswith(str(__package__)):  # an exercise's own helper
            return value
        if type(value) is type and value.__bases__ == (object,):
            return self.rebuilt_class(value)
        return None

    def rebuilt(self, function: FunctionType) -> FunctionType | None:
        """One of the lesson's functions, made to see only the sandbox."""
        if function.__closure__ or not is_harmless(function) or not is_data(function.__defaults__):
            return None
        self.admit(outside_names(function))
        copy = FunctionType(function.__code__, self.names, None, deepcopy(function.__defaults__))
        copy.__kwdefaults__ = function.__kwdefaults__
        return copy

    def rebuilt_class(self, kind: type) -> type:
        methods = {k: self.rebuilt(v) for k, v in vars(kind).items() if isinstance(v, FunctionType)}
        return type(kind.__name__, (), methods)

    def function(self, program: Program) -> Callable:
        """The first function of a program, with fresh copies of the data."""
        text = "\n".join(" " * line.depth + tamed(line.text) for line in program)
        self.names.update(deepcopy(self.data))
        exec(compile(text, "<trial>", "exec"), self.names)
        return self.names[getattr(parsed(program[0].text), "name", "")]


class FloatPowers(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.BinOp:
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow) and getattr(node.right, "value", None) not in (2, 3):
            node.left = ast.BinOp(node.left, ast.Mult(), ast.Constant(1.0))
        return node


@lru_cache(4096)
def tamed(line: str) -> str:
    """A line whose powers overflow, where whole numbers would grow for as long as memory lasts."""
    if not re.search(r"\*\* (?!\(?[23]\b)", line) or line.startswith("elif "):
        return line
    return ast.unparse(FloatPowers().visit(parsed.__wrapped__(line))).split("\n")[0]


@contextmanager
def undisturbed() -> Iterator[None]:
    """Leave no warnings, and the shared random numbers as they were."""
    numpys, pythons = np.random.get_state(), random.getstate()  # noqa: NPY002
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        np.random.set_state(numpys)  # noqa: NPY002
        random.setstate(pythons)
