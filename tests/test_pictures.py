"""What the still pictures draw, read back from their figures."""

import numpy as np
import pandas as pd
import pytest
from course import worked
from numpy.testing import assert_allclose

import gdlib
from gdlib import pictures
from gdlib.plots.style import Picture

DAYS = gdlib.load("bananas")
x, y = DAYS.to_numpy(float).T
BEST = np.polyfit(x, y, 1)


@pytest.fixture
def draw(monkeypatch):
    """Make a picture, and return its axes."""
    figures, finish = [], Picture.of
    monkeypatch.setattr(
        Picture, "of", lambda figure, alt: figures.append(figure) or finish(figure, alt)
    )

    def draw(picture, *arguments, **options):
        picture(*arguments, **options)
        return figures[-1].axes

    return draw


def named(ax, name):
    return next(line.get_xydata() for line in ax.lines if line.get_gid() == name)


def test_a_scatter_has_its_dots_lines_and_one_stick_for_each_row(draw):
    (ax,) = draw(pictures.scatter, x, y, {"guess": [3, -1], "bent": np.square}, residuals=True)
    assert_allclose(ax.lines[0].get_xydata(), np.c_[x, y], atol=0.25)
    assert_allclose(np.polyfit(*named(ax, "guess").T, 1), [3, -1])
    assert_allclose(named(ax, "bent")[:, 1], named(ax, "bent")[:, 0] ** 2)
    sticks = np.array(ax.collections[0].get_segments())
    assert_allclose(sticks[:, 0, 1] - sticks[:, 1, 1], y - (3 * x - 1))
    assert len(set(sticks[:, 0, 0])) == len(x)


def test_groups_keep_their_rows(draw):
    (ax,) = draw(pictures.scatter, [1, 2, 3], [4, 5, 6], groups=["b", "a", "b"])
    assert named(ax, "b").tolist() == [[1, 4], [3, 6]]


def test_a_scatter_refuses_only_what_it_cannot_draw():
    assert "2 to 2" in pictures.scatter([1], [2]).alt
    with pytest.raises(ValueError, match="missing"):
        pictures.scatter([1, np.nan], [2, 3])
    with pytest.raises(ValueError):
        pictures.scatter(pd.Series([1, 2], index=[0, 1]), pd.Series([1, 2], index=[1, 5]))


def test_a_residual_is_truth_minus_prediction(draw):
    left, right = draw(pictures.residuals, [1, 2, 3], [2, 1, 7])
    assert left.lines[0].get_xydata().tolist() == [[2, 1], [1, 2], [7, 3]]
    assert right.lines[0].get_xydata().tolist() == [[1, 1], [2, -1], [3, 4]]


def test_curves_and_costs_run_left_to_right(draw):
    (ax,) = draw(pictures.curves, [1, 2], {"a": [5, 7]}, axes=("x", "y"), dots=([3], [4]))
    assert named(ax, "a").tolist() == [[1, 5], [2, 7]] and named(ax, "data").tolist() == [[3, 4]]
    (ax,) = draw(pictures.costs, {"run": [9, 4, 2]}, lowest=1)
    assert named(ax, "run").tolist() == [[0, 9], [1, 4], [2, 2]]


def test_a_cost_that_explodes_is_seen_to_rise(draw):
    (ax,) = draw(pictures.costs, {"run": [*(50 * 7.0 ** np.arange(360)), np.inf, np.nan]})
    heights = ax.lines[0].get_ydata()
    assert len(heights) > 10 and ax.get_ylim()[0] < heights[0] < heights[-1] < ax.get_ylim()[1]
    assert "too large after step 14" in ax.lines[0].get_gid()


def test_the_nudge_its_rise_and_the_tangent(draw):
    (ax,) = draw(pictures.nudge, np.square, at=3, by=2)
    assert_allclose(np.polyfit(*named(ax, "tangent at x = 3").T, 1), [6, -9], rtol=1e-6)
    assert [text.get_text() for text in ax.texts] == ["nudge 2", "rise 16"]
    assert ax.lines[3].get_xydata().tolist() == [[5, 9], [5, 25]]


def test_maps_star_the_minimum_and_follow_the_path(draw):
    path = [[0, 0], [3, 1], [2, 2]]
    axes = [
        *draw(pictures.maps, {"one": (x, y)}, path),
        *draw(pictures.paths, x, y, {"a": path, "b": path}),
    ]
    for ax in axes:
        assert_allclose(named(ax, "minimum"), [BEST])
        assert named(ax, "path").tolist() == path
    assert_allclose(named(draw(pictures.bowl, x, y)[1], "minimum"), [BEST])


def test_the_valleys_cuts_have_the_curvatures_in_their_names(draw):
    left, right = draw(pictures.valley, x, y)
    for name, cut in zip(["across: L = 36.4", "along: μ = 0.58"], right.lines, strict=True):
        costs = [np.mean((y - m * x - b) ** 2) for m, b in named(left, name)]
        assert_allclose(cut.get_ydata(), costs)
        curvature = 2 * np.polyfit(*cut.get_data(), 2)[0]
        assert curvature == pytest.approx(float(name.split()[-1]), rel=0.01)


def test_from_its_edge_a_plane_shows_the_true_residuals(draw):
    birds = gdlib.load("penguins").dropna()
    X, mass = birds.iloc[:, 2:4].to_numpy(), birds["body_mass_g"].to_numpy()
    dots, edge = draw(pictures.plane, X, mass)[1].lines
    gaps = dots.get_ydata() - np.interp(dots.get_xdata(), *edge.get_data())
    X = np.c_[X, np.ones(len(X))]
    assert_allclose(gaps, mass - X @ np.linalg.lstsq(X, mass)[0], atol=0.01)


def test_a_fit_draws_both_lines(draw):
    (ax,) = draw(pictures.fit, x, y, [0, 5], BEST)
    assert_allclose(np.polyfit(*named(ax, "fitted").T, 1), BEST)
    assert_allclose(named(ax, "start")[:, 1], 5)


def test_a_graph_has_a_box_for_each_node_and_a_slope_for_each_link(draw):
    lesson = worked("13")[-1].names
    u, v = lesson["Node"](3), lesson["Node"](5)
    (ax,) = draw(pictures.graph, {"u": u, "v": v, "gap": lesson["subtract"](u, v)})
    places = {text.get_text(): text.get_position() for text in ax.texts if text.get_text()}
    assert set(places) == {"u\n3", "v\n5", "gap\n-2", "1", "−1"}
    assert_allclose(places["−1"], np.mean([places["v\n5"], places["gap\n-2"]], axis=0))


def test_a_network_has_two_links_for_each_unit(draw):
    (ax,) = draw(pictures.network, 3)
    links = [text.get_text() for text in ax.texts if text.get_text().startswith("×")]
    assert sorted(links) == [f"× {weight}{k}" for weight in "am" for k in "₁₂₃"]
