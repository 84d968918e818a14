"""Did the answer leave its job to a ready-made function?"""

import ast
import linecache
from types import CodeType

from ..running import Fault
from .attempt import Attempt
from .blank_cell import Work
from .exercise import Exercise
from .source import file_of, name_of


def refusal(name: str, line: str | None) -> Fault:
    words = f"`{name}` does the work for you. Write the steps out yourself, in this cell."
    return Fault("borrowed-answer", words, line)


def outline(code: CodeType) -> tuple:
    return code.co_name, code.co_varnames, code.co_names


def borrowed_function(attempt: Attempt) -> Fault | None:
    """The answer is the lesson's own function, or it calls one that is not from its own cell."""
    answer, exercise, file = attempt.answer, attempt.exercise, file_of(attempt.answer)
    lessons = [outline(item.__code__) for item in exercise.without if file_of(item)]
    is_lessons = file and outline(answer.__code__) in lessons
    if is_lessons and "check(" not in "".join(linecache.getlines(str(file))):
        words = "is the lesson's function. Write your own, under the starter cell's name."
        return Fault("borrowed-answer", f"`{answer.__name__}` {words}")
    allowed = file, file_of(exercise.right), file_of(exercise.observe)
    for code in attempt.budget.called:
        if code.co_name in exercise.without and code.co_filename not in allowed:
            calls = (line.quote for line in attempt.program[1:] if f"{code.co_name}(" in line.text)
            return refusal(code.co_name, next(calls, None))
    return None


def borrowed_value(work: Work, exercise: Exercise) -> Fault | None:
    """The answer comes from a call of a function that the learner did not write beside it."""
    for call, line in work.nodes(ast.Call):
        name = name_of(call)
        if name in exercise.without and f"def {name}(" not in work.cell:
            return refusal(name, line)
    return None
