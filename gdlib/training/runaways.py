"""Runs that are not coming back: they blew up, left the cost, or have no minimum to go to."""

import numpy as np

from ..descent import Array, plain
from .bowl import size
from .findings import Finding, Hope, Outcome
from .rounding import in_words
from .terrain import Outlook, Terrain

DOWNHILL = "Check the sign of the gradient, and that the cost has a lowest point."


def runaway(terrain: Terrain, costs: Array | None) -> Finding | None:
    """Diverged, with its cause; or None if the weights have not run away."""
    motion = terrain.motion
    if steps_uphill(terrain):
        detail = "The steps go uphill, with the gradient and not against it. Check the signs in"
        return Finding(Outcome.DIVERGED, f"{detail} the update.", Hope.NONE)
    cut_short = motion.steps < terrain.setup.steps
    thrown = cut_short or thrown_uphill(terrain, costs)
    if not thrown and not (plunges(terrain) and terrain.outlook_ahead is Outlook.STEEPENS):
        return None
    if cut_short and not motion.far_off(1000):
        if not np.isfinite(terrain.pull).all():
            return outside(motion.steps, "the gradient")
        if terrain.setup.update is not plain and terrain.setup.learning_rate < 1e50:
            detail = f"At step {motion.steps + 1:,} the update gave no usable weights."
            return Finding(Outcome.DIVERGED, f"{detail} Does it divide by 0?", Hope.SLIGHT)
    if not thrown or (cut_short and plunges(terrain)):
        detail = f"The weights run away down a slope that gets ever steeper. {DOWNHILL}"
        return Finding(Outcome.DIVERGED, detail, Hope.SLIGHT)
    if motion.zigzags() and motion.growth() > 1:
        detail = "The steps overshoot by more and more, and the weights run away."
    elif cut_short:
        detail = "The steps were so long that the weights ran away."
    else:
        detail = f"The steps grew, and the weights ran away: one is {in_words(size(motion.end))}"
        detail += " from zero."
    return Finding(Outcome.DIVERGED, detail)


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
    if costs is not None and motion.steps_grew(10):
        soared = costs[-1] - costs[0] > 1000 * abs(costs[0])
        if soared and motion.far_off(3):
            return True
    if terrain.bowl and not terrain.noisy:  # nothing in a bowl ever checks a growing swing
        suspect = motion.steps_grew(8) and motion.growth() > 1.5
    else:
        still_growing = motion.zigzags() and motion.growth() > 2 and motion.steps_grew(8)
        suspect = motion.far_off(10 if still_growing else 100) and motion.steps_grew(8)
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
    fades = terrain.outlook_on_scaling_up() is Outlook.FADES
    if not fades and terrain.outlook_ahead not in (Outlook.FADES, Outlook.FALLS):
        return None
    falling = "The ground keeps falling, so there is no minimum ahead."
    if not fades and terrain.outlook_ahead is Outlook.FALLS:
        return Finding(Outcome.NEVER_SETTLING, f"{falling} {DOWNHILL}", Hope.SLIGHT)
    if fades and terrain.ridge_behind():
        return Finding(
            Outcome.NEVER_SETTLING, f"It is on the far side of a hill. {falling}", Hope.SLIGHT
        )
    detail = (
        "The cost keeps falling as the weights grow, so there is no minimum ahead. "
        "A classifier does this when a boundary separates the classes perfectly."
    )
    return Finding(Outcome.NEVER_SETTLING, detail, Hope.NONE)
