"""Boxes and arrows: a network, and the graph of a calculation."""

from typing import Any

import numpy as np

from ..plots import COST_SCALE, GREY, Marks, Panel, Picture, blank, line_through
from ..training import number, whole_number

Place = tuple[float, float]
INPUT, WORKED_OUT = COST_SCALE[0], COST_SCALE[3]


def arrow(panel: Panel, start: Place, end: Place, label: str) -> Marks:
    """From one box to another. The label, halfway, points the way."""
    middle = np.add(start, end) / 2
    return [line_through([start, end], GREY, 1.5), panel.label(f"{label} ▸", middle)]


def subscript(k: int) -> str:
    return str(k).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def signed(value: Any) -> str:
    """With a true minus sign."""
    return number(float(value)).replace("-", "−") if np.isfinite(value) else "undefined"


def network(units: int) -> Picture:
    """One feature, a hidden layer and a prediction, with the weight on each link."""
    units = whole_number(units, "units")
    panel = Panel("", blank(-0.1, 2.25), blank(-units / 2, units / 2))
    for k in range(1, units + 1):
        j, place = subscript(k), (1, (units + 1) / 2 - k)
        panel.fixed += arrow(panel, (0, 0), place, f"× a{j}") + arrow(
            panel, place, (2, 0), f"× m{j}"
        )
        panel.fixed.append(panel.label(f"h{j} = tanh(a{j}x + c{j})", place, WORKED_OUT))
    panel.fixed += [panel.label("x", (0, 0), INPUT), panel.label("ŷ = sum + b", (2, 0), INPUT)]
    alt = (
        f"A diagram of the network. x feeds {units} hidden units, each with its own a and c. Each "
        f"unit feeds the prediction through its own m, and b is added: {3 * units + 1} weights."
    )
    return Picture([panel], alt)


def places(nodes: list) -> dict[Any, Place]:
    """Each node lies one column left of the first to use it, below any that got there before."""
    column = {nodes[-1]: 0}
    for node in reversed(nodes):
        for source, _ in node.links:
            column[source] = min(column.get(source, 0), column[node] - 1)
    where: dict[Any, Place] = {}
    for node in sorted(nodes, key=lambda node: not node.links):  # operations take the top row
        taken = sum(across == column[node] for across, _ in where.values())
        where[node] = (column[node], -taken)
    return where


def graph(nodes: dict[str, Any]) -> Picture:
    """Nodes by name, the result last: each value, and the slope on each link."""
    names = {node: name for name, node in nodes.items()}
    history = list(nodes.values())[-1].history
    where = places(history)
    left, bottom = np.min(list(where.values()), axis=0)
    panel = Panel("", blank(left - 0.3, 0.3), blank(bottom - 0.35, 0.35), width=(1 - left) / 3)
    alt = "The graph of a calculation."
    for node in history:
        name, value = names.get(node, "node"), signed(node.value)
        colour = WORKED_OUT if node.links else INPUT
        panel.fixed.append(panel.label(f"{name}\n{value}", where[node], colour))
        alt += f" {name} is {value}."
        for source, slope in node.links:
            panel.fixed += arrow(panel, where[source], where[node], signed(slope))
            alt += f" It moves {signed(slope)} per {names.get(source, 'node')}."
    return Picture([panel], alt)
