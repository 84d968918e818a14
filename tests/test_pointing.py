"""Wrong answers are refused, and the message points at the line that holds the slip."""

import random
import re
from importlib import import_module

import pytest
from learner import TASKS, answer_from, answers_in, check_cell
from mutants import changes_results, mutants

import gdlib
from gdlib.checks.exercises import EXERCISES

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")
FUNCTIONS = [name for name in TASKS if EXERCISES[name].cases]


def spoilt(name):
    """Each single edit of the solution that changes its results, with the edited line."""
    exercise, solution = EXERCISES[name], answer_from(name, TASKS[name].solution)
    for text, line in mutants(TASKS[name].solution):
        mutant = answer_from(name, text)
        if exercise.right is None:  # many results are right, so only the rules can say
            if not gdlib.check(name, mutant).ok:
                yield mutant, line
        elif changes_results(exercise, solution, mutant):
            yield mutant, line


@pytest.fixture(scope="module")
def every_mutant():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(import_module("gdlib.checks.check"), "repair", lambda *_, **__: None)
        found = [(name, *pair) for name in FUNCTIONS for pair in spoilt(name)]
        return [(name, mutant, line, gdlib.check(name, mutant)) for name, mutant, line in found]


def test_every_edit_of_a_solution_that_changes_its_results_is_refused(every_mutant):
    assert {name for name, *_ in every_mutant} == set(FUNCTIONS)
    assert [(name, line) for name, _, line, result in every_mutant if result.ok] == []


def test_nine_in_ten_messages_point_at_the_edited_line(every_mutant):
    """A sample, to be quick. benchmarks/checking.py tries them all."""
    sample = random.Random(0).sample(every_mutant, 200)
    missed = [
        (name, line)
        for name, mutant, line, _ in sample
        if f"`{line}`" not in gdlib.check(name, mutant).message
    ]
    assert len(missed) <= 20, missed


def points_at_a_slip(text, message):
    marks = [line.split("#!") for line in text.splitlines() if "#!" in line]
    clues = [f"`{line.strip()}`" for line, _ in marks] + [words.strip() for _, words in marks]
    return any(clue and clue in message for clue in clues)


def test_answers_such_as_beginners_write():
    sample = list(answers_in("wrong.txt"))[::3]
    results = [check_cell(name, re.sub(" #!.*", "", text)) for name, text in sample]
    assert not any(result.ok for result in results)
    messages = "\n".join(result.message for result in results)
    assert (
        re.findall(r"np\.float64|array\(\[[\d.]+, +[\d.]+\.\]|ufunc|gufunc| at 0x", messages) == []
    )
    pairs = zip(sample, results, strict=True)
    missed = [text for (_, text), result in pairs if not points_at_a_slip(text, result.message)]
    assert len(missed) <= len(sample) / 10, missed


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
