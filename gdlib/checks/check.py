"""Mark an answer and, if it is wrong, find the most useful true thing to say about it."""

import re
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from ..running import Fault
from ..training import quietly
from .attempt import Attempt
from .borrowing import borrowed_function
from .exercise import Exercise
from .exercises import EXERCISES
from .feedback import NOT_TRIED, Feedback, State, of_error, right, untried, wrong
from .inputs import misplaced_inputs, wrong_count
from .repair.kinds import LOST_STEPS
from .repair.search import Search
from .results import shown
from .returns import not_a_result
from .source import file_of
from .symptoms import failing_case, inputs_in_words, symptom
from .target import target_of
from .values import check_value

# The words for these errors already say what to mend.
PLAIN_ERRORS = """
    caret number-called array-called square-call not-called missing-package calls-itself asks
    out-of-memory no-first-value no-such-method list-for-array array-for-list
    number-looped none-used
"""
CURED = "Did you mean|NumPy's is|has not been imported|cannot follow a Tensor"


@quietly
def check(name: str | Exercise, answer: Any) -> Feedback:
    """Try `answer` on an exercise, given by its name or as an Exercise of your own."""
    exercise = exercise_called(name)
    if untried(answer):
        return NOT_TRIED
    if not exercise.cases:
        return check_value(exercise, answer)
    target = target_of(exercise)
    if not callable(answer):
        words = "Pass the function itself: its name, with no brackets after it."
        return wrong("not-a-function", words)
    if fault := wrong_count(answer, exercise):
        return wrong(*fault)
    attempt = Attempt(answer, target)
    if attempt.printed.text:
        print(attempt.printed.text.removesuffix("\n"))
    if untried(attempt.results):
        return NOT_TRIED
    if attempt.error:
        return diagnose_error(attempt, attempt.error)
    if fault := borrowed_function(attempt):
        return wrong(*fault)
    if attempt.failures:
        return diagnose_results(attempt, attempt.failures[0])
    if attempt.changes_input:
        words = "Your function changes the array that it is given. Work on a copy of it."
        return wrong("changes-input", words)
    others = target.others.items()
    notes = [note for note, wanted in others if all(map(target.same, attempt.results, wanted))]
    return right(exercise, answer, *notes[:1])


def exercise_called(name: str | Exercise) -> Exercise:
    if isinstance(name, Exercise):
        return name
    if not isinstance(name, str):
        raise ValueError('Give the exercise first, and then the answer: check("name", answer).')
    if name not in EXERCISES:
        closest = get_close_matches(name, EXERCISES, n=1, cutoff=0)[0]
        raise ValueError(f"There is no exercise called {name!r}. Did you mean {closest!r}?")
    return EXERCISES[name]


def diagnose_error(attempt: Attempt, error: BaseException) -> Feedback:
    said, k = of_error(error, file_of(attempt.answer)), len(attempt.results)
    hints = attempt.exercise.errors.items()
    more = " ".join(hint for pattern, hint in hints if re.search(pattern, str(error)))
    if attempt.program and not said.line and said.state is State.WRONG:
        words = (
            "Your function runs, but its result does not have the form that the exercise asks for."
        )
        said = replace(said, message=words, slip="form")
    elif said is NOT_TRIED or said.slip in PLAIN_ERRORS.split() or re.search(CURED, said.message):
        return said
    elif said.state is State.WRONG and (fault := next(misplaced_inputs(attempt), None)):
        return replace(wrong(*fault), error=error)
    if k >= attempt.target.count:
        more = attempt.exercise.traps[k - attempt.target.count].message
    elif fault := Search(attempt).repair():
        more = (
            fault.words if fault.line == said.line else f"The cause is elsewhere. {fault.message}"
        )
        slip = fault.slip if said.state is State.WRONG else said.slip
        said = replace(said, slip=slip, line=fault.line or said.line)
    return replace(said, message=f"{said.message}\n{more}".strip())


def diagnose_results(attempt: Attempt, k: int) -> Feedback:
    """What to say of an answer that runs, and is first wrong on case `k`."""
    search, exercise = Search(attempt), attempt.exercise
    if fault := (
        not_a_result(attempt)
        or search.repair(only=LOST_STEPS)
        or known_slip(attempt)
        or next(misplaced_inputs(attempt), None)
    ):
        return wrong(*fault)
    if k >= attempt.target.count:
        return wrong(*exercise.traps[k - attempt.target.count][:2], attempt.only_line)
    rule = exercise.broken_rule(attempt.results[k], *exercise.cases[k])
    slip, opening = (rule or symptom(attempt))[:2]
    if fault := search.repair():
        return wrong(rule.name if rule else fault.slip, fault.words, fault.line, opening)
    if rule:
        example = f"{inputs_in_words(attempt, k)}, yours is {shown(attempt.results[k])}."
        words = f"{opening} {example}" if len(example) < 300 else opening
        return wrong(slip, words, attempt.only_line)
    example = f"{opening} {failing_case(attempt, k)}\n{search.first_wrong_value(k)}"
    return Feedback(State.WRONG, example.strip(), slip, attempt.only_line)


def known_slip(attempt: Attempt) -> Fault | None:
    for slip, results in zip(attempt.exercise.slips, attempt.target.slips, strict=True):
        if all(map(attempt.target.same, attempt.results, results)):
            return Fault(slip.name, slip.message, attempt.only_line)
    return None
