"""Put into words what the search found, claiming no more than is sure."""

from ...running import Fault
from ..inputs import listed
from ..results import shown
from ..source import Program, end_of
from .edits import Edit
from .kinds import ADDITIONS, FACTORS, SIGNS
from .workings import Working, first_stray, sharing


def about_edits(found: list[Edit], program: Program) -> Fault:
    """The first of these edits, which all pass."""
    edit, (line, *others) = found[0], found[0].lines
    # What can be put in anywhere is no rival to a change of what is there.
    rivals = [e for e in found if edit.kind in ADDITIONS or e.kind not in ADDITIONS]
    if any(set(rival.lines).isdisjoint(edit.lines) for rival in rivals):
        lines = list(
            dict.fromkeys(
                line.quote for line in program for rival in rivals if line.quote in rival.lines
            )
        )
        what = "sign" if edit.kind in SIGNS else "factor"
        return Fault(
            edit.kind.slip,
            f"Read {listed(lines)} together. Between them, a {what} is lost or extra.",
        )
    part = f"`{edit.part}`" if edit.part in str(program) else "part of it"
    words = edit.kind.value.format(part=part, new=edit.new)
    if edit.kind in SIGNS and len({rival.part for rival in found}) > 1:
        # Each of several parts would do, so none of them is blamed.
        words = "A sign in it is wrong: a minus is lost or extra, or a subtraction is reversed."
    if others:
        words += f" The same goes for {listed(others)}."
    elif len(edit.splices) > 1:
        words += " The line has this slip in more than one place."
    return Fault(edit.kind.slip, words[0].upper() + words[1:], line)


def about_pair(first: Edit, is_sure: bool, second: Fault, program: Program) -> Fault:
    """`is_sure` if the first edit puts a value right. If not, a sign might be anywhere."""
    fault = about_edits([first], program)
    if not is_sure and first.kind in SIGNS + FACTORS:
        fault, more = (
            second,
            f"There is also a {'sign' if first.kind in SIGNS else 'factor'} to mend.",
        )
    elif second.line != fault.line:
        more = f"Then there is a second slip. {second.message}"
    else:  # a second edit of one line may only make up for a first that is not quite right
        more = "That may not be the only slip in this line."
    return fault._replace(words=f"{fault.words}\n{more}")


def first_wrong_value(
    program: Program, theirs: list[Working], ours: list[Working], rows: int
) -> str:
    """Where the learner's working parts from the right one."""
    is_shared = sharing(ours, rows)
    if stray := first_stray(program, theirs, is_shared):
        line = [step for step in theirs if step.at == stray.at]
        shared = " ".join(step.text for step in line if is_shared(step.value))
        step = next((s for s in line if s.text not in shared), stray)
        quote = program[step.at].quote
        where = (
            f"`{quote}`"
            if step.is_whole
            else f"`{step.text}`" + f", in `{quote}`" * (len(program) > 2)
        )
        return (
            f"The check's own working never has the value {shown(step.value)}, which comes from "
            f"{where}. So the slip is there or earlier, unless you are taking another route."
        )
    return ""


def missed_step(right: Program, ours: list[Working], theirs: list[Working], rows: int) -> str:
    """The first named value of the right answer that the learner's code never reaches."""
    named = [step for step in ours if step.at < end_of(right, 0) and right[step.at].sets]
    if not (step := first_stray(right, named, sharing(theirs, rows))):
        return ""
    times = [other is step for other in named if other.is_whole and other.at == step.at]
    if times.index(True) > 2:  # too far in to follow by hand
        return ""
    when = f" in round {times.index(True) + 1} of its loop" * (len(times) > 1)
    name = right[step.at].sets[0].replace("_", " ")
    return f"A right answer finds {name} = {shown(step.value)}{when}, and yours does not."
