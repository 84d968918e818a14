"""Pictures of a run that follow sliders. docs/labs.md says how they are put together."""

from .controls import (
    Choice,
    Control,
    Rate,
    Slider,
    Switch,
    read_number,
    run_length,
    values_of,
    weight_slider,
    whole_slider,
)
from .frame import CONTROLS, Lab, chosen
from .scene import Scene, Work
from .slices import descent, growing
