from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp

from models.catalogue import load_model
from models.fitting.batch import Batch
from models.fitting.cohort import FitError
from models.fitting.design import Design, spline_baseline, structure_for
from models.fitting.layout import Layout
from models.fitting.marginal import marginal
from models.fitting.maximum import fit_baseline, fit_joint
from models.fitting.nodes import Hermite, Nodes, Sampled
from models.joint.hazard import HazardIntegral
from models.joint.likelihood import History, JointDensity, Measurement
from tests import cohorts
from tests.cohorts import DESIGN, HEAVY_TAILED, STRUCTURE, TRUTH, followed, simulated

SHIPPED = ("prias", "prias-dre", "sene-m2c", "sene-m3a", "sene-m4b", "desmee-slope", "desmee-area")
MODELS = {name: load_model(name) for name in SHIPPED} | {
    "m5.1": cohorts.with_time_on_treatment("time", 0.15),
    "m5.2": cohorts.with_time_on_treatment("log_time", -0.3),
}


def z_scores(fit, truth):
    found = fit.estimates
    pairs = zip(found.by_name.items(), found.standard_errors, strict=True)
    return np.array(
        [(value - truth[name]) / error for (name, value), error in pairs if name in truth]
    )


@pytest.fixture(scope="module")
def cohort():
    return simulated(400, 1, limit=0.2)


@pytest.mark.parametrize(
    ("structure", "observed"),
    [(STRUCTURE, {"limit": 0.2}), (HEAVY_TAILED, {"limit": 0}), (STRUCTURE, {"biopsy_every": 2})],
    ids=["censored results", "t errors", "interval-censored"],
)
def test_the_truth_is_recovered(structure, observed):
    scores = z_scores(
        fit_joint(structure, simulated(500, 1, structure=structure, **observed)), TRUTH
    )
    assert (len(scores), (abs(scores) < 3.5).all()) == (len(TRUTH), True)


@pytest.mark.parametrize(("name", "men"), [("prias", 800), ("m5.2", 1500), ("desmee-current", 150)])
def test_a_published_model_is_recovered_from_its_own_mens_records(name, men):
    model = MODELS.get(name) or load_model(name)
    cohort = followed(model, men, 2)
    fit = fit_joint(structure_for(Design(), cohort, model.structure), cohort, model.values)
    assert abs(z_scores(fit, model.values)).max() < 4


def test_a_new_baseline_is_recovered_and_nothing_else_moves():
    truth, shipped = cohorts.changed("sene-m2b", log_rate_at_4y=-6, power=0), load_model("sene-m2b")
    fit = fit_baseline(shipped.structure, followed(truth, 600, 3), shipped.values)
    assert fit.estimates.names == ["log_rate_at_4y", "power"]
    assert abs(z_scores(fit, truth.values)).max() < 3 < abs(z_scores(fit, shipped.values)).max()
    assert fit.values == pytest.approx(shipped.values | fit.estimates.by_name)


def one_mans_density(model, man, effects):
    """By the code of a consultation, which knows neither events nor intervals."""
    structure, theta, facts = (
        model.structure,
        model.estimates,
        {n: x[0] for n, x in man.facts.items()},
    )
    results = [
        Measurement(name, *each)
        for name, v in man.visits.items()
        for each in zip(v.times, v.values, v.sides, strict=True)
    ]
    free, begun, end = man.free_until[0], man.treated_from[0], man.times
    total = JointDensity(
        structure, theta, History(tuple(facts.items()), tuple(results), free, begun)
    )(effects)
    if man.in_interval[0]:
        return total + np.log(
            -np.expm1(-HazardIntegral(structure, facts, theta, free, end)(effects)[0])
        )
    treated = man.treated_from if begun < end[0] else None
    return total + man.events[0] * structure.log_hazard(end, facts, theta, treated)(effects)[0]


def some_men(model):
    cohort = followed(model, 400, 4)
    kinds = 2 * cohort.events + np.isfinite(cohort.treated_from)
    men = np.concatenate([np.flatnonzero(kinds == kind)[:3] for kind in range(4)])
    batch = Batch(model.structure, cohort, men, False)
    nodes = Sampled(7).place(batch, batch.density(model.estimates))
    return batch, Nodes(nodes.effects.astype(float), nodes.log_weights.astype(float))


@pytest.mark.parametrize("name", MODELS)
def test_the_likelihood_is_the_one_that_predicts(name):
    model = MODELS[name]
    batch, nodes = some_men(model)
    layout, men = Layout(model.structure), range(len(batch.men))
    theta = layout.parameters(layout.vector(model.values))
    each = [
        one_mans_density(model, batch.cohort.where(np.array([m])), nodes.effects[:, [m]])[0]
        for m in men
    ]
    expected = logsumexp(each + nodes.log_weights, axis=1)
    assert logsumexp(
        batch.density(theta)(nodes.effects) + nodes.log_weights, axis=1
    ) == pytest.approx(expected, abs=0.02)
    found = marginal(layout, batch, batch.density(theta), nodes).log_likelihood
    assert found == pytest.approx(expected.sum(), abs=0.05)


@pytest.mark.parametrize("name", MODELS)
def test_the_derivatives_are_those_of_the_likelihood(name):
    (batch, nodes), layout = some_men(MODELS[name]), Layout(MODELS[name].structure)
    vector = layout.vector(MODELS[name].values)

    def at(step):
        return marginal(layout, batch, batch.density(layout.parameters(vector + step)), nodes)

    here = at(0)
    scales = 1 / np.sqrt(np.abs(np.diag(here.information)) + 1)
    for place, step in enumerate(np.diag(scales) * 1e-4):
        above, below = at(step), at(-step)
        slope = (above.log_likelihood - below.log_likelihood) / 2e-4
        assert here.gradient[place] * scales[place] == pytest.approx(slope, abs=1e-4)
        bend = (below.gradient - above.gradient) * scales / 2e-4
        assert here.information[place] * scales * scales[place] == pytest.approx(bend, abs=1e-4)


def test_a_grid_and_a_sample_integrate_alike(cohort):
    layout, batch = Layout(STRUCTURE), Batch(STRUCTURE, cohort, np.arange(100), False)
    density = batch.density(layout.parameters(layout.vector(TRUTH)))
    grid, sample = (
        marginal(layout, batch, density, r.place(batch, density))
        for r in (Hermite(21), Sampled(11))
    )
    assert sample.log_likelihood == pytest.approx(grid.log_likelihood, abs=0.1)


def test_a_typing_slip_hardly_moves_a_fit_with_t_errors():
    clean = simulated(300, 5, structure=HEAVY_TAILED)
    visits = clean.visits["psa"]
    values = visits.values + 12 * (np.arange(len(visits.men)) % 200 == 7)
    slipped = fit_joint(
        HEAVY_TAILED, replace(clean, visits={"psa": replace(visits, values=values)})
    )
    assert abs(z_scores(slipped, fit_joint(HEAVY_TAILED, clean).values)).max() < 1


def test_units_and_the_order_of_visits_change_nothing(cohort):
    visits = cohort.visits["psa"]
    visits = visits.where(np.random.default_rng(0).permutation(len(visits.men)))
    days = type(cohort).plain(
        cohort.times * 365, cohort.events, {"x": cohort.facts["x"] * 1000 + 2000},
        psa=replace(visits, times=visits.times * 365),
    )  # fmt: skip
    in_days, in_years = (fit_joint(STRUCTURE, each).estimates for each in (days, cohort))
    shift = cohort.events.sum() * np.log(365)  # of a density over days
    assert in_days.log_likelihood + shift == pytest.approx(in_years.log_likelihood, abs=0.02)


def test_what_cannot_be_fitted_says_why(cohort):
    x, visits = cohort.facts["x"], cohort.visits["psa"]
    both = {"covariates": ("x", "z")}
    for design, changes, cause in [
        ({}, {"events": cohort.events * (np.arange(400) < 20)}, "with 5 parameters needs 25"),
        (both, {"facts": {"x": x, "z": 1 - 2 * x}}, "'z' follows from 'x'"),
        (both, {"facts": {"x": x, "z": 0 * x}}, "'z' never varies"),
        (both, {}, "there is no covariate 'z'"),
        ({}, {"events": cohort.events * x}, "one end of 'x'"),
        ({}, {"visits": {"psa": visits.where(visits.times < 2)}}, "more than 2 visits"),
        ({"trajectory": "spline", "trajectory_knots": (1, 2, 3, 4, 5, 6)}, {}, "too many"),
        ({"links": ("m2b",)}, {}, "after the second treatment there are 0 events"),
        ({"links": ("m2c",)}, {}, "three terms"),
    ]:
        changed = replace(cohort, **changes)
        with pytest.raises(FitError, match=cause):
            fit_joint(structure_for(replace(DESIGN, **design), changed), changed)
    with pytest.raises(FitError, match="no event between"):
        spline_baseline(cohort, (3, 3.0001))
