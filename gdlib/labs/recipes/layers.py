"""The layers lab: a network of any depth on made-up points, with a picture of every unit."""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from ...autograd import Tensor, cross_entropy
from ...descent import Array, adam, plain
from ...plots import (
    FAINT,
    GREEN,
    GREY,
    INK,
    PURPLE,
    Labelled,
    LogAxis,
    Marks,
    Panel,
    Shape,
    blank,
    boxes,
    grid,
    key,
    line_through,
    pixels,
    sticks,
)
from ...training import Training, patterns
from .. import Choice, Lab, Rate, Slider
from ..model_panels import boundary
from .training import Extra, TrainingLab

ACTIVATIONS = {
    "relu": Tensor.relu,
    "tanh": Tensor.tanh,
    "sigmoid": lambda z: ((z / 2).tanh() + 1) / 2,  # 1 / (1 + exp(-z)), but it cannot overflow
}
RULES = {"adam": adam(), "sgd": plain}
EPOCHS = 200
TILE = 14  # pixels across the picture of a unit
EDGE = 0, TILE / 2  # from its middle to where its weights join it
CROSS = sticks([[0, 0], [0, 1]], [[1, 1], [1, 0]])


class Network:
    def __init__(self, depth: int, width: int, activation: str) -> None:
        self.sizes, self.activation = [2, *[width] * depth, 2], ACTIVATIONS[activation]
        self.layers = range(1, depth + 2)
        self.names = ["in", *map(str, self.layers[:-1]), "out"]

    def start(self, scale: float, seed: int) -> dict[str, Array]:
        """He initialization, times `scale`."""
        rng, weights = np.random.default_rng(seed), {}
        for k, (inputs, units) in enumerate(pairwise(self.sizes), 1):
            weights[f"W{k}"] = scale * np.sqrt(2 / inputs) * rng.normal(size=(inputs, units))
            weights[f"b{k}"] = np.zeros(units)
        return weights

    def outputs(self, weights: dict, X: Any) -> list[Any]:
        """The inputs, each hidden layer's activations, and the logits."""
        found = [Tensor(X)]
        for k in self.layers:
            z = found[-1] @ weights[f"W{k}"] + weights[f"b{k}"]
            found.append(z if k == self.layers[-1] else self.activation(z))
        return found

    def logits(self, weights: dict, X: Array) -> Tensor:
        return self.outputs(weights, X)[-1]


def units_panel(network: Network, X: Array, y: Array) -> Panel:
    """A row of tiles for each layer, joined by the weights. A tile shows one unit's output."""
    sizes = network.sizes
    height = int(TILE * max(1.7 * len(sizes), 0.85 * max(sizes)))  # of a sheet of pixels
    width = int(1.45 * height)
    across, down = min(width // max(sizes), 2 * TILE), height // len(sizes)
    middles = [
        np.array([(width + across * (2 * j + 1 - n), down * (2 * k + 1)) for j in range(n)]) // 2
        for k, n in enumerate(sizes)
    ]
    corners = np.vstack(middles) - TILE // 2
    left, top = corners.T
    paper = boxes(left, left + TILE, top, top + TILE, FAINT)
    points = np.vstack([grid([[-2, 2], [2, -2]], TILE).reshape(-1, 2), X])

    def paint(run: Training, epoch: int) -> Marks:
        weights, sheet = run.path[epoch], np.zeros((height, width))
        outputs = np.hstack([layer.value for layer in network.outputs(weights, points)]).T
        for (x, y), output in zip(corners, outputs[:, : TILE**2], strict=True):
            shades = 0.8 * np.tanh(2 * output / abs(output).max())  # so that faint parts show
            sheet[y : y + TILE, x : x + TILE] = shades.reshape(TILE, TILE)
        links, shading = [], []
        for sign, colour in (1, GREEN), (-1, PURPLE):
            shading += pixels(sign * sheet, colour, 6)
            for k in network.layers:
                inputs, units = np.nonzero(sign * weights[f"W{k}"] > 0.2)
                lines = sticks(middles[k - 1][inputs] + EDGE, middles[k][units] - EDGE)
                links.append(line_through(lines, colour, 1, opacity=0.35))
        dead = np.flatnonzero(~outputs[:-2, TILE**2 :].any(axis=1))  # the last two are logits
        crosses = (corners[dead, None] + TILE * CROSS).reshape(-1, 2)
        return [*links, paper, *shading, line_through(crosses, INK, 1.5)]

    layers = Labelled(
        "layer", height, 0, {down * (k + 0.5): name for k, name in enumerate(network.names)}
    )
    keys: Marks = [key("positive", Shape.AREA, GREEN, 0), key("negative", Shape.AREA, PURPLE, 0)]
    return Panel("the units (× is dead)", blank(0, width), layers, keys, paint, 1.45, is_map=True)


def gradient_panel(network: Network, X: Array, y: Array) -> Panel:
    """The mean size of the gradient for each layer's matrix."""
    places = np.array(network.layers)
    layers = Labelled("layer", 0.4, len(places) + 0.6, {k: network.names[k] for k in places})

    def paint(run: Training, epoch: int) -> Marks:
        gradients = run.gradient_sizes(run.path[epoch])
        sizes = np.array([gradients[f"W{k}"].mean() for k in places])
        zeros = [panel.label("0", (k, 1e-6)) for k in places[sizes == 0]]
        return [boxes(places - 0.3, places + 0.3, 1e-7, sizes.clip(1e-7), GREY, 0.7), *zeros]

    panel = Panel("the gradient's size", layers, LogAxis("size", 1e-7, 10), paint=paint)
    return panel


def layers_lab(
    pattern: str = "spirals",
    depth: int = 2,
    width: int = 8,
    activation: str = "relu",
    scale: float = 1,
    learning_rate: float = 0.02,
    rule: str = "adam",
    seed: int = 1,
) -> Lab:
    """Train a network of `depth` hidden layers on one of `gdlib.pattern`'s sets of points."""
    controls = [
        Choice("data", pattern, patterns.PATTERNS),
        Choice("activation", activation, list(ACTIVATIONS)),
        Choice("rule", rule, list(RULES)),
        Slider("depth", depth, range(7), whole=True),
        Slider("width", width, range(1, 17), whole=True),
        Slider("starting scale", scale, [0, 0.01, 0.03, 0.1, 0.3, 0.5, 1, 2, 3, 5, 10]),
        Slider("seed", seed, range(10), whole=True),
    ]
    for control in controls:
        control.value, control.redraws = control.read(control.value), True

    def recipe() -> tuple:
        pattern, activation, rule, depth, width, scale, seed = (c.value for c in controls)
        network, data = Network(depth, width, activation), patterns.pattern(pattern)
        begin = partial(
            Training,
            lambda weights, X, y: cross_entropy(network.logits(weights, X), y),
            network.start(scale, seed),
            *data,
            EPOCHS,
            learning_rate,
            batch_size=50,
            update=RULES[rule],
            validation=patterns.pattern(pattern, seed=1),
            seed=seed,
        )
        panels = [Extra(partial(make, network)) for make in (units_panel, gradient_panel)]
        return begin, data, [boundary(network.logits), *panels]

    return TrainingLab(recipe, EPOCHS, Rate(learning_rate, 0.001, 3), controls)
