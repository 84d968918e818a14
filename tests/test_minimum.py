"""Slopes by nudging, and the search for a minimum, against answers that are known."""

import numpy as np
import problems
import pytest

from gdlib.training.minimum import find_minimum, minimum_of
from gdlib.training.slopes import best_slope, slopes

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def test_slopes_of_a_cost_and_of_a_gradient():
    at, table = np.array([0.3, -2.0]), np.array([[2.0, 1], [1, 5]])
    np.testing.assert_allclose(slopes(lambda w: np.sin(w).sum(), at, [1e-5, 1e-4]), np.cos(at))
    np.testing.assert_allclose(slopes(table.dot, at, 1), table)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_a_slope_is_right_to_within_its_doubt(scale):
    slope = best_slope(lambda x: np.exp(x / scale), np.array(scale), np.array(1.0))
    assert abs(slope.value - np.e / scale) <= slope.doubt < 1e-4 * slope.value


def test_a_corner_has_no_slope():
    assert best_slope(abs, np.array(0.0), np.array(1.0)).doubt == np.inf


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["smooth", "absolute_error", "overlapping", "curved_valley"])
def test_a_minimum_is_found_from_the_cost_alone(kind, seed):
    problem = getattr(problems, kind)(np.random.default_rng(seed))
    best = problem.minimum(problem.start)
    found = minimum_of(problem.cost, best + 0.2, np.eye(len(best)) / 3, 10)
    assert problem.cost(found) == pytest.approx(problem.cost(best), abs=1e-4)


@pytest.mark.parametrize(
    "gradient",
    [lambda w: w[::-1], lambda w: 3 * w**2, lambda w: 0 * w, lambda w: w / (w @ w + 1e-30)],
    ids=["saddle", "ledge", "plateau", "pit"],
)
def test_a_gradient_of_zero_is_not_enough(gradient):
    assert find_minimum(gradient, np.zeros(2), 1, or_flat=False) is None
