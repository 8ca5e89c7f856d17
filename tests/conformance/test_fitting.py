"""Fits against the maximum of the likelihood of the R package JM."""

import json

import pytest

FITS = {
    "pbc2_value": "--covariates drug,age",
    "pbc2_value_slope": "--covariates drug,age --link value,slope",
    "pbc2_quadratic_value": "--covariates drug,age --trajectory quadratic",
    "pbc2_spline_value": "--covariates drug,age --baseline spline",
    "psa_value_slope": "--covariates high_risk --link value,slope --trajectory radiotherapy",
}


def case(shared, name):
    """The command's arguments, and the peer's answers."""
    peer = json.loads((shared / "peers" / "jm" / f"{name}.json").read_text())
    data, knots = shared / "peers" / "data" / peer["data"], peer["model"].get("spline", {})
    options = FITS[name].split() + ["--knots", *map(str, knots.get("knots", ()))] * bool(knots)
    return ["fit", str(data / "subjects.csv"), str(data / "visits.csv"), *options], peer


@pytest.mark.parametrize("name", FITS)
def test_each_fit(shared, run, name):
    arguments, peer = case(shared, name)
    status, rows, _ = run(*arguments)
    ours = {row["parameter"]: row for row in rows}
    best = peer.get("reference_accurate_time_integral", peer["reference"])
    assert status == 0
    assert float(ours["log_likelihood"]["estimate"]) == pytest.approx(best["loglik"], abs=0.1)
    for parameter, error in peer["reference"]["se"].items():
        estimate = pytest.approx(best["estimates"][parameter], abs=0.1 * error)
        assert float(ours[parameter]["estimate"]) == estimate, parameter
        assert float(ours[parameter]["se"]) == pytest.approx(error, rel=0.05), parameter


def test_the_mixed_model_against_nlme(shared, run):
    """By nlme 3.1-162, with maximum likelihood."""
    data = shared / "peers" / "data" / "psa_sim"
    options = (
        "--form",
        "mixed",
        "--trajectory",
        "radiotherapy",
        "--trajectory-covariates",
        "high_risk",
    )
    rows = {
        row["parameter"]: row
        for row in run("fit", data / "subjects.csv", data / "visits.csv", *options)[1]
    }
    assert float(rows["log_likelihood"]["estimate"]) == pytest.approx(-13282.30151, abs=0.01)
    for name, estimate, error in [
        ("beta0", 2.006858697, 0.018406307), ("beta1", 2.329050163, 0.026733041),
        ("beta2", 0.127310882, 0.005983186), ("beta1_high_risk", 0.043488641, 0.049044671),
    ]:  # fmt: skip
        assert float(rows[name]["estimate"]) == pytest.approx(estimate, abs=0.02 * error)
        assert float(rows[name]["se"]) == pytest.approx(error, rel=0.02)
