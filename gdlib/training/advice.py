"""What to try next. All of it has been tried, or follows from an exact bowl."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..descent import Array, plain
from .bowl import size, tolerance
from .inputs import MOST_NUMBERS
from .motion import Motion
from .rounding import count, number
from .setup import Setup
from .terrain import Terrain
from .trials import Budget, Rates, Trial, judged, rate_by_formula, rounded, search
from .verdicts import Finding, Hope, Outcome, follows_the_formula

LEAST_CALLS = 3000  # the budget of even the shortest run
SPARE_NUMBERS = 500_000  # a trial's path may hold this many, or ten times the run's own


@dataclass(frozen=True)
class Reach:
    """What the reader can change where the verdict is shown."""

    rates: Rates | None = (1e-300, 1e300)  # None where the rate is fixed
    run_lengths: Sequence[int] | None = None  # those of a lab's control; None means any steps=
    changes: Mapping[str, Setup] = field(default_factory=dict)  # what to do, and what would run
    effort: int = 10  # trials may take this many times the run's steps


@dataclass(frozen=True)
class Plan:
    """Settings to suggest. `change` is a key of `Reach.changes`, or empty."""

    setup: Setup
    change: str = ""


def advise(terrain: Terrain, finding: Finding, reach: Reach) -> str:
    if finding.hope is Hope.NONE:
        return ""
    return Adviser(terrain, finding, reach).advice()


class Adviser:
    """Looks for settings that arrive: a rate, then a change, then a longer run."""

    def __init__(self, terrain: Terrain, finding: Finding, reach: Reach) -> None:
        self.terrain, self.finding, self.reach = terrain, finding, reach
        self.setup = replace(terrain.setup, bowl=terrain.bowl)
        rate = self.setup.learning_rate
        self.rates = reach.rates or (rate, rate)
        self.budget = Budget(max(reach.effort * self.setup.steps, LEAST_CALLS))
        self.now = Trial.of(terrain, finding.outcome)
        self.tried: list[tuple[Trial, str]] = []

    def advice(self) -> str:
        if not self.repeatable():
            return ""
        plans = [Plan(self.setup), *(Plan(s, words) for words, s in self.reach.changes.items())]
        for plan in plans:
            if found := self.with_a_rate_that_arrives(plan):
                return self.to_arrive(found)
        if self.finding.hope is Hope.SLIGHT:
            return ""
        for plan in plans:
            if found := self.with_a_run_that_arrives(plan):
                return self.to_arrive(found)
        return self.to_do_better()

    def repeatable(self) -> bool:
        """A trial says nothing about a path that the same settings would not make again."""
        if self.terrain.noisy or follows_the_formula(self.terrain):
            return True
        opening = self.terrain.motion.points[:4]
        again = self.budget.walk(replace(self.setup, steps=len(opening) - 1))
        if again is None or len(again) != len(opening):
            return False
        return size(again.reshape(opening.shape) - opening) <= 1e-6 * size(opening - opening[0])

    def with_a_rate_that_arrives(self, plan: Plan) -> Plan | None:
        setup = plan.setup
        if has_a_formula(setup):
            if plan.change and arrives_by_formula(setup):
                return plan
            rate = self.reach.rates and rate_by_formula(setup, self.rates)
            return Plan(replace(setup, learning_rate=rate), plan.change) if rate else None
        if plan.change:  # each change gets one trial at least, whatever the search has used
            self.budget.calls += setup.steps
            first = self.budget.run(setup)
            trials = [first] if first else []
        else:
            keeping = 0 if self.terrain.noisy else self.budget.calls // 3
            trials = search(self.now, self.guess(), self.rates, self.budget, keeping)[1:]
        self.tried += [(trial, plan.change) for trial in trials]
        return Plan(trials[-1].setup, plan.change) if trials and trials[-1].arrives else None

    def guess(self) -> float:
        """The rate at which the first plain step would land at the bottom of its own valley."""
        if self.setup.bowl:
            return self.setup.bowl.limit / 2
        if self.terrain.noisy:
            return np.nan
        start, pull = self.terrain.start, self.terrain.first_pull
        nudge = 1e-3 * (size(start) or 1) * pull / size(pull)
        return float(nudge @ nudge / (nudge @ (pull - self.terrain.slope(start - nudge))))

    def with_a_run_that_arrives(self, plan: Plan) -> Plan | None:
        setup = plan.setup
        lengths = self.longer_runs(setup)
        if has_a_formula(setup):
            for steps in lengths:
                longer = replace(setup, steps=steps)
                if arrives_by_formula(longer):
                    return Plan(longer, plan.change)
                if found := self.with_a_rate_that_arrives(Plan(longer, plan.change)):
                    return found
            return None
        if plan.change or self.terrain.noisy or not lengths:
            return None
        steady = [t for t, change in [(self.now, ""), *self.tried] if not (change or t.too_bold)]
        calm = max(steady, key=lambda trial: trial.rate, default=None)
        rate = calm.rate if calm else self.best(with_changes=False)[0].rate
        numbers = max(SPARE_NUMBERS, 10 * setup.steps * min(setup.start.size, 1000))
        most = min(self.budget.steps_left(setup), numbers // setup.start.size)
        if self.reach.run_lengths:  # a lab's next notch is always worth a trial
            most = max(most, lengths[0])
        lengths = [steps for steps in lengths if steps <= most]
        setup = replace(setup, learning_rate=rate)
        path = self.budget.walk(replace(setup, steps=lengths[-1])) if lengths else None
        if path is None or len(path) <= lengths[-1]:
            return None
        terrain = Terrain(replace(setup, steps=lengths[-1]), Motion(path))
        longest = judged(terrain.setup, path)
        self.tried.append((longest, ""))
        if not longest.arrives:
            return None
        near = 0.5 * tolerance(setup.start, path[-1])
        needed = np.flatnonzero(terrain.motion.distances(terrain.end) > near).max(initial=0) + 2
        steps = next((steps for steps in lengths if steps >= needed), lengths[-1])
        shorter = judged(replace(setup, steps=steps), path[: steps + 1])
        return Plan(shorter.setup if shorter.arrives else longest.setup)

    def longer_runs(self, setup: Setup) -> list[int]:
        offered = self.reach.run_lengths
        if offered is None:
            offered = [digit * 10**power for power in range(8) for digit in (1, 2, 3, 5)]
        most = MOST_NUMBERS // setup.start.size
        return sorted(steps for steps in offered if setup.steps < steps <= most)

    def to_arrive(self, plan: Plan) -> str:
        if plan.change or plan.setup.steps != self.setup.steps:
            return f"{self.no_rate()} {self.instruction(plan)}: that arrives.".strip()
        return f"{self.instruction(plan)}: it arrives within {count(plan.setup.steps, 'step')}."

    def no_rate(self) -> str:
        """That no rate arrives in these steps, as strongly as the evidence allows."""
        if self.reach.rates is None or self.terrain.noisy:
            return ""
        steps = count(self.setup.steps, "step")
        if has_a_formula(self.setup):
            where = "" if self.reach.run_lengths is None else " here"
            return f"No rate{where} arrives in {steps}."
        others = any(trial.rate != self.now.rate for trial, _ in self.tried)
        return f"No rate tried arrives in {steps}." if others else ""

    def instruction(self, plan: Plan) -> str:
        rate, steps = plan.setup.learning_rate, plan.setup.steps
        actions = [plan.change] if plan.change else []
        if steps != self.setup.steps and self.reach.run_lengths is None:
            actions.append(f"use steps={steps}")
        elif steps != self.setup.steps:
            actions.append(f"set the run length to {steps:,}")
        if not actions:
            which = "larger" if rate > self.now.rate else "smaller"
            return f"Try a {which} rate, such as {number(rate)}"
        words = " and ".join(actions)
        if rate != self.now.rate:
            words += f", with a rate of {number(rate)}"
        return words[0].upper() + words[1:]

    def to_do_better(self) -> str:
        """Nothing arrives, so name what gets lowest."""
        if has_a_formula(self.setup):
            return self.for_a_thin_valley()
        trial, change = self.best(with_changes=True)
        if trial is self.now:
            compared = self.tried and self.setup.cost and self.now.outcome is not Outcome.DIVERGED
            return "Nothing else that was tried does clearly better." if compared else ""
        gain = "ends at a lower cost"
        if self.now.outcome is Outcome.DIVERGED:
            gain = "does not run away"
        elif self.terrain.noisy:
            gain = "keeps the cost lower" if self.setup.cost else "calms the jitter"
        return (
            f"{self.no_rate()} {self.instruction(Plan(trial.setup, change))}: that {gain}.".strip()
        )

    def for_a_thin_valley(self) -> str:
        bowl = self.setup.bowl
        assert bowl is not None
        words = self.no_rate()
        if bowl.curvatures[0] > 100 * bowl.curvatures[-1]:
            words += " The valley is too thin; features on unlike scales do that."
        safe = rounded(bowl.limit / 2, 1)
        if self.now.rate >= bowl.limit * 0.999 and self.rates[0] <= safe <= self.rates[1]:
            words += f" Try {number(safe)}: it does not run away."
        return words.strip()

    def best(self, with_changes: bool) -> tuple[Trial, str]:
        """The trial with the clearest gain, which is the run itself if none has any."""
        gains = [
            (self.gain(trial), trial, change)
            for trial, change in self.tried
            if trial.outcome is not Outcome.DIVERGED and (with_changes or not change)
        ]
        most = max((gain for gain, *_ in gains if gain > 0), default=np.inf)
        # The earliest trials ask least of the reader, so a later one has to do much better.
        good = ((trial, change) for gain, trial, change in gains if gain >= 0.8 * most)
        return next(good, (self.now, ""))

    def gain(self, trial: Trial) -> float:
        """How much better than the run it surely ends; or than the start, if the run diverged."""
        terrain, diverged = self.terrain, self.now.outcome is Outcome.DIVERGED
        before = terrain.start[None] if diverged else self.now.tail
        if trial.setup.cost is not self.setup.cost and trial.setup.bowl is not self.setup.bowl:
            return np.nan  # other units, so the costs cannot be compared
        if terrain.noisy and self.setup.cost is None:
            calmer = diverged or (
                terrain.motion.swings() and jitter(trial) < jitter(self.now) / 1.3
            )
            return 1 / trial.rate if calmer and trial.rate > self.now.rate / 4e3 else np.nan
        if terrain.noisy:
            now, then = ([terrain.height(w) for w in tail] for tail in (before, trial.tail))
            clear = np.quantile(then, 0.8) < np.quantile(now, 0.3)
            return float(np.median(now) - np.median(then)) if clear else np.nan
        drop = -terrain.rise(before[-1], trial.tail[-1])[1]
        height = terrain.height(before[-1])
        scale = min(abs(height), abs(terrain.height(terrain.start) - height))
        slight = not self.now.too_bold and drop < 0.01 * scale
        return np.nan if slight else drop


def jitter(trial: Trial) -> float:
    return float(np.linalg.norm(np.diff(trial.tail, axis=0)))


def has_a_formula(setup: Setup) -> bool:
    return setup.bowl is not None and setup.update is plain and setup.fresh_gradient is None


def arrives_by_formula(setup: Setup) -> bool:
    bowl, rate = setup.bowl, setup.learning_rate
    assert bowl is not None
    distance = bowl.distance_after(setup.start, np.array(rate), np.array(setup.steps))[0]
    return rate < bowl.limit and distance <= 0.99 * tolerance(setup.start, bowl.bottom)
