"""What a lab draws: described once, and drawn as live SVG or as a still."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from .colours import ORANGE


class Shape(Enum):
    LINE = auto()
    DASHES = auto()
    DOTS = auto()
    SQUARES = auto()
    STARS = auto()
    AREA = auto()  # the inside of its outline; `size` is the width of the outline
    SCALE = auto()  # the colours of cost, in the key


@dataclass
class Mark:
    """Points (x, y) in the units of a panel's axes. A point of NaN lifts the pen."""

    shape: Shape
    points: Any
    colour: str = ORANGE
    size: float = 2.5  # in pixels, where the text is 14 pixels
    name: str = ""  # what the key calls it
    opacity: float = 1
    rim: bool = False  # an edge in the page's colour, to stand out on a map
    traced: bool = False  # it stays, faintly, behind the next run


@dataclass
class Note:
    """Words on a panel, centred at fractions of its height and width."""

    text: str
    height: float = 0.88
    across: float = 0.5


Marks = list[Mark | Note]
