"""Compare results, and show them."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from ..models import Array
from ..training import count, listing

MOST_ENTRIES = 100_000  # in one result
PLACES = "first", "second", "third", "fourth"


def as_numbers(result: Any) -> Array | None:
    """A result as an array of floats, if it is one number or an even block of them."""
    if is_vast(result):
        return None
    try:
        numbers = np.asarray(result)
        if numbers.dtype == object:
            return np.array([float(v + 0) for v in numbers.flat]).reshape(numbers.shape)
        return numbers.astype(float) if numbers.dtype.kind in "biuf" else None
    except (TypeError, ValueError, OverflowError):
        return None


def is_vast(value: Any, most: int = MOST_ENTRIES) -> bool:
    """Too large to look through: range(10**12), say, or a list that holds itself."""
    waiting, entries = [value], 0
    for item in waiting:
        if isinstance(item, np.ndarray):
            entries += item.size
        elif isinstance(item, list | tuple | range):
            entries += len(item[: most + 1])
            waiting += item[:most]
        if entries > most:
            return True
    return False


def bounded(result: Any) -> Any:
    """A result with its generators made into lists, unless it is too large to be an answer."""
    if isinstance(result, Iterator):
        result = list(islice(result, MOST_ENTRIES + 1))
    if is_vast(result):
        raise ValueError("it holds far more values than the answer has.")
    if type(result) in (list, tuple) and any(isinstance(part, Iterator) for part in result):
        return list(map(bounded, result))
    return result


def matches(got: Array | None, wanted: Any, tolerance: float, margin: float = 0) -> bool:
    wanted = np.asarray(wanted, dtype=float)
    if got is None or (got.shape != wanted.shape and not got.size == wanted.size == 1):
        return False
    got, sizes = got.reshape(wanted.shape), abs(wanted)
    dust = 1e-9 * sizes.max(initial=0, where=np.isfinite(sizes)) or 1e-12
    close = abs(got - wanted) <= tolerance * sizes + margin + dust
    alike = (got == wanted) | (got != got) & (wanted != wanted)
    return bool(np.where(np.isfinite(wanted), close, alike).all())


def parts_of(got: Any, wanted: Any) -> dict[str, tuple]:
    """Two results, paired part by part under a name for each, if they come in the same parts."""
    if isinstance(wanted, dict) and isinstance(got, dict):
        return {f"the {key}": (got.get(key), wanted[key]) for key in wanted}
    are_lists = all(isinstance(r, list | tuple) or getattr(r, "ndim", 0) for r in (got, wanted))
    if not are_lists or len(got) != len(wanted):
        return {}
    places = [f"the {place} entry" for place in PLACES]
    places += [f"entry number {k + 1}" for k in range(len(places), len(got))]
    return dict(zip(places, zip(got, wanted, strict=True), strict=False))


def shown(value: Any, digits: int = 4) -> str:
    if callable(value):
        return str(value.__doc__ or value.__name__)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {shown(item)}" for key, item in value.items()) + "}"
    if isinstance(value, bool | np.bool_ | str):
        return str(value)
    numbers = as_numbers(value)
    if numbers is not None:
        return listing(numbers, digits).replace("nan", "NaN").replace("inf", "infinity")
    if isinstance(value, list | tuple) and not is_vast(value, 5000):
        return f"[{', '.join(map(shown, value))}]"
    return f"a {type(value).__name__}"


def form_of(numbers: Array) -> str:
    if numbers.ndim == 0:
        return "one number"
    if numbers.ndim == 1:
        return f"a list of {count(len(numbers), 'number')}"
    return f"a table of {' by '.join(map(str, numbers.shape))} numbers"
