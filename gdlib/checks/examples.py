"""When no slip can be named: a small case that fails, and which part of it is already right."""

import ast
from typing import Any

import numpy as np

from ..models import Array
from .attempt import Attempt
from .exercise import call
from .feedback import Fault
from .habits import names_of_inputs
from .nearness import row_count
from .results import as_numbers, form_of, shown, told_apart
from .source import Program, end_of, names_in, parsed
from .target import Target

PLACES = "first", "second", "third", "fourth"


def constant_factor(results: list, target: Target) -> Fault | None:
    """Is every result the same simple multiple of the right one?"""
    rows = np.array([row_count(case) for case in target.exercise.cases])
    n, each = rows[0], np.ones(len(rows))
    multiples: list[tuple[Array, str, str]] = [
        (-each, "sign", "Your answer has the right size but the wrong sign."),
        (2 * each, "twice", "Your answer is exactly twice the right one."),
        (each / 2, "half", "Your answer is exactly half the right one."),
        (
            rows,
            "sum-for-mean",
            f"With {n} rows, your answer is exactly {n} times too large, as a total is for a mean.",
        ),
        (
            1 / rows,
            "extra-count",
            f"With {n} rows, your answer is exactly {n} times too small, as if divided by that "
            "once too often.",
        ),
    ]
    for factors, slip, words in multiples if target.wanted else ():
        trio = zip(results, factors, target.wanted, strict=False)
        if all(target.same(as_numbers(got), factor * wanted) for got, factor, wanted in trio):
            return Fault(slip, words)
    return None


def wrong_form(result: Any, target: Target, k: int) -> str | None:
    got, wanted = as_numbers(result), target.wanted[k]
    if got is None:
        uneven = isinstance(result, list | tuple) and any(
            np.size(part) > 1 for part in result if not isinstance(part, list | tuple)
        )
        return f"The answer is {form_of(wanted)}" + (
            ", but part of yours is a whole array." if uneven else ", but yours has another form."
        )
    if target.matches(got, wanted) is not None:
        return None
    words = f"The answer here is {form_of(wanted)}, but yours is {form_of(got)}."
    if got.ndim > wanted.ndim and got.size > wanted.size:
        return f"{words} Is a mean or a sum missing, or is an array used in place of one number?"
    return words


def missing_end(results: list, target: Target) -> Fault | None:
    """Is every result right, but for an entry too few or too many?"""
    pairs: list = [
        (as_numbers(got), wanted) for got, wanted in zip(results, target.wanted, strict=False)
    ]
    if not pairs or any(got is None or not wanted.ndim for got, wanted in pairs):
        return None
    ends = [
        (
            slice(None),
            slice(-1),
            "no-last-entry",
            "What you return is right, but the last entry is missing.",
        ),
        (
            slice(None),
            slice(1, None),
            "no-first-entry",
            "What you return is right, but the first entry is missing.",
        ),
        (slice(-1), slice(None), "extra-entry", "Your list has one entry too many, at the end."),
    ]
    for theirs, ours, slip, words in ends:
        if all(target.same(np.atleast_1d(got)[theirs], wanted[ours]) for got, wanted in pairs):
            return Fault(slip, words)
    return None


def right_entries(results: list, target: Target) -> Array | None:
    """Which entries of a short list are right on every case."""
    pairs = zip(results, target.wanted, strict=False)
    right = [target.matches(as_numbers(got), wanted) for got, wanted in pairs]
    if any(each is None or each.shape != target.wanted[0].shape for each in right):
        return None
    good = np.all(np.array(right), axis=0)
    return good if good.ndim == 1 and len(good) <= len(PLACES) and good.any() else None


def what_is_right(attempt: Attempt) -> tuple[str, str | None]:
    """The part of the result that needs no more work, and the line that makes the other part."""
    good = right_entries(attempt.results, attempt.target)
    if good is None:
        return "", None
    names = " and ".join(PLACES[k] for k in np.flatnonzero(good))
    verb = "number is" if good.sum() == 1 else "numbers are"
    words = f"Your {names} {verb} right, so the slip is in the {PLACES[good.argmin()]}."
    return words, line_making(int(good.argmin()), len(good), attempt.program)


def line_making(entry: int, count: int, program: Program) -> str | None:
    """The one line that works on this entry of the returned list, and on no other."""
    body = program[: end_of(program, 0)] if program else ()
    nodes = ast.walk(parsed(body[-1].text)) if body else ()
    lists = [n.elts for n in nodes if isinstance(n, ast.List | ast.Tuple) and len(n.elts) == count]
    if not lists:
        return None
    others = {name for k, item in enumerate(lists[0]) if k != entry for name in names_in(item)}
    own = set(names_in(lists[0][entry])) - others
    lines = [line for line in body[1:] if own & set(names_in(parsed(line.text), ast.Store))]
    lines = [line for line in lines if names_in(parsed(line.text))] or [body[-1]]
    return lines[0].quote if len(lines) == 1 else None


def counterexample(results: list, target: Target) -> str:
    k = next(k for k, result in enumerate(results) if not target.accepts(result, k))
    exercise, case = target.exercise, target.cases[k]
    got, wanted = told_apart(results[k], target.results[k])
    names = names_of_inputs(exercise.right)
    names = names if len(names) >= len(case) else []
    given = ", ".join(f"{name} = {shown(value)}" for name, value in zip(names, case, strict=False))
    given = (
        f"With {given}"
        if given and len(given) < 240 and (exercise.observe is call or len(names) == len(case))
        else "On the check's own inputs"
    )
    if form := wrong_form(results[k], target, k):
        return f"{form} {given}, it is {wanted}."
    example = f"{given}, the answer is {wanted}, but yours is {got}."
    if "NaN" in got or "infinity" in got:
        example += (
            " Look for a division by 0, a root or log of a negative number, or steps that blow up."
        )
    return example
