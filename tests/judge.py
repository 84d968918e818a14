"""Check every sentence of a verdict against an independent loop, and follow its advice."""

import re
from collections import Counter

import numpy as np
from problems import OWN_RULES, textbook

import gdlib


def counting(rule):
    def update(weights, gradient, rate, memory):
        memory["t"] = memory.get("t", 0) + 1
        return rule(weights, gradient, rate, memory["t"])

    return update


RULES = {"plain": None, "momentum": gdlib.momentum(0.9), "adam": gdlib.adam()}
RULES |= {name: counting(rule) for name, rule in OWN_RULES.items()}
NUMBER = r"-?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?(?: [mb]illion)?"
LONGEST = 20_000  # steps that are walked here; a quadratic is followed further by matrix powers


def value(text):
    digits, _, word = text.replace(",", "").partition(" ")
    return float(digits) * {"": 1, "million": 1e6, "billion": 1e9}[word]


class Case:
    """One seeded run, with the independent path beside gdlib's."""

    def __init__(self, kind, seed, rules=("momentum", "adam"), lengths=(10, 100, 500)):
        rng = np.random.default_rng(seed)
        self.problem = problem = kind(rng)
        self.rule = rng.choice(["plain", "plain", *rules])
        rate = 0.1 if self.rule == "adam" else problem.rate
        self.rate = float(f"{rate * 10 ** rng.triangular(-3, 0.3, 2):.2g}")
        self.steps = int(rng.choice(lengths))
        self.with_cost = problem.wrong or rng.random() < 0.6
        self.path = self.walk()
        self.run = gdlib.descend(
            problem.dealer() if problem.dealer else problem.gradient,
            problem.start,
            learning_rate=self.rate,
            steps=self.steps,
            cost=problem.cost if self.with_cost else None,
            update=RULES[self.rule],
        )
        self.end, self.name = self.path[-1], f"{kind.__name__} {seed}"
        self.checked = Counter()

    def __str__(self):
        return f"{self.name}: {self.rule}, {self.rate}, {self.steps} steps: {self.run.verdict}"

    def walk(self, rate=None, steps=None):
        start = self.problem.start
        return textbook(self.problem, self.rule, rate or self.rate, steps or self.steps, start)

    def end_after(self, steps, rate=None):
        """Where it is after so many steps, which for a quadratic may be very many."""
        if steps <= LONGEST or not self.problem.limit or self.rule != "plain":
            return self.walk(rate, steps)[-1]
        best, gradient = self.problem.minimum(self.end), self.problem.gradient
        eye = np.eye(len(best), dtype=np.longdouble)
        hessian = np.array([(gradient(1e9 * e) - gradient(0 * e)) / 1e9 for e in eye])
        power = np.linalg.matrix_power(eye - (rate or self.rate) * hessian, steps)
        return best + power @ (self.problem.start - best)

    def misses(self, weights):
        """The distance to the nearest minimum, in multiples of the documented tolerance."""
        if self.problem.minimum is None:
            return np.inf
        best, start = self.problem.minimum(weights), self.problem.start
        near = 1e-6 * max(np.abs(best).max(), 0.01 * min(np.abs(start).max(), 1))
        return np.abs(weights - best).max() / near

    def turned(self):
        """The step that the gradient asks for next counts too."""
        moves = np.r_[np.diff(self.path, axis=0), [-self.problem.gradient(self.end)]]
        return ((moves[1:] * moves[:-1]).sum(axis=1) < 0).any()

    def blew_up(self, path, steps):
        first, last = self.problem.cost(path[0]), self.problem.cost(path[-1])
        far = np.abs(path[-1]).max() > 100 * np.abs(path[:2]).max()
        return len(path) <= steps or (far and last - first > 1e6 * abs(first))

    def at_rest(self):
        still = np.allclose(self.path[-max(self.steps // 10, 2) - 1 :], self.end, 1e-7, 0)
        if not still or self.problem.dealer or self.problem.many:
            return False
        return max(map(self.misses, self.path[-3:])) < 0.1

    def falsehoods(self):
        """The claims in the verdict that are not true, and the facts that it should have told."""
        verdict, false = self.run.verdict, []
        for pattern, holds in CLAIMS.items():
            if found := re.search(pattern.replace("#", f"({NUMBER})"), verdict):
                self.checked[pattern] += 1
                if not holds(self, *map(value, found.groups())):
                    false.append(pattern)
        if not np.array_equal(self.run.path, self.path[: len(self.run.path)]):
            false.append("the path")
        if self.steps > 5 and self.blew_up(self.path, self.steps) and self.run.status != "diverged":
            false.append("it diverged")
        if self.at_rest() and not verdict.startswith("Converged"):
            false.append("it converged")
        return false + ["too long"] * (len(verdict) > 220 or "`" in verdict)

    def advised(self):
        """The rate and steps that the advice asks for."""
        advice = self.run.advice
        rate = re.search(rf"(?:such as|rate of|Try) ({NUMBER})", advice)
        steps = re.search(r"steps=(\d+)", advice)
        return value(rate[1]) if rate else self.rate, int(steps[1]) if steps else self.steps


def diverged(case):
    cost = case.problem.cost
    if len(case.path) <= case.steps or not np.isfinite(cost(case.end)):
        return True
    if cost(case.end) > cost(case.path[0]):
        return np.abs(case.end).max() > 3 * np.abs(case.path[0]).max() or runs_off(case)
    return runs_off(case)


def runs_off(case):
    """Carried on, it would blow up; or it is falling without end."""
    if case.problem.limit and case.rule == "plain" and not case.problem.wrong:
        return case.rate > case.problem.limit
    falling = case.problem.minimum is None and case.problem.cost(10 * case.end) < 0
    return case.problem.wrong or falling or case.blew_up(case.walk(steps=5000), 5000)


def stayed(case):
    return max(map(case.misses, case.path)) <= 1.01


def nearly_there(case):
    best = case.problem.minimum(case.end)
    return (
        case.problem.many or np.abs(case.end - best).max() < np.abs(case.path[0] - best).max() / 9
    )


def crawling(case):
    """It is not held still, and it is not on its way uphill."""
    if not case.steps:
        return True
    last, pull = case.end - case.path[-2], case.problem.gradient(case.end)
    held = (case.path[-3:] == case.end).all() and np.abs(case.rate * pull).max() > 1e-4
    return not held and last @ pull <= 0


def not_moved_since(case, step):
    return (case.path[int(step) :] == case.end).all() and case.problem.gradient(case.end).any()


def left_at(case, step):
    """It is the first step outside, and the path shown ends there or just before."""
    measure = case.problem.cost if case.with_cost else case.problem.gradient
    inside = [np.isfinite(measure(w)).all() for w in case.path[: int(step) + 1]]
    if "gradient is not" in case.run.verdict:
        return np.isnan(case.problem.gradient(case.path[int(step)])).any()
    return all(inside[:-1]) and not inside[-1] and len(case.run.path) - step in (0, 1)


def settled(case, steps):
    return np.allclose(case.path[int(steps) :], case.end, 0, 3e-6 * max(*abs(case.end), 0.01))


def reached(case, steps):
    if case.problem.many:
        return settled(case, steps)
    misses = np.array([case.misses(weights) for weights in case.path])
    return misses[int(steps) :].max() < 1.15 and misses[int(steps) - 1] > 0.85


def forecast(case, more):
    early, late = (case.end_after(case.steps + int(times * more)) for times in (0.5, 2))
    return case.misses(late) <= 1 < case.misses(early)


def distance(case, said):
    found = np.abs(case.end - case.problem.minimum(case.end)).max()
    if case.problem.many:
        return found < np.inf
    # "A minimum" need not be the nearest.
    return 0.9 < said / found < (np.inf if "from a minimum" in case.run.verdict else 1.1)


def no_minimum(case):
    # Outside the cost's domain, a gradient alone describes some other problem.
    unknowable = not case.with_cost and np.isnan(case.problem.cost(case.end))
    if case.problem.minimum is None or case.problem.wrong or unknowable:
        return True
    return (case.problem.minimum(case.end) - case.end) @ case.problem.gradient(case.end) > 0


def level(case):
    pulls = [np.abs(case.problem.gradient(w)).max() for w in (case.end, case.path[0], case.end / 4)]
    return pulls[0] <= max(1e-5, min(0.03 * max(pulls[1:]), 0.1))


def hilltop(case):
    ways = np.random.default_rng(0).normal(size=(2000, len(case.end))) / 100
    lower = min(case.problem.cost(case.end + way) for way in ways) < case.problem.cost(case.end)
    return level(case) and lower


def costs_were(case, first, last):
    return np.allclose([first, last], [case.problem.cost(w) for w in case.path[[0, -1]]], 0.01, 0)


def no_rate_arrives(case, steps):
    rates = case.problem.limit * np.linspace(0.3, 0.99, 12)
    return all(case.misses(case.end_after(int(steps), rate)) > 0.9 for rate in rates)


def advice_arrives(case):
    rate, steps = case.advised()
    return case.misses(case.end_after(steps, rate)) <= 1.01


def advice_stays(case):
    rate, steps = case.advised()
    path = case.walk(rate, steps)
    first, last = case.problem.cost(path[0]), case.problem.cost(path[-1])
    return len(path) > steps and last - first < 1000 * abs(first)


def late(path):
    return path[-max(len(path) // 4, 3) :]


def advice_keeps_lower(case):
    paths = case.walk(*case.advised()), case.path
    then, now = (np.median([case.problem.cost(w) for w in late(path)]) for path in paths)
    return then < now


# A # stands for a number, which is passed to the check.
CLAIMS = {
    "^Converged": lambda case: case.misses(case.end) <= 1.05,
    "(?:reached|zigzagged to) \\w+ minimum in # step": reached,
    "settled at \\w+ minimum in # step": settled,
    "and stayed there": stayed,
    "^Nearly there": nearly_there,
    "^Still crawling": crawling,
    "has not moved them since step #": not_moved_since,
    "no steps yet": lambda case: not case.steps,
    "did not end going downhill": lambda case: not crawling(case),
    "weight reached #": lambda case, said: 0.9 < said / np.abs(case.end).max() < 1.1,
    "weights run away\\.": lambda c: len(c.path) <= c.steps or np.abs(c.end).max() > 1e8,
    "[Ss]tep # (?:left the region|the gradient is not a number)": left_at,
    "^Diverged": diverged,
    "^Noisy": lambda case: case.problem.dealer is not None,
    "^Wrong gradient|check_gradient": lambda case: case.problem.wrong,
    "^Stuck (?:on a hilltop|at a saddle)": hilltop,
    "almost zero": level,
    "^Still crawling|^Zigzagging|^Nearly": lambda case: not case.at_rest(),
    "^Not settled": lambda case: (case.path[-2] != case.end).any(),
    "steps overshoot|zigzagged|^Bouncing": Case.turned,
    "no minimum ahead|ever steeper": no_minimum,
    "go uphill|adds up|no usable": lambda case: False,  # none of these problems has such a fault
    "largest stable rate, #": lambda case, said: abs(said / case.problem.limit - 1) < 0.01,
    "is # from (?:the|a) minimum": distance,
    "about # more step": forecast,
    "over 1 billion more": lambda case: case.misses(case.end_after(5 * 10**8)) > 1,
    "cost (?:fell|rose) from # to #": costs_were,
    "No rate arrives in # step": no_rate_arrives,
    "larger rate": lambda case: case.advised()[0] > case.rate,
    "smaller rate": lambda case: case.advised()[0] < case.rate,
    "(?:it|that) arrives": advice_arrives,
    "does not run away": advice_stays,
    "gives a lower cost": advice_keeps_lower,
}
