"""Pictures of a run that follow sliders. docs/labs.md says how they are put together."""

from importlib.resources import files

from .boundary import boundary_lab
from .curve import curve_lab
from .frame import Lab
from .hand import hand_lab
from .line import lab
from .network import network_lab
from .overfit import overfit_lab
from .race import race_lab
from .recipes import RECIPES
from .scene import Frame
from .softmax import softmax_lab
from .surface import surface_lab

CSS = files(__name__).joinpath("lab.css").read_text(encoding="utf-8")

__all__ = [
    "CSS",
    "RECIPES",
    "Frame",
    "Lab",
    "boundary_lab",
    "curve_lab",
    "hand_lab",
    "lab",
    "network_lab",
    "overfit_lab",
    "race_lab",
    "softmax_lab",
    "surface_lab",
]
