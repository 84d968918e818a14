"""Say how a run ended. A cause is named only where it was measured; what to try is in advice.py."""

import numpy as np

from ..descent import Array, plain
from .bowl import Bowl
from .formatting import count, in_words, number, told_apart
from .minimum import size, slanting
from .motion import tolerance
from .outcomes import Outcome, Verdict
from .probes import LOOKS, Probes

AT_THE_LIMIT = 1e-13  # a rate this close to the largest stable one cannot be told from it
NO_BOTTOM = "Check the gradient's sign, and that the cost has a lowest point."


def judge(run: Probes) -> Verdict:
    """The first of these that is true of the run, unless the reader's code is at fault."""
    if run.is_noisy:
        noise = f"The gradient differs from call to call, as with mini-batches. {trend(run)}"
        verdict = blow_up(run) or Verdict(Outcome.NOISY, noise)
    elif not run.setup.steps:
        verdict = arrival(run) or Verdict(Outcome.CRAWLING, "It has taken no steps yet.")
    else:
        verdict = (
            too_fast_for_the_bowl(run)
            or no_minimum(run)
            or blow_up(run)
            or arrival(run)
            or standstill(run)
            or still_moving(run)
        )
    if fault := fault_in_the_gradient(run, verdict):
        outcome = Outcome.WRONG_GRADIENT
    elif fault := fault_in_the_update(run):
        outcome = Outcome.NOT_SETTLED
    else:
        return verdict
    has_diverged = verdict.outcome is Outcome.DIVERGED
    return Verdict(verdict.outcome if has_diverged else outcome, fault, is_final=True)


def fault_in_the_gradient(run: Probes, verdict: Verdict) -> str:
    """A gradient that is not the cost's explains a run better than anything else can."""
    if run.adds_up():
        return "The gradient adds up from call to call. Reset it to zero before each one."
    if run.costs is None or run.setup.bowl or run.is_noisy:
        return ""
    cure = "Try gdlib.check_gradient."
    # A step that overshoots raises any cost, so look only at those that are not turned back.
    rises = np.flatnonzero((np.diff(run.costs) > 0) & ~np.append(run.turns, False)[: run.steps])
    for place in run.points[rises[:: len(rises) // 3 + 1]]:
        if run.cost_falls(place, run.gradient(place)):
            return f"The cost rises where the gradient says that it falls. {cure}"
    if verdict.place or verdict.outcome in (Outcome.CONVERGED, Outcome.NEARLY_THERE) or run.bowl:
        level = run.end if run.minimum is None else run.minimum
        ways = slanting(level), *np.eye(min(level.size, 10), level.size)
        if any(run.cost_falls(level, sign * way) for way in ways for sign in (1, -1)):
            return f"The gradient is zero where the cost still slopes. {cure}"
    return ""


def fault_in_the_update(run: Probes) -> str:
    if run.setup.update is plain or run.is_noisy or run.steps < 2 or run.turns.any():
        return ""
    steps = 0, 1, run.lengths.argmax()
    climbs = all(run.moves[step] @ run.gradient(run.points[step]) > 0 for step in steps)
    return "The steps go uphill, with the gradient. Check the signs in the update." * climbs


def formula_of(run: Probes) -> Bowl | None:
    """The bowl, if this is plain descent in an exact one."""
    return run.bowl if run.setup.update is plain else None


def too_fast_for_the_bowl(run: Probes) -> Verdict | None:
    """A rate at or above the largest stable one, and a swing for it to keep up."""
    bowl, rate = formula_of(run), run.setup.learning_rate
    if bowl is None:
        return None
    too_steep = rate * bowl.curvatures >= 2 * (1 - AT_THE_LIMIT)
    if size(bowl.errors(run.end) * too_steep) <= tolerance(run.start, bowl.bottom):
        return None
    if rate > bowl.limit * (1 + AT_THE_LIMIT):
        return Verdict(Outcome.DIVERGED, f"{too_fast(rate, bowl)}, so the overshoot keeps growing.")
    cause = f"The rate is exactly the largest stable rate, {number(bowl.limit)}"
    return Verdict(Outcome.BOUNCING, f"{cause}, so the overshoot never shrinks.")


def too_fast(rate: float, bowl: Bowl) -> str:
    return "The rate {} is above the largest stable rate, {}".format(*told_apart(rate, bowl.limit))


def no_minimum(run: Probes) -> Verdict | None:
    """The cost falls as far as can be seen: on scaling the weights up, or going straight on."""
    if run.bowl or not run.travel or run.zigzags():
        return None
    # Start from weights of about 1, since at huge ones the gradient may have faded to nothing.
    small = 2.0 ** np.arange(-np.log2(max(size(run.end), 1)) - 6, -6, 2)
    if fades(run.falls(0 * run.end, run.end, np.append(small, LOOKS))):
        detail = "The cost keeps falling as the weights grow, so there is no minimum ahead."
        return Verdict(Outcome.NEVER_SETTLING, detail, is_final=True)
    falls, before, now = run.falls_ahead(), size(run.first_gradient), size(run.last_gradient)
    is_endless = falls[-5:].any()  # these are thousands of times further off than the weights
    steepens = is_endless and falls.max() > 10 * falls[0]
    if steepens and (now > 2 * before or run.far_off(1000)):
        detail = f"The weights run away down a slope that gets ever steeper. {NO_BOTTOM}"
        return Verdict(Outcome.DIVERGED, detail)
    # A slope that eases before it steepens may have a ledge between, where the run will end.
    goes_on = now > before if steepens else is_endless or fades(falls)
    if goes_on and run.steps == run.setup.steps and not lost_step(run):
        return Verdict(Outcome.NEVER_SETTLING, "The cost keeps falling, with no minimum ahead.")
    return None


def fades(falls: Array) -> bool:
    """Does the slope die away smoothly? One that stops at once has met a flat bottom."""
    return bool(falls.any() and falls[np.flatnonzero(falls)[-1]] < 1e-6 * falls.max())


def lost_step(run: Probes) -> int:
    """The step that left the region where the cost is defined, if the run ended outside; or 0."""
    if run.costs is None or np.isfinite(run.costs[-1]):
        return 0
    step = int(np.isfinite(run.costs).argmin())
    return step if np.isnan(run.costs[step]) and run.crosses_an_edge(step) else 0


def blow_up(run: Probes) -> Verdict | None:
    """The numbers gave out, or the weights were thrown far uphill or past all reason."""
    cut_short = run.steps < run.setup.steps  # the next weights were too large, or not numbers
    is_huge = run.travel > 1e8 and run.far_off(1e8)
    if step := lost_step(run):
        detail = f"Step {step:,} left the region where the cost is defined."
    elif cut_short and np.isnan(run.last_gradient).any() and not is_huge:
        detail = f"After step {run.steps:,} the gradient is not a number."
    elif cut_short and run.setup.learning_rate * size(run.last_gradient) < 1e50 and not is_huge:
        detail = f"At step {run.steps + 1:,} the update gave no usable weights."
    elif cut_short or is_huge:
        detail = "The weights run away."
    elif is_thrown_uphill(run):
        detail = trend(run) or f"A weight reached {in_words(size(run.end))}."
    else:
        return None
    cause = "The steps overshoot by more and more. " * (run.zigzags() and run.speeds_up())
    return Verdict(Outcome.DIVERGED, cause + detail)


def is_thrown_uphill(run: Probes) -> bool:
    """Has the cost grown a hundredfold, with the weights well beyond their first step?"""
    if not run.far_off(3):
        return False
    if run.costs is None or np.isnan(run.costs[-1]):
        return size(run.last_gradient) > 100 * size(run.first_gradient) and run.rise() > 0
    first, lowest = run.costs[0], run.costs.min()
    return run.costs[-1] - first > 100 * max(abs(first), first - lowest, 1e-12)


def arrival(run: Probes) -> Verdict | None:
    """Converged means near a minimum. A cost that has stopped changing proves nothing."""
    if run.is_noisy or run.minimum is None:
        return None
    near, rate = tolerance(run.start, run.minimum), run.setup.learning_rate
    needed = run.steps_to(run.minimum, near)
    # It must also stay: momentum can pass through a minimum, and a leap can land on one by luck.
    is_plain = run.setup.update is plain
    stays = is_plain and (run.bowl or rate * size(run.last_gradient) <= 10 * near)
    if needed > max(run.steps - (not stays), 0):
        return None
    verb = "reached" if is_plain else "settled at"  # it may have passed through on the way
    if is_plain and needed > 2 and run.turns[: min(needed, 5) - 1].mean() >= 1 / 2:
        verb = "zigzagged to"
    detail = reached(needed, the_minimum(run), verb)
    if (bowl := formula_of(run)) and rate > bowl.limit * (1 + AT_THE_LIMIT):
        detail += f" That was luck. {too_fast(rate, bowl)}."
    return Verdict(Outcome.CONVERGED, detail, is_final=True)


def the_minimum(run: Probes) -> str:
    return "the minimum" if run.bowl and run.minimum is run.bowl.bottom else "a minimum"


def reached(needed: int, minimum: str = "the minimum", verb: str = "reached") -> str:
    if not needed:
        return f"It started at {minimum}, and stayed there."
    return f"It {verb} {minimum} in {count(needed, 'step')}."


def standstill(run: Probes) -> Verdict | None:
    """Stopped, but not at a minimum."""
    plain_step = run.setup.learning_rate * size(run.last_gradient)
    is_near = run.minimum is not None and size(run.end - run.minimum) < 1000 * run.hair
    if not run.lengths[-1] and plain_step > 1e-12 * size(run.end) and not is_near:  # as in float32
        since = f"since step {run.steps_to(run.end, 0):,}"
        return Verdict(
            Outcome.STUCK, f"The weights are on a slope, but the update has not moved them {since}."
        )
    if run.minimum is not None or run.zigzags() or run.speeds_up():
        return None
    if (down := run.bends_down()).any():
        place = "on a hilltop" if down.all() else "at a saddle point"
        detail = "The gradient is almost zero here, but the cost falls away to the side."
        return Verdict(Outcome.STUCK, detail, place)
    if run.stopped() and run.is_level():
        detail = "The gradient is almost zero here, but that does not make it a minimum."
        return Verdict(Outcome.STUCK, detail, "on a plateau")
    return None


def still_moving(run: Probes) -> Verdict:
    where, is_close = trend(run), False
    if run.minimum is not None:
        distance, bowl, rate = size(run.end - run.minimum), formula_of(run), run.setup.learning_rate
        is_close = distance < size(run.start - run.minimum) / 10
        where = f"It is {in_words(distance)} from {the_minimum(run)}"
        if bowl and rate < bowl.limit:
            more = bowl.steps_needed(run.end, rate, tolerance(run.start, run.minimum))
            where += f", and needs {'about' if more < 1e9 else 'over'} {in_words(more)} more step"
            where += "s" * int(more > 1)
        where += "."
    if run.zigzags() or (run.setup.update is plain and run.swings()):
        return Verdict(Outcome.ZIGZAGGING, f"The steps overshoot and turn back. {where}")
    if run.swings():
        return Verdict(Outcome.NOT_SETTLED, f"The weights still swing to and fro. {where}")
    if not run.last_gradient.any():
        return Verdict(Outcome.NOT_SETTLED, "The gradient is zero, but the weights still moved.")
    if is_close:
        return Verdict(Outcome.NEARLY_THERE, where)
    if not run.moves[-1] @ run.last_gradient <= 0:
        return Verdict(Outcome.NOT_SETTLED, f"The last step did not end going downhill. {where}")
    if run.cost(run.end) - run.cost(run.start) > 1e-6 * abs(run.cost(run.start)):
        return Verdict(Outcome.NOT_SETTLED, trend(run))
    return Verdict(Outcome.CRAWLING, where or "It is still going downhill.")


def trend(run: Probes) -> str:
    if run.costs is None or not np.isfinite(run.costs[[0, -1]]).all():
        return ""
    first, last = in_words(run.costs[0], 3), in_words(run.costs[-1], 3)
    if first == last:
        return f"The cost began and ended at {last}."
    return f"The cost {'fell' if run.costs[-1] < run.costs[0] else 'rose'} from {first} to {last}."
