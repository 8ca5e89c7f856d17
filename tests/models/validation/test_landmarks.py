from dataclasses import replace

import numpy as np
import pytest

from models.catalogue import load_model
from models.fitting.design import Design, structure_for
from models.fitting.maximum import Search, fit_joint
from models.joint.likelihood import History, Measurement
from models.joint.parameters import Parameters
from models.joint.posterior import Precision
from models.joint.prediction import Prediction
from models.progress import unwatched
from models.validation import calibration, landmarks
from models.validation.forecasts import Predictor, forecast
from models.validation.validation import validate_joint
from tests import cohorts
from tests.cohorts import STRUCTURE, TRUTH, followed, simulated

TRUE = Predictor(STRUCTURE, Parameters.from_estimates(TRUTH))


@pytest.mark.parametrize("name", ["prias", "prias-dre", "sene-m4b", "sene-m2c", "desmee-current"])
def test_a_cohorts_risks_are_those_of_its_consultations(name):
    model = load_model(name)
    cohort = followed(model, 200, 1)
    cohort = cohort.where(np.argsort(np.where(cohort.times > 1.5, cohort.treated_from, 99))[:12])
    starts = np.full(12, 1.5)
    known = replace(
        cohort, treated_from=np.where(cohort.treated_from < 1.5, cohort.treated_from, np.inf)
    ).known_at(starts, starts)
    found = forecast(
        Predictor(model.structure, model.estimates), known, starts + np.linspace(0, 1, 5)[:, None]
    )
    for place, risk in enumerate(found.risk(2.5)):
        man = known.where(np.array([place]))
        results = (
            Measurement(n, *x)
            for n, v in man.visits.items()
            for x in zip(v.times, v.values, v.sides, strict=True)
        )
        history = History(
            tuple((n, x[0]) for n, x in man.facts.items()), tuple(results), 1.5, man.treated_from[0]
        )
        alone = Prediction(
            model.structure, model.estimates, model.estimates, history, 2.5, Precision(0.001)
        )
        assert risk == pytest.approx(alone.risk(np.array([2.5])).estimate[0], abs=0.015)


def judged(theta, cohort):
    (found,) = landmarks.at_landmark(Predictor(STRUCTURE, theta), cohort, 1.5, [3])
    return found


def test_approximate_cross_validation_is_near_leaving_each_man_out():
    cohort = simulated(90, 3)
    fit = fit_joint(STRUCTURE, cohort)
    others = (cohort.where(np.arange(90) != man) for man in range(90))
    refits = [
        Search(fit.layout, each, fit.values, fit.values, unwatched).run().vector for each in others
    ]
    exact, apparent = (
        judged(fit.layout.parameters(np.array(refits)), cohort),
        judged(fit.theta, cohort),
    )
    approximate = judged(fit.without_each_man(), cohort)
    for measure in ("epoce", "brier", "integrated_brier"):
        truth, plain, found = (
            each.scores[measure].estimate for each in (exact, apparent, approximate)
        )
        assert found - plain == pytest.approx(truth - plain, rel=0.25)
        assert truth > plain


def test_its_correction_is_the_formula_of_sene():
    cohort = simulated(300, 4)
    fit = fit_joint(STRUCTURE, cohort)
    apparent, steps = judged(fit.theta, cohort), np.eye(len(fit.vector)) * 1e-4

    def by_man(vector):
        score = judged(fit.layout.parameters(vector), cohort).scores["epoce"]
        return score.estimate + score.influence

    slopes = (
        np.array([by_man(fit.vector + step) - by_man(fit.vector - step) for step in steps]) / 2e-4
    )
    products = np.einsum(
        "pm,pq,mq->m", slopes, fit.inverse_information, -fit.found.scores[apparent.men]
    )
    found = judged(fit.without_each_man(), cohort).scores["epoce"] - apparent.scores["epoce"]
    assert found.estimate == pytest.approx(300 / 299 * products.mean(), rel=0.1)


def test_epoce_of_a_constant_hazard():
    flat = TRUTH | {
        "log_rate": np.log(0.2),
        "power": 0,
        "gamma_x": 0,
        "alpha_value": 0,
        "alpha_slope": 0,
    }
    cohort = simulated(200, 5)
    found, at_risk = (
        judged(Parameters.from_estimates(flat), cohort),
        cohort.where(cohort.times > 1.5).censored_at(4.5),
    )
    expected = 0.2 * (at_risk.times - 1.5) - at_risk.events * np.log(0.2)
    assert found.scores["epoce"].estimate == pytest.approx(expected.mean(), abs=1e-6)


def test_biopsies_give_the_scores_that_the_true_times_would():
    seen, hidden = simulated(4000, 6), simulated(4000, 6, biopsy_every=2)
    (found,) = landmarks.between_biopsies(TRUE, hidden, 2, 2)
    free = np.flatnonzero((seen.times > 2) & ((seen.events > 0) | (seen.times > 4)))
    starts = np.full(len(free), 2.0)
    risks = forecast(
        TRUE, hidden.where(free).known_at(starts, starts + 2), starts + np.arange(3.0)[:, None]
    ).risk(4)
    struck = seen.times[free] <= 4
    truth = np.greater.outer(risks[struck], risks[~struck]).mean()
    assert found.scores["auc"].estimate == pytest.approx(truth, abs=0.02)
    assert found.scores["absolute_error"].estimate == pytest.approx(
        abs(struck - risks).mean(), abs=0.02
    )


def test_treated_men_are_weighted_for_those_lost_before_they_could_start():
    """One of four starts at 1 and one is lost at 2, so the start at 3 stands for one and a half."""
    model = load_model("sene-m2b")
    four = followed(model, 20, 1).where(np.arange(4))
    times, starts = np.array([9.0, 2, 9, 9]), np.array([1.0, np.inf, 3, np.inf])
    cohort = replace(four, times=times, free_until=times, events=np.zeros(4), treated_from=starts)
    (found,) = landmarks.at_treatment(Predictor(model.structure, model.estimates), cohort, [3])
    assert found.status.weights == pytest.approx([0.8, 1.2])


@pytest.mark.parametrize("name", ["prias", "sene-m4b"])
def test_the_true_model_is_calibrated_and_another_is_not(name):
    model = load_model(name)
    levels = [each for each in model.structure.baseline.parameter_names() if each != "power"]
    doubled = cohorts.changed(name, **{each: model.values[each] + np.log(2) for each in levels})
    cohort = followed(model, 3000, 7)
    right, wrong = (
        validate_joint(Predictor(m.structure, m.estimates), cohort, [1], [1], 6)
        for m in (model, doubled)
    )
    (overall,), (biased,) = right.overall, wrong.overall
    assert overall.struck.sum() / overall.expected.sum() == pytest.approx(1, abs=0.12)
    assert biased.struck.sum() / biased.expected.sum() == pytest.approx(0.53, abs=0.08)
    late = overall.times > 2 * cohort.is_interval_censored  # no biopsy falls in the second year
    assert overall.predicted[late] == pytest.approx(overall.observed[late], abs=0.045)
    p, other = (
        calibration.chi_squared([f.count for f in calibration.by_fifths(v.judged[-1])])[1]
        for v in (right, wrong)
    )
    assert other < 0.02 < p


def test_leaving_men_out_does_not_rank_them_by_their_outcomes():
    cohort = simulated(60, 8)
    alike = structure_for(Design(links=("none",)), cohort)
    (found,) = landmarks.at_landmark(
        Predictor(alike, fit_joint(alike, cohort).without_each_man()), cohort, 1.5, [3]
    )
    assert found.scores["auc"].estimate == 0.5


def test_the_cross_validated_auc_does_not_depend_on_a_covariates_origin():
    cohort = simulated(120, 9)
    moved = replace(cohort, facts={"x": cohort.facts["x"] + 70})
    near, far = (judged(fit_joint(STRUCTURE, c).without_each_man(), c) for c in (cohort, moved))
    assert far.scores["auc"].estimate == pytest.approx(near.scores["auc"].estimate, abs=0.002)
