"""`fit` against scikit-learn and the textbook loop: python benchmarks/fitting.py"""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge
from timing import fastest

import gdlib


def made_up(rows, columns):
    rng = np.random.default_rng(rows + columns)
    X = (rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))) * rng.uniform(1, 9, columns)
    return X + 50, X @ rng.normal(size=columns) + rng.normal(size=rows)


def textbook(X, y, steps):
    weights = np.zeros(X.shape[1])
    for _ in range(steps):
        weights = weights - 1e-6 * 2 / len(y) * (X.T @ (X @ weights - y))


def compare(name, X, y):
    ours, ridge, plain = fastest(
        partial(gdlib.fit, X, y),
        partial(Ridge(alpha=0).fit, X, y),
        partial(LinearRegression().fit, X, y),
    )
    tracemalloc.start()
    gdlib.fit(X, y)
    memory = tracemalloc.get_traced_memory()[1] / (8 * X.size)
    tracemalloc.stop()
    print(f"| {name} | {ridge / ours:.1f} | {plain / ours:.1f} | {memory:.2f} |")


def main():
    print("| Input | × `Ridge(alpha=0)` | × `LinearRegression` | Extra memory ÷ X |")
    print("|---|---|---|---|")
    for rows, columns in (
        (10**6, 20),
        (5 * 10**6, 2),
        (10**5, 100),
        (20_000, 400),
        (1000, 5),
        (30, 1),
    ):
        X, y = made_up(rows, columns)
        compare(f"{rows:,} × {columns}", X, y)
    X, y = made_up(20_000, 400)
    compare("20,000 × 400, each column like the last", X + 5 * np.roll(X, 1, axis=1), y)
    X, y = made_up(10**6, 20)
    compare("1,000,000 × 20, DataFrame", pd.DataFrame(X), pd.Series(y))
    compare("1,000,000 × 20, DataFrame with integers", pd.DataFrame(X).astype({3: int}), y)
    compare("1,000,000 × 20, a perfect fit", X, X.sum(axis=1))
    compare("1,000,000 × 20, far from zero", X + 1e6, y)

    (ours,) = fastest(partial(gdlib.fit, X, y))
    (loop,) = fastest(partial(textbook, X, y, 300), turns=1)
    print(f"\n1,000,000 × 20: {loop / ours:.0f} times as fast as 300 textbook steps.")
    x, y = made_up(30, 1)
    X = gdlib.models.with_ones(x)
    fit, descend, loop = fastest(
        partial(gdlib.fit, x, y, standardize=False, learning_rate=1e-6, steps=10_000),
        lambda: gdlib.descend(
            lambda w: 2 / len(y) * (X.T @ (X @ w - y)), [0, 0], learning_rate=1e-6, steps=10_000
        ),
        partial(textbook, X, y, 10_000),
    )
    print(f"30 rows, time ÷ a textbook step: fit {fit / loop:.1f}, descend {descend / loop:.1f}.")


if __name__ == "__main__":
    main()
