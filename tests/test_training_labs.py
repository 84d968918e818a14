"""The training lab, its panels and the drawing lab, without a browser."""

import re
from html import unescape

import numpy as np
import pytest
from handwriting import as_text, drawn
from matplotlib.path import Path
from numpy.testing import assert_allclose
from sklearn.metrics import confusion_matrix

import gdlib
from gdlib.autograd import cross_entropy
from gdlib.labs.recipes.drawing import scanned
from gdlib.plots.drawing import Note, Shape
from gdlib.plots.grids import pixels

TABLE = np.random.default_rng(0).permutation(gdlib.load("digits").to_numpy())
PIXELS, DIGITS = TABLE[:, :64] / 16, TABLE[:, 64]
POINTS = gdlib.pattern("rings", rows=60)


def logits(w, X):
    return (X @ w[0] + w[1]).relu() @ w[2]


def loss(w, X, y):
    return cross_entropy(logits(w, X), y)


def start(inputs, units, classes):
    normal = np.random.default_rng(0).normal
    W1, W2 = normal(0, (2 / inputs) ** 0.5, (inputs, units)), normal(0, 0.25, (units, classes))
    return [W1, np.zeros(units), W2]


def guesses(w, X):
    return (np.maximum(X @ w[0] + w[1], 0) @ w[2]).argmax(axis=1)


def rings(*panels, loss=loss, make=gdlib.training_lab, **settings):
    usual = {"epochs": 6, "learning_rate": 0.2} | ({"panels": panels} if panels else {})
    return make(loss, start(2, 8, 2), *POINTS, **usual | settings)


def notes(marks):
    return [mark.text for mark in marks if isinstance(mark, Note)]


def covers(mark, points):
    """How many of an area's loops go round each point."""
    loops = np.split(mark.points, np.flatnonzero(np.isnan(mark.points[:, 0])) + 1)[:-1]
    return sum((Path(loop[:-1]).contains_points(points) for loop in loops), np.zeros(len(points)))


def test_it_waits_at_the_start_and_ends_where_train_does():
    lab, run = rings(), rings(make=gdlib.train)
    assert lab.run.losses == run.losses and lab.verdict == run.verdict
    assert lab.numbers[0] == "epoch 0" and "Not trained yet" in lab.html()
    assert run.verdict in lab.still().caption and lab.numbers[0] == "epoch 0"
    lab.set("epoch", 6)
    assert run.verdict.split(". ")[1] in unescape(lab.html())
    lab.set("learning rate", 0.05)
    assert lab.run.losses == rings(make=gdlib.train, learning_rate=0.05).losses


def test_the_loss_axis_holds_what_is_shown():
    lab = rings(learning_rate=1, epochs=60)
    lab.set("epoch", 60)
    lab.frame()
    assert lab.panels[-1].holds(list(enumerate(lab.run.losses))).all()


def test_the_shading_is_the_models_guess():
    lab = rings(gdlib.panels.boundary(logits))
    lab.set("epoch", 3)
    areas = [mark for mark in lab.picture()[0][0] if mark.shape is Shape.AREA]
    guessed = guesses(rings(make=gdlib.train, epochs=3).weights, POINTS[0])
    assert np.mean(covers(areas[2], POINTS[0]) % 2 == guessed) > 0.95
    assert lab.numbers[-1] == f"training accuracy {np.mean(guessed == POINTS[1]):.1%}"


@pytest.mark.parametrize("features", [64, 60])
def test_the_mistakes_are_those_on_the_validation_rows(features):
    seen, X, y = PIXELS[:200, :features], PIXELS[200:230, :features], DIGITS[200:230]
    panels = [gdlib.panels.mistakes(logits)]
    settings = {"epochs": 6, "learning_rate": 0.3, "validation": (X, y), "panels": panels}
    lab = gdlib.training_lab(loss, start(features, 16, 10), seen, DIGITS[:200], **settings)
    lab.set("epoch", 6)
    guessed, shown = guesses(lab.run.weights, X), notes(lab.picture()[0][0])
    wrong = [f"{a} → {b}" for a, b in zip(y, guessed, strict=True) if a != b]
    counts = [str(n) for n in confusion_matrix(y, guessed).flat if n]
    assert wrong and (sorted(shown) == sorted(wrong) if features == 64 else shown == counts)


def test_the_temperature_changes_the_samples_and_keeps_the_run():
    lab = rings(gdlib.panels.samples(lambda w, temperature, rng: f"<{temperature}>"))
    run = lab.run
    lab.set("temperature", 0.5)
    assert lab.html().count("&lt;0.5&gt;") == 12 and lab.run is run


def endless(w, temperature, rng):
    while True:
        pass


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: rings(loss=lambda w, X, y: ...), "Not tried yet"),
        (lambda: rings(gdlib.panels.boundary(lambda w, X: None)), "Not tried yet"),
        (lambda: rings(loss=lambda w, X, y: 1 / 0), "Stopped.*ZeroDivisionError"),
        (lambda: rings(gdlib.panels.boundary(lambda w, X: X.T)), "Stopped.*shape"),
        pytest.param(
            lambda: rings(gdlib.panels.samples(endless)), "still running", marks=pytest.mark.slow
        ),
        (lambda: gdlib.training_lab(loss, ..., *POINTS, epochs=1, learning_rate=1), "Not tried"),
        (lambda: gdlib.drawing_lab(lambda pixels: ...), "Not tried yet"),
        (lambda: gdlib.drawing_lab(lambda pixels: pixels), "Stopped.*ten logits"),
    ],
)
def test_a_lab_says_what_is_wrong_with_the_readers_function(make, words):
    lab = make()
    assert re.search(words, lab.html()) and re.search(words, lab.still().caption)
    assert re.search(words, lab.verdict)


VANISHING = {"pattern": "rings", "depth": 6, "activation": "sigmoid", "rule": "sgd"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "opening", "cure"),
    [
        ({"scale": 0}, "Identical units", ("starting scale", 1)),
        ({"learning_rate": 1}, "Dead units", ("learning rate", 0.02)),
        (VANISHING | {"learning_rate": 0.1}, "Vanishing gradients", ("activation", "relu")),
    ],
)
def test_each_fault_can_be_caused_and_cured(settings, opening, cure):
    lab = gdlib.layers_lab(**settings)
    lab.set("epoch", 200)
    assert lab.verdict.startswith(opening) and lab.run.losses[-1] > 0.6
    lab.set(*cure)
    assert lab.run.losses[-1] < 0.05 and lab.verdict.startswith(("Levelled", "Still"))


def test_the_crosses_and_the_bars_are_those_of_the_network():
    lab = gdlib.layers_lab(width=16, depth=3)
    first, (_, units, sizes, _) = lab.solve(False, seconds=0), lab.panels
    with np.errstate(invalid="ignore"):
        units, sizes = units.paint(first, 0), sizes.paint(first, 0)
    X, dead = gdlib.pattern("spirals")[0], 0
    for k in 1, 2, 3:
        X = np.maximum(X @ first.start[f"W{k}"] + first.start[f"b{k}"], 0)
        dead += np.sum(~X.any(axis=0))
    assert dead and len(units[-1].points) == 2 * 3 * dead
    bars = sizes[0].points[2::5, 1]
    gradients = gdlib.gradient_of(first.loss)(first.start, *first.data)
    assert (bars >= [abs(gradients[f"W{k}"]).mean() - 1e-12 for k in (1, 2, 3, 4)]).all()


def test_layers_of_pixels_add_up_to_their_shade():
    shades = np.random.default_rng(0).integers(0, 9, (3, 5)) / 8
    middles, clear = np.argwhere(shades >= 0)[:, ::-1] + 0.5, 1
    for mark in pixels(shades):
        clear *= 1 - mark.opacity * covers(mark, middles)
    assert_allclose(1.1 * (1 - clear), shades.ravel(), atol=1e-12)


def test_a_drawing_is_centred_and_scaled():
    bar = scanned("50,10 50,90").reshape(8, 8)
    assert_allclose(bar[1:7], [[0, 0, 0, 0.75, 0.75, 0, 0, 0]] * 6)
    assert_allclose(scanned("9,5 9,25"), bar.ravel())
    assert scanned("5,5").sum() == pytest.approx(np.pi * 3.2**2 / 16, rel=0.05)


def test_a_network_reads_unsteady_hands():
    settings = {"epochs": 30, "learning_rate": 0.01, "update": gdlib.adam()}
    w = gdlib.train(loss, start(64, 32, 10), PIXELS[:1200], DIGITS[:1200], **settings).weights
    lab, rng, right = gdlib.drawing_lab(lambda X: logits(w, X)), np.random.default_rng(1), 0
    for digit in [*range(10)] * 5:
        size = rng.uniform(0.3, 0.9)
        lab.set("drawing", as_text(drawn(digit, size, rng.uniform(0, 1 - size, 2), rng)))
        right += lab.verdict.startswith(f"It reads {digit}.")
    assert right >= 43 and lab.settings["ready-made"] == "yours"
    lab.set("ready-made", "seven")
    assert lab.verdict.startswith("It reads 7.")
    lab.set("drawing", "")
    assert lab.verdict.startswith("Nothing drawn.")
    lab.set("drawing", "1,2;<b>")  # as from a damaged link
    assert lab.verdict.startswith("Stopped.")


def test_the_stills_of_digits_and_guesses():
    assert gdlib.pictures.digits(PIXELS[:3], ["<a>", 2, 3]).html().count("gdlib-note") == 3
    picture = gdlib.pictures.confusion(["b", "a", "a", "a"], ["b", "b", "a", "a"])
    assert notes(picture.panels[0].fixed) == ["2", "1", "1"] and "3 of 4" in picture.alt
    with pytest.raises(ValueError, match="argmax"):
        gdlib.pictures.confusion([0, 1], np.eye(2))
    with pytest.raises(ValueError, match="64 pixels"):
        gdlib.pictures.digits(np.ones((2, 65)))
