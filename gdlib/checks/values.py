"""Mark an answer that is a value: a number, a short list of them, or what a blank cell made."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..models import Array
from ..running import Fault
from .blank_cell import Work
from .borrowing import borrowed_value
from .exercise import Exercise
from .feedback import Feedback, right, wrong
from .results import as_numbers, form_of, matches, shown


def check_value(exercise: Exercise, answer: Any) -> Feedback:
    work = Work(answer) if exercise.without or exercise.stages or exercise.refusals else None
    if work and (fault := borrowed_value(work, exercise) or first_of(exercise.refusals, work)):
        return wrong(*fault)
    if exercise.right is None:  # many values are right, so only the rules can say
        if not (rule := exercise.broken_rule(answer)):
            return right(exercise, answer)
        return wrong(*(first_of(exercise.stages, work) or rule[:2]))
    got, wanted = as_numbers(answer), np.asarray(exercise.right, float)
    if got is None or got.size != wanted.size:
        return wrong(*(first_of(exercise.stages, work) or wrong_form(answer, wanted)))
    got = got.reshape(wanted.shape)
    for note, other in [("", wanted), *exercise.also.items()]:
        if is_near(got, other, exercise):
            return right(exercise, answer, note)
    for slip in exercise.slips:
        if is_near(got, slip.answer, exercise):
            return wrong(slip.name, slip.message)
    fault = exercise.broken_rule(got[()]) or way_of_missing(got, exercise)
    return wrong(*(first_of(exercise.stages, work) or fault[:2]))


def is_near(got: Array, wanted: Any, exercise: Exercise) -> bool:
    return matches(got, wanted, exercise.tolerance, exercise.margin)


def first_of(faults: Callable | None, work: Work | None) -> tuple | None:
    return next(iter(faults(work)), None) if faults else None


def wrong_form(answer: Any, wanted: Array) -> Fault:
    form, got = form_of(wanted), as_numbers(answer)
    if isinstance(answer, str):
        return Fault("text", f"That is text. Give {form}, with no quotes or units.")
    if callable(answer):
        return Fault("not-called", f"That is a function. Give {form}.")
    words = f"The answer is {form}" + ("." if got is None else f", but yours is {form_of(got)}.")
    if isinstance(answer, tuple) and wanted.size == 1:
        words += " A comma makes two numbers: write 1234.5, with a point and no commas."
    return Fault("form", words)


def way_of_missing(got: Array, exercise: Exercise) -> Fault:
    wanted = np.asarray(exercise.right, float)
    for slip, words, mended in ways_to_miss(got):
        if is_near(mended, wanted, exercise):
            return Fault(slip, words)
    if wanted.size > 1:
        if is_near(np.sort(got, axis=None), np.sort(wanted, axis=None), exercise):
            return Fault("swapped", "Those are the right numbers, in the wrong order.")
        pairs = enumerate(zip(got.flat, wanted.flat, strict=True), 1)
        place = next(k for k, pair in pairs if not is_near(*pair, exercise))
        words = f"Number {place} in your list is the first that is not right."
        return Fault("one-entry", f"{words} {exercise.method}")
    if abs(got - wanted) < abs(wanted) * (0.02 + 2 * exercise.tolerance):
        words = "is close, but not close enough. Check each number, and round only at the end."
        return Fault("close", f"{shown(got, 9)} {words} {exercise.method}")
    side = "too high" if got > wanted else "too low" if got < wanted else "not a number"
    return Fault("unexplained", f"{shown(got, 9)} is {side}. {exercise.method}")


def ways_to_miss(got: Array) -> list[tuple[str, str, Array]]:
    """Each with the number that the answer would be without it."""
    lost_minus = "Look for a lost minus, or a subtraction that is the wrong way round."
    ways = [
        ("sign", f"That has the right size but the wrong sign. {lost_minus}", -got),
        ("twice", "That is twice the right answer. Is there a 2 too many?", got / 2),
        ("half", "That is half the right answer. Is a 2 missing?", got * 2),
        ("upside-down", "That is upside down: a division is the wrong way round.", 1 / got),
    ]
    for times in 10 ** np.arange(1, 7):
        cure = "Check the units, and where the decimal point goes."
        ways.append(("power-of-ten", f"That is {times:,} times too large. {cure}", got / times))
        ways.append(("power-of-ten", f"That is {times:,} times too small. {cure}", got * times))
    return ways
