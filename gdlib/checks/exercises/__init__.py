"""Every exercise, by name. These files give the answers away."""

from . import first_steps, further, troubles
from .declare import Exercise

EXERCISES = first_steps.EXERCISES | troubles.EXERCISES | further.EXERCISES

__all__ = ["EXERCISES", "Exercise"]
