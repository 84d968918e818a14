"""What a path shows by itself, with no call to the gradient or the cost."""

import numpy as np

from ..descent import Array
from .bowl import size, tolerance


class Motion:
    """The steps of a path: how long they are, and which of them turn back."""

    def __init__(self, path: Array) -> None:
        self.path, self.points = path, path.reshape(len(path), -1)
        self.start, self.end = self.points[0], self.points[-1]
        self.steps = len(path) - 1
        moves = np.diff(self.points, axis=0)
        self.lengths = np.sqrt(np.einsum("ij,ij->i", moves, moves))
        self.first_length = float(self.lengths[0]) if self.steps else 0.0
        against_the_last = np.einsum("ij,ij->i", moves[1:], moves[:-1]) < 0
        more_than_rounding = self.lengths[1:] > 1e-14 * min(size(self.start), size(self.end))
        self.turns = against_the_last & more_than_rounding

    def move(self, step: int) -> Array:
        """From row `step` of the path to the next."""
        return self.points[step + 1] - self.points[step]

    def steps_to(self, place: Array, near: float) -> int:
        """The first step from which every weight stays within `near` of `place`."""
        gaps = np.subtract(self.points.T, place[:, None], order="C")
        too_far = np.abs(gaps, out=gaps).max(axis=0) > near
        return int(np.flatnonzero(too_far).max(initial=-1)) + 1

    def last(self, share: float) -> Array:
        """The rows that cover the last `share` of the steps."""
        return self.points[-1 - max(round(share * self.steps), 2) :]

    def stopped(self) -> bool:
        """Was the last step nothing, or did the last tenth of the run hardly move?"""
        return not self.lengths[-1] or size(self.last(0.1) - self.end) <= self.hair()

    def hair(self) -> float:
        """A distance too small to count. A leap to huge weights does not make it larger."""
        return min(tolerance(self.start, self.end), 1e-6 * max(size(self.start), 10))

    def zigzags(self) -> bool:
        """Do the last steps keep turning back?"""
        return self.steps > 1 and bool(self.turns[-20:].mean() >= 1 / 3)

    def swings(self) -> bool:
        """Did the second half of the run go to and fro more than it went forward?"""
        half = self.steps // 2
        progress = np.linalg.norm(self.end - self.points[half])
        return bool(progress < self.lengths[half:].sum() / 2)

    def growth(self) -> float:
        """How many times as long the steps are in the last quarter as in the quarter before."""
        quarter = max(self.steps // 4, 1)
        before = self.lengths[-2 * quarter : -quarter].max(initial=0)
        return float(self.lengths[-quarter:].max() / before) if before else 1.0

    def far_off(self, times: float) -> bool:
        """Did it end this many times further away than the size of its start or first step?"""
        return size(self.end - self.start) > times * max(size(self.start), self.first_length)

    def creeps(self) -> bool:
        """Is any one weight still moving as steadily as it was, however slowly?"""
        quarter = max(self.steps // 4, 1)
        earlier, later = self.points[max(self.steps - 2 * quarter, 0)], self.last(0.25)[0]
        before, now = later - earlier, self.end - later
        steady = (now * before > 0) & (np.abs(now) > 0.9 * np.abs(before))
        return bool((steady & (np.abs(now) > 1e-13 * np.abs(self.end))).any())
