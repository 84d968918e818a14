"""The exercises of lesson 14."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...autograd import Tensor
from ...models import Array
from ..exercise import Exercise, Slip
from .common import floats


def matmul(X: Tensor, W: Tensor) -> Tensor:
    product = X.value @ W.value
    return Tensor(product, [(X, lambda g: g @ W.value.T), (W, lambda g: X.value.T @ g)])


def add_bias(Z: Tensor, b: Tensor) -> Tensor:
    return Tensor(Z.value + b.value, [(Z, lambda g: g), (b, lambda g: g.sum(axis=0))])


def softmax(logits: Array) -> Array:
    e = np.exp(logits - logits.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


def my_cross_entropy(logits: Tensor, one_hot: Array) -> Tensor:
    p = softmax(logits.value)
    given_to_truth = (p * one_hot).sum(axis=1)
    losses = -np.log(given_to_truth)
    return Tensor(losses.mean(), [(logits, lambda g: g * (p - one_hot) / len(p))])


def my_gradients(W: Array, b: Array, X: Array, one_hot: Array) -> tuple[Array, Array]:
    logits = X @ W + b
    upstream = (softmax(logits) - one_hot) / len(X)
    return X.T @ upstream, upstream.sum(axis=0)


def both_ways(result: Any, g: Any, **inputs: Tensor) -> Any:
    """An operation's value, and what its own links give each input for the upstream gradient g."""
    if not isinstance(result, Tensor):
        return result
    seen: dict[str, Any] = {"value": result.value}
    for name, tensor in inputs.items():
        passed = [backward(g) for source, backward in result.links if source is tensor]
        seen[f"gradient for {name}"] = sum(passed) if passed else np.zeros(tensor.shape)
    return seen


def try_product(operation: Callable, X: Any, W: Any, g: Array) -> Any:
    X, W = Tensor(X), Tensor(W)
    return both_ways(operation(X, W), g, X=X, W=W)


def try_sum(operation: Callable, Z: Any, b: Any, g: Array) -> Any:
    Z, b = Tensor(Z), Tensor(b)
    return both_ways(operation(Z, b), g, Z=Z, b=b)


def try_loss(operation: Callable, logits: Any, one_hot: Array, g: float) -> Any:
    logits = Tensor(logits)
    return both_ways(operation(logits, one_hot), np.array(g), logits=logits)


def undivided(logits: Tensor, one_hot: Array) -> Tensor:
    loss = my_cross_entropy(logits, one_hot).value
    return Tensor(loss, [(logits, lambda g: g * (softmax(logits.value) - one_hot))])


WIDE = floats([1, 0, 2], [3, -1, 4])
TALL = floats([2, 1], [0, -3], [4, 1], [-2, 5])
SQUARE = floats([1, 2], [-3, 5])
UPSTREAM = floats([1, 0, 2], [0, 3, -1], [2, 1, 1], [-1, 4, 0])
NOT_A_TENSOR = (
    "The value is right, but an array remembers nothing. Return a Tensor, with its links."
)
INSIDE = {
    "Tensor|sequence": "The inputs are tensors. Their arrays are in `.value`.",
    "not callable": "Each link holds a function of the upstream gradient: `lambda g: ...`.",
}

EXERCISES = [
    Exercise(
        matmul,
        [(TALL, WIDE, UPSTREAM), (SQUARE, TALL[:2], TALL[2:])],
        name="matmul-tensor",
        observe=try_product,
        slips=[Slip("not-a-tensor", NOT_A_TENSOR, lambda X, W: X.value @ W.value)],
        errors={
            "mismatch|broadcast": "X is (rows, features), W is (features, outputs) and g is (rows, "
            "outputs). Each backward function must give its own input's shape.",
            **INSIDE,
        },
        without=["matmul"],
    ),
    Exercise(
        add_bias,
        [(WIDE, floats(10, 20, 30), UPSTREAM[:2]), (TALL, floats(-1, 7), UPSTREAM[:, 1:])],
        observe=try_sum,
        slips=[
            Slip("not-a-tensor", NOT_A_TENSOR, lambda Z, b: Z.value + b.value),
            Slip(
                "not-summed",
                "The gradient for `b` has a row for each example, but it must have the shape of "
                "`b`. Add up the rows.",
                lambda Z, b: Z + b,
            ),
            Slip(
                "mean-for-sum",
                "The rows' gradients are averaged. A bias is used in every row, so they add up.",
                lambda Z, b: Tensor(
                    Z.value + b.value, [(Z, lambda g: g), (b, lambda g: g.mean(0))]
                ),
            ),
        ],
        errors=INSIDE,
    ),
    Exercise(
        my_cross_entropy,
        [(WIDE, np.eye(3)[[2, 0]], 3.0), (TALL, np.eye(2)[[1, 1, 0, 1]], -0.5)],
        name="cross-entropy-tensor",
        observe=try_loss,
        slips=[
            Slip("not-a-tensor", NOT_A_TENSOR, lambda *case: my_cross_entropy(*case).value),
            Slip(
                "sum-for-mean",
                "The loss is right. It is a mean, so its gradient must be divided by the number "
                "of rows.",
                undivided,
            ),
        ],
        errors=INSIDE,
        without=["cross_entropy"],
    ),
    Exercise(
        my_gradients,
        [
            (WIDE / 5, floats(0.5, -1, 0.2), TALL, np.eye(3)[[2, 0, 1, 0]]),
            (TALL / 4, floats(1, -0.3), UPSTREAM.T, np.eye(2)[[1, 1, 0]]),
        ],
        name="species-gradient",
        slips=[
            Slip(
                "no-backward",
                "Both gradients are still 0. Is `.backward()` called on the loss? Does an unbroken "
                "chain of tensors lead to it from those whose `.grad` you read?",
                lambda W, b, *_: (0 * W, 0 * b),
            ),
            Slip(
                "value-for-gradient",
                "Those are the weights themselves. After `.backward()`, a tensor's gradient is in "
                "its `.grad`.",
                lambda W, b, *_: (W, b),
            ),
        ],
        errors={
            "ellipsis": "Finish the three operations above first, and run their cells.",
            "'value'|'grad'": "Wrap `W`, `b` and `X` in tensors, and keep them under names.",
        },
        without=["cross_entropy", "gradient_of"],
        success="Every backward function in that gradient is one that you wrote.",
    ),
]
