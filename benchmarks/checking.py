"""How long a check takes, and how often it finds the line: python benchmarks/checking.py"""

import io
import re
import sys
import warnings
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from timing import fastest

import gdlib
from gdlib.checks.exercises import EXERCISES

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from learner import TASKS, answer_from, answers_in  # noqa: E402
from test_pointing import FUNCTIONS, points_at_a_slip, spoilt  # noqa: E402


def row(what, seconds, pointed=""):
    times = f"{1000 * median(seconds):.1f} ms | {1000 * max(seconds):,.1f} ms"
    print(f"| {what} | {len(seconds):,} | {times} | {pointed} |")


def known(what, answers):
    row(what, fastest(*(partial(gdlib.check, *answer) for answer in answers), turns=3))


def searched(what, answers):
    """Each answer is checked once, as a learner would, and says whether a message points at it."""
    seconds, hits = [], 0
    for name, answer, is_pointed_at in answers:
        start = perf_counter()
        with redirect_stdout(io.StringIO()):
            result = gdlib.check(name, answer)
        hits += is_pointed_at(result.message)
        seconds.append(perf_counter() - start)
    row(what, seconds, f"{hits / len(seconds):.1%}")


def quotes(line, message):
    return f"`{line}`" in message


def main():
    warnings.simplefilter("ignore")
    print("| Answers | Count | Median | Slowest | Slip pointed at |\n|---|---|---|---|---|")
    known("The solutions", [(name, answer_from(name, TASKS[name].solution)) for name in FUNCTIONS])
    known("Listed slips", [(n, slip.answer) for n in EXERCISES for slip in EXERCISES[n].slips])
    searched(
        "Single edits of the solutions",
        [
            (name, mutant, partial(quotes, line))
            for name in FUNCTIONS
            for mutant, line in spoilt(name)
        ],
    )
    searched(
        "Made-up wrong answers (model-labelled, and used in tuning)",
        [
            (name, answer_from(name, re.sub(" #!.*", "", text)), partial(points_at_a_slip, text))
            for name, text in answers_in("wrong.txt")
        ],
    )


if __name__ == "__main__":
    main()
