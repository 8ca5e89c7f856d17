"""Expected values are those of the R package survival 3.5-3, with Breslow's ties."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from models.catalogue import load_model
from models.causes import CANCER, OTHER
from models.fitting import by_cause, comparison, fractional, two_stage
from models.fitting.cox import Cox, fit_varying
from models.fitting.maximum import fit_mixed
from tests import cohorts

MEN = np.arange(1, 121)
X, Z, EVENTS = 1.0 * (MEN * 7 % 11), 1.0 * (MEN % 3 == 0), 1.0 * (MEN % 4 != 0)
TIMES = 14 + MEN * 17 % 23 - X - 3 * Z


def test_a_fit_its_baseline_and_its_test_of_proportional_hazards():
    cox, covariates = Cox(TIMES, EVENTS), {"x": X, "z": Z}
    found = cox.fit(covariates)
    assert found.values == pytest.approx([0.1423505123, 0.4456545814], abs=1e-6)
    assert found.standard_errors == pytest.approx([0.03765125498, 0.22771716332], rel=1e-4)
    assert (cox.fit({}).log_likelihood, found.log_likelihood) == pytest.approx(
        (-355.5697535, -347.0489979)
    )
    assert cox.breslow(covariates, found.values)[cox.sets.times == 20] == pytest.approx(
        0.2840162437, rel=1e-5
    )
    tests = cox.proportionality(covariates, found, {"x": ["x"], "z": ["z"], "all": ["x", "z"]})
    expected = [
        (1.865785130, 1, 0.1719585954),
        (2.456688696, 1, 0.1170252527),
        (4.57740796, 2, 0.1013977903),
    ]
    assert np.array(list(tests.values())) == pytest.approx(np.array(expected), rel=1e-5)


def test_a_term_on_top_of_a_fixed_index():
    found = Cox(TIMES, EVENTS, 0.1 * X).fit({"z": Z})
    assert (found.values[0], found.log_likelihood) == pytest.approx(
        (0.4175657334, -347.6870419), abs=1e-6
    )


@pytest.mark.parametrize("cells", [100_000, 200])
def test_strata_and_covariates_that_change(monkeypatch, cells):
    monkeypatch.setattr("models.fitting.cox._CELLS_AT_ONCE", cells)

    def varying(times, men):
        return np.array(
            [np.outer(times / 10, MEN[men] % 5 / 4), times[:, None] > MEN[men] * 5 % 30 + 0.5]
        )

    found = fit_varying(TIMES, EVENTS, MEN % 2, {"x": X}, ["drift", "treated"], varying)
    assert found.values == pytest.approx([0.13563377309, -0.01696868851, 0.15173832409], abs=1e-6)
    assert found.standard_errors == pytest.approx(
        [0.03759084307, 0.15443103818, 0.25797363594], rel=1e-4
    )
    assert found.log_likelihood == pytest.approx(-286.0452131)


def test_elimination_finds_a_curve_keeps_a_line_and_drops_noise():
    rng = np.random.default_rng(1)
    facts = dict(zip(("bent", "straight", "noise"), rng.uniform(0.2, 5, (3, 3000)), strict=True))
    times = rng.exponential(np.exp(-np.log(facts["bent"]) - 0.3 * facts["straight"]))
    candidates = [fractional.Candidate.continuous(name, values) for name, values in facts.items()]
    steps = fractional.select(Cox(times, times * 0 + 1), facts, candidates, {})
    kept = {step.fact: list(step.kept) for step in steps}
    assert kept == {"bent": ["log(bent)"], "straight": ["straight"], "noise": []}


def test_a_level_with_too_few_events_joins_its_neighbour():
    stages, events = np.repeat([1.0, 2, 3, 4], 10), np.repeat([1.0, 1, 1, 0], 10)
    assert list(fractional.Candidate.factor("t", stages, events).terms) == ["t=2", "t=3-4"]


@pytest.fixture(scope="module")
def registry():
    return cohorts.followed(load_model("predict-1.1"), 8000, 1)


def test_the_predict_form_recovers_the_model_that_made_its_men(registry):
    truth, found = load_model("predict-1.1"), by_cause.fit_causes(registry)
    cancer, other = (found.causes[cause].estimates for cause in (CANCER, OTHER))
    for fit, name, published in [
        (cancer, "radical", "radical"),
        (cancer, "grade_group=5", "grade_group_5"),
        (other, "comorbidity=1", "comorbidity"),
    ]:
        error = fit.standard_errors[fit.names.index(name)]
        assert fit.by_name[name] == pytest.approx(truth.values[published], abs=3 * error)
    man = {"age": 70, "psa": 10, "t_stage": 2, "grade_group": 2, "comorbidity": 0}
    # The worked example of the published model: his survival at 10 years.
    assert found.structure.hazards(man, 10, found.values).survival(1)[10, 0] == pytest.approx(
        0.7275, abs=0.03
    )


def test_new_baselines_follow_a_cohort_that_dies_twice_as_fast():
    shipped = load_model("predict-1.1")
    truth = cohorts.changed(
        "predict-1.1", cancer_intercept=shipped.values["cancer_intercept"] + np.log(2)
    )
    found = by_cause.recalibrate_causes(
        shipped.structure, shipped.values, cohorts.followed(truth, 6000, 2)
    )
    days = np.array([5, 10.0]) * 365
    for cause, ratio in (("prostate_cancer", 2), ("other", 1)):
        new, old = (
            getattr(m.structure, cause).log_baseline(days, m.values) for m in (found, shipped)
        )
        assert np.exp(new - old) == pytest.approx(ratio, rel=0.12)


def test_a_new_predictor_is_told_from_noise(registry):
    model = load_model("predict-1.1")
    known = registry.where(registry.facts["positive_cores_percent"] > 0)
    known = replace(
        known, facts={**known.facts, "noise": np.random.default_rng(0).normal(size=len(known))}
    )
    cores, noise = (
        [each.p for each in by_cause.additions(model.structure, model.values, known, fact)]
        for fact in ("positive_cores_percent", "noise")
    )
    assert (len(cores), max(cores) < 1e-4, min(noise) > 0.01) == (4, True, True)


def test_cohort_effects_and_the_profile_find_the_truth():
    model = load_model("sene-m2b")
    parts = [
        cohorts.patients(each, 300, seed)
        for seed, each in enumerate([model, cohorts.changed("sene-m2b", level_intercept=0.3041)])
    ]
    cohort = cohorts.cohort_of(
        "radiotherapy",
        [replace(man, cohort=name) for name, men in zip("AB", parts, strict=True) for man in men],
    )
    structure, pooled = two_stage.with_cohort_effects(model.structure, cohort)
    found = fit_mixed(structure, pooled).estimates
    other = comparison.centres_of(cohort)[1]
    shifts = [abs(found.by_name[f"beta{effect}_cohort={other}"]) for effect in range(3)]
    assert shifts == pytest.approx([0.5, 0, 0], abs=0.2)
    exponent, delay, _ = max(two_stage.profile_exponents(structure, pooled), key=lambda row: row[2])
    assert (exponent, delay) == pytest.approx((-1.5, 0), abs=0.5)


def test_the_tests_that_compare_cohorts():
    groups = [each == MEN % 3 for each in range(3)]
    assert comparison.kruskal_wallis(TIMES, groups) == pytest.approx(
        stats.kruskal(*(TIMES[men] for men in groups)).pvalue
    )
    table = np.array([[10, 20, 15], [12, 9, 30]])
    assert comparison.independence(table) == pytest.approx(stats.chi2_contingency(table).pvalue)
