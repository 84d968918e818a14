"""What a reader waits for, outside the browser: python benchmarks/waiting.py"""

import re
from functools import partial
from pathlib import Path

import nbformat
import numpy as np
from nbclient import NotebookClient
from timing import fastest

import gdlib
from gdlib import models
from gdlib.checks.exercises import EXERCISES


def main():
    for path in sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb")):
        (seconds,) = fastest(NotebookClient(nbformat.read(path, 4)).execute, turns=1)
        print(f"Lesson {re.match('..', path.name)[0]}, with its kernel's start: {seconds:.1f} s")
    answers = [(name, a) for name, e in EXERCISES.items() for a in [e.right, *e.slips.values()]]
    slowest = max(fastest(*(partial(gdlib.check, *answer) for answer in answers), turns=1))
    print(f"Slowest check, over every right answer and slip: {1000 * slowest:.1f} ms")
    x, y = np.random.default_rng(0).normal(size=(2, 1000))
    (seconds,) = fastest(
        lambda: gdlib.check_gradient(
            lambda w: models.network_gradient(w, x, y),
            lambda w: np.mean((y - models.network(w, x)) ** 2),
            models.network_start(4, seed=1),
        )
    )
    print(f"check_gradient on a network with 13 weights and 1,000 rows: {1000 * seconds:.0f} ms")


if __name__ == "__main__":
    main()
