"""Runs that are not coming back: they blew up, left the cost, or have no minimum to go to."""

import numpy as np

from ..descent import Array, plain
from .bowl import size
from .findings import Finding, Hope, Outcome
from .motion import Motion
from .rounding import in_words
from .terrain import Outlook, Terrain

DOWNHILL = "Check the sign of the gradient, and that the cost has a lowest point."
PLUNGE = f"The weights run away down a slope that gets ever steeper. {DOWNHILL}"
FALLING = "The ground keeps falling, so there is no minimum ahead."
OVERSHOOT = "The steps overshoot by more and more, and the weights run away."
UPHILL = "The steps go uphill, with the gradient and not against it. Check the update's signs."


def runaway(terrain: Terrain, costs: Array | None) -> Finding | None:
    """Diverged, with its cause; or None if the weights have not run away."""
    motion = terrain.motion
    if steps_uphill(terrain):
        return Finding(Outcome.DIVERGED, UPHILL, Hope.NONE)
    if motion.steps < terrain.setup.steps:
        return cut_short(terrain)
    if thrown_uphill(terrain, costs):
        far = f"The steps grew until a weight was {in_words(size(motion.end))} from zero."
        return Finding(Outcome.DIVERGED, OVERSHOOT if overshoots_more(motion) else far)
    if plunges(terrain) and terrain.outlook_ahead is Outlook.STEEPENS:
        return Finding(Outcome.DIVERGED, PLUNGE, Hope.SLIGHT)
    return None


def cut_short(terrain: Terrain) -> Finding:
    """The loop stopped, because the next weights were too large or not numbers."""
    motion, setup = terrain.motion, terrain.setup
    if not motion.far_off(1000):
        if not np.isfinite(terrain.pull).all():
            return outside(motion.steps, "the gradient")
        if setup.update is not plain and setup.learning_rate * size(terrain.pull) < 1e50:
            detail = f"At step {motion.steps + 1:,} the update gave no usable weights."
            return Finding(Outcome.DIVERGED, f"{detail} Does it divide by 0?", Hope.SLIGHT)
    if plunges(terrain):
        return Finding(Outcome.DIVERGED, PLUNGE, Hope.SLIGHT)
    too_long = "The steps were so long that the weights ran away."
    return Finding(Outcome.DIVERGED, OVERSHOOT if overshoots_more(motion) else too_long)


def overshoots_more(motion: Motion) -> bool:
    return motion.zigzags() and motion.growth() > 1


def plunges(terrain: Terrain) -> bool:
    """Does the ground still fall, more steeply than ever, beyond the last step?"""
    motion = terrain.motion
    if terrain.noisy or terrain.bowl or not motion.steps or motion.turns[-2:].any():
        return False
    last = motion.move(motion.steps - 1)
    return bool(last @ terrain.pull < last @ terrain.slope(motion.points[-2]) < 0)


def steps_uphill(terrain: Terrain) -> bool:
    motion = terrain.motion
    if terrain.noisy or not motion.steps or motion.turns.any():
        return False
    if not motion.move(0) @ terrain.first_pull > 0:
        return False
    longest = int(motion.lengths.argmax())
    return bool(motion.move(longest) @ terrain.slope(motion.points[longest]) > 0)


def thrown_uphill(terrain: Terrain, costs: Array | None) -> bool:
    """Have growing steps carried the weights far off, to a place higher than their start?"""
    motion = terrain.motion
    if not motion.steps_grew(8):
        return False
    soared = costs is not None and costs[-1] - costs[0] > 1000 * abs(costs[0])
    if soared and motion.far_off(3):
        return True
    if terrain.bowl and not terrain.noisy:  # nothing in a bowl ever checks a growing swing
        suspect = motion.growth() > 1.5
    else:
        suspect = motion.far_off(10 if motion.zigzags() and motion.growth() > 2 else 100)
    return suspect and terrain.rise(motion.start, motion.end)[0] > 0


def outside(step: int, what: str) -> Finding:
    detail = f"Step {step:,} left the region where {what} is defined: it is not a number there."
    return Finding(Outcome.DIVERGED, detail, Hope.SLIGHT)


def left_the_cost(terrain: Terrain, costs: Array | None) -> Finding | None:
    if costs is None or np.isfinite(costs[-1]) or not np.isfinite(costs).any():
        return None
    last = int(np.flatnonzero(np.isfinite(costs))[-1])
    crossed = terrain.edge_between(*terrain.motion.points[last : last + 2])
    return outside(last + 1, "the cost") if crossed else None


def no_minimum(terrain: Terrain) -> Finding | None:
    if terrain.bowl or terrain.motion.zigzags():
        return None
    scaling_up_fades = terrain.outlook_on_scaling_up() is Outlook.FADES
    outlook = Outlook.FADES if scaling_up_fades else terrain.outlook_ahead
    if outlook is Outlook.FALLS:
        return Finding(Outcome.NEVER_SETTLING, f"{FALLING} {DOWNHILL}", Hope.SLIGHT)
    if outlook is not Outlook.FADES:
        return None
    if scaling_up_fades and terrain.ridge_behind():
        return Finding(Outcome.NEVER_SETTLING, f"It is beyond a hill. {FALLING}", Hope.SLIGHT)
    detail = (
        "The cost keeps falling as the weights grow, so there is no minimum ahead. "
        "A classifier does this when a boundary separates the classes perfectly."
    )
    return Finding(Outcome.NEVER_SETTLING, detail, Hope.NONE)
