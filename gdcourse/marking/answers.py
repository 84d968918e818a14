"""Find each check of an exercise in a learner's notebook, and the code above it that matters."""

import ast
from collections.abc import Iterable
from itertools import groupby

from ..notebook import CHECKED, Placed, Scope, walk_back
from ..notebook.statements import statements
from .site_lessons import Lesson
from .uploads import CodeCells


def followed(cells: CodeCells) -> tuple[Scope, dict[Placed, int]]:
    """Each statement in its place, with a number that is equal for equal code on equal inputs."""
    scope, fingerprints = Scope(), dict[Placed, int]()
    for number, (_, source) in enumerate(cells):
        for statement in statements(source):
            step = scope.add(statement, number)
            inputs = frozenset((name, fingerprints[each]) for name, each in step.sources.items())
            fingerprints[step] = hash((statement.plain, inputs))
    return scope, fingerprints


def stored_values(lesson: Lesson) -> dict[tuple[str, int], bytes]:
    """The lesson's data as the build worked it out, by its name and the code that made it."""
    cells = list(lesson.script.cells.values())
    scope, fingerprints = followed([(cell.id, cell.code) for cell in cells])
    stored, latest = {}, dict[str, Placed]()
    for step in scope.placed:
        statement = step.statement
        latest |= dict.fromkeys(statement.sets | statement.changes, step)
        place = cells[step.cell].id, statement.lines, statement.text, frozenset[tuple[str, str]]()
        for name, data in lesson.script.results.get(place, {}).items():
            # A Tensor is made again: a copy would not be part of its graph.
            if data and name in latest and b"gdlib.autograd" not in data:
                stored[name, fingerprints[latest[name]]] = data
    return stored


def checks(step: Placed) -> list[str]:
    return CHECKED.findall(step.statement.plain)


def bare_check(step: Placed) -> str:
    """The call alone, even of `print(gdlib.check(...))`, so that its value is the feedback."""
    if isinstance(step.statement.node, ast.Expr | ast.Assign):
        for part in ast.walk(step.statement.node):
            if isinstance(part, ast.Call) and ast.unparse(part.func).endswith("check"):
                return ast.unparse(part)
    return step.statement.text


class LearnersCopy:
    def __init__(self, cells: CodeCells, lesson: Lesson) -> None:
        self.cells, self.lesson, self.stored = cells, lesson, stored_values(lesson)
        self.scope, self.fingerprints = followed(cells)
        starters = {cell.id for cell in lesson.exercises.values()}
        given = {id: source for id, source in lesson.cells if id not in starters}
        lines = {each.plain for source in given.values() for each in statements(source)}
        self.own = {  # what is in an exercise's cell, or in one that the learner added
            step
            for step in self.scope.placed
            if cells[step.cell][0] in starters
            or (cells[step.cell][0] not in given and step.statement.plain not in lines)
        }

    def checks_of(self, key: str) -> list[Placed]:
        return [step for step in self.scope.placed if key in checks(step)]

    def with_check_line(self, line: str) -> "LearnersCopy":
        """With the lesson's line put back, at the end of the last cell to set its answer."""
        names = statements(line)[0].needs
        setters = [s for s in self.own if s.statement.sets & names and not s.statement.is_import]
        cells = list(self.cells)
        if setters:
            last = max(step.cell for step in setters)
            cells[last] = cells[last][0], f"{cells[last][1]}\n{line}"
        return LearnersCopy(cells, self.lesson)

    def stored_value(self, name: str, step: Placed) -> bytes | None:
        return self.stored.get((name, self.fingerprints[step]))

    def with_needs(self, steps: Iterable[Placed]) -> set[Placed]:
        return {
            each for step in steps for each in [step, *walk_back(step.sources, self.stored_value)]
        }

    def with_neighbours(self, needed: set[Placed], check: Placed) -> set[Placed]:
        """With the lines that could alter the answer unseen: by an alias, or `cost.backward()`."""
        cells, found = {step.cell for step in needed & self.own}, set(needed)
        made = {source for step in needed for source in step.sources.values()}
        data = {s for s in made if not (s.statement.is_import or s.statement.is_definition)}
        objects = data & needed  # the lesson's own lines have had their effect on what is stored
        for step in self.scope.placed[: check.order]:
            if checks(step):
                continue
            if step in self.own:
                is_near = step.cell in cells or "seed(" in step.statement.plain
                if is_near or data.intersection(step.sources.values()):
                    found.add(step)
                    data.add(step)
            elif objects.intersection(step.sources.values()):
                objects.add(step)
                if step.statement.changes:
                    found.add(step)
        return self.with_needs(found)

    def program(self, steps: set[Placed], check: Placed) -> list[tuple[str, bool]]:
        """The text of each cell to run before the check, and whether any is the learner's own."""
        lines = {step: [step.statement.text] for step in steps - {check}}
        for step in steps:
            for name, source in step.sources.items():
                if source not in steps:
                    line = f"{name} = _stored({name!r}, {self.fingerprints[source]})"
                    lines[source] = [*{*lines.get(source, ()), line}]
        # A check tells the lesson's function from the learner's by whether its cell has a check.
        for step in filter(checks, self.scope.placed):
            lines.setdefault(step, [f"# {step.statement.plain!r}"])
        ordered = [step for step in self.scope.placed if step in lines]
        cells = [list(cell) for _, cell in groupby(ordered, lambda step: step.cell)]
        return [
            ("\n".join(line for step in cell for line in lines[step]), bool(self.own & {*cell}))
            for cell in cells
        ]

    def code_of(self, needed: set[Placed], check: Placed) -> str:
        """What the learner wrote for it, in Python's own layout and so without comments."""
        own = [step.statement for step in self.scope.placed if step in needed & self.own - {check}]
        texts = [each.plain for each in own if not each.is_import] or [check.statement.plain]
        return "\n".join(texts) if check.statement.node else ""
