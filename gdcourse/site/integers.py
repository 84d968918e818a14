"""Give a learner's NumPy integers 64 bits, as in Jupyter. A browser's have 32, and overflow."""

import builtins
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from gdlib.running import in_library

# Those that turn Python's integers into NumPy's, or may multiply them.
FUNCTIONS = """
    array asarray arange full zeros ones
    square power multiply dot matmul inner outer sum cumsum prod cumprod
"""


def widened(value: Any) -> Any:
    return value.astype(np.int64) if getattr(value, "dtype", None) == np.int32 else value


@dataclass(eq=False)
class Wide:
    function: Any

    def __call__(self, *inputs: Any, **options: Any) -> Any:
        result = self.function(*inputs, **options)
        if widened(result) is result or not inputs or "out" in options:
            return result
        first = widened(np.asarray(inputs[0]))  # it may have overflowed already, so do it again
        return widened(self.function(first, *inputs[1:], **options))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.function, name)


@cache
def widen_integers() -> None:
    """From now on, `import numpy` outside a library gives a copy that has those functions."""
    wide, plain_import = ModuleType("numpy"), builtins.__import__
    vars(wide).update(vars(np), **{name: Wide(vars(np)[name]) for name in FUNCTIONS.split()})

    def wide_import(name: str, globals: Any = None, *rest: Any, **named: Any) -> ModuleType:
        module = plain_import(name, globals, *rest, **named)
        return wide if module is np and globals and not in_library(globals) else module

    builtins.__import__ = wide_import
