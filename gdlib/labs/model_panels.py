"""Panels for `training_lab`. Each takes one of the reader's functions of the weights."""

from collections.abc import Callable

import numpy as np

from ..descent import Array
from ..plots import (
    CLASS_COLOURS,
    Axis,
    Marks,
    Note,
    Panel,
    area_inside,
    blank,
    class_dots,
    confusion_counts,
    confusion_panel,
    contour,
    gallery,
    gallery_panel,
    grid,
    key,
    padded,
)
from ..training import Training, on_arrays
from .controls import Slider
from .own_code import own_model
from .recipes.training import Extra

SIDE = 36  # points along each side of the grid on which a boundary is found


def own_logits(logits: Callable) -> Callable:
    function = on_arrays(own_model(logits, "logits function", "weights, X"))

    def call(weights: object, X: Array) -> Array:
        z = np.asarray(function(weights, X), dtype=float)
        if z.ndim != 2 or len(z) != len(X) or z.shape[1] < 2:
            raise ValueError(f"Give each row a logit for each class, not shape {z.shape} in all.")
        return z

    return call


def boundary(logits: Callable) -> Extra:
    """Where each class wins, darker where it wins by more. For two features."""
    logits = own_logits(logits)

    def make(X: Array, y: Array) -> Panel:
        if X.shape[1:] != (2,):
            raise ValueError(f"A boundary needs two features, but X has shape {X.shape}.")
        limits = [padded(column) for column in X.T]
        points, dots = grid(limits, SIDE).reshape(-1, 2), []
        panel = Panel("the boundary", Axis("x₁", *limits[0]), Axis("x₂", *limits[1]), is_map=True)
        for k in np.unique(y).astype(int):
            dots.append(mark := class_dots(X[y == k], k, most=200))
            panel.fixed.append(key(f"class {k}", mark.shape, mark.colour, 8))

        def paint(run: Training, epoch: int) -> Marks:
            z = logits(run.path[epoch], points).T.reshape(-1, SIDE, SIDE)
            marks: Marks = []
            for k, own in enumerate(z):
                behind = np.delete(z, k, axis=0).max(axis=0) - own
                for lead in 0, 2:  # a lead of 2 in the logits is odds of 7 to 1
                    area = contour(behind, -lead, limits)
                    marks.append(area_inside(area, CLASS_COLOURS[k % 6], 0, opacity=0.15))
            return marks + dots

        panel.paint = paint
        return panel

    return Extra(make, logits=logits)


def mistakes(logits: Callable) -> Extra:
    """The 8 × 8 digits that it gets most wrong or, for other rows, the confusion matrix."""
    logits = own_logits(logits)

    def make(X: Array, y: Array) -> Panel:
        are_digits = X.shape[1:] == (64,)
        panel = gallery_panel("worst mistakes: label → guess", 3, 4)
        if not are_digits:
            panel = confusion_panel(range(int(y.max()) + 1))

        def paint(run: Training, epoch: int) -> Marks:
            X, y = run.validation or run.data
            z, labels = logits(run.path[epoch], X), y.astype(int)
            guesses = z.argmax(axis=1)
            if not are_digits:
                return confusion_counts(panel, labels, guesses)
            behind = z.max(axis=1) - z[np.arange(len(z)), labels]
            worst = [row for row in np.argsort(-behind)[:12] if guesses[row] != labels[row]]
            captions = [f"{labels[row]} → {guesses[row]}" for row in worst]
            return gallery(panel, X[worst] / X.max(), captions)

        panel.paint = paint
        return panel

    return Extra(make, logits=logits)


def samples(invent: Callable) -> Extra:
    """Twelve results of `invent(weights, temperature, rng)`, with a slider for the temperature."""
    invent = on_arrays(own_model(invent, "invent function", "weights, temperature, rng"))
    temperature = Slider("temperature", 1.0, [k / 10 for k in range(1, 31)], keeps_run=True)

    def paint(run: Training, epoch: int) -> Marks:
        notes: Marks = []
        for k in range(12):
            # Each place keeps its own random numbers, so only the model changes what is there.
            word = str(invent(run.path[epoch], temperature.value, np.random.default_rng(k)))
            notes.append(Note(word[:18], 0.9 - 0.16 * (k // 2), 0.27 + 0.46 * (k % 2)))
        return notes

    return Extra(lambda X, y: Panel("samples", blank(), blank(), paint=paint), [temperature])
