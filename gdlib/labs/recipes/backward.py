"""The lab that takes the backward pass through a formula one link at a time."""

import ast
from typing import Any

import numpy as np

from ...autograd import Tensor, add, divide, multiply, newest_first, power, subtract
from ...pictures.diagrams import INPUT, WORKED_OUT, places, signed, subscript
from ...plots import GREY, ORANGE, PAPER, Marks, Panel, blank, line_through
from ...training import Run, quietly
from .. import Lab, Scene, read_number, values_of, weight_slider, whole_slider

OPERATORS: dict[type, tuple] = {
    ast.Add: ("+", add),
    ast.Sub: ("−", subtract),
    ast.Mult: ("×", multiply),
    ast.Div: ("/", divide),
    ast.Pow: ("**", power),
}
MOST_OPERATIONS = 6  # more do not fit on a screen
FORM = "Write it with numbers, the names given, + - * / **, exp(x), log(x), tanh(x) and relu(x)."


class Graph:
    """A formula worked out on tensors. The links are in the order of the backward pass."""

    def __init__(self, formula: str, values: dict[str, float]) -> None:
        self.inputs = {name: Tensor(value) for name, value in values.items()}
        self.names = {tensor: name for name, tensor in self.inputs.items()}
        self.sums: dict[Tensor, str] = {}  # how each node is worked out
        try:
            self.result = self.node(ast.parse(str(formula).strip(), mode="eval").body)
        except SyntaxError:
            raise ValueError(f"Python cannot read {formula!r}. {FORM}") from None
        if not 0 < len(self.sums) <= MOST_OPERATIONS:
            raise ValueError(f"Give a formula with 1 to {MOST_OPERATIONS} operations on its names.")
        self.names[self.result] = "cost"
        self.nodes = newest_first(self.result)
        self.links: list = [(node, *link) for node in self.nodes for link in node.links]

    def node(self, tree: ast.expr) -> Any:
        """A tensor, or a plain number where no name is involved."""
        match tree:
            case ast.Name(name) if name in self.inputs:
                return self.inputs[name]
            case ast.Constant(int() | float() as value):
                return value
            case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                sign, operation = OPERATORS[type(operator)]
                pattern, parts = f"{{}} {sign} {{}}", [self.node(left), self.node(right)]
            case ast.UnaryOp(ast.USub(), inner):
                pattern, operation, parts = "−{}", Tensor.__neg__, [self.node(inner)]
            case ast.Call(ast.Name("exp" | "log" | "tanh" | "relu" as name), [inner]):
                pattern, operation, parts = name + "({})", getattr(Tensor, name), [self.node(inner)]
            case _:
                raise ValueError(f"This lab cannot work out {ast.unparse(tree)!r}. {FORM}")
        if not any(part in self.names for part in parts):
            return float(operation(*map(Tensor, parts)).value)
        node = operation(*parts)
        self.sums[node] = pattern.format(*(self.names.get(part) or signed(part) for part in parts))
        self.names[node] = f"u{subscript(len(self.sums))}"
        return node

    def backward(self, steps: int) -> tuple[dict[Tensor, Any], str]:
        """The gradients after so many steps, and what the last of those steps did."""
        if not steps:
            return {}, "Forward pass. Each node has its value, but no gradient yet. Take a step."
        gradients: dict[Tensor, Any] = {self.result: 1.0}
        said = "Start. The cost's own gradient is 1."
        for node, source, backward in self.links[: steps - 1]:
            upstream, before = gradients[node], gradients.get(source)
            passed = backward(upstream)
            gradients[source] = (before or 0) + passed
            said = (
                f"From {self.names[node]} to {self.names[source]}. Upstream gradient "
                f"{signed(upstream)} × local slope {signed(backward(1))} = {signed(passed)}."
            )
            if before is not None:
                said += (
                    f" Added to the {signed(before)} already there: {signed(gradients[source])}."
                )
        return gradients, said


def down_the_page(nodes: list[Tensor]) -> dict[Tensor, tuple]:
    """Inputs at the top and the cost at the foot, which fits a phone. Each row shares the width."""
    where = places(nodes[::-1])
    depths = [depth for depth, _ in where.values()]
    return {n: ((0.5 - k) / max(depths.count(depth), 2), -depth) for n, (depth, k) in where.items()}


@quietly
def backward_lab(formula: str, **values: float) -> Lab:
    """Step through the backward pass of `formula`. Give each of its names a value, as m=1."""
    values = {name: read_number(f"value of {name}", value) for name, value in values.items()}
    graph = Graph(formula, values)
    for name, tensor in graph.inputs.items():
        if tensor not in graph.nodes or name in ("step", "cost"):
            raise ValueError(f"{name} is not in the formula, or is the lab's own word. Change it.")
    reach = max(10, 2 * np.abs([*values.values()]).max())
    sliders = [weight_slider(name, value, (-reach, reach)) for name, value in values.items()]
    step = whole_slider("step", 0, range(len(graph.links) + 2))

    def solve() -> Run:
        nonlocal graph
        graph = Graph(formula, {slider.name: slider.value for slider in sliders})
        return Run(values_of(sliders)[None], None, "unfinished", graph.backward(step.value)[1])

    def paint(run: Run, _: int) -> Marks:
        where, gradients = down_the_page(graph.nodes), graph.backward(step.value)[0]
        marks: Marks = []
        for k, (node, source, backward) in enumerate(graph.links, 2):
            ends, is_now = np.array([where[source], where[node]]), k == step.value
            columns, rows = np.ptp(ends, axis=0)
            bend = 0.23 if rows > 1 and not columns else 0  # round the boxes in between
            middle = ends.mean(axis=0) - [bend, 0]
            colour, size = (ORANGE, 5) if is_now else (GREY, 1.5)
            marks.append(line_through([ends[0], middle, ends[1]], colour, size))
            marks.append(panel.label(f"× {signed(backward(1))}", middle, PAPER * is_now))
        for node in graph.nodes:
            title = graph.names[node] + (f" = {graph.sums[node]}" if node.links else "")
            gradient = signed(gradients[node]) if node in gradients else "?"
            text = f"{title} = {signed(node.value)}\ngrad {gradient}"
            marks.append(panel.label(text, where[node], WORKED_OUT if node.links else INPUT))
        return marks

    top = max(height for _, height in down_the_page(graph.nodes).values())
    panel = Panel("", blank(-0.03, 1), blank(-0.4, top + 0.4), paint=paint, is_map=True)
    alt = "A lab with the graph of a formula: each node's value and gradient, and each local slope."
    scene = Scene(
        [panel], solve, lambda *_: [f"step {step.value}", f"cost = {formula}"], alt, sliders
    )
    return Lab(lambda: scene, extras=[step])
