"""How labs and still pictures are drawn. Only png.py needs more than NumPy."""

from .axes import Axis, Labelled, LogAxis, StepAxis, blank, short
from .colours import (
    BLUE,
    CLASS_COLOURS,
    COLOURS,
    COST_SCALE,
    FAINT,
    FOREST,
    GOLD,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PAPER,
    PINK,
    PURPLE,
    SKY,
)
from .drawing import (
    Mark,
    Marks,
    Note,
    Panel,
    Shape,
    area_inside,
    dashed,
    dashes_through,
    dots_at,
    key,
    line_through,
    stars_at,
)
from .geometry import across, contour, mesh, region, sticks
from .grids import boxes, confusion_counts, confusion_panel, gallery, gallery_panel, pixels
from .limits import around, class_dots, data_dots, grid, one_feature, padded, thin, window
from .maps import bands, cost_map, path_on, start_of, trail
from .picture import Picture
