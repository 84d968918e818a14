"""Mark an exercise. The exercises themselves are declared in the exercises folder."""

import re
from collections.abc import Callable
from copy import deepcopy
from difflib import get_close_matches
from inspect import signature
from typing import Any

import numpy as np

from ..training.inputs import Array
from ..training.rounding import listing
from .exercise import Exercise
from .exercises import EXERCISES
from .feedback import NOT_TRIED, Feedback, State, explain, untried

NO_RETURN = "Your function gives back None. Does it end with a return? Printing is not enough."
CHANGES = "Your function changes the array that it is given. Work on a copy, or build a new one."
STRAY_DIMENSION = (
    " Look for an array in place of one number, * in place of @, or a column, shape (n, 1), "
    "in place of a flat array."
)
TYPOS = {
    r"for \^|bitwise_xor": "Python writes a power as **, not ^.",
    "'(int|float)' object is not callable": "To multiply a bracket, put * in front of it.",
}


@np.errstate(all="ignore")
def check(name: str | Exercise, answer: Any) -> Feedback:
    """Try `answer` on small inputs and, if it is wrong, name the slip that would explain it."""
    if not isinstance(name, Exercise) and name not in EXERCISES:
        closest = get_close_matches(str(name), EXERCISES, n=1, cutoff=0)[0]
        raise ValueError(f"There is no exercise called {name!r}. Did you mean {closest!r}?")
    exercise = name if isinstance(name, Exercise) else EXERCISES[name]
    if untried(answer):
        return NOT_TRIED
    if exercise.cases and not callable(answer):
        return Feedback(
            State.WRONG, "Pass the function itself: its name, with no brackets after it."
        )
    try:
        fault = (function_fault if exercise.cases else value_fault)(exercise, answer)
    except Exception as error:
        hints = [
            hint for text, hint in (exercise.errors | TYPOS).items() if re.search(text, str(error))
        ]
        unfinished = "ellipsis" in str(error)  # arithmetic on a ... that is still there
        fault = NOT_TRIED.message if unfinished else " ".join([explain(error), *hints])
    if fault == NOT_TRIED.message:
        return NOT_TRIED
    return Feedback(State.WRONG if fault else State.RIGHT, fault or "Right.")


def as_numbers(result: Any) -> Array | None:
    try:
        return None if result is None else np.asarray(result, dtype=float)
    except (TypeError, ValueError):
        return None


def same(result: Any, expected: Any, tolerance: float) -> bool:
    got, wanted = as_numbers(result), np.asarray(expected, dtype=float)
    if got is None or (got.shape != wanted.shape and not got.size == wanted.size == 1):
        return False
    dust = 1e-9 * np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
    return np.allclose(got, wanted, rtol=tolerance, atol=dust, equal_nan=True)


def shown(value: Any) -> str:
    if callable(value):
        return str(value.__doc__)
    if isinstance(value, bool | np.bool_):
        return str(value)
    numbers = None if isinstance(value, str) else as_numbers(value)
    return repr(value)[:60] if numbers is None else listing(numbers)


def value_fault(exercise: Exercise, answer: Any) -> str | None:
    if same(answer, exercise.right, exercise.tolerance):
        return None
    for _, message, slip in exercise.slips:
        if same(answer, slip, exercise.tolerance):
            return message
    numbers, count = as_numbers(answer), np.size(exercise.right)
    if numbers is None or numbers.size != count:
        return f"The answer is {'one number' if count == 1 else f'a list of {count} numbers'}."
    if count > 1:
        wrong = np.argmin(np.isclose(numbers.ravel(), exercise.right, rtol=exercise.tolerance))
        return f"Number {wrong + 1} in your list is not right. Work that one through again."
    return f"It is not {shown(answer)}. Open the hint, and work it through one step at a time."


def function_fault(exercise: Exercise, answer: Callable) -> str | None:
    try:
        signature(answer).bind(*exercise.cases[0])
    except TypeError:
        return f"Your function must take {len(exercise.cases[0])} inputs, as in the starter cell."
    inputs = [deepcopy(case) for case in exercise.cases]
    results = [exercise.observe(answer, *case) for case in inputs]
    results = [list(result) if hasattr(result, "__next__") else result for result in results]
    if untried(results):
        return NOT_TRIED.message
    if any(result is None for result in results):
        return NO_RETURN
    if any(map(callable, results)):
        return "You return a function without calling it. Are the brackets missing, as in .mean()?"
    for _, message, holds in exercise.rules:
        if any(not holds(got, *case) for got, case in zip(results, exercise.cases, strict=True)):
            return message
    if exercise.right is not None and not behaves_like(exercise.right, results, exercise):
        return diagnose(exercise, results)
    for before, after in zip(exercise.cases, inputs, strict=True):
        if exercise.keeps_input and not np.allclose(before[-1], after[-1], rtol=1e-12):
            return CHANGES
    for _, message, case in exercise.traps:
        if not same(answer(*deepcopy(case)), exercise.right(*case), exercise.tolerance):
            return message
    return None


def behaves_like(function: Callable, results: list, exercise: Exercise) -> bool:
    pairs = zip(results, exercise.cases, strict=True)
    return all(
        same(got, exercise.observe(function, *deepcopy(case)), exercise.tolerance)
        for got, case in pairs
    )


def diagnose(exercise: Exercise, results: list) -> str:
    """A known slip if one gives the same results; otherwise the smallest case that fails."""
    for message, slip in (
        {s.message: s.answer for s in exercise.slips} | usual_slips(exercise)
    ).items():
        if behaves_like(slip, results, exercise):
            return message
    got, case = next(
        (got, case)
        for got, case in zip(results, exercise.cases, strict=True)
        if not same(got, exercise.right(*case), exercise.tolerance)
    )
    expected, names = exercise.right(*case), signature(exercise.right).parameters
    given = ", ".join(f"{name} = {shown(value)}" for name, value in zip(names, case, strict=True))
    message = f"With {given}, the answer is {shown(expected)}, but yours is {shown(got)}."
    numbers = as_numbers(got)
    if numbers is not None and numbers.shape != np.shape(expected):
        if np.ndim(expected) == 0:
            return f"{message} It should be one number. Is a mean or a sum missing?"
        message += f" Its shape is {numbers.shape}, and should be {np.shape(expected)}."
        if numbers.ndim == 2 and np.ndim(expected) == 1:
            message += STRAY_DIMENSION
    return message


def usual_slips(exercise: Exercise) -> dict[str, Callable]:
    """Mistakes that any formula invites: a sign, a 2, a sum in place of a mean."""

    def rows(*case: Any) -> int:
        return len(case[-1]) if isinstance(case[-1], np.ndarray) else 1

    def times(factor: Callable) -> Callable:
        return lambda *case: factor(*case) * np.asarray(exercise.right(*case), dtype=float)

    n = rows(*exercise.cases[0])
    return {
        "Your answer has the right size but the wrong sign. Look for a lost minus, or a "
        "subtraction that is the wrong way round.": times(lambda *_: -1),
        "Your answer is exactly twice the right one. Is there a 2 too many?": times(lambda *_: 2),
        "Your answer is exactly half the right one. Is a 2 missing, or cancelled twice?": times(
            lambda *_: 0.5
        ),
        f"Your answer is exactly {n} times too large, and there are {n} rows: did you sum "
        "where you meant to average?": times(rows),
        f"Your answer is exactly {n} times too small, and there are {n} rows: did you divide "
        "a mean by the number of rows again?": times(lambda *case: 1 / rows(*case)),
    }
