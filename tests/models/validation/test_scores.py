import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from models.fitting.cohort import Cohort
from models.validation import calibration, scores
from models.validation.concordance import harrell
from models.validation.curves import kaplan_meier, turnbull
from models.validation.landmarks import integrated_brier

SMALL = st.integers(0, 4)
MEN = st.lists(st.tuples(SMALL, st.integers(0, 1), SMALL), min_size=3, max_size=25)


@given(MEN)
def test_harrells_c_counts_every_pair(men):
    pairs = [
        (1 + np.sign(risk - other)) / 2
        for time, event, risk in men
        for later, struck, other in men
        if event and (later > time or (later == time and not struck))
    ]
    assume(pairs)
    assert harrell(*np.array(men, float).T).estimate == pytest.approx(np.mean(pairs))


@given(MEN)
def test_turnbull_is_kaplan_meier_where_times_are_exact(men):
    times, events = np.array([(time + 1, event) for time, event, _ in men], float).T
    found = turnbull(times, np.where(events, times, np.inf)).risk(times)
    assert found == pytest.approx(1 - kaplan_meier(times, events).at(times), abs=1e-6)


@given(st.lists(st.tuples(SMALL, SMALL), min_size=2, max_size=12))
def test_the_auc_weighs_pairs_of_different_men(men):
    risks, cases = np.array(men, float).T / 4
    weights = np.outer(cases, 1 - cases) * (1 - np.eye(len(men)))
    assume(weights.sum())
    right = (1 + np.sign(np.subtract.outer(risks, risks))) / 2
    found = scores.auc(risks, scores.Status(cases, 1 - cases))
    assert found.estimate == pytest.approx((weights * right).sum() / weights.sum())


def test_the_integrated_brier_score_by_hand():
    """Events at 1 and 3, a man lost at 2, and one followed throughout: G is 2/3 after time 2."""
    outcomes = Cohort.plain(np.array([1.0, 2, 3, 5]), np.array([1.0, 0, 1, 0]), {})
    at_1, at_3 = np.array([0.81, 0.01, 0.01, 0.01]), np.array([0.49, 0, 0.49 * 1.5, 0.09 * 1.5])
    found = integrated_brier(outcomes, 4, lambda time: np.full(4, time / 10))
    assert found == pytest.approx((at_1 + 1.5 * at_3) / 2.5)


def test_net_benefit_by_hand():
    status = scores.Status(np.array([1.0, 1, 0, 0, 0]), np.array([0.0, 0, 1, 1, 1]))
    found = scores.net_benefit(np.array([0.9, 0.1, 0.3, 0.25, 0.1]), status, np.array([0.2]))
    assert found == pytest.approx([(1 - 2 * 0.25) / 5])


def test_observed_against_expected():
    found = [calibration.Count("a", 50, 10, 8.0), calibration.Count("b", 50, 0, 2.0)]
    assert calibration.chi_squared(found) == pytest.approx((2.5, stats.chi2.sf(2.5, 2)))
    exact = stats.chi2.ppf([0.025, 0.975], [20, 22]) / 16
    assert found[0].ratio == pytest.approx((1.25, *exact))
