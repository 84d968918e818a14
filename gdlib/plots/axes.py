"""An axis: where a value falls between its two ends, and which values get a label."""

from dataclasses import dataclass, field
from functools import cached_property
from math import ceil, floor, log10
from typing import Any

import numpy as np

from ..descent import Array
from ..training import number

LONGEST_LABEL = 7


def short(value: float) -> str:
    """A label that fits beside an axis: 0.05, 2001, 30k, 2M or 1e−7."""
    size = abs(value)
    if 1e4 <= size < 1e6:
        text = f"{value / 1e3:.9g}k"
    elif 1e6 <= size < 1e9:
        text = f"{value / 1e6:.9g}M"
    elif 1e-3 <= size < 1e4 or size == 0:
        text = f"{value + 0.0:.12g}"
    else:
        text = np.format_float_scientific(value, 11, trim="-", exp_digits=1).replace("+", "")
    return text.replace("-", "−").replace(".e", "e")


@dataclass
class Axis:
    """Evenly spaced values, from `low` to `high`."""

    name: str
    low: float
    high: float

    def stretch(self, values: Any) -> Array:
        return np.asarray(values)

    @cached_property
    def ends(self) -> tuple[float, float]:
        return float(self.stretch(self.low)), float(self.stretch(self.high))

    def place(self, values: Any) -> Array:
        """0 at the low end, and 1 at the high end."""
        low, high = self.ends
        return (self.stretch(values) - low) / (high - low)

    def ticks(self) -> list[float]:
        """Up to five round values."""
        power = floor(log10((self.high - self.low) / 5))
        for gap in 1, 2, 5, 10, 20:
            size = gap * 10.0**power
            counts = range(ceil(self.low / size), floor(self.high / size) + 1)
            if len(counts) <= 5:
                break
        return [float(f"{k * gap}e{power}") for k in counts]

    def labels(self) -> tuple[str, list[tuple[float, str]]]:
        """The axis's name, and the place and text of each tick."""
        ticks, name, origin = self.ticks(), self.name, 0.0
        if any(len(short(tick)) > LONGEST_LABEL for tick in ticks):  # such as timestamps
            origin = ticks[0]
            name += f" {'−' if origin > 0 else '+'} {number(abs(origin), 15)}"
        texts = [short(float(f"{tick - origin:.6g}")) for tick in ticks]
        return name, list(zip(self.place(ticks).tolist(), texts, strict=True))


@dataclass
class Labelled(Axis):
    """An axis with words, or nothing, in place of numbers."""

    words: dict[float, str] = field(default_factory=dict)

    def labels(self) -> tuple[str, list[tuple[float, str]]]:
        return self.name, [(float(self.place(value)), word) for value, word in self.words.items()]


def blank(low: float = 0, high: float = 1) -> Axis:
    """An axis that is not shown, for a diagram."""
    return Labelled("", low, high)


class LogAxis(Axis):
    """Each power of ten gets the same room."""

    def stretch(self, values: Any) -> Array:
        return np.log10(np.maximum(values, 1e-320))

    def ticks(self) -> list[float]:
        if self.high < 6 * self.low:
            return super().ticks()
        powers = range(floor(self.ends[0]), int(self.ends[1]) + 1)
        stride = max((len(powers) + 3) // 5, 1)
        digits = (1, 2, 5) if self.high < 50 * self.low else (1,)
        ticks = [float(f"{d}e{power}") for power in powers if power % stride == 0 for d in digits]
        return [tick for tick in ticks if self.low <= tick <= self.high]


class StepAxis(Labelled):
    """Logarithmic, because most happens in the first few steps, but with room for step 0."""

    def __init__(self, steps: int) -> None:
        super().__init__("step", -0.1, 1.25 * max(steps, 1))
        powers = 10 ** np.arange(int(log10(self.high)) + 1)
        for k in 0, *(powers if len(powers) <= 4 else powers[2::2]):
            self.words[k] = short(k).replace("1000", "1k")

    def stretch(self, values: Any) -> Array:
        return np.log(np.add(values, 0.5))
