"""Find the cells that would stop a merged notebook from running, or would undo a correction."""

import ast
import re
from collections.abc import Iterator
from functools import cache

from ..notebook import Placed
from ..notebook.statements import Statement
from .matching import Part, is_exercise, traced

NUMBER = re.compile(r"\b\d[\d.]*(e[-+]?\d+)?")


def conflicts(parts: list[Part], old: list[Part], changed: set[str]) -> Iterator[Part]:
    """The learner's cells that must be set aside, and the lesson's that must come back."""
    holders = {part.slot: part for part in parts}
    for part, placed in zip(parts, traced(parts), strict=True):
        for then, now in zip(part.placed, placed, strict=True):
            for name in then.sources:
                expected, found = history(then, name), history(now, name)
                if part.typed:
                    is_used = name in now.statement.needs | now.needs_later
                    if is_used and not serves(found, expected, part):
                        yield part
                    continue
                for mine in found:
                    if mine.cell.typed and not may_feed(mine, now, name, expected, old, changed):
                        yield mine.cell
                setter = expected[0]
                if not (found and (found[0].cell.typed or stands_in(found[0], setter))):
                    holder = holders.get(setter.cell.slot)
                    if holder is None or holder.typed and changed & {holder.slot, part.slot}:
                        yield holder or setter.cell


def history(user: Placed, name: str) -> list[Placed]:
    """The statement that set a name for this one, and then those that may have changed it."""
    source = user.sources.get(name)
    if source is None:
        return []
    return [source] if name in source.statement.sets else [*history(source, name), source]


def serves(found: list[Placed], expected: list[Placed], user: Part) -> bool:
    """Is a name still what the learner's cell took it for? An answer is about today's data."""
    if found and user.slot and is_exercise(user.cell) and not expected[0].statement.is_definition:
        return True
    return all(any(stands_in(new, old) for new in found) for old in expected)


def may_feed(
    mine: Placed,
    user: Placed,
    name: str,
    expected: list[Placed],
    old: list[Part],
    changed: set[str],
) -> bool:
    """May the learner's statement set or change this name for one of the lesson's?"""
    setter, statement = expected[0], mine.statement
    if is_exercise(mine.cell.cell) and name not in statement.sets:
        return True
    if is_exercise(setter.cell.cell) and (
        mine.cell.slot == setter.cell.slot or statement.is_definition
    ):
        return fills_in(statement, setter, changed)
    # If it did before, and nothing that it replaces was corrected, the learner meant it.
    return changed.isdisjoint(each.cell.slot for each in [mine, *expected]) and any(
        stands_in(user, earlier) and mine.cell in [each.cell for each in history(earlier, name)]
        for part in old
        for earlier in part.placed
    )


def fills_in(answer: Statement, starter: Placed, changed: set[str]) -> bool:
    """Can the lesson go on to use the learner's version of a statement in a starter?"""
    mine, given = answer.node, starter.statement.node
    if isinstance(mine, ast.FunctionDef) and isinstance(given, ast.FunctionDef):
        return required(mine) <= required(given) <= len(mine.args.args)
    is_checked = starter in starter.cell.placed[-1].sources.values()
    is_corrected = starter.cell.slot in changed and answer.plain != starter.statement.plain
    return is_checked or "..." in starter.statement.text or not is_corrected


def stands_in(new: Placed, old: Placed) -> bool:
    """Can code that was written for the old statement use the new one?"""
    return outline(new.statement) >= outline(old.statement)


@cache
def outline(statement: Statement) -> set[object]:
    """What its users rely on: the inputs and results of functions, or else all but the numbers."""
    if statement.is_import:
        return {*statement.sets}
    if not (statement.node and statement.is_definition):
        return {NUMBER.sub("", statement.plain)}
    found: set[object] = {
        "defined",
        *statement.sets,
        *map(ast.dump, getattr(statement.node, "bases", [])),
    }
    for node in ast.walk(statement.node):
        if isinstance(node, ast.FunctionDef):
            returned = [part.value for part in ast.walk(node) if isinstance(part, ast.Return)]
            results = {len(value.elts) if isinstance(value, ast.Tuple) else 1 for value in returned}
            found.add((node.name, required(node), *sorted(results)))
            named = node.args.args[1:]  # the first is given by position, and may be renamed
            found |= {(node.name, place, each.arg) for place, each in enumerate(named)}
    return found


def required(function: ast.FunctionDef) -> int:
    return len(function.args.args) - len(function.args.defaults)
