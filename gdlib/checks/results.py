"""Compare results, and show them."""

from typing import Any

import numpy as np

from ..models import Array


def as_numbers(result: Any) -> Array | None:
    """A result as an array of floats, if it is one number or an even block of them."""
    try:
        numbers = np.asarray(result)
        if numbers.dtype == object:
            return np.array([float(v + 0) for v in numbers.flat]).reshape(numbers.shape)
        return numbers.astype(float) if numbers.dtype.kind in "biuf" else None
    except (TypeError, ValueError, OverflowError):
        return None
