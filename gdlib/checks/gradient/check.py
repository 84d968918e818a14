"""Is a gradient that of its cost: at some weights, near them, and further off?"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...models import Array
from ...running import FAILURES
from ...training import Packing, guarded, map_arrays, numbers, probing, quietly
from ..feedback import Feedback, State, of_error, wrong
from .calling import Unusable, on_flat, result_of
from .measuring import (
    FLAT,
    Height,
    jitter_of,
    measure,
    nearby,
    quick_slope,
    rough_slope,
    shares,
    sharp_slope,
)
from .mismatches import TOLERANCE, agree, diagnose, factor

SHARP = 0.007  # a slope measured this well would show up a mistake of 1%
JAGGED = (
    "Finite differences cannot tell: rounding makes the cost jagged here, as it does log(1 - p) "
    "when p is close to 1. Try smaller weights, or a cost that keeps all its digits."
)
BLURRED = (
    "Finite differences cannot tell at these weights: the cost has a corner there, or changes too "
    "little to measure. No slope that could be measured disagrees. Try other weights."
)
ADDS_UP = (
    "Your gradient adds up from one call to the next: at the same weights, each call gives more "
    "than the last. Reset it to zero at the start of each call, as `zero_grad` does."
)
CHANGES = (
    "Your gradient gives another result each time that it is called at the same weights. For "
    "this check, use the same rows every time, and keep nothing between calls."
)
# Further places to look, as multiples of the weights.
ELSEWHERE = {-1: "weights of either sign", 0.01: "small weights", 10: "large weights"}


@quietly  # a nudge may overflow, or step outside the cost's domain
def check_gradient(gradient: Callable, cost: Callable, at: Any) -> Feedback:
    """Is `gradient` the gradient of `cost`? `at` is an array, or a list or dict of arrays."""
    packing = Packing(at := map_arrays(partial(numbers, name="at"), at))
    w = packing.pack(at)
    if not w.size or not np.isfinite(w).all():
        raise ValueError("Give the weights to check at as one or more finite numbers.")
    try:
        cost = on_flat(cost, "cost", packing)
        result_of(cost, "cost", Packing(0), w)
        claim = partial(result_of, on_flat(gradient, "gradient", packing), "gradient", packing)
        return compare(claim, probing(guarded(cost, "cost", ()), ()), w, packing)
    except Unusable as unusable:
        return unusable.args[0]
    except FAILURES as error:
        return of_error(error)


def compare(gradient: Callable, cost: Height, at: Array, packing: Packing) -> Feedback:
    points = [at, *nearby(cost, at)]
    first, second, third = (gradient(points[-1]) for _ in range(3))
    if not np.allclose(first, second, rtol=1e-5, atol=1e-9 * abs(first).max()):
        adds_up = np.allclose(third - second, second - first, rtol=1e-4)
        return wrong("adds-up", ADDS_UP) if adds_up else wrong("kept-outside", CHANGES)
    # One row for each point, and one column for each weight.
    claims = np.array([gradient(w) for w in points])
    every, scale = np.full(claims.shape, True), abs(claims).max(axis=0)
    slopes, doubts = measure(cost, points, every, quick_slope).reshape(2, *claims.shape)
    # Most quick slopes match beyond doubt. The rest are measured with care.
    rest = ~agree(claims, slopes, 0 * scale) | (doubts > 1e-3 * scale + 1e-6 * scale.max())
    slopes[rest], doubts[rest] = measure(cost, points, rest, sharp_slope)
    if not agree(claims, slopes, doubts).all():
        is_clear = (doubts <= 1e-3 * abs(slopes)).all() and factor(claims, slopes, doubts)
        if not is_clear and (jitter := max(jitter_of(cost, w) for w in points)):
            # Short nudges can be fooled by rounding. Blame the gradient only if long ones do too.
            rough = measure(cost, points, every, partial(rough_slope, jitter=jitter))
            if agree(claims, *rough.reshape(2, *claims.shape)).all():
                return Feedback(State.CANNOT_TELL, JAGGED)
        return wrong(*diagnose(claims, slopes, doubts, points, packing))
    for times, words in ELSEWHERE.items():
        if is_wrong_at(times, points[:2][-1], probing(gradient, at.shape), cost):
            words = f"but not at about {times} times them. Does its formula hold for {words}?"
            return wrong("only-here", f"Your gradient is right near these weights, {words}")
    # A weight that hardly moves the cost has no sharp slope, and needs none.
    steepest, is_flat = abs(slopes).max(axis=0), doubts[0] <= FLAT * abs(cost(at)) + 1e-12
    blur = np.where(is_flat, np.minimum(doubts[0], abs(claims[0]) + abs(slopes[0])), doubts[0])
    if (blur > SHARP * steepest + TOLERANCE * steepest.max()).any():
        return Feedback(State.CANNOT_TELL, BLURRED)
    return Feedback(State.RIGHT, "Right. Your gradient matches the measured slopes of the cost.")


def is_wrong_at(times: float, base: Array, gradient: Callable, cost: Height) -> bool:
    """By 1% or more, along one slanting line."""
    w = times * base
    claims, way = gradient(w), shares(w) * abs(w)
    slope = sharp_slope(cost, w, way)
    if cost(1.02 * w) == cost(w) != 0:  # it may only be rounded
        return False
    if not abs(claims @ way - slope.value) > slope.doubt + 0.01 * abs(claims) @ way:
        return False
    # A log loss is often clipped, so it goes flat where its gradient has only levelled off.
    has_levelled_off = abs(times) > 0.1 and np.linalg.norm(claims) < 5 * np.linalg.norm(
        gradient(w / 10)
    )
    outward = sharp_slope(cost, w, w)
    is_clipped = has_levelled_off and -outward.doubt <= outward.value < claims @ w
    return not is_clipped and not jitter_of(cost, w)
