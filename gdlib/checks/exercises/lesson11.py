"""The exercises of lesson 11."""

import numpy as np

from ...models import Array, mse_gradient
from ..exercise import Exercise, Slip
from .common import SHAPES, TABLES


def step_to_keep(misses: list, patience: int) -> int:
    best = 0
    for step in range(len(misses)):
        if misses[step] < misses[best]:
            best = step
        if step - best >= patience:
            break
    return best


def against_the_last(errors: list, patience: int) -> int:
    best = 0
    for step in range(1, len(errors)):
        if errors[step] < errors[step - 1]:
            best = step
        if step - best >= patience:
            break
    return best


def counting_the_start(misses: list, patience: int) -> int:
    """Step 0 is compared with itself, so it uses up one step of the first wait."""
    return 0 if min(misses[:patience]) == misses[0] else step_to_keep(misses, patience)


def ridge_gradient(weights: Array, X: Array, y: Array, strength: float) -> Array:
    residuals = y - X @ weights
    gradient_of_mse = -2 / len(y) * X.T @ residuals
    gradient_of_penalty = 2 * strength * weights
    return gradient_of_mse + gradient_of_penalty


MISSES = [
    ([6.0, 4.0, 5.0, 3.0, 4.5, 5.5, 1.0], 2),
    ([7.5, 8.0, 9.0, 6.5, 7.0, 6.8, 6.6, 2.0], 3),
    ([5.0, 4.2, 4.2, 3.9, 3.0], 1),
    ([9.0, 7.0, 7.5, 6.0, 5.5], 4),
    ([5.0, 4.0, 4.5, 4.6, 4.7, 4.8, 1.0], 2),
    ([2.5, 3.0, 2.7, 1.0], 2),
    ([8.0, 3.5, 3.5, 3.8], 5),
]
# With so few possible answers, a wrong rule can be lucky on a handful of cases.
WOBBLES = np.random.default_rng(0).integers(-3, 4, size=(24, 12))
MISSES += [((10 + np.cumsum(row) / 4).tolist(), 1 + k % 4) for k, row in enumerate(WOBBLES)]


def best_strength(X: Array, y: Array, X_valid: Array, y_valid: Array, strengths: list) -> float:
    errors = []
    for strength in strengths:
        weights = np.zeros(X.shape[1])
        for _ in range(200):
            weights = weights - 0.1 * ridge_gradient(weights, X, y, strength)
        errors.append(np.mean((y_valid - X_valid @ weights) ** 2))
    return strengths[np.argmin(errors)]


def noisy_rows(seed: int) -> tuple[Array, Array, Array, Array]:
    """Training rows and validation rows, few enough to overfit."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(9, 3)).round(1)
    y = (X @ [1, -1, 0.5] + rng.normal(size=9)).round(1)
    return X[:4], y[:4], X[4:], y[4:]


EXERCISES = [
    Exercise(
        3,
        name="choose-a-model",
        method="Give the number of the model with the lowest error on days that it has not seen.",
        slips=[
            Slip("by-training", "Model 2 is best on days that it has seen. Next year is new.", 2),
            Slip("by-gap", "Its two errors are close, but both are high. It underfits.", 1),
            Slip("by-sum", "The training error does not count. Look at new days alone.", 4),
            Slip("miss-for-model", "That is the right model's error. Give its number.", 4.1),
        ],
    ),
    Exercise(
        step_to_keep,
        MISSES,
        name="stop-early",
        slips=[
            Slip(
                "never-stops",
                "That is the best step of the whole list, so your patience never runs out. Stop "
                "looking after `patience` steps with no new best.",
                lambda misses, patience: np.argmin(misses),
            ),
            Slip(
                "miss-for-step",
                "That is the lowest error. Return its step: its position in the list.",
                lambda misses, patience: misses[step_to_keep(misses, patience)],
            ),
            Slip(
                "stop-for-best",
                "That is the step where you give up. Go back to the best one before it.",
                lambda misses, wait: min(step_to_keep(misses, wait) + wait, len(misses) - 1),
            ),
            Slip(
                "too-patient",
                "It waits one step too long. With a patience of 2, the second step in a row with "
                "no new best is the last.",
                lambda misses, patience: step_to_keep(misses, patience + 1),
            ),
            Slip(
                "against-the-last",
                "Each step is compared with the one before it. Compare it with the best so far.",
                against_the_last,
            ),
            Slip(
                "start-counted",
                "Step 0 is counted as a step with no new best, because it does not beat itself. "
                "It is the first best, so the waiting begins at step 1.",
                counting_the_start,
            ),
        ],
    ),
    Exercise(
        ridge_gradient,
        [(*TABLES[0], 0.3), (*TABLES[1], 1.7)],
        slips=[
            Slip(
                "no-penalty",
                "That is the MSE's gradient. The penalty's is missing.",
                lambda w, X, y, s: mse_gradient(w, X, y),
            ),
            Slip(
                "penalty-halved",
                "The slope of w² is 2w. The 2 is missing from the penalty.",
                lambda w, X, y, s: ridge_gradient(w, X, y, s / 2),
            ),
            Slip(
                "penalty-for-gradient",
                "That adds the penalty itself. The gradient needs the penalty's slope, one for "
                "each weight.",
                lambda w, X, y, s: mse_gradient(w, X, y) + s * w @ w,
            ),
            Slip(
                "penalty-summed",
                "Every weight gets the penalty of all. A weight's slope comes from its own "
                "term alone, so there is no sum in it.",
                lambda w, X, y, s: mse_gradient(w, X, y) + 2 * s * w.sum(),
            ),
            Slip(
                "penalty-only",
                "That is the penalty's gradient alone. Add the MSE's.",
                lambda w, X, y, s: 2 * s * w,
            ),
        ],
        errors=SHAPES,
    ),
    Exercise(
        best_strength,
        [(*noisy_rows(seed), [0.3, 0, 1, 0.1, 3]) for seed in range(8)],
        name="tune-penalty",
        slips=[
            Slip(
                "training-error",
                "That is always the weakest penalty. Are the models measured on the rows that they "
                "were trained on, which favour it? Or is `min` taken of the strengths, in place of "
                "their errors?",
                lambda X, y, _, __, strengths: min(strengths),
            ),
            Slip(
                "not-updated",
                "That is always the last strength in the list. Is the lowest error so far stored "
                "each time that it is beaten?",
                lambda *case: case[-1][-1],
            ),
            Slip(
                "position",
                "That is the best strength's position in the list. Return the strength itself.",
                lambda *case: case[-1].index(best_strength(*case)),
            ),
        ],
        errors={"ellipsis": "Finish `ridge_gradient` first, and run its cell."},
    ),
]
