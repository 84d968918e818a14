"""Say in words how a run ended, why, and what to try."""

import numpy as np

from .inputs import Array
from .rounding import count, number
from .terrain import Bowl, Terrain, distances, tolerance

Verdict = tuple[str, str]  # the status, and the sentence

WITHOUT_A_BOWL = {
    "noisy": "Noisy. Each step uses a different gradient, so the weights jitter and no single "
    "step shows that they have arrived. Judge by the cost; a smaller rate or a larger batch "
    "calms the jitter.",
    "endless": "Never settling. Scaling up all the weights always lowers this cost, so they keep "
    "growing and there is no minimum. A classifier does this when a boundary separates the "
    "classes perfectly.",
    "mismatch": "Wrong gradient. The steps have stopped, but the cost still slopes here, so the "
    "gradient does not belong to this cost. No rate will help: try gdlib.check_gradient.",
    "level": "Stuck on level ground. The gradient is zero all round, so it cannot show whether "
    "there is a lower place. Try another start.",
    "hilltop": "Stuck on a hilltop or a pass. The gradient is zero here, but this is not a "
    "minimum. Start a little to one side.",
    "unknown": "Still crawling. The ground here is not a simple bowl, so there is no telling how "
    "far off a minimum is. If the cost is still falling, try a larger rate or more steps.",
    "dome": "Diverged. The ground curves downward without end, so no learning rate will help. "
    "Check the sign of the gradient, and that the cost has a lowest point.",
}


def judge(path: Array, terrain: Terrain, rate: float, steps: int, plain: bool) -> Verdict:
    """Converged means near the minimum. A cost that has stopped changing proves nothing."""
    if isinstance(terrain, Bowl) and terrain.exact and plain:
        if rate > terrain.limit * (1 + terrain.blur):
            return "diverged", over_the_limit(rate, terrain.limit)
        return in_a_bowl(path, terrain, rate, plain)
    moves = np.diff(path.reshape(len(path), -1), axis=0)
    if terrain == "dome":
        return "diverged", WITHOUT_A_BOWL[terrain]
    if len(path) <= steps or swings_grow(moves, by=1000 if terrain == "noisy" else 8):
        return "diverged", (
            f"Diverged. At a learning rate of {number(rate)} the steps overshoot and the "
            f"weights run away. Try {number(rate / 10, 1)}; if that fails too, check the gradient."
        )
    if isinstance(terrain, str) and terrain != "unknown":
        return "unfinished", WITHOUT_A_BOWL[terrain]
    if isinstance(terrain, Bowl) and settled(path, terrain):
        return in_a_bowl(path, terrain, rate, plain)
    too_steep = isinstance(terrain, Bowl) and rate >= terrain.limit
    if reverses(moves) or plain and (too_steep or turns(moves[len(moves) // 2 :]).any()):
        return "unfinished", (
            "Zigzagging. The steps overshoot and turn back, and the weights have not settled. "
            f"Try a smaller learning rate, such as {number(rate / 3, 1)}."
        )
    if isinstance(terrain, Bowl):
        return in_a_bowl(path, terrain, rate, plain)
    return "unfinished", WITHOUT_A_BOWL["unknown"]


def over_the_limit(rate: float, limit: float) -> str:
    digits = next((k for k in range(3, 15) if number(rate, k) != number(limit, k)), 15)
    return (
        f"Diverged. The learning rate {number(rate, digits)} is above the limit of "
        f"{number(limit, digits)}, so the steps overshoot by more and more. "
        f"Try {number(limit / 2, 1)}."
    )


def settled(path: Array, bowl: Bowl) -> bool:
    """Two steps running, since momentum can pass through the minimum on its way elsewhere."""
    return bool((distances(path[-2:], bowl) <= tolerance(path, bowl)).all())


def turns(moves: Array) -> Array:
    """For each step, does it turn back on the one before?"""
    return (moves[1:] * moves[:-1]).sum(axis=1) < 0


def reverses(moves: Array) -> bool:
    return len(moves) > 1 and bool(turns(moves[-20:]).mean() >= 1 / 3)


def swings_grow(moves: Array, by: float) -> bool:
    """Medians, so that one wild mini-batch does not count as running away."""
    if len(moves) < 4 or not reverses(moves):
        return False
    a, b, c, d = (np.median(part) for part in np.array_split(np.abs(moves).max(axis=1), 4))
    return bool(d > 2 * c > 4 * b > 8 * a and d > by * a)


def in_a_bowl(path: Array, bowl: Bowl, rate: float, plain: bool) -> Verdict:
    off, near = distances(path, bowl), tolerance(path, bowl)
    if off[-1] <= near and (plain or settled(path, bowl)):
        needed = np.flatnonzero(off > near).max(initial=-1) + 1
        if not needed:
            return "converged", "Converged. It started at the minimum, and stayed there."
        swung = plain and reverses(
            np.diff(path[: needed + 1][:6].reshape(-1, len(bowl.bottom)), axis=0)
        )
        return "converged", (
            f"Converged. It {'zigzagged to' if swung else 'reached'} "
            f"{'the' if bowl.exact else 'a'} minimum, to six digits, in {count(needed, 'step')}."
        )
    if not plain:
        return "unfinished", at_this_pace(off, near)
    # Along each direction of the bowl, every step multiplies the error by its own factor.
    factors = 1 - rate * bowl.curvatures
    errors = np.abs(bowl.directions @ (path[-1].ravel() - bowl.bottom))
    errors *= np.abs(bowl.directions).max(axis=1)
    limit = f"the limit of {number(bowl.limit)}" if bowl.exact else "too large"
    if rate >= bowl.limit * (1 - bowl.blur):
        return "unfinished", (
            f"Bouncing. The learning rate is exactly {limit}, so the steps jump from side to "
            f"side for ever. Try {number(bowl.limit / 2, 1)}."
        )
    shrink = np.where(factors > 0, np.log1p(-rate * bowl.curvatures), np.log(np.abs(factors)))
    more = more_steps(np.max(np.log(near / np.maximum(errors, near)) / shrink), off[-1])
    if factors.min() < -0.5:
        if -factors.min() > factors.max() or not bowl.exact:
            cure = f"Try a smaller rate, such as {number(bowl.limit / 2, 1)}."
        else:
            cure = f"The rate is already near {limit}."
        return "unfinished", f"Zigzagging. Each step overshoots across the valley. {more} {cure}"
    cure = "Allow more steps."
    if rate < bowl.limit / 3:
        cure = (
            f"Try a larger rate, such as {number(bowl.limit / 2 if bowl.exact else 2 * rate, 1)}."
        )
    elif bowl.exact:
        cure = f"The rate cannot pass {limit}, so allow more steps."
    return "unfinished", f"Still crawling. {more} {cure}"


def at_this_pace(off: Array, near: float) -> str:
    """Without a formula for the rule, compare the last quarter of the run with the one before."""
    quarter = max(len(off) // 4, 1)
    before, now = off[-2 * quarter :][:quarter].max(), off[-quarter:].max()
    if now >= before:
        return (
            f"Not settled. It is {number(off[-1], 2)} from the minimum and has not been getting "
            "closer. Try a smaller learning rate."
        )
    steps = quarter * np.log(near / now) / np.log(now / before)
    return f"Still crawling. {more_steps(steps, off[-1])} Allow more steps."


def more_steps(steps: float, distance: float) -> str:
    rounded = float(f"{max(np.ceil(steps), 1):.2g}")
    return (
        f"It is {number(distance, 2)} from the minimum, and at this pace six digits "
        f"would take about {count(rounded, 'more step')}."
    )
