"""What the results alone show: a constant factor, or just a case that fails."""

from itertools import product

from ..running import Fault
from ..training import told_apart
from .attempt import Attempt
from .exercise import call
from .inputs import listed, names_of_inputs, needed_but_unused
from .results import as_numbers, form_of, parts_of, shown

# Each is a factor, a power of the number of rows, the slip's name, and its words.
SIZES = [
    (1, 0, "sign", "has the right size"),
    (2, 0, "twice", "is exactly twice the right size"),
    (0.5, 0, "half", "is exactly half the right size"),
    (1, 1, "sum-for-mean", "is {0} times too large with {0} rows, as a total is for a mean"),
    (
        0.5,
        1,
        "sum-for-mean",
        "is {0}/2 times the right size with {0} rows, as if a 2 and the mean were lost",
    ),
    (1, -1, "extra-count", "is {0} times too small with {0} rows"),
]


def row_count(case: tuple) -> int:
    """The length of the last array, which is the labels or the rows wherever there are any."""
    return next((len(item) for item in reversed(case) if getattr(item, "ndim", 0)), 1)


def symptom(attempt: Attempt) -> Fault:
    """What holds on every case: the results are out by a simple factor, or an input is unused."""
    target = attempt.target
    rows = list(map(row_count, target.cases))
    cases = list(zip(attempt.results, map(as_numbers, target.wanted), rows, strict=False))
    for sign, (factor, power, slip, size) in product((1, -1), SIZES):
        if all(
            w is not None and target.same(got, sign * factor * n**power * w) for got, w, n in cases
        ):
            words = f"Your answer {size.format(rows[0])}." + " It has the wrong sign." * (sign < 0)
            return Fault(slip, words)
    if unused := needed_but_unused(attempt):
        return Fault("unused-input", f"Your function never uses {listed(unused, 'or')}.")
    return Fault("unexplained", "")


def inputs_in_words(attempt: Attempt, k: int) -> str:
    observe, case = attempt.exercise.observe, attempt.target.cases[k]
    names = names_of_inputs(attempt.answer) if observe is call else names_of_inputs(observe)[1:]
    given = ", ".join(f"{name} = {shown(value)}" for name, value in zip(names, case, strict=False))
    return f"With {given}" if len(names) >= len(case) and len(given) < 300 else "On one case"


def failing_case(attempt: Attempt, k: int) -> str:
    """The inputs of case `k`, with the part of the answer that is wrong, and what it should be."""
    target, name = attempt.target, "the answer"
    got, wanted = attempt.results[k], target.wanted[k]
    parts = parts_of(got, wanted)
    wrong = [part for part in parts if not target.same(*parts[part])]
    if wrong and (len(wrong) < len(parts) or as_numbers(wanted) is None):
        name, (got, wanted) = wrong[0], parts[wrong[0]]
    theirs, ours = told_apart(got, wanted, shown, 4)
    got, wanted = as_numbers(got), as_numbers(wanted)
    if got is not None and wanted is not None and got.shape != wanted.shape:
        ours, theirs = f"{ours}, {form_of(wanted)}", form_of(got)
    words = f"{inputs_in_words(attempt, k)}, {name} is {ours}, but yours is {theirs}."
    if "NaN" in theirs or "infinity" in theirs:
        words += " Look for a division by 0, a root or log below 0, or steps that blow up."
    return words
