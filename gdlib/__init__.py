"""The helper package of the gradient descent course.

The maths is in three short files: read descent.py, then models.py and autograd.py.
"""

from importlib import import_module
from typing import Any

from . import models

# Where each name lives. It is fetched on first use, so a fit never waits for matplotlib or pandas.
HOMES = {
    "descend": "training.run",
    "momentum": "descent",
    "adam": "descent",
    "gradient_of": "training.differentiation",
    "train": "training.epochs",
    "pattern": "training.patterns",
    "fit": "training.fitting",
    "curvatures": "training.fitting",
    "check": "checks.check",
    "check_gradient": "checks.gradient.check",
    "Exercise": "checks.exercise",
    "lab": "labs.recipes.line",
    "hand_lab": "labs.recipes.hand",
    "curve_lab": "labs.recipes.curve",
    "surface_lab": "labs.recipes.surface",
    "direction_lab": "labs.recipes.direction",
    "race_lab": "labs.recipes.race",
    "momentum_lab": "labs.recipes.momentum",
    "backward_lab": "labs.recipes.backward",
    "boundary_lab": "labs.recipes.boundary",
    "network_lab": "labs.recipes.network",
    "overfit_lab": "labs.recipes.overfit",
    "softmax_lab": "labs.recipes.softmax",
    "training_lab": "labs.recipes.training",
    "layers_lab": "labs.recipes.layers",
    "drawing_lab": "labs.recipes.drawing",
    "load": "tables.bundled",
    "read_table": "tables.reading",
    "save_table": "tables.saving",
    "explore": "tables.form",
}

__all__ = ["models", "panels", "pictures", *HOMES]


def __getattr__(name: str) -> Any:
    if name in ("panels", "pictures"):
        return import_module(f".{name}", __name__)
    if name not in HOMES:
        raise AttributeError(f"gdlib has no {name!r}. It has: {', '.join(sorted(__all__))}.")
    return getattr(import_module(f".{HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
