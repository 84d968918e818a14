"""Set the controls, and look at what is drawn."""

import subprocess
import sys
from base64 import b64decode
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lab_cases import (
    BIRDS,
    DAYS,
    FLIGHTS,
    LABS,
    TWO,
    WEATHER,
    X,
    Y,
    curve,
    drawn,
    in_units,
    stars,
    surface,
)
from numpy.testing import assert_allclose
from PIL import Image

import gdlib
from gdlib import models
from gdlib.labs.scene import verdict_html
from gdlib.plots.axes import Axis, LogAxis
from gdlib.plots.colours import COST_SCALE, SHADES
from gdlib.plots.drawing import Note, Shape
from gdlib.plots.geometry import contour


@pytest.fixture
def lab():
    return LABS["line"]()


def test_the_three_panels_show_the_run(lab):
    lab.sliders["learning rate"].value = 0.02
    lab.sliders["starting slope"].value = 4
    lab.sliders["step"].value = 3
    rows, path = np.column_stack([X, np.ones(32)]), [[4, 1]]
    for _ in range(3):
        path.append(path[-1] + 0.02 * 2 / 32 * rows.T @ (Y - rows @ path[-1]))
    for shape, weights in ("dashes", path[0]), ("line", path[-1]):
        ends = in_units(lab, 0, drawn(lab, 0, shape)[0])
        assert_allclose(np.polyfit(*ends.T, 1), weights, atol=0.05)
    assert_allclose(in_units(lab, 1, drawn(lab, 1, "line")[0]), path, atol=0.02)
    costs, axis = [np.mean((Y - rows @ w) ** 2) for w in path], lab.panels[2].y
    heights = drawn(lab, 2, "line")[0][:, 1]
    assert_allclose(axis.low * (axis.high / axis.low) ** heights, costs, rtol=0.01)
    slope, intercept = path[-1]
    said = [f"slope {slope:.3g}", f"intercept {intercept:.3g}", f"cost {costs[-1]:.3g}"]
    assert lab.numbers == ["step 3", *said]
    assert_allclose(stars(lab, 1), [np.polyfit(X, Y, 1)])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["line", "many", "hand", "curve", "rules", "boundary"])
@pytest.mark.filterwarnings("error:constrained_layout")
def test_a_still_is_small_and_has_the_verdict(name):
    lab = LABS[name]()
    still = lab.still()
    assert len(still.png) < 110_000 and lab.verdict in still.alt


@pytest.mark.slow
def test_the_still_has_the_moving_marks(lab):
    def orange():
        pixels = np.array(Image.open(BytesIO(b64decode(lab.still().png))).convert("RGB"), int)
        return (np.abs(pixels - [0xD5, 0x5E, 0]).max(axis=2) < 20).sum()

    lab.set("step", 0)
    at_first = orange()
    lab.set("step", 500)
    assert orange() > at_first + 1000 > 1500


@pytest.mark.slow
def test_labs_and_pictures_need_numpy_alone_and_nothing_of_the_checks():
    script = """
import sys
absent = ["pandas", "matplotlib", "ipywidgets", "IPython", "scipy", "gdlib.checks"]
sys.modules.update(dict.fromkeys(absent))
import gdlib
x, y = [1, 2, 3, 5], [2, 4, 5, 9]
for make in gdlib.lab, gdlib.hand_lab, gdlib.race_lab, gdlib.network_lab, gdlib.pictures.bowl:
    assert "<path" in make(x, y).html()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("learning rate", "0,05", 0.05),
        ("learning rate", "1e-9", 1e-9),
        ("starting slope", "−1.25", -1.25),
        ("run length", "5,000", 5000),
        ("standardize", "on", True),
    ],
)
def test_set_reads_values_as_people_type_them(lab, name, text, value):
    lab.set(name, text)
    assert lab.controls[name].value == value


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("learning rate", 0, "positive"),
        ("learning rate", "nan", "a number"),
        ("rate", 1, "It has: learning rate"),
        ("show verdict", "on", "no control"),
        ("step", 501, "from 0 to 500"),
        ("step", 2.5, "whole"),
        ("run length", "1e9", "to 10,000"),
        ("standardize", "yes please", "on or off"),
        ("starting slope", None, "a number"),
    ],
)
def test_set_refuses_the_rest_and_changes_nothing(lab, name, value, words):
    with pytest.raises(ValueError, match=words):
        lab.set(name, value)
    assert lab.settings == {}


def test_settings_replay_and_reset_undoes_them(lab):
    first, other = lab.frame(), LABS["line"]()
    wanted = {"standardize": "on", "run length": "1000", "starting slope": "-0.2", "step": "700"}
    for name, value in wanted.items():
        lab.set(name, value)
    assert lab.settings == wanted
    for name, value in lab.settings.items():
        other.set(name, value)
    assert other.frame() == lab.frame() != first
    lab.reset()
    assert lab.frame() == first


def test_each_side_of_the_switch_has_its_own_units_and_start(lab):
    lab.set("starting slope", 3)
    lab.set("standardize", "on")
    lab.set("learning rate", 0.3)
    assert_allclose(lab.run.path[[0, -1]], [[0, 0], [DAYS.corr().iloc[0, 1], 0]], atol=1e-9)
    assert lab.frame().limit == "largest stable rate 1"
    lab.set("standardize", "off")
    assert lab.run.path[0, 0] == 3


def test_sliders_stop_at_their_ends_as_widgets_do(lab):
    lab.sliders["step"].value = 10**6
    assert lab.sliders["step"].value == 500
    notches = curve().controls["starting x"].notches
    assert (notches[0], notches[-1]) == (-2.3, 2.3)


def test_stepping_and_revealing_never_run_the_descent_again():
    calls = []
    lab = surface(gradient=lambda w: calls.append(1) or 2 * w, controls=["step", "verdict"])
    assert "Turn on show verdict" in lab.frame().verdict and lab.verdict not in lab.still().alt
    calls.clear()
    lab.set("show verdict", "on")
    for step in 0, 7, 100:
        lab.set("step", step)
        assert lab.verdict[:10] in lab.frame().verdict
    assert step == 100 and not calls


def test_advice_waits_for_the_drag_to_rest(lab):
    quick = lab.frame(dragging=True).verdict
    assert lab.run.advice and lab.run.advice not in quick and lab.run.advice in lab.frame().verdict


def test_the_run_that_last_rested_is_traced(lab):
    (before,) = drawn(lab, 1, "line")
    for rate in 0.02, 0.04:
        lab.set("learning rate", rate)
        lab.frame(dragging=True)
    trace, now = drawn(lab, 1, "line")
    assert trace.tolist() == before.tolist() != now.tolist()


@pytest.mark.slow
def test_a_drag_puts_the_start_under_the_pointer(lab):
    for lab, panel in (lab, 1), (surface(), 0):  # noqa: B020
        lab.drag(panel, 0.3, 0.8)
        assert_allclose(lab.panels[panel].place(lab.run.path[0]), [[0.3, 0.8]], atol=0.003)
    lab = curve()
    lab.drag(0, 7, 0)
    assert lab.settings == {"starting x": "2.3"}
    assert not gdlib.lab(X, Y, controls=["step"]).panels[1].drags


@pytest.mark.parametrize(
    ("rate", "notes"),
    [
        (0.1, ["line is off the picture", "left the picture", "above the picture"]),
        (1e-7, ["too short to see"]),
    ],
)
def test_what_cannot_be_seen_says_so(rate, notes):
    marks = "".join(gdlib.lab([11, 12, 13], [2, 4, 5], learning_rate=rate).frame().marks)
    assert all(note in marks for note in notes)


@pytest.mark.parametrize("size", [1, 100])
@pytest.mark.parametrize("width", [3, 15])
@pytest.mark.slow
def test_the_race_runs_the_models_own_batches(size, width):
    rows = np.random.default_rng(0).normal(size=(300, width + 1))
    lab = gdlib.race_lab(rows[:, 1:], rows[:, 0], learning_rate=0.01, batch_size=size)
    lab.set("momentum", 0.5)
    y, features = models.standardize(rows)[:, 0], models.with_ones(models.standardize(rows[:, 1:]))
    weights, velocity, supply = np.zeros(width + 1), 0, models.batches(300, size)
    for _ in range(2000):
        some = next(supply)
        velocity = 0.5 * velocity + models.mse_gradient(weights, features[some], y[some])
        weights = weights - 0.01 * velocity
    assert_allclose(lab.run.weights, weights, atol=1e-9)


@pytest.mark.slow
def test_the_batch_size_takes_any_count_or_all():
    lab = LABS["race"]()
    lab.set("batch size", "all")
    assert lab.controls["batch size"].value == len(FLIGHTS)
    lab.set("batch size", "100")
    assert lab.verdict.startswith("Noisy") and lab.settings == {"batch size": "100"}


def test_the_boundary_lab_runs_the_log_loss_and_shades_its_probability():
    lab = LABS["boundary"]()
    Z = models.with_ones(models.standardize(TWO.iloc[:, [2, 4]].to_numpy()))
    y, path = (TWO["species"] == "Chinstrap").to_numpy(float), lab.run.path
    assert_allclose(path[8], path[7] - models.log_loss_gradient(path[7], Z, y))
    assert_allclose(lab.run.costs, models.log_loss(path, Z, y))
    outlines = [models.with_ones(in_units(lab, 0, area)) for area in drawn(lab, 0, "area")]
    nearest = [min(models.sigmoid(o @ path[-1]), key=lambda p: abs(p - 0.5)) for o in outlines]
    assert_allclose(sorted(nearest), np.arange(0.05, 1, 0.1), atol=0.01)


def test_the_loss_of_separable_classes_stays_in_the_picture():
    lab = LABS["separable"]()
    lab.set("learning rate", 100)
    assert drawn(lab, 1, "line")[0][:, 1].min() > 0


def test_the_units_shares_add_up_to_the_networks_curve():
    lab = LABS["network"]()
    marks = lab.picture()[0]
    total = sum(mark.points[:, 1] for mark in marks[1] if mark.shape is Shape.LINE)
    assert len(marks[1]) == 4 and np.ptp(marks[0][1].points[:, 1] - total) < 1e-9


@pytest.mark.parametrize(
    ("cost", "minima"),
    [
        (lambda w: (1 - w[0]) ** 2 + 100 * (w[1] - w[0] ** 2) ** 2, [[1, 1]]),
        (lambda w: w[0] ** 2 + (w[1] ** 2 - 1) ** 2, [[0, -1], [0, 1]]),
        (lambda w: -np.exp(-9 * w @ w), [[0, 0]]),
        (lambda w: abs(w[0] - 0.3) + 5 * abs(w[0] + w[1]), [[0.3, -0.3]]),
        (lambda w: w[0] - np.log(w[0]) + w[1] ** 2, [[1, 0]]),
        (lambda w: w[0] ** 2 - w[1] ** 2, []),
        (lambda w: -1 / np.hypot(*(w - 0.01)), []),
        (lambda w: np.log(np.hypot(*(w - 0.01))), []),
        (lambda w: 3.0, []),
    ],
)
@pytest.mark.slow
def test_every_minimum_gets_a_star_and_nothing_else_does(cost, minima):
    found = sorted(stars(surface(cost), 0).round(3).tolist())
    assert_allclose(found, minima, atol=1e-3)


def test_runners_go_at_their_own_rates_and_each_gets_a_line():
    lab = LABS["rules"]()
    assert_allclose(np.abs(np.diff(lab.runs["Adam"].path[:2], axis=0)), 0.1)
    assert list(lab.controls)[:2] == ["learning rate", "Adam rate"]
    bottom = max(np.roots([4, 0, -8, 1]))
    arrival = np.argmax(np.abs(lab.runs["plain"].path - bottom).max(axis=1) < 0.01)
    lines = lab.verdict.splitlines()
    assert lines[0] == f"plain: Converged. Within 0.01 of a star from step {arrival}."
    assert len(lines) == len(drawn(lab, 0, "line")) == 3


def test_a_remark_keeps_clear_of_the_start():
    lab = surface(updates={"one": None, "two": None}, learning_rate=1)
    for b in -2.4, 2.4:
        lab.set("starting b", b)
        heights = {n.text: n.height for n in lab.picture()[0][0] if isinstance(n, Note)}
        assert abs(heights["start"] - heights["one left the picture\ntwo left the picture"]) > 0.8


def test_backticks_become_code_in_any_part_of_a_verdict():
    html = verdict_html("Look at `a. <b>`. Try `c`.\nTwo")
    assert html == "<b>Look at <code>a. &lt;b&gt;</code>. </b>Try <code>c</code>.<br><b>Two</b>"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_no_network_is_a_good_fit_to_noise(seed):
    x, y = np.random.default_rng(seed).normal(size=(2, 300))
    assert gdlib.network_lab(x, y).verdict.startswith("No clear pattern")


@pytest.mark.parametrize(
    ("setting", "opening"),
    [
        ({"training rows": 5, "bumps": 1}, "Underfitting"),
        ({"sample": 3, "bumps": 2}, "Underfitting"),
        ({"penalty": 1}, "Underfitting"),
        ({"bumps": 40}, "Overfitting"),
        ({"training rows": 200}, "Generalizing"),
    ],
)
def test_only_a_curve_that_follows_its_training_rows_overfits(setting, opening):
    day, temp = WEATHER[["day_of_year", "temp_max"]].to_numpy().T
    lab = gdlib.overfit_lab(day[:1096], temp[:1096], day[1096:], temp[1096:], seed=1)
    for name, value in setting.items():
        lab.set(name, value)
    assert lab.verdict.startswith(opening)


def test_a_pole_neither_flattens_a_curve_nor_joins_its_branches():
    lab = curve(lambda x: x + 1 / x, lambda x: 1 - 1 / x**2, between=(-2.95, 4))
    panel = lab.panels[0]
    assert panel.y.high < 30 and np.isnan(panel.fixed[0].points).any()
    assert_allclose(stars(lab, 0), [[1, 2]], atol=1e-5)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 10**6))
@pytest.mark.slow
def test_contours_enclose_just_the_low_ground(seed):
    rng = np.random.default_rng(seed)
    heights = np.where(rng.random((7, 7)) < 0.1, np.nan, rng.normal(size=(7, 7)))
    loops = contour(heights, 0.2, [(0, 6), (0, 6)]) @ [1, 1j]
    for (row, column), height in np.ndenumerate(heights):
        rays = loops - complex(column, row)
        with np.errstate(invalid="ignore"):
            turns = np.nansum(np.angle(rays[1:] / rays[:-1])) / (2 * np.pi)
        assert round(abs(turns)) == (height < 0.2)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.floats(-12, 12), st.floats(-6, 4), st.sampled_from([-1, 0, 1]), st.booleans())
def test_an_axis_has_a_few_short_labels_that_differ(power, spread, sign, logarithmic):
    low, width = 10**power, 10 ** (power + spread)
    axis = (
        LogAxis("x", low, low + width) if logarithmic else Axis("x", sign * low, sign * low + width)
    )
    places, texts = zip(*axis.labels()[1], strict=True)
    assert 2 <= len(set(texts)) == len(texts) <= 7 and max(map(len, texts)) <= 8
    assert min(places) >= -1e-6 and max(places) <= 1 + 1e-6


@pytest.mark.parametrize(("scale", "way"), [(COST_SCALE, -1), (SHADES.values(), 1)])
def test_lightness_alone_orders_the_cost_colours(scale, way):
    light = (np.array([list(bytes.fromhex(colour[1:])) for colour in scale]) / 255) ** 2.2
    assert (way * np.diff(light @ [0.2126, 0.7152, 0.0722]) > 0).all()


@pytest.mark.slow
def test_names_and_errors_stay_text():
    name = r'<b>$a_$ & "\x" {0}'

    def gradient(weights):
        raise ValueError("<script>")

    for table in {name: [1, 2, 4, 7]}, {name: [1, 2, 4, 7], "_b": [0, 3, 1, 1]}:
        lab = gdlib.lab(pd.DataFrame(table), [1, 2, 3, 5], gradient=gradient)
        shown = lab.html()
        assert "<script>" not in shown and "<b>$" not in shown
        assert "&lt;script&gt;" in shown and "&lt;b&gt;$a_$" in shown and lab.still().png


@pytest.mark.parametrize("y", [[5, 5, 5, 5], [0, 0, 0, 0], [2, 4, 6, 8], [1e9, 3e9, 2e9, 5e9]])
@pytest.mark.parametrize("x", [[1, 2, 3, 4], [2001, 2002, 2003, 2004], [1e-9, 2e-9, 3e-9, 5e-9]])
@pytest.mark.slow
def test_awkward_data_still_make_a_lab(x, y):
    lab = gdlib.lab(x, y)
    for other in lab, gdlib.hand_lab(x, y), gdlib.network_lab(x, y), gdlib.race_lab(x, y):
        assert "Stopped" not in other.html() and "nan" not in other.html()
    lab.set("standardize", "on")
    lab.set("learning rate", 0.3)
    assert "Converged" in lab.html()


def test_collinear_features_still_make_a_boundary():
    lab = gdlib.boundary_lab(np.outer(np.arange(8), [1, 2]), [0, 0, 1, 0, 1, 0, 1, 1])
    assert "2 of 8 wrong" in lab.numbers


@pytest.mark.slow
def test_a_large_table_sends_a_small_frame():
    rows = np.random.default_rng(0).normal(size=(100_000, 5))
    assert len("".join(gdlib.lab(rows, rows.sum(axis=1)).frame().marks)) < 15_000


BAD = {
    "no control": lambda: gdlib.lab(X, Y, controls=["rate"]),
    "Give a list": lambda: gdlib.lab(X, Y, controls=None),
    "2 weights": lambda: gdlib.lab(X, Y, start=[1]),
    "positive": lambda: gdlib.lab(X, Y, learning_rate=0),
    "must be a positive": lambda: curve(learning_rate="fast"),
    "gradient must be a function": lambda: gdlib.lab(X, Y, gradient=3),
    "cost must be a function": lambda: gdlib.lab(X, Y, cost="mae"),
    "learning_rate, steps": lambda: gdlib.lab(X, Y, loop=lambda start: start),
    "whole number": lambda: gdlib.race_lab(X, Y, batch_size="all"),
    "0 or more": lambda: gdlib.network_lab(X, Y, steps=-1),
    "nothing back": lambda: curve(lambda x: None),
    "no height": lambda: curve(np.log, start=-1),
    "inside between": lambda: curve(start=3),
    "wrong form": lambda: surface(between=(-2, 2)),
    "brackets": lambda: curve(update=gdlib.momentum),
    "name 1 to 6 rules": lambda: surface(updates=[gdlib.adam()]),
    "names from updates": lambda: surface(rates={"Adam": 1}),
    "2 classes": lambda: gdlib.boundary_lab(BIRDS.iloc[:, 2:4], BIRDS["species"]),
    "order": lambda: gdlib.boundary_lab(TWO.iloc[::-1, 2:4], TWO["species"]),
}


@pytest.mark.parametrize("words", BAD)
def test_bad_input_is_refused_in_words(words):
    with pytest.raises(ValueError, match=words):
        BAD[words]()
