"""What a function can do wrong with its inputs, whatever the exercise."""

import ast
import linecache
from collections.abc import Iterator
from inspect import signature
from typing import Any

import numpy as np

from ..running import Fault, Names, in_library, outside_names
from ..training import takes
from .attempt import Attempt
from .blank_cell import statements_in
from .exercise import Exercise, call
from .source import Program, file_of, names_in, own_names, program_of

OWN_NUMBERS = "The check passes in numbers of its own, so work from the function's inputs."


def listed(names: list[str], word: str = "and") -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} {word} {last}" if others else last


def names_of_inputs(function: Any) -> list[str]:
    try:
        return list(signature(function).parameters)
    except (TypeError, ValueError):
        return []


def wrong_count(answer: Any, exercise: Exercise) -> Fault | None:
    names = names_of_inputs(exercise.right)
    count = len(exercise.cases[0]) if exercise.observe is call else len(names)
    if takes(answer, count) or not (names or exercise.observe is call):
        return None
    inputs = f"{count} input{'s' * (count != 1)}, as in the starter cell"
    which = f": ({', '.join(names[:count])})" if names else ""
    return Fault("signature", f"Your function must take {inputs}{which}.")


def unused_inputs(program: Program) -> list[str]:
    """The inputs that are never read, or are replaced before they are."""
    unused = []
    for name in program[0].inputs if program else ():
        first = next((line for line in program if name in line.reads + line.sets), None)
        if not first or (name not in first.reads and first.text.startswith(f"{name} = ")):
            unused.append(name)
    return unused


def needed_but_unused(attempt: Attempt) -> list[str]:
    right = attempt.exercise.right
    unused, spare = unused_inputs(attempt.program), unused_inputs(program_of(right))
    pairs = zip(names_of_inputs(attempt.answer), names_of_inputs(right), strict=False)
    return [own for own, name in pairs if own in unused and name not in spare]


def misplaced_inputs(attempt: Attempt) -> Iterator[Fault]:
    """The inputs are in another order or replaced, or the lesson's data stands in for them."""
    program, unused = attempt.program, needed_but_unused(attempt)
    if not program:
        return
    theirs, ours = program[0].inputs, names_of_inputs(attempt.exercise.right)
    if theirs != ours and sorted(theirs) == sorted(ours):
        words = f"The check passes the inputs in the starter cell's order: ({', '.join(ours)})."
        yield Fault("signature", words, program[0].quote)
    for line in program[1:]:
        for name in set(line.sets) & set(unused):
            words = f"It replaces the input `{name}`, so what is passed in makes no difference."
            yield Fault("input-replaced", words, line.quote)
    outside = outside_values(attempt.answer, program)
    for line in program:
        read = {name: outside[name] for name in line.reads if name in outside}
        if data := [n for n in read if is_table(read[n]) or (unused and np.isscalar(read[n]))]:
            words = f"{listed(data)} come{'s' * (len(data) == 1)} from outside your function."
            yield Fault("lessons-data", f"{words} {OWN_NUMBERS}", line.quote)
        for name, value in read.items():
            is_lessons = file_of(value) and not in_library(value.__globals__)
            if is_lessons and any(map(is_table, outside_names(value).values())):
                words = f"`{name}` always works on the lesson's own data. {OWN_NUMBERS}"
                yield Fault("lessons-data", words, line.quote)


def outside_values(answer: Any, program: Program) -> Names:
    """What the answer can read from outside, apart from its cell's constants and helpers."""
    own = own_names(program)
    for statement in statements_in("".join(linecache.getlines(answer.__code__.co_filename))):
        if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant):
            own += names_in(statement, ast.Store)
    names = answer.__globals__.items()
    return {name: v for name, v in names if name not in own and file_of(v) != file_of(answer)}


def is_table(value: Any) -> bool:
    size = getattr(value, "size", 0)
    return isinstance(size, int) and size > 1
