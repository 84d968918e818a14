"""Train any model: shuffle, take a batch, find its gradient, step, and note each epoch's loss."""

from collections.abc import Callable, Iterator
from textwrap import fill
from typing import Any

import numpy as np

from ..autograd import Tensor
from ..descent import Array, Update, take_steps
from ..models import batches
from .diagnosis import Diagnosis
from .differentiation import backpropagate
from .examples import Examples, examples, held_out, require_paired
from .guard import guarded_update, quietly, require_function
from .inputs import require_rate, starting_weights, whole_number
from .packing import Packing, in_form_of, map_arrays, named_arrays
from .progress import follow

ROWS_AT_ONCE = 2048  # so that a big table needs no more memory than a small one


class Training:
    """A run of `train`. `losses` and `validation_losses` hold the start, then each epoch."""

    @quietly
    def __init__(
        self,
        loss: Callable,
        start: Any,
        X: Any,
        y: Any,
        epochs: int,
        learning_rate: float,
        batch_size: int = 32,
        update: Update | None = None,
        validation: Any = None,
        seed: int = 0,
        decay: bool = False,
    ) -> None:
        require_function(loss, "loss", "weights, X, y")
        require_rate(learning_rate)
        self.loss, self.learning_rate, self.decay = loss, learning_rate, decay
        self.start = map_arrays(starting_weights, start)
        self.packing = Packing(self.start)
        self.flat = self.packing.pack(self.start)
        self.rule = guarded_update(update, self.flat.shape)
        self.data = examples(X, y)
        self.validation = None if validation is None else held_out(validation, X)
        rows, self.batch_size = len(self.data[0]), whole_number(batch_size, "batch_size")
        self.seed = whole_number(seed, "seed", least=0)
        self.steps_per_epoch = len(range(0, rows, self.batch_size))
        self.epochs, self.step = whole_number(epochs, "epochs"), 0
        self.sample = np.random.default_rng(0).choice(rows, min(rows, ROWS_AT_ONCE), replace=False)
        self.losses: list[float] = []
        self.validation_losses: list[float] = []
        self.path = [self.start]  # a lab adds each epoch's weights
        self.verdict = ""

        self.unused = backpropagate(
            *self.forward(self.flat, self.data, self.sample[: self.batch_size])
        )
        odd = 53  # a number of rows that no layer's width is likely to share
        require_paired(self.forward(self.flat, self.data, np.arange(odd) % rows)[0], odd)
        if not self.note_losses(self.mean_loss(self.flat, self.data)):
            raise ValueError(
                "The loss at the start is not a finite number. Look for a log of zero, a "
                "division by zero, or an exp of something large."
            )

    @property
    def weights(self) -> Any:
        """The weights as they stand, in the form of the start."""
        return self.packing.unpack(self.flat)

    @property
    def progress(self) -> float:
        """In epochs."""
        return self.step / self.steps_per_epoch

    def forward(self, flat: Array, data: Examples, rows: Any) -> tuple[Tensor, dict]:
        """The loss on some rows, and the weights as the tensors that it was made from."""
        tensors = {
            name: Tensor(flat[span].reshape(shape))
            for name, (span, shape) in self.packing.places.items()
        }
        X, y = data
        return self.loss(in_form_of(self.start, dict(tensors)), X[rows], y[rows]), tensors

    def gradient(self, flat: Array, rows: Array) -> Array:
        result, tensors = self.forward(flat, self.data, rows)
        result.backward()
        return np.concatenate([tensor.grad for tensor in tensors.values()], axis=None)

    def gradient_sizes(self, weights: Any) -> dict[Any, Array]:
        """Each weight's mean absolute gradient over a few batches, so that rows do not cancel."""
        flat, parts = self.packing.pack(weights), np.array_split(self.sample, 4)
        sizes = np.mean([abs(self.gradient(flat, rows)) for rows in parts if len(rows)], axis=0)
        arrays = named_arrays(self.packing.unpack(sizes))
        return {name: array for name, array in arrays.items() if name not in self.unused}

    def loss_by_block(self, flat: Array, data: Examples) -> Iterator[float]:
        """Each block of rows' share of the mean loss."""
        rows = len(data[0])
        for first in range(0, rows, ROWS_AT_ONCE):
            block = np.arange(first, min(first + ROWS_AT_ONCE, rows))  # the loss gets a copy
            yield self.forward(flat, data, block)[0].value.item() * (len(block) / rows)

    def mean_loss(self, flat: Array, data: Examples) -> float:
        return sum(self.loss_by_block(flat, data))

    def note_losses(self, loss: float) -> bool:
        """Add this epoch to the two curves, unless its training loss is no longer a number."""
        if not np.isfinite(loss):
            return False
        if self.validation:
            self.validation_losses.append(self.mean_loss(self.flat, self.validation))
        self.losses.append(loss)
        return True

    def update(self, weights: Array, gradient: Array, rate: float, memory: dict) -> Array:
        if self.decay:
            rate *= 1 - self.progress / self.epochs
        return self.rule(weights, gradient, rate, memory)

    def take_steps(self) -> Iterator["Training"]:
        """Train, pausing after each piece of work. The verdict is there when it ends."""
        rows = batches(len(self.data[0]), self.batch_size, self.seed)
        sound = self.flat  # the last weights whose loss was a number
        for flat in take_steps(
            lambda flat: self.gradient(flat, next(rows)), self.flat, self.learning_rate, self.update
        ):
            self.flat = flat
            self.step += 1
            if self.step % self.steps_per_epoch == 0:
                loss = 0.0
                for share in self.loss_by_block(flat, self.data):
                    loss += share
                    yield self
                if not self.note_losses(loss):
                    break
                sound = self.flat
                if len(self.losses) > self.epochs:
                    break
            yield self
        self.flat = sound
        self.verdict = Diagnosis(self).verdict()
        yield self

    def __repr__(self) -> str:
        return fill(self.verdict, 88)


@quietly
def train(loss: Callable, start: Any, X: Any, y: Any, **settings: Any) -> Training:
    """Train by mini-batch descent on `loss(weights, X, y)`, and say how it went.

    Give `epochs` and `learning_rate`. The other settings are `batch_size=32`, `update` (the step
    rule), `validation=(X, y)`, `seed=0`, and `decay=True` for a rate that falls steadily to 0.
    If it is interrupted, it returns the run so far.
    """
    run = Training(loss, start, X, y, **settings)
    try:
        follow(run)
    except KeyboardInterrupt:
        del run.validation_losses[len(run.losses) :]
        run.verdict = (
            f"Interrupted. It took {run.step:,} of {run.epochs * run.steps_per_epoch:,} steps. "
            "To go on from there, train again with this run's weights as the start."
        )
    return run
