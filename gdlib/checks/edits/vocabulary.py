"""What edits can draw on: the learner's names, and the pieces of the right answer."""

import ast
import re
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..source import Program, enclosing, inputs_of, loops_round, names_in, parsed, text_of

SYMBOLS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "**",
    ast.MatMult: "@",
    ast.FloorDiv: "//",
    ast.BitXor: "^",
    ast.Mod: "%",
}
LARGEST = 200  # nodes in a formula that is worth writing out further


@dataclass(frozen=True)
class Vocabulary:
    """What holds for a whole answer."""

    callables: tuple[str, ...] = ()  # the lesson's functions, and inputs that are functions
    arrays: tuple[str, ...] = ()  # the inputs that have a length
    counted: tuple[str, ...] = ()  # one of those for each length
    indexes: tuple[str, ...] = ()  # those that hold row numbers
    numbers: tuple[float, ...] = ()  # these and the rest come from the right answer
    functions: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()  # such as ".std(ddof=1)"
    attributes: tuple[str, ...] = ()
    operations: tuple[str, ...] = ()  # such as "/ x.std()"
    pieces: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scope:
    """What holds at one line."""

    inputs: tuple[str, ...]
    names: tuple[str, ...]  # the inputs, and what has been set so far
    unused: tuple[str, ...]  # those that nothing reads
    counters: tuple[str, ...]  # of the loops round this line
    lists: tuple[str, ...]  # those that are appended to
    containers: tuple[str, ...]  # those that entries are picked from
    awaited: tuple[str, ...]  # names that are read later, but not set so far
    in_loop: bool


def scope_at(program: Program, at: int) -> Scope:
    heads = enclosing(program, at)
    inputs = [name for k in heads if program[k].opens("def") for name in inputs_of(program[k])]
    earlier = program[heads[-1] : at]
    stored = [name for line in earlier for name in names_in(parsed(line.text), ast.Store)]
    for loop in ast.walk(parsed(program[at].text)):
        stored += names_in(loop.target, ast.Store) if isinstance(loop, ast.comprehension) else []
    names = distinct([name for name in inputs + stored if name != "_"])
    read = distinct([name for line in program for name in names_in(parsed(line.text))])
    loops, text = loops_round(program, at), text_of(program)
    return Scope(
        inputs=tuple(inputs),
        names=names,
        unused=tuple(name for name in names if name not in read),
        counters=tuple(
            name for k in loops for name in names_in(parsed(program[k].text), ast.Store)
        ),
        lists=tuple(name for name in names if f"{name}.append(" in text),
        containers=tuple(name for name in names if re.search(rf"\b{name}\[", text)),
        awaited=tuple(
            name for name in read if name not in (*names, "np") and f"{name}(" not in text
        ),
        in_loop=bool(loops),
    )


class Substitution(ast.NodeTransformer):
    def __init__(self, meanings: dict[str, ast.expr]) -> None:
        self.meanings = meanings

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.meanings.get(node.id, node)


def is_changed(name: str, program: Program) -> bool:
    """Is this a list or an array that is filled in later?"""
    return any(line.text.startswith((f"{name}[", f"{name}.")) for line in program)


def formulas_in(right: Program, inputs: list[str]) -> list[ast.expr]:
    """The right answer's formulas, written out in terms of the learner's inputs."""
    pairs = zip(inputs_of(right[0]), inputs, strict=False)
    meanings: dict[str, ast.expr] = {theirs: ast.Name(ours, ast.Load()) for theirs, ours in pairs}
    stored = [name for line in right for name in names_in(parsed(line.text), ast.Store)]
    formulas: list[ast.expr] = []
    for line in right[1:]:
        if line.depth == 0:
            break
        statement: Any = deepcopy(parsed(line.text))
        if getattr(statement, "value", None) is None:
            continue
        if formulas and len(list(ast.walk(formulas[-1]))) > LARGEST:
            break
        formulas.append(formula := Substitution(meanings).visit(statement.value))
        if not isinstance(statement, ast.Assign):
            continue
        target = statement.targets[0]
        if (
            isinstance(target, ast.Name)
            and stored.count(target.id) == 1
            and not is_changed(target.id, right)
        ):
            meanings[target.id] = formula
        elif isinstance(target, ast.Tuple) and not isinstance(formula, ast.Tuple):
            for k, name in enumerate(names_in(target, ast.Store)):
                meanings[name] = ast.Subscript(formula, ast.Constant(k), ast.Load())
    return formulas


def vocabulary_of(
    right: Program, inputs: list[str], case: tuple, functions: list[str]
) -> Vocabulary:
    given = dict(zip(inputs, case, strict=False))
    arrays = {name: value for name, value in given.items() if isinstance(value, list | np.ndarray)}
    formulas = formulas_in(right, inputs) if right else []
    nodes = [node for formula in formulas for node in ast.walk(formula)]
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    called = [node.func for node in calls]
    whole = formulas[-1] if formulas else None
    operations = []
    for node in nodes:
        if isinstance(node, ast.BinOp) and type(node.op) in SYMBOLS:
            operations.append(f"{SYMBOLS[type(node.op)]} ({ast.unparse(node.right)})")
            if isinstance(node.op, ast.Add | ast.Sub | ast.Mult):
                symbol = "*" if isinstance(node.op, ast.Mult) else "+"
                operations.append(f"{symbol} ({ast.unparse(node.left)})")
        elif isinstance(node, ast.Compare) and is_number(node.comparators[0]):
            operations.append(ast.unparse(node).removeprefix(ast.unparse(node.left)).strip())
    pieces = [
        n
        for n in nodes
        if isinstance(n, ast.BinOp | ast.Call | ast.Compare | ast.List) and n != whole
    ]
    return Vocabulary(
        callables=distinct([name for name in given if callable(given[name])] + functions),
        arrays=tuple(arrays),
        counted=tuple({len(array): name for name, array in arrays.items()}.values()),
        indexes=tuple(name for name in arrays if getattr(arrays[name], "dtype", None) == "int"),
        numbers=distinct([n.value for n in nodes if is_number(n) and isinstance(n, ast.Constant)]),
        functions=distinct([ast.unparse(call.func) for call in calls if len(call.args) == 1]),
        methods=distinct(
            [
                text[text.index(".") :]
                for text in map(ast.unparse, calls)
                if text.split(".")[0] in arrays
            ]
        ),
        attributes=distinct(
            [n.attr for n in nodes if isinstance(n, ast.Attribute) and n not in called]
        ),
        operations=distinct(operations),
        pieces=distinct(sorted(map(ast.unparse, pieces), key=len)),
    )


def distinct(items: list) -> tuple:
    return tuple(dict.fromkeys(items))


def is_number(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)
