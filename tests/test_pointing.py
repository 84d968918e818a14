"""Wrong answers are refused, and the message points at the line that holds the slip."""

import os
import random
import re
import subprocess
import sys

import pytest
from learner import ROOT, TASKS, answer_from, answers_in, check_cell
from mutants import changes_results, mutants

import gdlib
from gdlib.checks.exercises import EXERCISES
from gdlib.checks.repair.search import Search

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")
# Each of these trains for hundreds of steps, and many small changes to it are still right.
TRAINING = "find-rate", "three-bugs", "fit-a-curve", "tune-penalty", "best-of-starts"
FUNCTIONS = [name for name in TASKS if EXERCISES[name].cases and name not in TRAINING]


def spoilt(name):
    """Each single edit of the solution that changes its results, with the edited line."""
    exercise, solution = EXERCISES[name], answer_from(name, TASKS[name].solution)
    for text, line in mutants(TASKS[name].solution):
        mutant = answer_from(name, text)
        if exercise.right is None:  # many results are right, so only the rules can say
            if not gdlib.check(name, mutant).ok:
                yield mutant, line
        elif all(changes_results(exercise, f, mutant) for f in [solution, *exercise.also.values()]):
            yield mutant, line


@pytest.fixture(scope="module")
def every_mutant():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Search, "program", ())
        found = [(name, *pair) for name in FUNCTIONS for pair in spoilt(name)]
        return [(name, mutant, line, gdlib.check(name, mutant)) for name, mutant, line in found]


@pytest.mark.slow
def test_every_edit_of_a_solution_that_changes_its_results_is_refused(every_mutant):
    assert {name for name, *_ in every_mutant} == set(FUNCTIONS)
    assert [(name, line) for name, _, line, result in every_mutant if result.ok] == []


@pytest.mark.slow
@pytest.mark.sweep
def test_nine_in_ten_messages_quote_the_edited_line_or_name_its_slip(every_mutant):
    """A sample, to be quick. benchmarks/checking.py tries them all."""
    sample = random.Random(0).sample(every_mutant, 100)
    missed = []
    for name, mutant, line, _ in sample:
        result, exercise = gdlib.check(name, mutant), EXERCISES[name]
        # The exercise's own words, or a name that was never set, say what to mend without a line.
        named = [fault.name for fault in [*exercise.slips, *exercise.rules]]
        if result.slip not in (*named, "name-never-set", "no-first-value"):
            missed += [(name, line)] * (f"`{line}`" not in result.message)
    assert len(missed) <= 10, missed


def points_at_a_slip(text, message):
    marks = [line.split("#!") for line in text.splitlines() if "#!" in line]
    clues = [f"`{line.strip()}`" for line, _ in marks] + [words.strip() for _, words in marks]
    return any(clue and clue in message for clue in clues)


def refusal_of(name, text):
    result = check_cell(name, re.sub(" #!.*", "", text))
    assert not result.ok, text
    assert not re.search(r"np\.float64|array\(\[[\d.]+, +[\d.]+\.\]|ufunc| at 0x", repr(result))
    return result


def check_one_wrong_answer_to_each_exercise():
    for name, text in dict(reversed(list(answers_in("wrong.txt")))).items():
        refusal_of(name, text)


def check_every_wrong_answer():
    answers, missed, blamed = list(answers_in("wrong.txt")), [], []
    for name, text in answers:
        result = refusal_of(name, text)
        missed += [text] * (not points_at_a_slip(text, result.message))
        blamed += [text] * bool(result.line and f"{result.line} #!" not in text)
    assert len(missed) <= len(answers) / 8, missed
    # In these few, another line than the marked one is as good a place for the repair.
    assert len(blamed) <= len(answers) / 100, blamed


UNDER_A_CAP = """
import resource, test_pointing
resource.setrlimit(resource.RLIMIT_DATA, (500 << 20, 500 << 20))
test_pointing.{}()
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's cap on memory")
@pytest.mark.parametrize(
    "check",
    [
        check_one_wrong_answer_to_each_exercise,
        pytest.param(check_every_wrong_answer, marks=pytest.mark.sweep),
    ],
)
def test_answers_such_as_beginners_write(check):
    """In a process of its own, so that a greedy edit cannot take the machine."""
    paths = os.pathsep.join(map(str, [ROOT, ROOT / "tests"]))
    settings = os.environ | {"PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", UNDER_A_CAP.format(check.__name__)]
    done = subprocess.run(command, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout.split()[-1]) < 300_000  # kilobytes


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "ridge-gradient",
            "g = -2 / len(y) * X.T @ (y - X @ weights)\npull = 2 * strength * weights\n"
            "return g - pull #!",
        ),
        (
            "error-after",
            "factor = learning_rate * curvature #!\nreturn error * factor**steps",
        ),
        (
            "line-descent",
            "w = np.array(start)\npath = [w]\nfor _ in range(steps):\n"
            "    w -= learning_rate * gradient(w, x, y) #!\n    path.append(w)\nreturn path",
        ),
        ("safe-cost", "np.ravel(y) #!\nreturn np.mean((y - predictions) ** 2)"),
    ],
)
def test_no_right_line_is_quoted_though_an_edit_of_it_would_pass(name, text):
    message = check_cell(name, text.replace(" #!", "")).message
    for line in text.splitlines():
        assert (f"`{line.removesuffix(' #!').strip()}`" in message) == line.endswith("#!")
