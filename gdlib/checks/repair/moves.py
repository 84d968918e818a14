"""Edits of where a line stands, and those that add a line."""

from collections.abc import Iterator

from ..source import (
    Line,
    Program,
    enclosing,
    end_of,
    loops_round,
    own_names,
)
from .kinds import Kind

Move = tuple[Program, Kind, str]  # the program after it, the slip, and a name to mention


def moves(program: Program, at: int) -> Iterator[Move]:
    line = program[at]
    if not line.opens("else", "elif", "pass"):
        yield from shifts(program, at)
        if not (line.opens("return") or line.text.endswith(":")):
            yield from jumps(program, at)
    if line.opens("while") or (line.opens("if", "else") and loops_round(program, at)):
        yield from updates(program, at)


def updates(program: Program, head: int) -> Iterator[Move]:
    """End a block of a loop with a new line, which resets, counts up or renews a name."""
    end, (depth, text, quote) = end_of(program, head), program[head]
    tested = text.removeprefix("if ").split(" <")[0]
    for name in own_names(program[1:head]):
        for value in "0", tested, *(f"{name} + {n}" for n in ["1", *program[0].inputs]):
            line = Line(depth + 1, f"{name} = {value}", quote)
            yield (*program[:end], line, *program[end:]), Kind.NOT_UPDATED, name


def shifted(lines: Program, by: int) -> Program:
    return tuple(Line(line.depth + by, line.text, line.quote) for line in lines)


def shifts(program: Program, at: int) -> Iterator[Move]:
    """Take the rest of a line's block out a level, or indent it, alone or with those after it."""
    depth, head = program[at].depth, enclosing(program, at)[0]
    last = end_of(program, head)
    stretches = [(last, -1)] if depth > 1 and at > head + 1 else []
    if program[at - 1].depth > depth:
        stretches += [(end_of(program, k), 1) for k in range(at, last) if program[k].depth == depth]
    for end, by in stretches:
        yield move(program, at, program[:at] + shifted(program[at:end], by) + program[end:], at)


def jumps(program: Program, at: int) -> Iterator[Move]:
    """Carry a line to another place in its function."""
    top, rest = enclosing(program, at)[-1], program[:at] + program[at + 1 :]
    for place in range(top + 1, end_of(rest, top) + 1):
        above, least = rest[place - 1], rest[place].depth if rest[place:] else 0
        for depth in range(least or 1, above.depth + above.text.endswith(":") + 1):
            line = program[at]._replace(depth=depth)
            yield move(program, at, (*rest[:place], line, *rest[place:]), place)


def move(old: Program, at: int, new: Program, to: int) -> Move:
    before, after = len(loops_round(old, at)), len(loops_round(new, to))
    kind = Kind.ORDER if old[at].depth == new[to].depth else Kind.INDENTATION
    if after > before:
        kind = Kind.OUTSIDE_LOOP
    elif after < before:
        kind = Kind.RETURN_IN_LOOP if old[at].opens("return") else Kind.INSIDE_LOOP
    return new, kind, ""
