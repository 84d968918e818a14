"""Edits of how a line stores its result, and of where the line stands."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from ..source import Line, Program, enclosing, end_of, loops_round, names_in, parsed
from .kinds import Kind, Odds, Splice
from .site import Site, name_of
from .vocabulary import SYMBOLS, scope_at

LIKELY, POSSIBLE, RARE = Odds.LIKELY, Odds.POSSIBLE, Odds.RARE


class Move(NamedTuple):
    at: int  # the line to point at
    program: Program  # after the move
    kind: Kind
    odds: Odds
    part: str = ""


def stores(site: Site) -> Iterator[Splice]:
    node = site.node
    match node:
        case ast.Assign(targets=[target], value=value) if not isinstance(target, ast.Tuple):
            name = site.text(target)
            kind = Kind.FORGETS if site.scope.in_loop else Kind.REPLACES
            if site.text(value).startswith("-") and isinstance(target, ast.Name):
                kind = Kind.EQUALS_MINUS if "=-" in site.typed.replace(" ", "") else kind
            if not isinstance(target, ast.Name) or name in site.scope.names:
                for symbol, odds in ("+", LIKELY), ("-", POSSIBLE), ("*", POSSIBLE):
                    new = f"{name} = {name} {symbol} {site.held(value)}"
                    yield site.becomes(new, kind, odds, target, f"{symbol}=")
                new = f"{name}.append({site.text(value)})"
                yield site.becomes(new, kind, POSSIBLE, target)
            elif isinstance(value, ast.Name | ast.Subscript) and not site.scope.in_loop:
                yield site.becomes(
                    f"{name} = 0 * {site.held(value)}", Kind.WRONG_PART, RARE, family="0"
                )
            if name_of(value) in ("append", "shuffle", "sort"):
                yield site.becomes(site.text(value), Kind.STORES_NONE, LIKELY, value.func)  # type: ignore[attr-defined]
        case ast.Assign(targets=[ast.Tuple(elts=names) as target]) if not site.scope.in_loop:
            yield site.becomes(f"{site.text(target)} = {'0, ' * len(names)}", Kind.WRONG_PART, RARE)
        case ast.AugAssign(target=target, op=op, value=value) if type(op) in SYMBOLS:
            name, old, amount = site.text(target), SYMBOLS[type(op)], site.held(value)
            yield site.becomes(
                f"{name} = {name} {old} {amount}", Kind.IN_PLACE, LIKELY, target, "new"
            )
            yield site.becomes(f"{name} = {amount}", Kind.BUILDS_ON, POSSIBLE, target, "=")
            new = f"{name}.append({site.text(value)})"
            yield site.becomes(new, Kind.ADDS_FOR_APPEND, POSSIBLE, f"{old}=")
            for new in "+-*/":
                is_sign = {old, new} == {"+", "-"}
                kind, odds = (Kind.ADDS_OR_TAKES, LIKELY) if is_sign else (Kind.OPERATOR, POSSIBLE)
                yield site.becomes(
                    f"{name} {new}= {amount}", kind, odds, f"{old}=", f"{old}= {new}="
                )
        case ast.Expr(value=ast.Compare(ops=[ast.Eq()])):
            yield site.becomes(site.line.replace("==", "=", 1), Kind.DOUBLE_EQUALS, LIKELY)
        case ast.Expr(value=value) if name_of(value) != "print":
            for name in site.scope.names:
                odds = LIKELY if name in names_in(value) else RARE
                yield site.becomes(f"{name} = {site.text()}", Kind.NOT_STORED, odds, family="keep")
        case ast.Break() | ast.Continue():
            other = "continue" if isinstance(node, ast.Break) else "break"
            yield site.becomes(other, Kind.BREAK_OR_CONTINUE, LIKELY)
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Break):
        yield site.becomes("pass", Kind.EXTRA_LINE, POSSIBLE)


def moves(program: Program) -> Iterator[Move]:
    for at, line in enumerate(program):
        if line.depth and not line.opens("else", "elif", "def") and "print(" not in line.text:
            yield from shifts(program, at)
            if not line.opens("return", "for", "while"):
                yield from jumps(program, at)
        if line.text.endswith(":") and (line.opens("for", "while") or loops_round(program, at)):
            yield from updates(program, at)


def updates(program: Program, head: int) -> Iterator[Move]:
    """End a block of a loop with a new line, which resets, counts up or renews a name."""
    loop = [head, *loops_round(program, head)][-1]
    end, depth = end_of(program, head), program[head].depth + 1
    before = scope_at(program, loop)
    tested = ast.walk(parsed(program[head].text))
    values = [ast.unparse(node) for node in tested if isinstance(node, ast.Call | ast.Subscript)]
    for name in before.names[len(before.inputs) :]:
        for value in "0", f"{name} + 1", *scope_at(program, end - 1).names, *values:
            line = Line(depth, f"{name} = {value}", program[head].quote)
            odds = (
                POSSIBLE if value in ("0", f"{name} + 1") or value in program[head].text else RARE
            )
            yield Move(head, (*program[:end], line, *program[end:]), Kind.NOT_UPDATED, odds, name)


def shifted(lines: Program, by: int) -> Program:
    return tuple(Line(line.depth + by, line.text, line.quote) for line in lines)


def shifts(program: Program, at: int) -> Iterator[Move]:
    """Indent a line, alone or with those after it, or take the rest of its block out a level."""
    depth, head = program[at].depth, enclosing(program, at)[0]
    last = end_of(program, head)
    if depth > 1 and at > head + 1:
        new = program[:at] + shifted(program[at:last], -1) + program[last:]
        yield Move(at, new, kind_of_move(program, at, new, at), LIKELY)
    end = at
    while program[at - 1].depth > depth and end < last:
        end = end_of(program, end)
        new = program[:at] + shifted(program[at:end], 1) + program[end:]
        yield Move(at, new, kind_of_move(program, at, new, at), LIKELY)


def jumps(program: Program, at: int) -> Iterator[Move]:
    """Carry a line, with the block that it opens, to another place in its function."""
    end, top = end_of(program, at), enclosing(program, at)[-1]
    rest = program[:at] + program[end:]
    for place in range(top + 1, end_of(rest, top)):
        above = rest[place - 1]
        deepest = above.depth + above.text.endswith(":")
        for depth in range(max(rest[place].depth, 1), deepest + 1):
            new = rest[:place] + shifted(program[at:end], depth - program[at].depth) + rest[place:]
            if place != at:
                yield Move(at, new, kind_of_move(program, at, new, place), POSSIBLE)


def kind_of_move(old: Program, at: int, new: Program, to: int) -> Kind:
    before, after = len(loops_round(old, at)), len(loops_round(new, to))
    if after > before:
        return Kind.OUTSIDE_LOOP
    if after < before:
        return (
            Kind.RETURN_IN_LOOP
            if isinstance(parsed(old[at].text), ast.Return)
            else Kind.INSIDE_LOOP
        )
    return Kind.ORDER if old[at].depth == new[to].depth else Kind.INDENTATION
