"""Name the simplest mistake that turns a cost's slopes into what a gradient claims."""

import numpy as np

from ...models import Array
from ...running import Fault
from ...training import Packing, listing, number, told_apart

TOLERANCE = 1e-5  # slopes that agree to five digits are the same


def agree(claims: Array, slopes: Array, doubts: Array) -> Array:
    """Which claims match. Near a minimum a slope is dust, so the other points set the scale."""
    return abs(claims - slopes) <= doubts + TOLERANCE * abs(claims).max(axis=0)


def diagnose(claims: Array, slopes: Array, doubts: Array, points: list, packing: Packing) -> Fault:
    """The simplest mistake that explains the claims at every point."""
    if mistake := factor(claims, slopes, doubts):
        return Fault(mistake.slip, f"Your gradient {mistake.words}")
    right = agree(claims, slopes, doubts)
    wrong = np.flatnonzero(~right.all(axis=0))
    places = [
        (key, index) for key, (_, shape) in packing.places.items() for index in np.ndindex(shape)
    ]
    names = [str(list(index)) + f" of array {key!r}" * (key is not None) for key, index in places]
    i, j = right[:, wrong[0]].argmin(), wrong[0]
    # For each wrong weight, those whose slopes are what it claims.
    twins = (np.flatnonzero(agree(claims[:, [k]], slopes, doubts).all(axis=0)) for k in wrong)
    if sorted(found := [twin[0] for twin in twins if len(twin) == 1]) == list(wrong):
        words = f"{names[j]} holds what belongs in {names[found[0]]}. Keep the weights' order."
        return Fault("swapped", f"Your components are swapped: {words}")
    name = f"component {names[j]}" if len(names) > 1 else "it"
    where = f"At {listing(points[i].squeeze())}" if len(names) <= 4 else "Nearby" if i else "Here"
    slope = slopes[i, j] * (abs(slopes[i, j]) > doubts[i, j])
    claimed, measured = told_apart(claims[i, j], slope, listing, 4)
    example = f"{where}, {name} is {claimed} but should be {measured}."
    arrays = list(dict.fromkeys(repr(places[k][0]) for k in wrong))
    if len(wrong) < len(names) and (len(wrong) == 1 or len(arrays) == 1 < len(packing.places)):
        part = name if len(wrong) == 1 else f"the gradient for array {arrays[0]}"
        mistake = factor(claims[:, wrong], slopes[:, wrong], doubts[:, wrong])
        mistake = mistake or Fault("one-entry", f"is wrong. {example}")
        return Fault(mistake.slip, f"Only {part} {mistake.words}")
    if right[0].all() and not np.ptp(claims, axis=0).any():
        example += " It is right only at these weights. Does it use its argument?"
    which = f" for {' and '.join(arrays)}" * (len(packing.places) > 1)
    return Fault(
        "unexplained", f"Your gradient{which} does not match the slopes of the cost. {example}"
    )


def factor(claims: Array, slopes: Array, doubts: Array) -> Fault | None:
    """What to say if the claims are the slopes times a constant k; otherwise nothing."""
    best = np.argmax(np.nan_to_num(abs(slopes) / doubts))
    k, blur = claims.flat[best] / slopes.flat[best], doubts.flat[best] / abs(slopes.flat[best])
    if not (k and blur < 0.1 and agree(claims / k, slopes, doubts + blur * abs(slopes)).all()):
        return None
    times, size = max(abs(k), 1 / abs(k)), "too large" if abs(k) > 1 else "too small"
    is_whole = abs(times - np.round(times)) <= min((blur + TOLERANCE) * times, 0.1) and times < 1e7
    start = "has its sign flipped and is" if k < 0 else "is"
    match round(times) if is_whole else 0:
        case 1 if k < 0:
            words = "A gradient points uphill; the minus belongs in the update."
            return Fault("sign", f"has its sign flipped. {words}")
        case 2:
            return Fault(
                "twice" if abs(k) > 1 else "half",
                f"{start} exactly 2 times {size}. A square's slope brings down a 2, and some books "
                "halve the cost to cancel it. Do your cost and gradient use the same convention?",
            )
        case n if n > 2:
            slip = "sum where you meant to average" if abs(k) > 1 else "divide by it once too often"
            words = f"{start} exactly {n:,} times {size}. Is that the row count? Did you {slip}?"
            return Fault("sum-for-mean" if abs(k) > 1 else "extra-count", words)
    amount = f"{number(100 * abs(abs(k) - 1))}%" if times < 1.1 else f"{number(times, 4)} times"
    words = f"{start} {amount} {size} at every point tried. Look for a stray constant factor."
    return Fault("no-constant", words)
