"""A lab's controls, as data. A view turns them into widgets or into a page's inputs."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from math import ceil, floor, log10
from typing import Any

import numpy as np

from ..training import MOST_NUMBERS, number, require_rate, step_count


def read_number(name: str, given: Any) -> float:
    """A number, from one or from text as people type it: 1,000 or 0,5 or −2."""
    text = str(given).strip().replace("−", "-")
    in_thousands = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    with suppress(ValueError):
        if np.isfinite(value := float(text.replace(",", "" if in_thousands else "."))):
            return value
    raise ValueError(f"The {name} must be a number, not {given!r}.")


@dataclass(eq=False)
class Control:
    """Something that the reader can set. Changing it starts the run again."""

    kind = ""  # how a view shows it

    name: str
    value: Any
    _: KW_ONLY
    redraws: bool = False  # it also changes what stands still
    keeps_run: bool = False  # it changes only how the run is shown

    def __post_init__(self) -> None:
        self.first = self.value

    def read(self, given: Any) -> Any:
        """The value that `given` stands for, or a ValueError."""
        return given

    @property
    def text(self) -> str:
        return str(self.value)


@dataclass(eq=False)
class Slider(Control):
    """Dragging it moves from notch to notch. A typed value may lie between them."""

    kind = "slider"
    # Play takes this many seconds, and goes as this power of the time: first steps are the longest.
    pace = (10.0, 3)

    notches: Sequence[Any]
    whole: bool = False
    words: dict[Any, str] = field(default_factory=dict)  # for values with a name, such as "all"

    def read(self, given: Any) -> Any:
        for value, word in self.words.items():
            if str(given).strip().lower() == word:
                return value
        value = read_number(self.name, given)
        low, high = self.notches[0], self.notches[-1]
        if not low <= value <= high or (self.whole and value % 1):
            kind = "a whole number" if self.whole else "a number"
            raise ValueError(
                f"The {self.name} must be {kind} from {number(low, 9)} to {number(high, 9)}, "
                f"not {number(value, 9)}."
            )
        return int(value) if self.whole else value

    def nearest(self, value: float) -> Any:
        """A round value, close to this one, that the slider can take."""
        low, high = self.notches[0], self.notches[-1]
        digits = 0 if self.whole else -floor(log10((high - low) / 200))
        return min(max(round(float(value), digits), low), high)

    @property
    def last_notch(self) -> int:
        return len(self.notches) - 1

    @property
    def notch(self) -> int:
        """The notch at the value, or next above it."""
        return min(bisect_left(self.notches, self.value), self.last_notch)

    @property
    def text(self) -> str:
        return self.words.get(self.value, f"{self.value:.12g}")


class Rate(Slider):
    """Twenty notches to each power of ten. Any positive rate can be typed."""

    def __init__(self, value: float, low: float, high: float, name: str = "learning rate") -> None:
        require_rate(value)
        first = 20 * floor(log10(min(low, value)))
        last = ceil(20 * log10(max(high, value)))
        notches = [float(f"{10 ** (k / 20):.2g}") for k in range(first, last + 1)]
        super().__init__(name, float(value), notches)

    @classmethod
    def around(cls, value: float, limit: float | None, name: str = "learning rate") -> "Rate":
        """Up to twice the largest stable rate or, if none is known, twenty times the value."""
        require_rate(value)
        scale = limit or 10 * value
        return cls(value, scale / 500, 2 * scale, name)

    def read(self, given: Any) -> float:
        value = read_number(self.name, given)
        require_rate(value)
        return value

    def nearest(self, value: float) -> float:
        return value if value > 0 else self.notches[0]


class Switch(Control):
    """On or off."""

    kind = "switch"

    def read(self, given: Any) -> bool:
        word = str(given).strip().lower()
        if word not in ("on", "true", "1", "off", "false", "0"):
            raise ValueError(f"The switch '{self.name}' must be on or off, not {given!r}.")
        return word in ("on", "true", "1")

    @property
    def text(self) -> str:
        return "on" if self.value else "off"


@dataclass(eq=False)
class Choice(Control):
    """One of a few words."""

    kind = "choice"

    options: Sequence[str]

    def read(self, given: Any) -> str:
        if given not in self.options:
            raise ValueError(f"The {self.name} must be one of {list(self.options)}, not {given!r}.")
        return given


def weight_slider(name: str, value: float, limits: Any) -> Slider:
    """About a hundred notches of a round size, with one more exactly at `value`."""
    low, high = map(float, limits)
    power = floor(log10((high - low) / 30))
    first, last = ceil(round(low / 10.0**power, 6)), floor(round(high / 10.0**power, 6))
    notches = {float(f"{k}e{power}") for k in range(first, last + 1)}
    return Slider(name, float(value), sorted(notches | {float(value)}))


def whole_slider(name: str, value: int, notches: Any, redraws: bool = False) -> Slider:
    notches = sorted({value, *map(int, notches)})
    return Slider(name, value, notches, whole=True, redraws=redraws)


def run_length(steps: Any, weights: int) -> Slider:
    """Steps in a run: 1, 2, 5, 10 and so on, to 10,000 or twenty times `steps`."""
    steps = step_count(steps, weights)
    most = min(max(20 * steps, 10_000), MOST_NUMBERS // weights)
    lengths = np.outer(10 ** np.arange(8), [1, 2, 5]).ravel()
    return whole_slider("run length", steps, lengths[lengths <= most], redraws=True)


@dataclass
class Handle:
    """One of `lab.sliders`. Like a real slider, it stops at its ends."""

    control: Control
    move: Callable

    @property
    def value(self) -> Any:
        return self.control.value

    @value.setter
    def value(self, value: Any) -> None:
        slider = self.control
        if isinstance(slider, Slider) and isinstance(value, int | float | np.number):
            is_inside = slider.notches[0] <= value <= slider.notches[-1]
            value = value if is_inside and not slider.whole else slider.nearest(float(value))
        self.move(slider, value)


def values_of(sliders: Sequence[Slider]) -> np.ndarray:
    return np.array([slider.value for slider in sliders])
