"""Numbers as a person would write them."""

from collections.abc import Callable
from typing import Any

import numpy as np


def number(value: Any, digits: int = 3) -> str:
    """Rounded to a few significant digits: 0.0549, 1,230 or 3e+07."""
    short = rounded(value, digits) + 0.0  # adding zero turns -0 into 0
    return f"{short:,.15g}" if 1e-4 <= abs(short) < 1e9 else f"{short:.{digits}g}"


def listing(values: Any, digits: int = 4) -> str:
    """One number, or a list of them in brackets, with rounding dust shown as 0."""
    values = np.asarray(values, dtype=float)
    dust = abs(values) < 1e-12 * abs(values[np.isfinite(values)]).max(initial=0)
    return np.array2string(
        np.where(dust, 0.0, values),
        formatter={"all": lambda value: number(value, digits).replace(",", "")},
        separator=", ",
        threshold=20,
        max_line_width=1000,
    ).replace("\n", "")


def count(n: Any, thing: str) -> str:
    """1 step, 2 steps."""
    return f"{number(n, 7)} {thing}{'' if n == 1 else 's'}"


def in_words(value: float, digits: int = 2) -> str:
    """As `number`, but for reading aloud: 2.3 million, over a trillion."""
    value = rounded(value, digits)
    if abs(value) >= 1e12:
        return "over a trillion" if value > 0 else "below minus a trillion"
    for unit, word in (1e9, "billion"), (1e6, "million"):
        if abs(value) >= unit:
            return f"{number(value / unit, digits)} {word}"
    return number(value, digits)


def told_apart(a: Any, b: Any, show: Callable = number, least: int = 3) -> tuple[str, str]:
    """Two values, with as many digits as it takes for them to differ."""
    digits = next((k for k in range(least, 16) if show(a, k) != show(b, k)), least)
    return show(a, digits), show(b, digits)


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
