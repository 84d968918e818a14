"""Compare a gradient with the slopes measured by nudging each weight, and name the mistake."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..training.inputs import Array, numbers
from ..training.rounding import listing, number
from .feedback import NOT_TRIED, Feedback, State, explain, untried

TOLERANCE = 1e-5  # slopes that agree to five digits are the same
SHARP = 7e-3  # a slope measured this well would show up a mistake of 1%
ROUNDING = np.finfo(float).eps
NUDGES = np.array([-1, -(0.5**1.5), 0.5**1.5, 1])  # uneven, so that rounding cannot line up
JAGGED = (
    "Finite differences cannot tell: the cost is jagged here, as log(1 - p) is when rounding "
    "takes p close to 1. Try smaller weights."
)


class Slope(NamedTuple):
    value: float
    doubt: float  # how far off the value might be
    flat: bool  # the cost did not change at all


class Slip(Exception):
    """A mistake that shows before any slope is compared."""


@np.errstate(all="ignore")  # a nudge may overflow, or step outside the cost's domain
def check_gradient(gradient: Callable, cost: Callable, at: Any) -> Feedback:
    """Is `gradient` the gradient of `cost`, at the weights `at` and near them?"""
    at = numbers(at, "at").astype(float)
    if not at.size or not np.isfinite(at).all():
        raise ValueError("Give the weights to check at as one or more finite numbers.")
    try:
        call(cost, "cost", at)
        points = [at, *nearby(cost, at)]
        # One row for each point, one column for each weight.
        claims = np.array([call(gradient, "gradient", w).ravel() for w in points])
    except Slip as slip:
        return Feedback(State.WRONG, str(slip))
    except Exception as error:
        return Feedback(State.WRONG, explain(error))
    slopes, doubts = np.zeros_like(claims), np.zeros_like(claims)
    for i, w in reversed(list(enumerate(points))):  # `at` last: at a minimum it has no scale
        here = height(cost, w)
        for j, steepest in enumerate(abs(slopes).max(axis=0)):
            slopes[i, j], doubt, flat = partial(cost, w, here, j, steepest)
            doubts[i, j] = min(doubt, abs(claims[i, j])) if flat else doubt
    if not agree(claims, slopes, doubts).all():
        nearly = agree(claims, slopes, doubts + abs(claims).max() / 2).all()
        if (
            nearly
            and not factor(claims, slopes, doubts)
            and any(is_jagged(cost, w) for w in points)
        ):
            return Feedback(State.WRONG, JAGGED)
        return Feedback(State.WRONG, diagnose(points, claims, slopes, doubts))
    # A weight that hardly moves the cost has no sharp slope, and needs none.
    sharp = doubts <= SHARP * abs(slopes).max(axis=0)
    sharp |= doubts <= TOLERANCE * abs(slopes[sharp]).max(initial=0)
    if sharp[0].all():
        return Feedback(
            State.RIGHT, "Right. Your gradient matches the measured slopes of the cost."
        )
    unsure = "the cost may have a corner there, or change too little to measure"
    if sharp.any(axis=0).all():
        where = "near these weights. Exactly at them, finite differences cannot tell"
        return Feedback(State.RIGHT, f"Right. Your gradient matches the slopes {where}: {unsure}.")
    return Feedback(
        State.WRONG, f"Finite differences cannot tell at these weights: {unsure}. Try others."
    )


def call(function: Callable, name: str, w: Array) -> Array:
    """What the reader's cost or gradient returns, once it is known to be usable."""
    if not callable(function) and not untried(function):
        raise Slip(f"The {name} must be a function. Pass its name, without brackets.")
    copy = w.copy()
    result = ... if untried(function) else function(copy[()])  # [()] unwraps a single number
    if untried(result):
        raise Slip(NOT_TRIED.message)
    if result is None:
        raise Slip(f"Your {name} gives nothing back. Is the return missing?")
    if not np.array_equal(copy, w):
        raise Slip(f"Your {name} changes its argument, the weights. Work on a copy: w.copy().")
    try:
        result = numbers(result, name).astype(float)
    except ValueError:
        raise Slip(f"Your {name} must return plain numbers. Is a mean missing?") from None
    if name == "cost" and result.size != 1:
        raise Slip(f"Your cost must be one number, not {result.size}. Is a mean missing?")
    if name == "gradient" and result.shape != w.shape:
        shapes = f"shape {result.shape}, but the weights have shape {w.shape}"
        raise Slip(f"Your gradient has {shapes}. Return one number for each weight.")
    if not np.isfinite(result).all():
        where = f" at {listing(w)}" if w.size <= 4 else ""
        raise Slip(f"Your {name} is not finite{where}. Look for a division by 0 or a log of 0.")
    return result


def height(cost: Callable, w: Array) -> float:
    """The cost at weights that the reader did not choose: NaN where there is none."""
    try:
        return float(np.asarray(cost(w.copy()[()])).item())
    except Exception:
        return np.nan


def nearby(cost: Callable, at: Array) -> list[Array]:
    """A point on each side of `at`, close enough that the cost at most about doubles."""
    shares = 0.1 + 0.2 * (np.arange(1, at.size + 1) * 0.618 % 1).reshape(at.shape)  # all different
    here, points = height(cost, at), []
    for move in np.copysign(np.maximum(abs(at), 1), at), np.where(at == 0, -1, -at):
        for shrink in 0.1 ** np.arange(9):
            w = np.asarray(at + shrink * shares * move)
            if (rise := abs(height(cost, w) - here)) <= abs(here) + 1:
                break
        if np.isfinite(rise):
            points.append(w)
    return points


def difference(cost: Callable, w: Array, here: float, j: int, h: float) -> Slope:
    """The slope along weight j, from nudges of up to h on each side."""
    unit = (np.arange(w.size) == j).reshape(w.shape)
    x = (w.flat[j] + h * NUDGES) - w.flat[j]  # the nudges as they are after rounding
    rises = np.array([height(cost, w + nudge * unit) for nudge in x]) - here
    far_left, left, right, far_right = rises / x
    wide, narrow = (far_left + far_right) / 2, (left + right) / 2
    # On a smooth cost the slopes to the left and right close in as the nudge shrinks.
    corner = (right - left) - (far_right - far_left) * NUDGES[2]
    rounding = ROUNDING * (abs(here) + abs(rises).max()) / x[2]
    doubt = 4 * (abs(wide - narrow) + abs(corner)) + rounding
    # Unless the five costs lie close to a parabola, even the doubt is a guess.
    return Slope(narrow, doubt if doubt * h < abs(rises).max() / 4 else np.inf, not rises.any())


def partial(cost: Callable, w: Array, here: float, j: int, enough: float) -> Slope:
    """The best such slope: a long nudge feels the curve, and a short one is lost in rounding."""
    scale, found = np.log10(abs(w.flat[j]) or 1), []
    powers = np.arange(scale - 13, max(scale, 0) + 1)
    for power in sorted(powers, key=lambda power: abs(power - max(scale, -1) + 5)):
        found.append(slope := difference(cost, w, here, j, 10**power))
        if slope.doubt < TOLERANCE * max(abs(slope.value), enough):
            return slope
    best = min(found, key=lambda slope: (slope.doubt > SHARP * abs(slope.value), slope.doubt))
    for power in powers[-1] + np.arange(1, 9):  # a very gentle slope needs longer nudges still
        slope = difference(cost, w, here, j, 10**power)
        if slope.doubt > best.doubt:
            break
        best = slope
    if best.doubt < np.inf:
        return best
    # Nothing measurable. If an ordinary nudge leaves the cost as it was, the slope is near 0.
    flat = found[0].flat
    return Slope(0, 1e-7 * max(abs(here), 1) if flat else np.inf, flat)


def is_jagged(cost: Callable, w: Array) -> bool:
    """Over a short stretch, a smooth cost matches a polynomial to many digits."""
    along = np.linspace(-1, 1, 16)
    heights = np.array([height(cost, w * (1 + t / 50)) for t in along])
    if not np.isfinite(heights).all():
        return True
    smooth = np.polyval(np.polyfit(along, heights, 8), along)
    return abs(heights - smooth).max() > 1e-9 * np.ptp(heights) + 1e3 * ROUNDING * abs(heights[0])


def agree(claims: Array, slopes: Array, doubts: Array) -> Array:
    """Which claims match. Near a minimum a slope is dust, so the other points set the scale."""
    return abs(claims - slopes) <= doubts + TOLERANCE * abs(claims).max(axis=0)


def diagnose(points: list[Array], claims: Array, slopes: Array, doubts: Array) -> str:
    """The simplest mistake that explains the claims at every point."""
    if mistake := factor(claims, slopes, doubts):
        return f"Your gradient {mistake}"
    right = agree(claims, slopes, doubts)
    wrong = np.flatnonzero(~right.all(axis=0))
    names = [str(list(index)) for index in np.ndindex(points[0].shape)]
    # fits[a, b]: the claims for one wrong weight are the slopes of another.
    fits = np.array([agree(claims[:, [j]], slopes, doubts)[:, wrong].all(axis=0) for j in wrong])
    if fits.any(axis=0).all() and fits.any(axis=1).all():
        a, b = names[wrong[0]], names[wrong[fits[0].argmax()]]
        return (
            f"Your components are swapped: {a} holds what belongs in {b}. Keep the weights' order."
        )
    j = wrong[0]
    i, name = right[:, j].argmin(), f"component {names[j]}" if len(names) > 1 else "it"
    where = f"At {listing(points[i])}" if len(names) <= 4 else "Nearby" if i else "Here"
    slope = slopes[i, j] if abs(slopes[i, j]) > doubts[i, j] else 0
    example = f"{where}, {name} is {number(claims[i, j], 4)} but should be {number(slope, 4)}."
    if len(wrong) == 1 < len(names):
        mistake = factor(claims[:, j], slopes[:, j], doubts[:, j])
        return f"Only {name} {mistake or f'is wrong. {example}'}"
    if right[0].all():
        return f"Your gradient is right only at these weights. {example} Does it use its argument?"
    return f"Your gradient does not match the slopes of the cost. {example}"


def factor(claims: Array, slopes: Array, doubts: Array) -> str:
    """What to say if the claims are the slopes times a constant k; otherwise nothing."""
    best = np.argmax(np.nan_to_num(abs(slopes) / doubts))
    k, blur = claims.flat[best] / slopes.flat[best], doubts.flat[best] / abs(slopes.flat[best])
    if not (k and blur < 0.1 and agree(claims / k, slopes, doubts + blur * abs(slopes)).all()):
        return ""
    times, size = max(abs(k), 1 / abs(k)), "too large" if abs(k) > 1 else "too small"
    whole = abs(times - np.round(times)) <= min((blur + TOLERANCE) * times, 0.1) and times < 1e7
    if whole and round(times) == 1 and k < 0:
        return "has its sign flipped. A gradient points uphill; the minus belongs in the update."
    start = "has its sign flipped and is" if k < 0 else "is"
    if whole and round(times) == 2:
        return (
            f"{start} exactly 2 times {size}. A square's slope brings down a 2, and some books "
            "halve the cost to cancel it. Do your cost and gradient follow the same convention?"
        )
    if whole and round(times) > 2:
        slip = "sum where you meant to average" if abs(k) > 1 else "divide by it once too often"
        return f"{start} exactly {times:,.0f} times {size}. Is that the row count? Did you {slip}?"
    amount = f"{number(100 * abs(abs(k) - 1))}%" if times < 1.1 else f"{number(times, 4)} times"
    return f"{start} {amount} {size} at every point tried. Look for a stray constant factor."
