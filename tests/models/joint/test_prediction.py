import numpy as np
import pytest

from models.catalogue import load_model
from models.joint import posterior
from models.joint.likelihood import History, JointDensity, Measurement
from models.joint.prediction import Prediction
from models.joint.simulation import simulate_men
from models.surveillance.forecast import PRECISION
from models.surveillance.period import Surveillance
from tests.awkward_men import awkward_man
from tests.benchmarks.coverage import coverage
from tests.slow_reference import SlowModel


def predict(model, history, precision=PRECISION):
    return Prediction(
        model.structure, model.estimates, model.draws, history, model.horizon_years, precision
    )


def history_of(results, last_biopsy=1.0):
    return History((("age", 66),), tuple(Measurement("psa", *r) for r in results), last_biopsy)


@pytest.mark.parametrize("name", ["prias-ucsf", "prias-dre"])
@pytest.mark.parametrize("seed", [3, 6, 7])
def test_joint_density_matches_the_second_route(name, seed):
    model = load_model(name)
    patient = awkward_man(model, seed)
    history = Surveillance.of(patient, model.pathway, patient.last_visit).history()
    slow = SlowModel(name, history)
    effects = slow.prior(slow.estimates).rvs(20, random_state=0)
    found = JointDensity(model.structure, model.estimates, history)(effects.T[:, None])[0]
    np.testing.assert_allclose(found, slow.log_density(effects, slow.estimates), rtol=1e-3)


@pytest.mark.parametrize(
    "results",
    [
        pytest.param([(0.5, 6.0)], id="one result"),
        pytest.param([(0, 5), (0.5, 5), (1, 5.2), (1.5, 5), (2, 14), (2.2, 15)], id="two peaks"),
        pytest.param([(0, 0.4), (0.5, 0.1, -1), (1, 0.1, -1), (2, 0.1, -1)], id="undetectable"),
        pytest.param([(0, 6), (1, 7), (2, 10, 1)], id="above a limit"),
    ],
)
def test_risk_is_within_0_002_of_the_second_route(results):
    history, times = history_of(results), np.array([2.2, 6])
    expected, error = SlowModel("prias", history).risks(times, log2_rounds=7)
    assert error.max() < 0.0007
    found = predict(load_model("prias"), history).risk(times).estimate
    np.testing.assert_allclose(found, expected, atol=0.002)


def test_a_censored_result_is_not_its_limit():
    model, times = load_model("prias"), np.array([2.0])
    steady = [(0, 2.0), (0.5, 2.0), (1, 2.0), (1.5, 2.0)]

    def level(*last):
        return predict(model, history_of(steady + list(last))).level("psa", times).estimate

    # Being far below 50 says next to nothing; being exactly 3 does.
    assert level((2, 50, -1)) == pytest.approx(level(), abs=0.01)
    assert level((2, 3, -1)) < level((2, 3)) - 0.3


def test_a_risk_does_not_depend_on_the_other_times_asked_for():
    prediction = predict(load_model("prias"), history_of([(0, 5), (1.4, 6)]))
    alone = prediction.risk(np.array([2.37])).estimate[0]
    assert prediction.risk(np.array([1.1, 2.37, 5.9])).estimate[1] == pytest.approx(alone, abs=1e-6)


def test_times_outside_the_model_are_refused():
    with pytest.raises(ValueError, match="horizon"):
        predict(load_model("prias"), history_of([(0, 5)])).risk(np.array([6.1]))


def test_the_sampler_steps_up_and_then_gives_up():
    model, history = load_model("prias"), history_of([(0.5, 6.0)])
    usual = predict(model, history).posterior.weights.size
    assert predict(model, history, posterior.Precision(0.00008)).posterior.weights.size > usual
    with pytest.raises(posterior.ImpreciseError):
        predict(model, history, posterior.Precision(1e-9))


def test_bands_cover_the_truth_of_simulated_men():
    model, rng = load_model("prias"), np.random.default_rng(11)
    visits, later, covered = np.arange(0, 2.1, 0.5), np.array([4.0]), []
    while len(covered) < 300:
        man = simulate_men(model.structure, model.estimates, {"age": 66}, 6, rng)
        measured = man.measure("psa", visits, rng)[:, 0]
        if man.event_times[0] > 1:
            band = predict(model, history_of(zip(visits, measured, strict=True))).level(
                "psa", later
            )
            truth = 2 ** model.structure.value("psa", later)(man.effects).item() - 1
            covered.append(band.lower[0] <= truth <= band.upper[0])
    assert np.mean(covered) == pytest.approx(0.95, abs=3 * np.sqrt(0.95 * 0.05 / 300))


def test_simulated_upgrading_follows_the_cohort_curve():
    """The paper's model curve for PRIAS reaches 0.24 at year 2 (Figure S6B)."""
    model, rng = load_model("prias"), np.random.default_rng(5)
    ages = rng.normal(66, 7.41, 1500)
    times = [
        simulate_men(model.structure, model.estimates, {"age": a}, 2, rng).event_times[0]
        for a in ages
    ]
    assert np.isfinite(times).mean() == pytest.approx(0.24, abs=3 * np.sqrt(0.24 * 0.76 / 1500))


@pytest.mark.parametrize("name", ["sene-m2b", "desmee-current"])
def test_the_later_pathways_bands_cover_the_truth(name):
    assert coverage(name, range(200)) == pytest.approx(
        [0.95] * 2, abs=3 * np.sqrt(0.95 * 0.05 / 200)
    )
