"""The exercises of lesson 13."""

from collections.abc import Callable, Sequence
from typing import Any

from ..exercise import Exercise, Slip
from .common import described


class Node:
    """As in the lesson, so that a check can hand nodes to an answer."""

    def __init__(self, value: float, links: Sequence[tuple["Node", float]] = ()) -> None:
        self.value, self.links = value, links
        earlier = [node for source, _ in links for node in source.history]
        self.history: list[Node] = [*dict.fromkeys(earlier), self]


def cube(a: Node) -> Node:
    return Node(a.value**3, [(a, 3 * a.value**2)])


def backward(result: Node) -> dict:
    blame = dict.fromkeys(result.history, 0.0) | {result: 1.0}
    for node in reversed(result.history):
        for source, slope in node.links:
            blame[source] += blame[node] * slope
    return blame


def value_and_slope(operation: Callable, value: float) -> Any:
    a = Node(value)
    result = operation(a)
    if not hasattr(result, "links"):
        return result
    return [result.value, backward(result).get(a, 0)]


def blames(function: Callable, build: Callable) -> Any:
    """The blame on each node of a graph, in the order in which they were made."""
    result = build()
    blame = function(result)
    return [blame.get(node, 0) for node in result.history] if isinstance(blame, dict) else blame


def times(a: Node, b: Node) -> Node:
    return Node(a.value * b.value, [(a, b.value), (b, a.value)])


def cubed_product() -> Node:
    return cube(times(Node(2), Node(-1.5)))


def shared_product() -> Node:
    u = Node(2)
    shared = times(u, Node(3))
    return times(times(shared, u), cube(shared))


def passing(share: Callable) -> Callable:
    """A backward pass that hands `share(blame, node, slope)` along each link."""

    def wrong(result: Node) -> dict:
        blame = dict.fromkeys(result.history, 0.0) | {result: 1.0}
        for node in reversed(result.history):
            for source, slope in node.links:
                blame[source] += share(blame[node], node, slope)
        return blame

    return wrong


EXERCISES = [
    Exercise(
        cube,
        [(5.0,), (-1.5,)],
        name="cube-node",
        observe=value_and_slope,
        errors={"Node": "`a` is a Node. Its number is `a.value`."},
        slips=[
            Slip(
                "not-a-node",
                "That is the right value, but a plain number remembers nothing. Return a Node, "
                "with a link to `a`.",
                lambda a: a.value**3,
            ),
            Slip(
                "no-link",
                "The value is right, but the node has no link to `a`, so no blame can reach it.",
                lambda a: Node(a.value**3),
            ),
            Slip(
                "slope-of-square",
                "The value is a cube's, but the slope is still a square's.",
                lambda a: Node(a.value**3, [(a, 2 * a.value)]),
            ),
            Slip(
                "power-rule",
                "The 3 comes down in front, and the power is lowered by one: to 2, not to 1.",
                lambda a: Node(a.value**3, [(a, 3 * a.value)]),
            ),
        ],
    ),
    Exercise(
        7,
        name="used-twice",
        slips=[
            Slip("one-route", "That is the route through the square. The sum uses u as well.", 6),
            Slip("one-route", "That is the direct route. The square uses u as well.", 1),
            Slip("value-for-blame", "That is the result's value. The blame is its slope.", 12),
            Slip("value-for-slope", "The square's slope is twice u, and not its value, 9.", 10),
        ],
    ),
    Exercise(
        backward,
        [
            (described("cube(times(Node(2), Node(-1.5)))", cubed_product),),
            (described("a graph in which two nodes are each used twice", shared_product),),
        ],
        name="backward-pass",
        observe=blames,
        slips=[
            Slip(
                "one-link-back",
                "The blame goes back one link and stops. Every node must pass it on, from the end "
                "of the history to its start.",
                passing(lambda blame, node, slope: slope * (blame == 1)),
            ),
            Slip(
                "slope-only",
                "Each link passes on its slope alone. By the chain rule, that must be multiplied "
                "by the blame on the node that it leads to.",
                passing(lambda blame, node, slope: slope),
            ),
            Slip(
                "value-for-blame",
                "The slope is multiplied by the node's value. What passes back is its blame.",
                passing(lambda blame, node, slope: node.value * slope),
            ),
        ],
        without=["backward"],
    ),
]
