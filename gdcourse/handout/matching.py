"""Match the cells of a learner's copy to the lesson's, and tell which of them were typed in.

Cutting and pasting give a cell a new id, so its text and its exercise count too.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from ..notebook import CHECKED, Cell, Notebook, Placed, Scope, id_of, tags
from ..notebook.statements import statements
from .stamp import Stamp, fingerprint, fingerprints, text_fingerprint

GONE = "no lesson has this id"


@dataclass(eq=False)
class Part:
    """A cell on its way through a merge."""

    cell: Cell
    slot: str | None = None  # the id of the lesson's cell that it is a copy of
    typed: bool = False  # the learner added or edited it
    placed: list[Placed] = field(default_factory=list)  # in the notebook that it comes from


def traced(parts: list[Part]) -> list[list[Placed]]:
    """The statements of each, when they are run in this order."""
    scope = Scope()
    return [[scope.add(each, part) for each in statements(code_of(part.cell))] for part in parts]


def parts_of(notebook: Notebook) -> list[Part]:
    parts = [Part(cell) for cell in notebook["cells"]]
    for part, placed in zip(parts, traced(parts), strict=True):
        part.placed = placed
    return parts


def code_of(cell: Cell) -> str:
    return cell["source"] if cell["cell_type"] == "code" else ""


def exercise_in(cell: Cell) -> str | None:
    """What it checks: one of the course's exercises, or a teacher's variable."""
    found = CHECKED.search(code_of(cell))
    return found[1] if found else None


def is_exercise(cell: Cell) -> bool:
    return "exercise" in tags(cell) or exercise_in(cell) is not None


def matched(copy: Notebook, stamp: Stamp, lesson: Notebook) -> list[Part]:
    parts, newest = parts_of(copy), fingerprints(lesson)
    claim(parts, id_of, {slot: slot for slot in stamp.cells | newest})
    claim(parts, fingerprint, stamp.cells)
    starters = {cell["id"]: name for cell in lesson["cells"] if (name := exercise_in(cell))}
    for part in parts:
        given = {stamp.cells.get(part.slot or ""), newest.get(part.slot or "")}
        part.typed = given.isdisjoint([fingerprint(part.cell), text_fingerprint(part.cell)])
        name = exercise_in(part.cell)
        if part.typed and name and len(given) > 1 and starters.get(part.slot) != name:
            # The exercise is no longer under that id. It has another, or has left the lesson.
            part.slot = None if name in starters.values() else GONE
    claim(parts, exercise_in, starters)
    # An unknown cell that stands where a withdrawn one did may be an edit of it.
    missing = stamp.cells.keys() - newest.keys() - {part.slot for part in parts}
    after = dict(pairwise(stamp.cells))
    for above, part in pairwise(parts):
        if part.slot is None and after.get(above.slot or "") in missing:
            part.slot = GONE
    return parts


def claim(parts: list[Part], key_of: Callable[[Cell], str | None], keys: dict[str, str]) -> None:
    """Give each part that has no slot the first free one with the same key."""
    free = {slot: key for slot, key in keys.items() if all(part.slot != slot for part in parts)}
    for part in parts:
        if part.slot is None:
            key = key_of(part.cell)
            part.slot = next((slot for slot in free if free[slot] == key), None)
            free.pop(part.slot or "", None)
