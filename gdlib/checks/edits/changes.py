"""Edits that change or remove something that the learner wrote."""

import ast
from collections.abc import Iterator
from itertools import combinations

from .kinds import Kind, Odds, Splice
from .site import OPTIONS, Site, is_method, name_of, sites_in, subject_of
from .vocabulary import SYMBOLS, is_number

LIKELY, POSSIBLE, RARE = Odds.LIKELY, Odds.POSSIBLE, Odds.RARE
OPERATORS = {
    ("+", "-"): (Kind.SIGN, LIKELY),
    ("-", "+"): (Kind.SIGN, LIKELY),
    ("*", "/"): (Kind.OPERATOR, LIKELY),
    ("/", "*"): (Kind.OPERATOR, LIKELY),
    ("//", "/"): (Kind.FLOOR_DIVISION, LIKELY),
    ("^", "**"): (Kind.CARET, LIKELY),
    ("*", "@"): (Kind.MATRIX_PRODUCT, LIKELY),
    ("@", "*"): (Kind.MATRIX_PRODUCT, LIKELY),
    ("*", "**"): (Kind.OPERATOR, POSSIBLE),
    ("**", "*"): (Kind.OPERATOR, POSSIBLE),
    ("+", "*"): (Kind.OPERATOR, POSSIBLE),
    ("*", "+"): (Kind.OPERATOR, POSSIBLE),
}
BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "@": 2, "%": 2, "**": 3}
COMPARISONS = "<", "<=", ">", ">=", "==", "!="
LOOKALIKES = [
    ("sum", "mean", "median", "std", "var", "max", "min"),
    ("abs", "sqrt", "square", "exp", "log", "log10", "log2", "tanh", "tan", "sign"),
    ("zeros", "ones"),
    ("zeros_like", "ones_like"),
    ("append", "extend"),
    ("any", "all"),
    ("max", "maximum", "minimum", "argmax", "argmin"),
    ("permutation", "shuffle", "choice", "integers"),
    ("uniform", "normal", "integers"),
    ("column_stack", "vstack", "hstack"),
    ("dot", "multiply", "outer"),
]


def changes(site: Site) -> Iterator[Splice]:
    node = site.node
    match node:
        case ast.BinOp() if type(node.op) in SYMBOLS:
            yield from arithmetic(site)
        case ast.UnaryOp(op=ast.USub()):
            yield site.becomes(site.text(node.operand), Kind.SIGN, LIKELY, family="no minus")
        case ast.UnaryOp(op=ast.Not() | ast.Invert()):
            yield site.becomes(site.text(node.operand), Kind.OPPOSITE, LIKELY)
        case ast.Constant(value=bool()):
            yield site.becomes(str(not node.value), Kind.OPPOSITE, LIKELY, family="not")
        case ast.Constant() if is_number(node):
            yield from numbers(site)
        case ast.Name():
            yield from names(site)
        case ast.Compare() | ast.BoolOp():
            yield from conditions(site)
        case ast.Call():
            yield from calls(site)
            yield from options(site)
            yield from swaps(site, node.args)
        case ast.Tuple() | ast.List():
            yield from swaps(site, node.elts)
            if getattr(site.parents[0], "iter", None) is node:
                yield site.becomes(f"zip(*{site.held()})", Kind.NO_ZIP, LIKELY)
            for name in site.scope.unused if all(map(is_number, node.elts)) else ():
                yield site.becomes(name, Kind.FIXED_NUMBER, LIKELY)
        case ast.Slice(lower=None, upper=ast.expr() as end):
            yield other_side(site, f"{site.text(end)}:")
        case ast.Slice(lower=ast.expr() as end, upper=None):
            yield other_side(site, f":{site.text(end)}")
        case ast.Subscript(ctx=ast.Load()):
            yield site.becomes(site.text(node.value), Kind.INDEX, POSSIBLE, family="no index")
            for method in site.vocabulary.methods:
                yield site.becomes(site.text(node.value) + method, Kind.WRONG_NAME, POSSIBLE)
        case ast.Attribute() if getattr(site.parents[0], "func", None) is not node:
            kind = Kind.TRANSPOSE if node.attr == "T" else Kind.WRONG_NAME
            yield site.becomes(site.text(node.value), kind, LIKELY)
            for other in site.vocabulary.attributes:
                new = f"{site.held(node.value)}.{other}"
                yield site.becomes(new, Kind.WRONG_NAME, LIKELY, family=f"{node.attr} {other}")


def other_side(site: Site, new: str) -> Splice:
    node, part = site.node, site.text(site.parents[0])
    return Splice(
        node.col_offset, node.end_col_offset, new, Kind.INDEX, LIKELY, part, family="other side"
    )


def arithmetic(site: Site) -> Iterator[Splice]:
    node = site.node
    left, old, right = site.held(node.left), SYMBOLS[type(node.op)], site.held(node.right)
    joint = site.line.index(f" {old} ", node.left.end_col_offset)
    head, tail = site.line[node.col_offset : joint], site.line[joint + 1 : node.end_col_offset]
    for new in "+", "-", "*", "/", "**", "@":
        if new != old and (new not in ("**", "@") or (old, new) in OPERATORS):
            kind, odds = OPERATORS.get((old, new), (Kind.OPERATOR, RARE))
            part = node if kind is Kind.MATRIX_PRODUCT else tail
            yield site.becomes(f"{left} {new} {right}", kind, odds, part, f"{old} {new}")
            if BINDING.get(old) != BINDING.get(new):  # typed in its place, it groups differently
                yield retyped(joint + 1, old, new, kind, odds, tail)
    if old not in ("+", "*"):
        yield site.becomes(f"{right} {old} {left}", Kind.WRONG_WAY_ROUND, LIKELY, family=old)
    if old == "**":
        yield site.becomes(left, Kind.POWER, LIKELY, family="no power")
        yield site.becomes(f"abs{left}", Kind.POWER, POSSIBLE)
        return
    if old == "-":
        yield retyped(joint + 1, old, f"* {old}", Kind.OPERATOR, POSSIBLE, tail)
    for kept, dropped, part in (left, node.right, tail), (right, node.left, f"{head} {old}"):
        is_count = name_of(dropped) == "len" or site.text(dropped) == "n"
        kind = Kind.EXTRA_COUNT if is_count and old == "/" else Kind.EXTRA_PART
        odds = LIKELY if is_count or is_number(dropped) else POSSIBLE
        yield site.becomes(kept, kind, odds, part, f"no {part}")


def retyped(at: int, old: str, new: str, kind: Kind, odds: Odds, part: str) -> Splice:
    return Splice(at, at + len(old), new, kind, odds, part, family=f"typed {old} {new}")


def numbers(site: Site) -> Iterator[Splice]:
    old, parent = site.node.value, site.parents[0]
    if isinstance(parent, ast.Subscript) and old in (0, 1):
        yield site.becomes(str(1 - old), Kind.INDEX, LIKELY, parent, f"{site.text(parent.value)}[]")
    is_power = isinstance(getattr(parent, "op", None), ast.Pow) and parent.right is site.node
    kind, part = (Kind.POWER, parent) if is_power else (Kind.NUMBER, None)
    near = [old + 1, old - 1, 0, 1] if isinstance(old, int) else [2 * old, old / 2, 1 - old]
    known = site.vocabulary.numbers
    for new in dict.fromkeys([*known, *near, 10 * old, old / 10, 0.5]):
        if new != old:
            odds = POSSIBLE if new in (*known, *near) else RARE
            if new in known and old not in (*known, 0, 1, 2):
                odds = LIKELY
            yield site.becomes(repr(new), kind, odds, part, f"{old} {new}")
    if isinstance(parent, ast.Assign | ast.Tuple):
        yield site.becomes("np.inf", Kind.FIRST_BEST, POSSIBLE)
    for name in site.scope.names:
        odds = LIKELY if name in site.scope.unused else RARE
        yield site.becomes(name, Kind.FIXED_NUMBER, odds, family=f"{old} {name}")
    for name in site.vocabulary.arrays if isinstance(old, int) and old > 1 else ():
        yield site.becomes(f"len({name})", Kind.FIXED_NUMBER, POSSIBLE, family=f"{old} len {name}")


def names(site: Site) -> Iterator[Splice]:
    old, parent, callables = site.node.id, site.parents[0], site.vocabulary.callables
    if getattr(parent, "func", None) is site.node:
        others, kind = callables if old in callables else (), Kind.WRONG_FUNCTION
    elif isinstance(site.node.ctx, ast.Store):
        others, kind = site.scope.names + site.scope.awaited, Kind.STORED_ELSEWHERE
    else:
        others = () if old in ("np", "math") else site.scope.names
        kind = Kind.WRONG_NAME if old in site.scope.names else Kind.OUTSIDE_NAME
    for path in site.scope.lists if kind is Kind.WRONG_NAME and site.scope.in_loop else ():
        yield site.becomes(f"{path}[-1]", kind, POSSIBLE, family=f"{old} {path}[-1]")
    for new in others:
        if new != old and (new in callables) == (kind is Kind.WRONG_FUNCTION):
            odds = LIKELY if new in site.scope.unused else POSSIBLE
            yield site.becomes(new, kind, odds, family=f"{old} {new}")
            if kind is Kind.WRONG_NAME:  # the rest of a renaming that begins where the name is set
                yield site.becomes(
                    new, Kind.STORED_ELSEWHERE, Odds.ONLY_TOGETHER, family=f"{old} {new}"
                )
            if new in site.line and kind is Kind.WRONG_NAME:
                exchange = " and ".join(sorted([old, new]))
                yield site.becomes(new, Kind.SWAPPED, Odds.ONLY_TOGETHER, site.line, exchange)


def conditions(site: Site) -> Iterator[Splice]:
    node = site.node
    if isinstance(node, ast.BoolOp):
        word = " or " if isinstance(node.op, ast.And) else " and "
        yield site.becomes(word.join(map(site.held, node.values)), Kind.AND_OR, LIKELY)
    else:
        for left, right in zip([node.left, *node.comparators], node.comparators, strict=False):
            old = site.line[left.end_col_offset : right.col_offset].strip("() ")
            start = site.line.index(old, left.end_col_offset)
            for new in COMPARISONS:
                family = f"turned {len(old)} {len(new)} {old[0] == new[0]}"
                yield Splice(
                    start,
                    start + len(old),
                    new,
                    Kind.COMPARISON,
                    LIKELY,
                    site.text(),
                    family=family,
                )
    yield site.becomes(f"not {site.held()}", Kind.OPPOSITE, POSSIBLE)


def calls(site: Site) -> Iterator[Splice]:
    node, old, subject = site.node, name_of(site.node), subject_of(site.node)
    arguments = site.line[node.func.end_col_offset : node.end_col_offset]
    owner = site.held(subject) if is_method(node) else "np"
    for new in dict.fromkeys(new for group in LOOKALIKES if old in group for new in group):
        is_known = any(new in used for used in site.vocabulary.functions + site.vocabulary.methods)
        kind, odds, part = Kind.WRONG_FUNCTION, POSSIBLE if is_known else RARE, node.func
        if old.replace("max", "min") == new.replace("max", "min"):
            odds = LIKELY
        if {old, new} == {"sum", "mean"}:
            kind, odds, part = (
                Kind.SUM_FOR_MEAN if old == "sum" else Kind.MEAN_FOR_SUM,
                LIKELY,
                node,
            )
        if new != old:
            yield site.becomes(f"{owner}.{new}{arguments}", kind, odds, part, f"{old} {new}")
    if subject is None:
        return
    if old in ("round", "int", "floor"):
        yield site.becomes(site.text(subject), Kind.ROUNDED, LIKELY, node.func, "exact")
    elif old in ("std", "stdev") and not node.keywords:
        yield site.becomes(f"np.std({site.text(subject)}, ddof=1)", Kind.DDOF, POSSIBLE)
    if old != "range":
        yield site.becomes(site.text(subject), Kind.EXTRA_PART, POSSIBLE, node.func, f"no {old}")
    if old == "len":
        yield site.becomes(f"np.sum({site.text(subject)})", Kind.COUNT, POSSIBLE)


def options(site: Site) -> Iterator[Splice]:
    node, name = site.node, name_of(site.node)
    given = [site.text(argument) for argument in [*node.args, *node.keywords]]

    def call_with(arguments: list[str], kind: Kind, family: str) -> Splice:
        return site.becomes(
            f"{site.text(node.func)}({', '.join(arguments)})", kind, LIKELY, None, family
        )

    wanted = []
    if name in ("sum", "mean", "std", "var", "max", "min", "append", "concatenate"):
        wanted += [("axis=0", Kind.AXIS), ("axis=1", Kind.AXIS), ("keepdims=True", Kind.NOT_FLAT)]
    if name in ("std", "var"):
        wanted += [("ddof=1", Kind.DDOF)]
    if name in ("array", "zeros_like", "asarray"):
        wanted += [("dtype=float", Kind.WHOLE_NUMBERS)]
    if name == "choice":
        wanted += [("replace=False", Kind.NO_OPTION)]
    for option, kind in wanted:
        if option.partition("=")[0] not in [keyword.arg for keyword in node.keywords]:
            yield call_with([*given, option], kind, option)
    for keyword in node.keywords:
        rest = [argument for argument in given if argument != site.text(keyword)]
        yield call_with(rest, OPTIONS.get(keyword.arg, Kind.EXTRA_PART), f"no {keyword.arg}")
    if len(node.args) > 1 and (
        name in site.vocabulary.callables or name.endswith(("array", "stack", "append"))
    ):
        new = f"{site.text(node.func)}([{given[0]}, {given[1]}], {', '.join(given[2:])})"
        yield site.becomes(new, Kind.NO_LIST, LIKELY, node.func)
    if name == "range" and len(given) == 2:
        yield call_with([f"{given[1]} - ({given[0]})"], Kind.RANGE, "")
    if name == "range" and len(given) == 3:
        yield call_with(given[:2], Kind.RANGE, "")
    for step in site.scope.inputs if name == "range" and len(given) < 3 else ():
        yield call_with([*["0", *given][-2:], step], Kind.RANGE, "")


def exchanges(statement: Site) -> Iterator[Splice]:
    """Swap two calls or entries that are in different parts of a line."""
    nodes = [site.node for site in sites_in(statement)]
    parts = [node for node in nodes if isinstance(node, ast.Call | ast.Subscript)]
    for a, b in combinations(sorted(parts, key=lambda node: node.col_offset)[:8], 2):
        if (a.end_col_offset or 0) < b.col_offset and type(a) is type(b):
            yield swapped(statement, a, b, POSSIBLE, statement.line)


def swapped(site: Site, a: ast.expr, b: ast.expr, odds: Odds, part: str) -> Splice:
    new = site.text(b) + site.line[a.end_col_offset : b.col_offset] + site.text(a)
    return Splice(a.col_offset, b.end_col_offset or 0, new, Kind.SWAPPED, odds, part)


def swaps(site: Site, items: list[ast.expr]) -> Iterator[Splice]:
    for a, b in combinations(items[:5], 2):
        yield swapped(site, a, b, LIKELY, site.text())
    if len(items) == 3:
        for turn in 1, 2:
            new = ", ".join(map(site.text, items[turn:] + items[:turn]))
            start, end = items[0].col_offset, items[2].end_col_offset or 0
            yield Splice(start, end, new, Kind.SWAPPED, POSSIBLE, site.text())
