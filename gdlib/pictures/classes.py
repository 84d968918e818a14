"""Pictures of what a classifier sees and says."""

from typing import Any

import numpy as np

from ..plots import Picture, confusion_counts, confusion_panel, gallery, gallery_panel


def digits(pixels: Any, captions: Any = None) -> Picture:
    """Up to 40 rows of 64 pixels, as pictures of 8 × 8. The largest value is the darkest."""
    shades = np.asarray(pixels, dtype=float)
    if shades.shape[-1:] != (64,) or shades.size > 40 * 64:
        raise ValueError(f"Give up to 40 rows of 64 pixels, not shape {shades.shape}.")
    shades = shades.reshape(-1, 64) / shades.max(initial=1)
    words = [] if captions is None else list(map(str, captions))
    if words and len(words) != len(shades):
        raise ValueError(f"There are {len(shades)} digits but {len(words)} captions.")
    # Ten to a row, or five if the captions need the room.
    columns = 10 if max(map(len, words), default=0) <= 3 else 5
    panel = gallery_panel("", max(-(-len(shades) // columns), 1), columns)
    panel.fixed = gallery(panel, shades, words)
    return Picture([panel], f"{len(shades)} handwritten digits. {'; '.join(words)}".strip())


def confusion(labels: Any, guesses: Any) -> Picture:
    """How often each label got each guess."""
    if np.ndim(labels) != 1 or np.shape(labels) != np.shape(guesses) or not len(labels):
        raise ValueError("Give one guess for each label. From logits, take .argmax(axis=1).")
    classes, positions = np.unique(np.append(labels, guesses), return_inverse=True)
    if len(classes) > 30:
        raise ValueError(f"A confusion matrix has room for 30 classes, not {len(classes):,}.")
    truth, guessed = positions.reshape(2, -1)
    panel = confusion_panel(classes.tolist())
    panel.fixed = confusion_counts(panel, truth, guessed)
    right = f"{np.sum(truth == guessed):,} of {len(truth):,} guesses are right"
    return Picture([panel], f"A confusion matrix of {len(classes)} classes: {right}.")
