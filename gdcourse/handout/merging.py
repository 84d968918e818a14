"""Merge a newer lesson into a learner's copy, cell by cell.

A cell that the learner has not typed in follows the lesson. One that they have stays as it is,
and stays where it is unless it has left the lesson or is in conflict with it.
"""

from itertools import pairwise

from ..notebook import Cell, Notebook, id_of, walk_back
from .conflicts import conflicts
from .matching import Part, exercise_in, is_exercise, parts_of
from .stamp import Fingerprints, Stamp, fingerprint, fingerprints, text_fingerprint

EDITED = "> The cell above is as you edited it. The lesson's own version has changed, and is next."
STARTER = "> Your answer above is as you left it. The exercise now starts like this:"
SET_ASIDE = (
    "## Your work from the earlier lesson\n\n"
    "These cells of yours do not fit the lesson as it is now, so they are kept here, with the old "
    "code that they need. That code may reuse the lesson's names: after running it, run the "
    "lesson from the top before you go back to it."
)
OLD_CODE = "# From the earlier lesson, for your cells below."
CODE: Cell = {"cell_type": "code", "execution_count": None, "outputs": []}
ARRIVED = "Answers brought over from another lesson"


def left_behind(old: list[Part], lesson: Notebook) -> list[Part]:
    """The learner's answers and edits, in cells that the lesson no longer has."""
    slots = {None, *fingerprints(lesson)}
    return [part for part in old if part.typed and part.slot not in slots]


def merge(
    old: list[Part], stamp: Stamp, lesson: Notebook, strays: dict[str | None, Part]
) -> tuple[list[Cell], dict[str, int]]:
    """The new cells, and counts to report. `strays` are answers that left another lesson."""
    fresh, newest = {}, fingerprints(lesson)
    changed = {slot for slot in newest if stamp.cells.get(slot) != newest[slot]}
    mine = {part.slot: part for part in old}
    holders: dict[str | None, Part] = {}
    for slot, theirs in zip(newest, parts_of(lesson), strict=True):
        theirs.slot, fresh[slot] = slot, theirs
        stray = strays.get(exercise_in(theirs.cell)) or strays.get(newest[slot])
        if holder := choice(theirs, mine.get(slot), stray, slot in changed):
            holders[slot] = holder
    aside = set(left_behind(old, lesson))
    # Cells that the learner moved stay moved, unless the lesson has a new order of its own.
    order = weave([*mine] if list(stamp.cells) == list(newest) else [], list(newest))

    while True:  # setting one cell aside can strand another
        parts = arranged(old, holders, aside, order)
        conflict = next(conflicts(parts, old, changed), None)
        if conflict is None:
            break
        if conflict.typed:
            aside.add(conflict)
        if conflict.slot in fresh and holders.get(conflict.slot, conflict) is conflict:
            holders[conflict.slot] = fresh[conflict.slot]

    cells = []
    for part in parts:
        cells.append(
            part.cell | {"id": part.slot} if part in holders.values() else own(part, newest)
        )
        if part.typed and part in old and part.slot in changed:
            cells.append(note(fresh[part.slot].cell))
    counts = {
        "Cells corrected or added": len(changed),
        "Cells of yours, all kept": sum(part.typed for part in old),
        'Moved to the end, under "Your work from the earlier lesson"': len(aside & {*old}),
        ARRIVED: sum(part.typed and part not in old for part in parts),
    }
    return cells + section(old, aside, newest), counts


def choice(theirs: Part, mine: Part | None, stray: Part | None, has_changed: bool) -> Part | None:
    """What stands in the place of one of the lesson's cells."""
    if mine and mine.typed:
        # An answer keeps its place. Any other edit goes in before the lesson's new version.
        return theirs if has_changed and not is_exercise(theirs.cell) else mine
    if stray:
        return Part(stray.cell, theirs.slot, True, stray.placed)
    if mine is None:
        return theirs if has_changed else None  # the learner deleted it
    if fingerprint(mine.cell) == fingerprint(theirs.cell):
        theirs.cell = mine.cell  # with the learner's outputs
    return theirs


def arranged(
    old: list[Part], holders: dict[str | None, Part], aside: set[Part], order: list[str | None]
) -> list[Part]:
    """A learner's cell goes after the one that it followed, or before its new version."""
    parts = [holders[slot] for slot in order if slot in holders]
    place = 0
    for part in old:
        if part.cell["source"] == SET_ASIDE:  # by an earlier update
            place = len(parts)
        holder = holders.get(part.slot)
        place = parts.index(holder) if holder else place
        if part.typed and part not in aside and part is not holder:
            parts.insert(place, part)
            place += 1
        place += holder is not None
    return parts


def weave(first: list, second: list) -> list:
    """The first list, with what only the second holds put in after its neighbour there."""
    place = 0
    for each in second:
        if each not in first:
            first.insert(place, each)
        place = first.index(each) + 1
    return first


def note(theirs: Cell) -> Cell:
    if is_exercise(theirs):
        return markdown(f"{STARTER}\n\n````python\n{theirs['source']}\n````")
    return markdown(EDITED)


def section(old: list[Part], aside: set[Part], newest: Fingerprints) -> list[Cell]:
    """The cells set aside, in their old order, among just the old statements that they need."""
    needed = {need for part in aside for each in part.placed for need in walk_back(each.sources)}
    cells: list[Cell] = []
    for part, below in pairwise(old + old[-1:]):
        if part in aside:
            cells.append(own(part, newest))
        elif lines := [each.statement.text for each in part.placed if each in needed]:
            cells.append(markdown("\n".join([OLD_CODE, "", *lines])) | CODE)
        elif below in aside and is_exercise(below.cell) and part.cell["cell_type"] == "markdown":
            cells.append(markdown(part.cell["source"]))  # the question
    return [markdown(SET_ASIDE), *cells] if cells else []


def own(part: Part, newest: Fingerprints) -> Cell:
    """A cell that is now the learner's alone gives up the id of the lesson's."""
    is_taken = part.slot in newest or id_of(part.cell) in newest
    return part.cell | {"id": text_fingerprint(part.cell)} if is_taken else part.cell


def markdown(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text}
