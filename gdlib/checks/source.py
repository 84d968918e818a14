"""Find the text of the learner's own code: the answer, and its helpers in the same cell."""

import ast
import linecache
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from ..running import nodes_of, outside_names, quoted


class Line(NamedTuple):
    """One statement, or the head of a block, in a standard spelling."""

    depth: int
    text: str
    quote: str  # as the learner typed it

    def opens(self, *keywords: str) -> bool:
        return self.text.split(" ")[0].rstrip(":") in keywords

    @property
    def reads(self) -> list[str]:
        return names_in(parsed(self.text))

    @property
    def inputs(self) -> list[str]:
        return [node.arg for node in ast.walk(parsed(self.text)) if isinstance(node, ast.arg)]

    @property
    def sets(self) -> list[str]:
        return names_in(parsed(self.text), ast.Store)


Program = tuple[Line, ...]  # the answer's def, and then its helpers'


def enclosing(program: Program, at: int) -> list[int]:
    """The heads of the blocks round line `at`, from the inside out."""
    heads, depth = [], program[at].depth
    for above in reversed(range(at)):
        if program[above].depth < depth:
            heads.append(above)
            depth = program[above].depth
    return heads


def loops_round(program: Program, at: int) -> list[int]:
    return [head for head in enclosing(program, at) if program[head].opens("for", "while")]


def end_of(program: Program, at: int) -> int:
    """The first line past line `at` and the block that it opens."""
    later = range(at + 1, len(program))
    return next((k for k in later if program[k].depth <= program[at].depth), len(program))


@lru_cache(4096)
def parsed(text: str) -> Any:
    """One line's tree. The head of a block gets an empty body."""
    try:
        return ast.parse(text.replace("elif ", "if   ") + " pass" * text.endswith(":")).body[0]
    except SyntaxError:  # else, try and the like cannot stand alone
        return ast.Pass(col_offset=0, end_col_offset=len(text))


def rewritten(text: str, tree: ast.AST) -> str:
    """The line `text`, as its changed tree now spells it."""
    if isinstance(tree, ast.Pass):
        return text
    return "el" * text.startswith("elif ") + ast.unparse(tree).split("\n")[0]


@lru_cache(4096)
def names_in(tree: ast.AST, use: type = ast.Load) -> list[str]:
    return [n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)]


def name_of(call: Any) -> str:
    """The last word before a call's brackets: mean, for each of np.mean(x) and x.mean()."""
    function = getattr(call, "func", None)
    return getattr(function, "attr", getattr(function, "id", ""))


def own_names(program: Program) -> list[str]:
    """The inputs, and the other names that the code sets."""
    names = [name for line in program for name in line.inputs + line.sets]
    return [name for name in dict.fromkeys(names) if name != "_"]


@lru_cache(64)
def unread_names(program: Program) -> list[str]:
    read = {name for line in program for name in line.reads}
    return [name for name in own_names(program) if name not in read]


def file_of(function: Any) -> str | None:
    return function.__code__.co_filename if isinstance(function, FunctionType) else None


def program_of(answer: Any) -> Program:
    """The learner's code, or nothing if its text cannot be found."""
    if not (file := file_of(answer)):
        return ()
    text = "".join(linecache.getlines(file, answer.__globals__))
    own = [(answer.__code__.co_name.replace("<lambda>", "_answer"), answer)]
    for _, function in own:
        helpers = outside_names(function).items()
        own += [pair for pair in helpers if file_of(pair[1]) == file and pair not in own]
    defs = [lines_of(text, function.__code__, name) for name, function in own]
    return sum(defs, ()) if defs[0] else ()


def defines(node: Any, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        return (node.name, node.lineno) == (code.co_name, code.co_firstlineno)
    if not isinstance(node, ast.Lambda) or code.co_name != "<lambda>":
        return False
    body = node.body  # one line can hold several lambdas
    place = body.lineno, body.end_lineno, body.col_offset, body.end_col_offset
    return place in code.co_positions()


@lru_cache(256)
def lines_of(text: str, code: CodeType, name: str) -> Program:
    node: Any = next((node for node in nodes_of.__wrapped__(text) if defines(node, code)), None)
    if node is None:
        return ()
    for inner in ast.walk(node):
        if isinstance(inner, ast.FunctionDef) and ast.get_docstring(inner):
            inner.body[0] = ast.copy_location(ast.Pass(), inner.body[0])
        elif isinstance(inner, ast.arg):
            inner.annotation = None
    head = Line(0, f"def {name}({ast.unparse(node.args)}):", quoted(text, node))
    if isinstance(node, ast.Lambda):
        return head, Line(1, f"return {ast.unparse(node.body)}", quoted(text, node.body))
    standard = ast.unparse(node)
    pairs = zip(ast.walk(ast.parse(standard).body[0]), ast.walk(node), strict=False)
    quotes = {new.lineno: quoted(text, old) for new, old in pairs if isinstance(new, ast.stmt)}
    return head, *(
        Line((len(line) - len(line.lstrip())) // 4, line.strip(), quotes.get(k, line.strip()))
        for k, line in enumerate(standard.split("\n"), 1)
        if line and k > 1
    )
