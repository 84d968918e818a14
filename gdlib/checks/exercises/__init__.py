"""Every exercise, by name, from one file for each lesson. These files give the answers away."""

from importlib import import_module
from pkgutil import iter_modules

from ..exercise import Exercise

EXERCISES: dict[str, Exercise] = {
    exercise.name: exercise
    for module in iter_modules(__path__)
    if module.name.startswith("lesson")
    for exercise in import_module(f"{__name__}.{module.name}").EXERCISES
}
