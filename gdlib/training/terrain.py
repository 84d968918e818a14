"""The lie of the land round a path, felt with the gradient and the cost.

Each thing is measured only when it is asked for. A probe that fails gives NaN, and every test
here is written so that NaN answers no.
"""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from itertools import product

import numpy as np

from ..descent import Array
from .bowl import Bowl, size, tolerance
from .curvature import MOST_MEASURED, Hessian, changes, measure_exact_bowl, step_by_few_directions
from .guard import probing
from .motion import Motion
from .setup import Setup

# How far ahead to look, in multiples of the weights' size. Far first: most costs rise there.
LOOKS = 2.0 ** np.r_[6, 0, -2, -4, -6, -8, -3, -1, 1:6, 7:13, 16, 24, 32, 64]


class Outlook(Enum):
    """What the cost does along a straight line without end."""

    UNKNOWN = auto()  # it rises or levels off somewhere, or could not be followed
    FADES = auto()  # it falls ever more gently
    FALLS = auto()
    STEEPENS = auto()


def on_flat_weights(function: Callable, shape: tuple[int, ...], gives: int) -> Callable:
    return probing(lambda weights: np.ravel(function(weights.reshape(shape)[()])), (gives,))


def bisect(is_past: Callable, low: float, high: float, halvings: int) -> tuple[float, float]:
    """Close in on the number at which `is_past` becomes true."""
    for _ in range(halvings):
        middle = (low + high) / 2
        low, high = (low, middle) if is_past(middle) else (middle, high)
    return low, high


@np.errstate(all="ignore")
def exact_bowl(gradient: Callable, start: Array) -> Bowl | None:
    """The cost's bowl, if its curvature is the same at every place tried."""
    return measure_exact_bowl(on_flat_weights(gradient, start.shape, start.size), start.ravel())


class Terrain:
    def __init__(self, setup: Setup, motion: Motion) -> None:
        self.setup, self.motion = setup, motion
        self.start, self.end = motion.start, motion.end
        self.slope = on_flat_weights(setup.gradient, setup.start.shape, setup.start.size)
        self.first_pull, self.pull = self.slope(self.start), self.slope(self.end)

    def height(self, weights: Array) -> float:
        """The cost, or NaN if there is none."""
        if self.setup.cost is None:
            return np.nan
        return float(on_flat_weights(self.setup.cost, self.setup.start.shape, 1)(weights)[0])

    @cached_property
    def no_slope(self) -> bool:
        """Is the gradient at the end infinite or NaN? One that raises an error shows nothing."""
        with suppress(Exception):
            return not np.isfinite(self.setup.gradient(self.motion.path[-1])).all()
        return False

    @cached_property
    def noisy(self) -> bool:
        """Does the same place give different gradients?"""
        if self.setup.fresh_gradient or self.setup.bowl:
            return self.setup.fresh_gradient is not None
        repeats = [(self.start, self.first_pull)] * 3 + [(self.end, self.pull)] * 3
        blur = 1e-9 * max(size(self.first_pull), size(self.pull))
        return any(size(self.slope(place) - pull) > blur for place, pull in repeats)

    @cached_property
    def bowl(self) -> Bowl | None:
        if self.setup.bowl or self.noisy:
            return self.setup.bowl
        on_the_way = self.motion.points[self.motion.steps // 8]
        return measure_exact_bowl(self.slope, self.start, self.end, on_the_way)

    @cached_property
    def sides(self) -> tuple[Array, Array]:
        """The tables of curvatures at the end, by nudging each weight up and by nudging it down."""
        scales = np.maximum(np.abs(self.end), np.abs(self.motion.last(0.5) - self.end).max(axis=0))
        floor = 1e3 * tolerance(self.start, self.end) or 1e-3
        nudges = 1e-5 * np.maximum(scales, floor)
        up, down = (changes(self.slope, self.end, self.pull, way * nudges) for way in (1, -1))
        return up, down

    @cached_property
    def bottom(self) -> Array | None:
        """The minimum that the end of the path lies near, if one can be found."""
        if self.bowl and len(self.bowl.curvatures) < self.end.size:  # the nearest of many
            return self.end - self.bowl.errors(self.end) @ self.bowl.directions
        if self.bowl:
            return self.bowl.bottom
        if self.end.size > MOST_MEASURED:
            near = tolerance(self.start, self.end)
            step = step_by_few_directions(self.slope, self.end, self.pull, near)
            return None if step is None or self.motion.creeps() else self.end + step
        up, down = self.sides
        table = (up + down) / 2
        if (np.minimum(up.diagonal(), down.diagonal()) < 0).any():
            return None
        if not self.pull.any() and not self.on_a_hilltop() and self.in_a_flat_bottom():
            return self.end
        numb = table.diagonal() == 0  # harmless only if that weight makes no difference anywhere
        if numb.any() and self.steepness_inward(2, 64, 1e9)[numb].any():
            return None
        hessian = Hessian.of_a_bowl(table, blur=1e-6)
        bottom = hessian.bottom(self.slope, self.end, self.pull, self.start) if hessian else None
        return bottom if bottom is not None and self.rises_round(bottom) else None

    def rises_round(self, bottom: Array) -> bool:
        """Does the ground climb from it toward the path's end, and not fall on its far side?"""
        back = self.end - bottom
        if not back.any():
            return True
        back *= max(0.01, tolerance(self.start, bottom) / size(back))
        return bool(back @ self.slope(bottom + back) > 0 >= back @ self.slope(bottom - back))

    def in_a_flat_bottom(self) -> bool:
        """Level ground is a bottom if it ends by rising, and a plateau if it ends by falling."""
        way = next(way for way in (self.start - self.end, -self.end, self.end + 1) if way.any())
        rims = [self.rim(way), self.rim(-way)]
        return all(rim >= 0 for rim in rims) and max(rims) > 1e-7 * abs(way @ self.first_pull)

    def rim(self, way: Array) -> float:
        """The slope along `way` just past the level ground at the end, or 0 if that goes on."""

        def slopes(times: float) -> bool:
            return bool(self.slope(self.end + times * way).any())

        far = next(filter(slopes, (0.07, 0.3, 1.1, 4.7, 70)), None)
        if far is None:
            return 0.0
        edge = bisect(slopes, 0, far, 20)[1]
        at, past = (way @ self.slope(self.end + t * way) for t in (edge, 0.9 * edge + 0.1 * far))
        return past if at >= 0 else at

    def climbing(self) -> bool:
        """Did the last step end on ground that rises ahead of it?"""
        return bool(self.motion.move(self.motion.steps - 1) @ self.pull > 0)

    def on_a_hilltop(self) -> bool:
        """Is the ground at the end level, with a direction in which it bends downward?"""
        if self.end.size > MOST_MEASURED or not np.isfinite(self.sides).all():
            return False
        table = np.mean(self.sides, axis=0)
        if size(table - table.T) > 1e-3 * size(table):
            return False
        curvatures = np.linalg.eigvalsh(table)
        level = size(self.pull) <= -curvatures[0] * 100 * self.motion.hair()
        return bool(level and curvatures[0] < -1e-4 * size(curvatures))

    def steepness_inward(self, *divisors: float) -> Array:
        """Each weight's steepest slope among the places where the end is divided by these."""
        pulls = [self.slope(self.end / divisor) for divisor in divisors]
        return np.nan_to_num(np.abs(pulls), posinf=0).max(axis=0)

    def outlook(self, origin: Array, way: Array) -> Outlook:
        """Follow the straight line from `origin + way` onward, away from `origin`."""

        def fall(times: float) -> float:
            return float(-way @ self.slope(origin + times * way))

        falls = {}
        for times in *(1 + LOOKS), 1:
            falls[times] = fall(times)
            if not falls[times] >= 0:
                return Outlook.UNKNOWN
        in_order = np.array([falls[times] for times in sorted(falls)])
        behind, beyond = (np.maximum.accumulate(in_order[::turn])[::turn] for turn in (1, -1))
        if (in_order < np.minimum(behind, beyond) / 2).any():
            return Outlook.UNKNOWN  # it eases and then steepens, so a ledge may lie between
        here, furthest = in_order[[0, -1]]
        if furthest > 10 * here:
            return Outlook.STEEPENS
        if furthest > 0:
            return Outlook.FALLS if furthest > here / 10 else Outlook.FADES
        # It ends level. Is that a flat bottom, or a slope that has faded below rounding?
        low = max((times for times in falls if falls[times] > 0), default=0.0)
        high = min(times for times in falls if times > low)
        low = bisect(lambda times: fall(times) == 0, low, high, 12)[0]
        faded = 0 < fall(0.7 * low) < 1e-7 * max(fall(0), *falls.values())
        return Outlook.FADES if faded else Outlook.UNKNOWN

    @cached_property
    def outlook_ahead(self) -> Outlook:
        """Straight on from the last step."""
        if self.bowl or not self.motion.steps or not self.motion.lengths[-1]:
            return Outlook.UNKNOWN
        last = self.motion.move(self.motion.steps - 1)
        way = last / size(last) * max(size(self.end), size(self.end - self.start))
        return self.outlook(self.end - way, way)

    def slopes_between(self, a: Array, b: Array) -> Array:
        return np.array([(b - a) @ self.slope(a + t * (b - a)) for t in np.linspace(0, 1, 9)])

    def is_simple_between(self, a: Array, b: Array) -> bool:
        """Does the ground fall all the way, or curve only upward? Then it hides no hill or pole."""
        slopes = self.slopes_between(a, b)
        return bool((slopes <= 0).all() or (np.diff(slopes) >= -1e-9 * size(slopes)).all())

    def rise(self, a: Array, b: Array) -> tuple[float, float]:
        """The least and the most that the cost rises from a to b, by its slopes between them."""
        if np.isfinite(change := self.height(b) - self.height(a)):
            return change, change
        slopes = self.slopes_between(a, b)
        stretches = np.sort([slopes[:-1], slopes[1:]], axis=0)
        return stretches[0].mean(), stretches[1].mean()

    def cost_falls(self, here: Array, nudge: Array) -> bool:
        """Does the cost fall steadily along `nudge`, as a slope does and rounding does not?"""
        height = self.height(here)
        drop = height - self.height(here + nudge)
        if not drop > 1e-12 * abs(height):
            return False
        others = [(height - self.height(here + times * nudge)) / times for times in (0.3, 0.6, -1)]
        return all(abs(other - drop) < drop / 4 for other in others)

    def cost_slopes_at(self, level: Array) -> bool:
        """Does the cost slope at a place where the gradient says that it is level?"""
        near, pull = tolerance(self.start, level) or 1e-6, self.slope(level)
        # A long nudge rises above rounding, and a short one finds a minimum that is close by.
        for j, times in product(range(min(level.size, MOST_MEASURED)), (100, -100, 2, -2)):
            nudge = times * near * np.eye(1, level.size, j)[0]
            if self.cost_falls(level, nudge):
                drop = self.height(level - nudge) - self.height(level + nudge)
                if drop > 10 * abs(pull @ nudge):
                    return True
        return False

    def gradient_points_downhill(self) -> bool:
        """At the start, where it should point up."""
        if not size(self.first_pull) > 0:
            return False
        way = self.first_pull / size(self.first_pull) * (size(self.start) or 1)
        return all(self.cost_falls(self.start, share * way) for share in (1e-4, 1e-6))

    def edge_between(self, inside: Array, outside: Array) -> bool:
        """The cost is lost between these places. Does the gradient blow up there?

        If it does not, the ground goes on, and only the cost's arithmetic has given out.
        """
        way = outside - inside
        edge = bisect(lambda t: not np.isfinite(self.height(inside + t * way)), 0, 1, 40)[0]
        before, at, beyond = (size(self.slope(inside + t * way)) for t in (edge / 2, edge, 1))
        return at > 100 * max(before, beyond)
