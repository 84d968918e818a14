"""Call the reader's cost or gradient on flat weights, and refuse what cannot be compared."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...models import Array
from ...running import fault_of, limited
from ...training import Packing, as_flat, map_arrays, on_arrays, require_function
from ..feedback import NOT_TRIED, Feedback, State, untried, wrong


class Unusable(Exception):
    """A mistake that shows before any slope is compared. It carries the Feedback."""


def on_flat(function: Any, name: str, packing: Packing) -> Callable:
    """The function, taking flat weights. It gets them in the reader's form."""
    if untried(function):
        raise Unusable(NOT_TRIED)
    try:
        require_function(function, name)
    except ValueError as refusal:
        raise Unusable(wrong("signature", str(refusal))) from None
    safe = on_arrays(limited(function))
    return lambda w: safe(map_arrays(lambda array: array[()], packing.unpack(w)))  # [()]: a number


def result_of(function: Callable, name: str, packing: Packing, w: Array) -> Array:
    """What the function gives, in the form of `packing`, as a flat array of finite numbers."""
    result = function(copy := w.copy())
    if untried(result):
        raise Unusable(NOT_TRIED)
    if result is not None and not np.array_equal(copy, w):
        words = f"Your {name} changes its argument, the weights. Work on a copy: w.copy()."
        raise Unusable(wrong("changes-input", words))
    try:
        flat = as_flat(result, name, packing)
    except ValueError as refusal:
        words = str(refusal).replace("the start has", "the weights have")
        raise Unusable(wrong("no-return" if result is None else "form", words)) from None
    if not np.isfinite(flat).all():
        raise Unusable(not_finite(function, name, w))
    return flat


def not_finite(function: Callable, name: str, w: Array) -> Feedback:
    slip, words = "not-finite", "Look for a division by 0 or a log of 0."
    try:
        with np.errstate(over="raise"):
            function(w.copy())
    except FloatingPointError as error:
        cure = "A number overflows. Scale the features, or subtract the largest logit first."
        slip, words = "overflow", fault_of(error)._replace(words=cure).message
    state = State.CANNOT_TELL if name == "cost" else State.WRONG
    return Feedback(state, f"Your {name} is not finite at or near these weights. {words}", slip)
