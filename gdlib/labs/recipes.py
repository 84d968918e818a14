"""A lab remembers how it was made, so that a browser can make it again without pandas."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec

import numpy as np

from .frame import Lab

Arguments = ParamSpec("Arguments")
RECIPES: dict[str, Callable[..., Lab]] = {}


def recipe(make: Callable[Arguments, Lab]) -> Callable[Arguments, Lab]:
    @wraps(make)
    def remembering(*values: Arguments.args, **named: Arguments.kwargs) -> Lab:
        with np.errstate(all="ignore"):  # a cost may have a pole or a hole
            lab = make(*values, **named)
        given = signature(make).bind(*values, **named).arguments
        lab.recipe = make.__name__
        lab.arguments = {name: plain_data(value) for name, value in given.items()}
        return lab

    RECIPES[make.__name__] = remembering
    return remembering


def plain_data(value: Any) -> Any:
    """A table, or a named column, becomes {name: array}."""
    if hasattr(value, "columns"):
        return {str(name): plain_array(value[name]) for name in value.columns}
    if not hasattr(value, "__array__") or np.ndim(value) == 0:
        return value
    name = getattr(value, "name", None)
    return plain_array(value) if name is None else {str(name): plain_array(value)}


def plain_array(values: Any) -> np.ndarray:
    array = np.array(values)
    if array.dtype != object:
        return array
    return array.astype(str if any(isinstance(value, str) for value in array.flat) else float)
