"""Run a descent again with other settings, within a budget, to see what would happen."""

from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from ..descent import Array
from .bowl import size, tolerance
from .curvature import MOST_MEASURED
from .motion import Motion
from .setup import Setup
from .terrain import Terrain
from .verdicts import Outcome, judge

Rates = tuple[float, float]  # the lowest and the highest that may be named

MOST_RATES = 12
MOST_SECONDS = 5  # no trial begins after this, so a slow gradient is not run over and over
OVERSHOT = Outcome.DIVERGED, Outcome.ZIGZAGGING, Outcome.BOUNCING, Outcome.NOT_SETTLED


@dataclass(eq=False)
class Trial:
    setup: Setup
    outcome: Outcome
    tail: Array  # a few rows from the last quarter of the path, ending with its last
    too_bold: bool  # would a smaller rate be the next thing to try?

    @classmethod
    def of(cls, terrain: Terrain, outcome: Outcome) -> "Trial":
        motion = terrain.motion
        late = motion.last(0.25)
        tail = late[np.linspace(0, len(late) - 1, 15).astype(int)]
        stranded = outcome in (Outcome.STUCK, Outcome.NEVER_SETTLING) and (
            motion.turns.any() or motion.lengths.max(initial=0) > size(motion.start) / 2
        )
        return cls(terrain.setup, outcome, tail, outcome in OVERSHOT or stranded)

    @property
    def rate(self) -> float:
        return self.setup.learning_rate

    @property
    def arrives(self) -> bool:
        return self.outcome is Outcome.CONVERGED


class Budget:
    """Counts the calls to the gradient that trials may still make."""

    def __init__(self, calls: int) -> None:
        self.calls, self.deadline = calls, perf_counter() + MOST_SECONDS

    def steps_left(self, setup: Setup) -> int:
        """After setting aside enough to judge the trial, and to compare it with another."""
        return self.calls - 2 * min(setup.start.size, MOST_MEASURED) - 60

    def walk(self, setup: Setup) -> Array | None:
        """None, if there is no time or the reader's code fails with these settings."""
        if perf_counter() > self.deadline:
            return None
        self.calls = self.steps_left(setup) - setup.steps
        try:
            path = setup.path()
        except Exception:
            return setup.start[None]  # as if it had run away at once
        self.calls += setup.steps + 1 - len(path)
        return path

    def run(self, setup: Setup, keeping: int = 0) -> Trial | None:
        """None, if that would leave fewer calls than `keeping`."""
        affordable = self.steps_left(setup) - setup.steps >= keeping
        path = self.walk(setup) if affordable else None
        return None if path is None else judged(setup, path)


def judged(setup: Setup, path: Array) -> Trial:
    terrain = Terrain(setup, Motion(path))
    return Trial.of(terrain, judge(terrain, None).outcome)


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def rate_by_formula(setup: Setup, rates: Rates) -> float | None:
    """The roundest rate at which plain descent arrives in its exact bowl, if any does."""
    bowl, (lowest, highest) = setup.bowl, rates
    assert bowl is not None
    near = 0.99 * tolerance(setup.start, bowl.bottom)
    top = min(bowl.limit, highest)
    choices = top * np.linspace(0.2, 1, 81)
    for digits in 1, 2, 3:
        unit = 10.0 ** (np.floor(np.log10(choices)) + 1 - digits)
        candidates = np.unique(np.floor(choices / unit + 1e-9) * unit)
        candidates = candidates[(candidates >= lowest) & (candidates < bowl.limit * (1 - 1e-9))]
        distances = bowl.distance_after(setup.start, candidates, np.array(setup.steps))
        if (distances <= near).any():
            slowest = np.abs(1 - np.outer(candidates, bowl.curvatures[[0, -1]])).max(axis=1)
            return rounded(candidates[np.where(distances <= near, slowest, 2).argmin()], digits)
    return None


def search(first: Trial, guess: float, rates: Rates, budget: Budget, keeping: int) -> list[Trial]:
    """Close in on the boldest rate that does not overshoot. Stop at one that arrives."""
    trials = [first]
    while len(trials) <= MOST_RATES and not trials[-1].arrives:
        noisy = any(trial.outcome is Outcome.NOISY for trial in trials)
        rate = next_for_noise(trials, rates) if noisy else next_rate(trials, guess, rates)
        trial = rate and budget.run(replace(first.setup, learning_rate=rate), keeping)
        if not trial:
            break
        trials.append(trial)
    return trials


def next_rate(trials: list[Trial], guess: float, rates: Rates) -> float | None:
    bold = min((trial.rate for trial in trials if trial.too_bold), default=np.inf)
    timid = max((t.rate for t in trials if not t.too_bold and t.rate < bold), default=0.0)
    stride = 3.0 ** len(trials)
    if timid * 2 < guess < bold / 2:
        aim = guess
    elif bold == np.inf:
        aim = timid * stride
    elif timid == 0:
        aim = bold / min(stride, 10 if trials[-1].outcome is not Outcome.DIVERGED else np.inf)
    else:
        aim = np.sqrt(timid * bold)
    for digits in 1, 2:
        rate = rounded(np.clip(aim, *rates), digits)
        if timid < rate < bold and rates[0] <= rate <= rates[1] and bold > 1.15 * timid:
            return rate
    return None


def next_for_noise(trials: list[Trial], rates: Rates) -> float | None:
    """Noise never arrives, so look on both sides of the first rate that did not diverge."""
    centre = next(trial.rate for trial in trials if trial.outcome is Outcome.NOISY)
    bold = min((trial.rate for trial in trials if trial.too_bold), default=np.inf)
    for times in 1 / 3, 3, 1 / 10, 10:
        rate = rounded(centre * times, 1)
        if rate < bold and rates[0] <= rate <= rates[1] and all(t.rate != rate for t in trials):
            return rate
    return None
