"""Follow a lesson down to one of its cells, with the reader's texts, and make that cell's names.

A statement is run once for each version of what it depends on, and its plain results are saved.
The build does that for the lesson as written, so pandas and long runs stay behind.
"""

import ast
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from copy import deepcopy
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from gdlib.running import FAILURES, HISTORY, Budget, Printed, execute, explain

from ..notebook import Placed, Scope, walk_back
from .script import UNCHANGED, CodeCell, Edits, Place, Script, as_plain_data

Names = dict[str, Any]
Texts = dict[str, str]  # what the reader has put in each cell that they changed, by its name

LINES, SECONDS = 3_000_000, 15  # after either, a while loop is taken to be endless


def copy_of(names: Names, used: set[str]) -> Names:
    """Names that code can change freely. The lesson's functions look theirs up in the copy."""
    copy = dict(names)
    for name, value in names.items():
        if isinstance(value, FunctionType) and value.__globals__ is names:
            parts = value.__name__, value.__defaults__, value.__closure__
            copy[name] = FunctionType(value.__code__, copy, *parts)
            copy[name].__kwdefaults__ = value.__kwdefaults__
        elif name in used:
            with suppress(Exception):  # a module cannot be copied
                copy[name] = deepcopy(value)
    return copy


def only_defines(placed: Placed) -> bool:
    return placed.statement.is_import or placed.statement.is_definition


@contextmanager
def guarded(names: Names, edits: Edits) -> Iterator[None]:
    """Stop the reader's endless loop, and undo a slip such as `np.random.seed = 0`."""
    modules = [each for each in [np.random, *names.values()] if isinstance(each, ModuleType)]
    before = {module: dict(vars(module)) for module in modules if edits}
    # Watching makes training twice as slow, and a for loop ends by itself.
    may_hang = any("while" in text for _, text in edits)
    try:
        with Budget(LINES, SECONDS) if may_hang else nullcontext():
            yield
    finally:
        for module, attributes in before.items():
            vars(module).update(attributes)


class Replay:
    def __init__(self, script: Script, names: Names) -> None:
        self.script, self.names, self.scope = script, names, Scope()
        self.edits: dict[Placed, Edits] = {}
        self.trouble = ""  # the first error in the reader's code above

    def add(self, cell: CodeCell, text: str | None = None) -> list[Placed]:
        """Take this cell to be next, as the reader has it. Nothing is run."""
        own = frozenset([] if text is None else [(cell.name, text)])
        added = []
        for statement in cell.statements(text):
            added.append(placed := self.scope.add(statement, cell))
            if isinstance(statement.node, ast.ClassDef):  # its objects get any method added later
                placed.needs_later |= statement.sets
            self.edits[placed] = own.union(*(self.edits[each] for each in placed.sources.values()))
        return added

    def down_to(self, last: CodeCell, texts: Texts) -> list[Placed]:
        """Add the cells above, and then this one, whose statements are returned."""
        cells = list(self.script.cells.values())
        for cell in cells[: cells.index(last)]:
            self.add(cell, texts.get(cell.name) if cell.hands_on else None)
        return self.add(last, texts.get(last.name))

    def place(self, placed: Placed) -> Place:
        return placed.cell.id, placed.statement.lines, placed.statement.text, self.edits[placed]

    def saved(self, placed: Placed) -> dict[str, bytes]:
        return self.script.results.get(self.place(placed), {})

    def to_run(self, sources: dict[str, Placed]) -> set[Placed]:
        """The statements behind these names whose results are not saved."""
        return set(walk_back(sources, lambda name, placed: name in self.saved(placed)))

    def above(self, own: list[Placed]) -> list[Placed]:
        return [placed for placed in self.scope.placed if placed not in own]

    def needs(self, own: list[Placed]) -> set[Placed]:
        """The statements above these that must be run for them."""
        sources = {name: p for each in own for name, p in each.sources.items() if p not in own}
        needed = self.to_run(sources)
        # Objects share their parts, so `cost.backward()` is also needed for `m.grad`.
        objects = {placed for placed in needed if not only_defines(placed)}
        for placed in self.above(own):
            further = self.to_run(dict.fromkeys(placed.statement.changes, placed))
            needed |= further if further & objects else set()
        return needed

    def uses(self, own: list[Placed]) -> list[str]:
        """The reader's cells that these depend on. One that is no exercise may set any name."""
        behind = walk_back({str(placed.order): placed for placed in {*own, *self.needs(own)}})
        cells = {p.cell for p in self.scope.placed if p in behind or not p.cell.check}
        return sorted(cell.name for cell in cells if cell.hands_on)

    def catch_up(self, own: list[Placed]) -> None:
        """Make the names as they stand above these statements."""
        needed = self.needs(own)
        for placed in self.above(own):
            if placed in needed or only_defines(placed):
                self.run_above(placed)
            else:
                for name, data in self.saved(placed).items():
                    if data != UNCHANGED:
                        self.names[name] = pickle.loads(data)

    def run_above(self, placed: Placed) -> None:
        """An answer runs on a copy, and hands on only the names that its starter sets."""
        statement = placed.statement
        names = copy_of(self.names, set(placed.sources)) if placed.cell.check else self.names
        try:
            with Printed():
                self.run(placed, names)
        except FAILURES as error:  # as in a notebook, it stops no other cell
            if self.edits[placed] and not self.trouble:
                self.trouble = f"It runs on your code above, which fails. {explain(error)}"
        for name in (statement.sets | statement.changes) & names.keys():
            self.names[name] = names[name]

    def run(self, placed: Placed, names: Names) -> Any:
        """Run a statement, and save what it leaves. Return its value."""
        statement, earlier = placed.statement, dict(names)
        before = {name: as_plain_data(names.get(name)) for name in placed.sources}
        with guarded(names, self.edits[placed]):
            value = execute(statement.text, names)
        changed = {name for name in names if names[name] is not earlier.get(name)} - {HISTORY}
        touched = statement.changes if placed.cell.check else changed.union(before)
        left = sorted((statement.sets | touched) & names.keys())
        after = {name: as_plain_data(names[name]) for name in left}
        self.script.results[self.place(placed)] = {
            name: UNCHANGED if data == before.get(name) else data
            for name, data in after.items()
            if data
        }
        return value
