"""One lab of each kind, and ways to read what a lab has drawn."""

import re
from xml.etree import ElementTree

import numpy as np

import gdlib

DAYS, WEATHER = gdlib.load("bananas"), gdlib.load("seattle_weather")
FLIGHTS = gdlib.load("flights")[::9]
BIRDS = gdlib.load("penguins").dropna()
TWO, EASY = BIRDS[BIRDS["species"] != "Gentoo"], BIRDS[BIRDS["species"] != "Chinstrap"]
X, Y = DAYS["bananas"], DAYS["monkeys"]
DAYS_OF = np.array_split(WEATHER[["day_of_year", "temp_max"]].to_numpy(), 2)
MEASURED = BIRDS.iloc[:, [2, 4]].to_numpy()
Z = gdlib.models.with_ones(gdlib.models.standardize(MEASURED))
TRUTH = BIRDS["species"].to_numpy()[:, None] == np.unique(BIRDS["species"])
RULES = {"plain": None, "momentum": gdlib.momentum(), "Adam": gdlib.adam()}


def residuals(w, x, y):
    return y - w[0] * x - w[1]


def gradient(w, x, y):
    return np.array([-2 * np.mean(residuals(w, x, y) * x), -2 * np.mean(residuals(w, x, y))])


def mae(w, x, y):
    return np.mean(np.abs(residuals(w, x, y)))


def ridge(w, x, y):
    return np.mean(residuals(w, x, y) ** 2) + 3 * w[0] ** 2


def loop(start, x, y, learning_rate, steps):
    path = [start]
    for _ in range(steps):
        path.append(path[-1] - learning_rate * gradient(path[-1], x, y))
    return path


def softmax_gradient(W):
    odds = np.exp(Z @ W - (Z @ W).max(axis=1, keepdims=True))
    return Z.T @ (odds / odds.sum(axis=1, keepdims=True) - TRUTH) / len(Z)


def quartic(w):
    return np.sum(w**4 - 4 * w**2 + w)


def quartic_slope(w):
    return 4 * w**3 - 8 * w + 1


def surface(cost=quartic, gradient=quartic_slope, **options):
    usual = {"between": ((-2.4, 2.4), (-2.4, 2.4)), "start": [2, 1.8], "learning_rate": 0.02}
    return gdlib.surface_lab(cost, gradient, **usual | options)


def curve(curve=quartic, derivative=quartic_slope, **options):
    usual = {"between": (-2.3, 2.3), "start": 2, "learning_rate": 0.02}
    return gdlib.curve_lab(curve, derivative, **usual | options)


LABS = {
    "line": lambda: gdlib.lab(X, Y, learning_rate=0.01, start=[1, 1]),
    "many": lambda: gdlib.lab(BIRDS.iloc[:, 2:5], BIRDS["body_mass_g"], standardize=True),
    "mae": lambda: gdlib.lab(X, Y, cost=mae, steps=50),
    "ridge": lambda: gdlib.lab(X, Y, cost=ridge, steps=100),
    "loop": lambda: gdlib.lab(X, Y, loop=loop, steps=100),
    "hand": lambda: gdlib.hand_lab(X, Y),
    "curve": curve,
    "surface": surface,
    "rules": lambda: surface(updates=RULES, rates={"Adam": 0.1}),
    "race": lambda: gdlib.race_lab(FLIGHTS.iloc[:, :3], FLIGHTS["arr_delay"]),
    "boundary": lambda: gdlib.boundary_lab(TWO.iloc[:, [2, 4]], TWO["species"]),
    "separable": lambda: gdlib.boundary_lab(EASY.iloc[:, [3, 4]], EASY["species"]),
    "network": lambda: gdlib.network_lab(WEATHER["day_of_year"], WEATHER["temp_max"]),
    "overfit": lambda: gdlib.overfit_lab(*DAYS_OF[0].T, *DAYS_OF[1].T, steps=500),
    "softmax": lambda: gdlib.softmax_lab(MEASURED, BIRDS["species"], gradient=softmax_gradient),
}


def drawn(lab, panel, shape):
    """The SVG paths of one shape that a browser gets, as fractions of the panel, without rims."""
    found = []
    for path in ElementTree.fromstring(f"<p>{lab.frame().marks[panel]}</p>").iter("path"):
        if path.get("class") == shape:
            units = np.array(re.findall(r"(-?\d+) (-?\d+)", path.get("d")), dtype=float)
            found.append(units / [1000, -1000] + [0, 1])
    return found


def in_units(lab, panel, fractions):
    """For a panel with evenly spaced axes."""
    low, high = np.array(lab.panels[panel].corners[::2])
    return low + fractions * (high - low)


def stars(lab, panel):
    marks = [mark for mark in lab.panels[panel].fixed if getattr(mark, "name", "") == "minimum"]
    return np.reshape([mark.points for mark in marks], (-1, 2))
