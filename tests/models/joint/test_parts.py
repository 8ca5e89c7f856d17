import math

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.interpolate import BSpline

from models.catalogue import load_model
from models.joint.hazard import HazardIntegral
from models.joint.noise import Observed, StudentT
from models.joint.parameters import Parameters
from models.joint.points import MAX_DIMENSIONS, sobol
from models.joint.splines import b_spline_basis, natural_spline_basis

PRIAS_KNOTS = (0, 0.5, 1.3, 3, 6.3)


def test_natural_spline_is_that_of_r():
    times = np.array([0.25, 2, 8.0])  # the last lies beyond the boundary
    values = [
        [0.008013, -0.122789, 0.308834, -0.186044],
        [0.681062, 0.186026, 0.124800, -0.070319],
        [0, -0.804829, 0.478813, 1.326016],
    ]
    per_two_years = [
        [0.192308, -0.876118, 2.203570, -1.327452],
        [-0.260852, 0.757692, -0.170841, 0.144589],
        [0, -0.761596, 0.097347, 0.664249],
    ]
    np.testing.assert_allclose(natural_spline_basis(PRIAS_KNOTS, times), values, atol=1e-6)
    slopes = natural_spline_basis(PRIAS_KNOTS, times, derivative=1)
    np.testing.assert_allclose(2 * slopes, per_two_years, atol=1e-6)


@pytest.mark.parametrize(("degree", "derivative"), [(1, 0), (2, 1), (3, 0), (3, 1), (3, 2)])
def test_b_splines_are_those_of_scipy(degree, derivative):
    knots, times = np.array(PRIAS_KNOTS), np.linspace(0, 6.3, 50)
    padded = np.r_[[0] * degree, knots, [6.3] * degree]
    expected = BSpline(padded, np.eye(len(knots) + degree - 1), degree)(times, derivative)
    np.testing.assert_allclose(
        b_spline_basis(knots, degree, times, derivative), expected, atol=1e-12
    )


def test_dre_baseline_is_that_of_r_and_is_clamped_at_zero():
    model = load_model("prias-dre")
    found = model.structure.baseline.log_hazard(np.array([0, 0.25, 2, 10]), model.estimates)
    np.testing.assert_allclose(
        found.ravel(), [-1.090534, -2.192112, -3.115502, -3.110914], atol=1e-6
    )


def test_sobol_points_are_those_of_scipy():
    expected = stats.qmc.Sobol(MAX_DIMENSIONS, scramble=False).random_base2(9)
    ours = np.floor(sobol(MAX_DIMENSIONS, 9, seed=None).T * 512)
    assert set(map(tuple, ours)) == set(map(tuple, expected * 512))


def test_scrambled_points_stay_stratified_and_extend():
    points = sobol(8, 8, seed=3)
    assert (np.sort(np.floor(points * 256)) == np.arange(256)).all()
    assert (sobol(8, 9, seed=3)[:, :256] == points).all()


@pytest.mark.parametrize("df", [3, 5])
def test_t_noise_with_censoring(df):
    noise = StudentT(kind="student_t", df=df, scale="sigma")
    observed = Observed(*np.array([[2.3, 0.1, 9.0], [0, -1, 1], [1, 1, 1]])[:, :, None, None])
    found = noise.log_likelihood(
        np.full((3, 1, 1), 2.0), observed, Parameters.from_estimates({"sigma": 0.14})
    )
    peer = stats.t(df, 2.0, 0.14)
    assert found.item() == pytest.approx(peer.logpdf(2.3) + peer.logcdf(0.1) + peer.logsf(9.0))


def test_prias_velocity_is_per_two_years():
    """The published hazard ratio between the quartiles of velocity, -0.085 and 0.308, is 2.433."""
    model, time = load_model("prias"), np.array([2.0])
    slope = model.structure.slope("psa", time)(np.eye(5))[0]
    value = model.structure.value("psa", time)(np.eye(5))[0]
    change = np.linalg.lstsq([value, 2 * slope], [0, 0.308 + 0.085])[0]
    log_hazard = model.structure.log_hazard(time, {"age": 66}, model.estimates)
    low, high = log_hazard(np.c_[np.zeros(5), change][:, None]).ravel()
    assert math.exp(high - low) == pytest.approx(2.433, abs=0.005)


@pytest.mark.parametrize("name", ["prias", "prias-music", "prias-dre"])
def test_hazard_integral_matches_adaptive_quadrature(name):
    model, facts = load_model(name), {"age": 70}
    effects = model.structure.effect_mean(facts, model.estimates) + 0.5

    def hazard(time):
        curve = model.structure.log_hazard(np.array([time]), facts, model.estimates)
        return math.exp(curve(effects).item())

    times = np.array([0.1, 0.33, 1.0, 1.9])
    found = HazardIntegral(model.structure, facts, model.estimates, 0.1, times)(effects).ravel()
    kinks = np.arange(0.25, 2, 0.25)
    expected = [integrate.quad(hazard, 0.1, t, points=kinks[kinks < t])[0] for t in times]
    np.testing.assert_allclose(found, expected, rtol=2e-4)


def test_parameter_draws_have_the_published_mean_and_covariance():
    model = load_model("prias-dre")
    names = model.uncertainty.names
    draws = model.draws.select(names)[:, :, 0]
    np.testing.assert_allclose(
        draws.mean(axis=1), model.estimates.select(names).ravel(), atol=1e-12
    )
    found = np.cov(draws, bias=True)[np.tril_indices(len(names))]
    np.testing.assert_allclose(found, np.concatenate(model.uncertainty.covariance), atol=1e-12)


def test_parameters_without_a_covariance_are_never_drawn():
    assert load_model("prias").draws.draws == 1
