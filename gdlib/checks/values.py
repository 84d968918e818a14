"""Mark an answer that is a number, or a short list of them."""

from typing import Any

import numpy as np

from ..models import Array
from .exercise import Exercise
from .feedback import RIGHT, Feedback, wrong
from .results import as_numbers, form_of, matches, shown


def check_value(exercise: Exercise, answer: Any) -> Feedback:
    def near(got: Array, wanted: Any) -> Array:
        right = matches(got, np.asarray(wanted, float), exercise.tolerance, exercise.margin)
        return np.array(False) if right is None else right

    got, wanted = as_numbers(answer), np.asarray(exercise.right, float)
    if isinstance(answer, str):
        return wrong("text", f"That is text. Give {form_of(wanted)}, with no quotes or units.")
    if callable(answer):
        return wrong("not-called", f"That is a function. Give {form_of(wanted)}.")
    if got is None or got.size != wanted.size:
        has_comma = isinstance(answer, tuple) and wanted.size == 1
        comma = " A comma makes two numbers: write 1234.5, with a point and no commas."
        return wrong("form", f"The answer is {form_of(wanted)}.{comma * has_comma}")
    got = got.reshape(wanted.shape)
    if near(got, wanted).all():
        return RIGHT
    for slip in exercise.slips:
        if near(got, slip.answer).all():
            return wrong(slip.name, slip.message)
    for rule in exercise.rules:
        if not rule.holds(got[()]):
            return wrong(rule.name, rule.message)
    if near(-got, wanted).all():
        return wrong(
            "sign",
            "That has the right size but the wrong sign. Look for a lost minus, or a subtraction "
            "that is the wrong way round.",
        )
    if wanted.size > 1:
        if near(np.sort(got, axis=None), np.sort(wanted, axis=None)).all():
            return wrong("swapped", "Those are the right numbers, in the wrong order.")
        right = near(got, wanted).ravel()
        others = " The others are." if right.sum() == len(right) - 1 else ""
        return wrong(
            "one-entry",
            f"Number {right.argmin() + 1} in your list is not right.{others} Work that one "
            "through again.",
        )
    for slip, words, mended in ways_to_miss(got):
        if near(mended, wanted).all():
            return wrong(slip, words)
    if abs(got - wanted) < abs(wanted) * 0.02 + 2 * exercise.tolerance * abs(wanted):
        return wrong(
            "close",
            f"{shown(got, 9)} is close, but not close enough. Check each number that you used, "
            "and round only at the end.",
        )
    side = "too high" if got > wanted else "too low" if got < wanted else "not a number"
    return wrong(
        "unexplained",
        f"{shown(got, 9)} is {side}. Write the formula down, put the numbers in, and work it "
        "through one step at a time.",
    )


def ways_to_miss(got: Array) -> list[tuple[str, str, Array]]:
    """Each with the number that the answer would be without it."""
    ways = [
        ("twice", "That is twice the right answer. Is there a 2 too many?", got / 2),
        (
            "half",
            "That is half the right answer. Is a 2 missing, or used twice to divide?",
            got * 2,
        ),
        ("upside-down", "That is upside down: a division is the wrong way round.", 1 / got),
    ]
    for times in 10 ** np.arange(1, 7):
        cure = "Check the units, and where the decimal point goes."
        ways.append(("power-of-ten", f"That is {times:,} times too large. {cure}", got / times))
        ways.append(("power-of-ten", f"That is {times:,} times too small. {cure}", got * times))
    return ways
