"""Run one learner's answers and check them. On the site, this is all that their worker does."""

import json
import pickle
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from gdlib.checks.feedback import Feedback, State, of_error
from gdlib.running import Budget, Printed, execute

from ..notebook import Placed
from ..site.integers import widen_integers
from ..stand_ins import TOUCHED, install, new_names, unless_stood_in
from .answers import LearnersCopy, bare_check
from .grades import NOT_FOUND, Grade, GradedAnswer
from .site_lessons import Lesson

SECONDS = 45  # for one cell, which may train a network on a slow or busy laptop

NO_CHECK_LINE = "No line checks it, so the lesson's check line was put back."
NO_FEEDBACK = Feedback(
    State.COULD_NOT_RUN, "Its check is inside other code. Give the check a line of its own."
)


def may_run_in_jupyter(error: BaseException | None) -> bool:
    """Jupyter has files, packages, a keyboard, a deeper stack, and arrays that need 64 bits."""
    elsewhere = OSError | ImportError | EOFError | RecursionError | OverflowError
    return isinstance(error, elsewhere) or bool(re.search("is too (big|large)", str(error)))


def feedback_on(copy: LearnersCopy, steps: set[Placed], check: Placed) -> Feedback:
    """What the check says after these steps. If they stop before it, it says nothing."""
    names = new_names() | {"_stored": lambda *key: pickle.loads(copy.stored[key])}
    np.random.seed(0)  # noqa: NPY002  (so that marking again gives the same marks)
    TOUCHED.clear()
    try:
        for source, is_own in copy.program(steps, check):
            before = set(TOUCHED)
            with Budget(seconds=SECONDS):
                execute(source, names)
            if not is_own:  # a lesson's own use of a table is no reason to doubt the answer
                TOUCHED.difference_update({"pandas"} - before)
        said = execute(bare_check(check), names)  # a check has budgets of its own
    except BaseException as error:
        said = of_error(error)
        said = replace(said, state=State.COULD_NOT_RUN) if said.error else said
    if not isinstance(said, Feedback):
        return NO_FEEDBACK
    if may_run_in_jupyter(said.error):
        said = replace(said, state=State.COULD_NOT_RUN)
    return unless_stood_in(said)


def grade_version(copy: LearnersCopy, check: Placed) -> GradedAnswer:
    needed = copy.with_needs([check])
    said = feedback_on(copy, copy.with_neighbours(needed, check), check)
    if said.error and (TOUCHED or may_run_in_jupyter(said.error)):
        # What the page could not do may be only for show, as `print(table.describe())` is.
        alone = feedback_on(copy, needed, check)
        said = alone if alone.ok else said
    code = copy.code_of(needed, check)
    return GradedAnswer(Grade(said.state.value), said.message, said.slip or "", code)


def grade_exercise(copy: LearnersCopy, key: str) -> GradedAnswer:
    """The best of the versions that the notebook checks and, among equals, the last."""
    note, best = "", NOT_FOUND
    if not copy.checks_of(key) and key in copy.lesson.exercises:
        note, copy = NO_CHECK_LINE, copy.with_check_line(copy.lesson.exercises[key].check)
    for check in reversed(copy.checks_of(key)):
        graded = replace(grade_version(copy, check), note=note)
        best = min(best, graded, key=lambda each: list(Grade).index(each.grade))
        if best.grade is Grade.RIGHT:
            break
    return best


def mark(cells: str, lesson: str, key: str, site: str = "/site") -> str:
    """What the page asks of a learner's worker. It takes and gives JSON."""
    install()
    widen_integers()
    with Printed():
        copy = LearnersCopy(json.loads(cells), Lesson(Path(site), lesson))
        return grade_exercise(copy, key).to_json()
