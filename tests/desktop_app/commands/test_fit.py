import math

import pytest

from tests.cohorts import TRUTH, simulated, tables

SUBJECTS, VISITS = tables(simulated(300, 2, limit=0))
OPTIONS = ("--link", "value,slope", "--covariates", "x", "--trajectory-covariates", "x")


@pytest.fixture
def fit(run, table):
    def command(*options, subjects=SUBJECTS, visits=VISITS):
        return run("fit", table(subjects, "men.csv"), table(visits, "visits.csv"), *options)

    return command


def test_estimates_their_covariance_and_the_criteria(fit):
    status, rows, errors = fit(*OPTIONS, "--covariance")
    found = {row["parameter"]: row for row in rows}
    assert (status, errors) == (0, "")
    truths = TRUTH | {"shape": 1.3, "gamma0": TRUTH["log_rate"] - math.log(1.3)}
    for name, truth in (each for each in truths.items() if each[0] not in ("log_rate", "power")):
        error = float(found[name]["se"])
        assert float(found[name]["estimate"]) == pytest.approx(truth, abs=3.5 * error)
        assert float(found[name][name]) == pytest.approx(error**2)
    deviance, aic, bic = (float(found[n]["estimate"]) for n in ("log_likelihood", "aic", "bic"))
    assert (aic, bic) == pytest.approx((26 - 2 * deviance, 13 * math.log(300) - 2 * deviance))


def test_files_as_a_spreadsheet_saves_them_give_the_same_fit(fit):
    def resaved(text):
        return "An export\n\n" + text.upper().replace(",", ";").replace(".", ",") + ";;\n"

    again = fit(*OPTIONS, subjects=resaved(SUBJECTS), visits=resaved(VISITS + "0.0,0,NA\n"))
    assert again[1] == fit(*OPTIONS)[1]
    assert "visits without a value (1)" in again[2]


def test_a_link_can_only_raise_the_likelihood(fit):
    def log_likelihood(link):
        rows = fit("--link", link, "--baseline", "spline", "--knots", "3,6")[1]
        return next(float(r["estimate"]) for r in rows if r["parameter"] == "log_likelihood")

    assert log_likelihood("none") < log_likelihood("value") < log_likelihood("slope,value")


@pytest.mark.parametrize(
    ("man", "visit", "options", "message"),
    [
        ("0,1,0,1", "", (), "men.csv, row 302, column 'id': '0' is also in row 2"),
        ("new,0,0,1", "", (), "row 302, column 'time': follow-up must end after"),
        ("new,1,2,1", "", (), "row 302, column 'event': '2' is not yes or no"),
        ("new,1,0,", "", ("--covariates", "x"), "row 302, column 'x': a value is missing"),
        ("new,1,5,0,1", "", (), "row 302: this row has more cells"),
        ("", "0,11,1", (), "column 'time': this visit is after his event"),
        ("", "new,1,1", (), "column 'id': this ID is not in men.csv"),
        ("", "", ("--covariates", "age"), "men.csv: there is no column 'age'"),
        ("", "", ("--link", "height"), "--link: 'height' is not"),
        ("", "", ("--knots", "3"), "--knots: this is for a spline"),
    ],
)
def test_a_bad_cohort_or_option_is_named(fit, man, visit, options, message):
    status, rows, errors = fit(*options, subjects=SUBJECTS + man, visits=VISITS + visit)
    assert (status, rows, message in errors) == (1, [], True), errors
