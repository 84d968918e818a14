"""The exercises of lesson 09."""

import numpy as np

from ...models import Array, sigmoid
from ..exercise import Exercise, Rule, Slip, Trap
from .common import BLOWN_UP, SHAPES, TABLES, floats


def safe_loss(scores: Array, y: Array) -> float:
    return np.mean(np.logaddexp(0, scores) - y * scores)


def count_wrong(scores: Array, y: Array) -> int:
    return np.sum((scores > 0) != y)


def penalized_gradient(weights: Array, X: Array, y: Array, strength: float) -> Array:
    residuals = y - sigmoid(X @ weights)
    return -X.T @ residuals / len(y) + 2 * strength * weights


CLASSES = [(weights / 5, X, (y > 3).astype(float)) for weights, X, y in TABLES]

NOT_THE_BEST = (
    "That is not the best fit's answer. Take ten times the steps. If the weights move, they had "
    "not arrived. If they stay, check three things: the column of ones, the sigmoid in the "
    "residuals, and that your loop uses these birds and not the lesson's X and y."
)


EXERCISES = [
    Exercise(
        0.9526,
        name="score-to-probability",
        slips=[
            Slip(
                "other-class",
                "That is the probability of the other class. Mind the minus in exp(-score).",
                0.0474,
            ),
            Slip("score-only", "That is the score. Now pass it through the sigmoid.", 3),
            Slip("percentage", "Give a number between 0 and 1, not a percentage.", 95.26),
            Slip(
                "lost-minus",
                "That is the sigmoid of 1. In the score, a minus times a minus is a plus.",
                0.7311,
            ),
            Slip(
                "no-intercept",
                "That is the sigmoid of 5. The last weight, the intercept, counts too.",
                0.9933,
            ),
        ],
        tolerance=0.01,
    ),
    Exercise(
        safe_loss,
        [(X @ weights, y) for weights, X, y in CLASSES],
        slips=[
            Slip(
                "classes-swapped",
                "The two classes are swapped.",
                lambda scores, y: safe_loss(scores, 1 - y),
            ),
        ],
        traps=[
            Trap(
                "overflow",
                "It fails for a score of 800, whose exponential is too large for a computer. "
                "Use np.logaddexp on the scores.",
                (floats(800, -800, 1), floats(1, 0, 0)),
            ),
            Trap(
                "overflow",
                "A wrong answer with a score of 800 should cost 800. Rounding or clipping the "
                "probability loses that. Use np.logaddexp on the scores.",
                (floats(800, -800, 1), floats(0, 1, 0)),
            ),
        ],
    ),
    Exercise(
        count_wrong,
        [
            (floats(2, -1, 0.3, -4, 1), floats(1, 1, 1, 0, 0)),
            (floats(0.02, -3, 5), floats(0, 0, 1)),
            (floats(-0.03, 0.7, -2, 1.5, 3, -0.6, -5), floats(1, 0, 1, 0, 1, 0, 1)),
            (floats(0.4, -0.2, 6, 0.8), floats(1, 0, 1, 1)),
        ],
        slips=[
            Slip(
                "threshold",
                "A probability of 0.5 is a score of 0, so compare the scores with 0.",
                lambda scores, y: np.sum((scores > 0.5) != y),
            ),
            Slip(
                "counts-right",
                "That counts the right ones.",
                lambda scores, y: np.sum((scores > 0) == y),
            ),
            Slip(
                "one-class-only",
                "That counts only the 0s that were called 1. A 1 can be called 0 too.",
                lambda scores, y: np.sum((scores > 0) > y),
            ),
            Slip(
                "one-class-only",
                "That counts only the 1s that were called 0. A 0 can be called 1 too.",
                lambda scores, y: np.sum((scores > 0) < y),
            ),
            Slip(
                "every-row",
                "That counts every row. Turn each score into a 0 or a 1, and then count only the "
                "rows where that differs from the label.",
                lambda scores, y: len(y),
            ),
        ],
    ),
    Exercise(
        penalized_gradient,
        [(*CLASSES[0], 0.3), (*CLASSES[1], 1.7)],
        slips=[
            Slip(
                "no-penalty",
                "The penalty's gradient is missing.",
                lambda w, X, y, s: penalized_gradient(w, X, y, 0),
            ),
            Slip(
                "penalty-halved",
                "The slope of w² is 2w. The 2 is missing from the penalty.",
                lambda w, X, y, s: penalized_gradient(w, X, y, s / 2),
            ),
            Slip(
                "penalty-for-gradient",
                "That adds the penalty itself. The gradient needs the penalty's slope, one for "
                "each weight.",
                lambda w, X, y, s: penalized_gradient(w, X, y, 0) + s * w @ w,
            ),
            Slip(
                "penalty-only",
                "That is the penalty's gradient alone. Add the log loss's.",
                lambda w, X, y, s: 2 * s * w,
            ),
            Slip(
                "no-sigmoid",
                "The scores are used as if they were probabilities. Apply the sigmoid.",
                lambda w, X, y, s: X.T @ (X @ w - y) / len(y) + 2 * s * w,
            ),
        ],
        errors=SHAPES,
    ),
    Exercise(
        0.68722,
        name="whole-classifier",
        slips=[
            Slip(
                "score-only", "That is the bird's score. Now pass it through the sigmoid.", 0.7872
            ),
            Slip("other-class", "That is the probability that it is female.", 0.3128),
            Slip(
                "certain",
                "No bird is that certain. Is the new one standardized, with the means and "
                "deviations of `sizes`? Are the training rows, and do the steps go downhill?",
                1.0,
            ),
        ],
        rules=[
            Rule("blown-up", BLOWN_UP, lambda p: abs(p) < 1e6),
            Rule("not-arrived", NOT_THE_BEST, lambda p: not 0 <= p <= 1),
        ],
        tolerance=0.004,
    ),
]
