"""What the labs for classifiers share: two standardized features, and a colour for each class."""

from typing import Any

import numpy as np

from ..descent import Array
from ..models import with_ones
from ..plots import CLASS_COLOURS, Axis, Marks, Panel, area_inside, class_dots, key, padded, region
from ..training import features_and_classes

ODDS = [55 / 45, 65 / 35, 75 / 25, 85 / 15, 95 / 5]  # over each rival, at which a shade deepens


class Classes:
    """`X` ends in ones, and `y` is each row's place in `kinds`."""

    def __init__(self, X: Any, classes: Any, count: int) -> None:
        data, self.kinds = features_and_classes(X, classes)
        if len(self.kinds) != count or len(data.names) != 3:
            raise ValueError(f"This lab needs two feature columns and exactly {count} classes.")
        self.names = data.names[:2]
        self.X, self.y = with_ones(data.standardized()[:, :2]), data.rows()[:, 2].copy()
        axes = [Axis(f"{self.names[j]} (standardized)", *padded(self.X[:, j])) for j in (0, 1)]
        self.panel = Panel("deeper shade: surer of the class", axes[0], axes[1], width=1.5)
        self.dots = []  # they stand still, but are drawn over the shading
        for k, kind in enumerate(self.kinds):
            dots = class_dots(self.X[self.y == k, :2], k, most=200, opacity=1, rim=True, size=5.5)
            self.dots.append(dots)
            self.panel.fixed.append(key(kind, dots.shape, dots.colour, 8))

    def shading(self, weights: Array) -> Marks:
        """Where each class is ahead. `weights` has a row for each class."""
        marks: Marks = []
        for k, colour in enumerate(CLASS_COLOURS[: len(weights)]):
            ahead = weights[k] - np.delete(weights, k, axis=0)  # of each rival's logit
            for odds in ODDS:
                surer = region(self.panel, *(ahead - [0, 0, np.log(odds)]))
                marks.append(area_inside(surer, colour, 0, opacity=0.06))
        return marks

    def accuracy(self, predicted: Any) -> list[str]:
        wrong = (predicted != self.y).sum()
        return [f"{wrong:,} of {len(self.y):,} wrong", f"accuracy {1 - wrong / len(self.y):.1%}"]
