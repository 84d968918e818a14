"""Update rules: how one gradient becomes one step.

A rule returns the new weights. `memory` is a dict that starts empty on every run,
where a rule keeps whatever it needs from earlier steps.
"""

from collections.abc import Callable

import numpy as np

from .inputs import Array

Update = Callable[[Array, Array, float, dict], Array]


def plain(weights: Array, gradient: Array, learning_rate: float, memory: dict) -> Array:
    """Step against the gradient."""
    return weights - learning_rate * gradient


def momentum(beta: float = 0.9) -> Update:
    """Keep the fraction `beta` of the last step's velocity (Polyak, 1964)."""
    require_fractions(beta)

    def update(weights: Array, gradient: Array, learning_rate: float, memory: dict) -> Array:
        memory["velocity"] = beta * memory.get("velocity", 0) + gradient
        return weights - learning_rate * memory["velocity"]

    return update if beta else plain


def adam(beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8) -> Update:
    """Divide each weight's average gradient by its typical size (Kingma and Ba, 2015)."""
    require_fractions(beta1, beta2)

    def update(weights: Array, gradient: Array, learning_rate: float, memory: dict) -> Array:
        t = memory["t"] = memory.get("t", 0) + 1
        memory["mean"] = beta1 * memory.get("mean", 0) + (1 - beta1) * gradient
        memory["square"] = beta2 * memory.get("square", 0) + (1 - beta2) * gradient**2
        # Both averages began at 0, so at first they are too small by these factors.
        mean, square = memory["mean"] / (1 - beta1**t), memory["square"] / (1 - beta2**t)
        return weights - learning_rate * mean / (np.sqrt(square) + epsilon)

    return update


def require_fractions(*betas: float) -> None:
    if not all(0 <= beta < 1 for beta in betas):
        raise ValueError(
            "A beta is the fraction of the past that is kept, so it must be at least 0 "
            "and less than 1. Try 0.9."
        )
