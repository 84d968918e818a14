"""The one place where a function that the reader wrote is called."""

from collections.abc import Callable
from inspect import signature
from typing import Any

import numpy as np

from ..descent import Array, Update, adam_step, momentum_step, plain
from .packing import Packing, named_arrays

# How the math module begins to refuse a log or root of a negative number, before and from 3.14.
OUTSIDE_THE_DOMAIN = ("math domain error", "expected a", "expected argument")

# A decorator. Overflow is a result here, which verdicts and checks report, so NumPy need not warn.
quietly = np.errstate(all="ignore")
Shape = tuple[int, ...]


class NothingReturned(ValueError):
    """The function gave back None, or the `...` of an exercise that is not yet written."""


def takes(function: Any, count: int) -> bool:
    """Can it be called with this many inputs?"""
    try:
        signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # some built-in functions do not say
        pass
    return True


def require_function(function: Any, name: str, inputs: str = "weights") -> None:
    """Refuse what cannot be called with `inputs`, which are names with commas between them."""
    if not callable(function):
        raise ValueError(f"The {name} must be a function. Pass its name, without brackets.")
    if not takes(function, inputs.count(",") + 1):
        cure = f"Write it as {name}({inputs})."
        if name == "update":
            cure += " gdlib.momentum() and gdlib.adam() need their brackets."
        raise ValueError(f"The {name} cannot be called with just ({inputs}). {cure}")


def guarded(function: Callable, name: str, shape: Shape) -> Callable[[Any], Array]:
    """`function` of the weights, made to give floats of this shape or to say why it cannot.

    It gets a copy of the weights. Where Python's arithmetic raises and NumPy's would give
    infinity or NaN, so does this. Any other error is the reader's to see, and passes through.
    """
    require_function(function, name)

    def call(weights: Any) -> Array:
        try:
            result = function(weights.copy())
        except OverflowError:
            return np.full(shape, np.inf)
        except ZeroDivisionError:
            return np.full(shape, np.nan)
        except ValueError as error:
            if not str(error).startswith(OUTSIDE_THE_DOMAIN):
                raise
            return np.full(shape, np.nan)
        return as_floats(result, name, shape)

    return call


def guarded_update(update: Update | None, shape: Shape) -> Update:
    """An update rule, made to give new weights or to say why it cannot. None is `plain`."""
    update = plain if update is None else update
    if update is plain or getattr(update, "func", None) in (momentum_step, adam_step):
        return update
    require_function(update, "update", "weights, gradient, learning_rate, memory")

    def call(weights: Array, gradient: Array, learning_rate: float, memory: dict) -> Array:
        try:
            result = update(weights, gradient, learning_rate, memory)
        except OverflowError:
            return np.full(shape, np.inf)
        return as_floats(result, "update", shape)[()]

    return call


def written(result: Any, name: str) -> Any:
    if result is None or result is ...:
        raise NothingReturned(f"The {name} function gave nothing back. End it with a return.")
    return result


def as_floats(result: Any, name: str, shape: Shape) -> Array:
    """A fresh array of what the function returned."""
    written(result, name)
    try:
        array = np.array(result)
    except ValueError:  # its parts differ in length
        array = np.array(None)
    if array.dtype != float:
        array = converted(array, result, name)
    if array.shape == shape:
        return array
    if shape == () and array.size == 1:
        return array.reshape(())
    if shape == ():
        raise ValueError(
            f"The {name} function must return one number, but its result has shape "
            f"{array.shape}. Is a mean missing?"
        )
    raise ValueError(
        f"The {name} has shape {array.shape}, but the start has shape {shape}. "
        "Return one number for each weight."
    )


def as_flat(result: Any, name: str, packing: Packing) -> Array:
    """What a function returned in the form of the packed weights, as one flat array."""
    parts = {None: result} if None in packing.places else named_arrays(result)
    if parts.keys() != packing.places.keys():
        raise ValueError(
            f"The {name} must have an array for each of {list(packing.places)}, as the start has."
        )
    for key, (_, shape) in packing.places.items():
        parts[key] = as_floats(
            parts[key], name if key is None else f"{name} of weights[{key!r}]", shape
        )
    return packing.pack(parts.get(None, parts))


def converted(array: Array, result: Any, name: str) -> Array:
    if array.dtype.kind == "c":  # Python's root of a negative number, where NumPy's is NaN
        return np.where(array.imag == 0, array.real, np.nan).astype(float)
    if any(part is ... for part in array.flat):
        raise NothingReturned(f"The {name} function still has a ... in its result. Fill it in.")
    if array.dtype.kind in "US" or not all(hasattr(part, "__float__") for part in array.flat):
        raise ValueError(f"The {name} function must return numbers, not {repr(result)[:60]}.")
    return array.astype(float)


def probing(function: Callable, shape: Shape) -> Callable[[Any], Array]:
    """`function`, for places that the reader never asked to go: any failure there gives NaN."""

    def call(weights: Any) -> Array:
        try:
            return function(weights)
        except Exception:
            return np.full(shape, np.nan)

    return call


def on_flat_weights(function: Callable, shape: Shape, gives: int) -> Callable:
    """`probing`, from a flat array of weights to a flat array of this many numbers."""
    return probing(lambda weights: np.ravel(function(weights.reshape(shape)[()])), (gives,))
