"""A run is worked out in slices, by the course's own loop and models."""

import numpy as np
import pytest
from lab_cases import LABS, surface

from gdlib import models
from gdlib.labs import frame
from gdlib.labs.controls import Choice


@pytest.mark.parametrize("name", ["line", "loop", "rules", "race", "network", "overfit"])
def test_slices_grow_into_the_same_run(name):
    lab, whole, steps = LABS[name](), LABS[name](), []
    for some in lab, whole:
        some.set("run length", 50)
    while (last := lab.frame(dragging=True, seconds=0)).unfinished:
        assert "Running" in last.verdict and "<path" in last.marks[0]
        steps.append(len(lab.so_far.path))
    assert steps == sorted(steps) and len(set(steps)) > 2
    assert last == whole.frame(dragging=True)


def test_a_move_drops_the_old_run_at_once():
    calls = []
    lab = surface(gradient=lambda w: calls.append(1) or 2 * w, steps=10_000)
    calls.clear()
    for rate in 0.1, 0.2, 0.3:
        lab.set("learning rate", rate)
        assert lab.frame(seconds=0).unfinished and lab.frame(seconds=0).unfinished
    assert len(calls) < 10


def test_the_last_verdict_stays_for_a_blink_and_no_longer(monkeypatch):
    lab = LABS["line"]()
    for blink, stays in (1000, True), (0, False):
        monkeypatch.setattr(frame, "BLINK", blink)
        before = lab.frame(dragging=True).verdict
        lab.set("starting slope", 2 + stays)
        assert lab.frame(seconds=0).verdict == (before if stays else "<b>Running.</b>")


def test_an_interrupted_run_can_be_asked_for_again():
    interruptions = []

    def gradient(weights):
        if interruptions:
            raise interruptions.pop()
        return 2 * weights

    lab = surface(lambda w: w @ w, gradient)
    interruptions.append(KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        lab.frame()
    assert len(lab.run.path) == 101


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("boundary", "log_loss_gradient"),
        ("network", "network_gradient"),
        ("race", "mse_gradient"),
        ("overfit", "ridge_gradient"),
    ],
)
def test_the_gradient_in_models_is_what_runs(name, function, monkeypatch):
    lab = LABS[name]()
    lab.set("run length", 5)
    monkeypatch.setattr(models, function, lambda weights, *data, **named: np.ones(len(weights)))
    moves = np.diff(lab.solve(advised=False).path, axis=0)
    assert (moves < 0).all() and np.allclose(moves, moves[:, :1])


def test_short_of_the_end_the_verdict_says_which_step_it_is_about():
    lab = LABS["softmax"]()
    assert "At the end" not in lab.frame().verdict
    lab.set("step", 1)
    assert lab.frame().verdict.startswith("<b>At the end, step 100: ")


def test_a_lab_that_waits_and_controls_that_keep_the_run():
    old = LABS["line"]()
    colour = Choice("colour", "red", ["red", "blue"], keeps_run=True)
    lab = frame.Lab(old.build, old.rates, old.length, [colour], waits=True)
    run = lab.run
    lab.set("colour", "blue")
    assert lab.run is run and lab.numbers[0] == "step 0" and lab.settings == {"colour": "blue"}
    with pytest.raises(ValueError, match="one of"):
        lab.set("colour", "green")
    assert lab.widget and lab.view.knobs[colour].widget.value == "blue"
    lab.close()
