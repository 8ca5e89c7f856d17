import pytest

from tests.outlooks import only
from tests.pdf import page_texts

HEADER = "patient_id,age,psa_at_diagnosis,t_stage,grade_group,comorbidity,metastasis\n"
PREDICT = ("--model", "predict-1.1", "--times", "10,15")


def test_the_worked_example(run, table):
    status, rows, errors = run("predict", table(HEADER + "A,70,10,2,2,0,0"), *PREDICT)
    assert (status, errors, len(rows)) == (0, "", 16)
    for quantity, scenario, expected in (
        ("prostate_cancer_death", "conservative", [0.0804965, 0.1690181]),
        ("other_death", "radical", [0.1966803, 0.3856944]),
        ("survival", "radical", [0.7606705, 0.5190797]),
        ("survival_gain", "radical", [0.0331708, 0.0533511]),
    ):
        found = only(rows, quantity=quantity, scenario=scenario)
        assert [float(row["estimate"]) for row in found] == pytest.approx(expected, abs=2e-7)
    assert float(found[1]["upper"]) == pytest.approx(0.068, abs=5e-4)
    assert all("assumed" in row["note"] for row in rows)
    assert [row["quantity"] for row in rows if row["lower"]] == ["survival"] * 2 + [
        "survival_gain"
    ] * 2


def test_a_registry_as_it_is_kept(run, table):
    clean = run("predict", table(HEADER + "row 2,70,10.5,2,2,0,0\nrow 3,60,5,1,1,1,0"), *PREDICT)
    kept = "Age;PSA;Stage;Gleason;Comorbidity;M stage\n70;10,5;cT2a;3+4;no;M0\n60;5;T1c;6;yes;M0"
    assert run("predict", table(kept), *PREDICT) == clean


def test_a_man_outside_the_model_is_no_error_but_bad_input_is(run, table):
    status, rows, _ = run("predict", table(HEADER + "A,70,100,2,2,0,0\nB,70,9,2,2,0,M1b"), *PREDICT)
    assert (status, {row["estimate"] for row in rows}) == (0, {""})
    assert "100 ng/mL" in rows[0]["note"]
    bad = "A,70,10,,2,0,0\nB,70,10,2,2,0,0\nC,70,10,5,2,0,0\n,70,10,2,2,0,0"
    status, rows, errors = run("predict", table(HEADER + bad), *PREDICT)
    assert (status, {row["patient_id"] for row in rows if row["estimate"]}) == (1, {"B"})
    for place in (
        "row 2, column 't_stage'",
        "row 4, column 't_stage'",
        "row 5, column 'patient_id'",
    ):
        assert place in errors


def test_times_that_the_model_lacks_are_empty(run, table):
    path = table(HEADER + "A,70,10,2,2,0,0")
    _, rows, _ = run("predict", path, "--model", "predict-1.0", "--times", "2.5,16")
    assert {(row["estimate"], "whole years" in row["note"]) for row in rows} == {("", True)}
    assert len(run("predict", path, "--model", "predict-1.0")[1]) == 8 * 15


def test_risk_groups(run, table):
    _, rows, _ = run("predict", table(HEADER + "A,70,5,2,1,0,0"), *PREDICT, "--risk-groups")
    found = [(row["quantity"], row["estimate"], row["lower"], row["upper"]) for row in rows[-4:]]
    assert found == [
        ("eau_group", "", "1", "3"), ("nccn_group", "", "1", "3"),
        ("cambridge_group", "1", "1", "1"), ("capra_group", "", "1", "2"),
    ]  # fmt: skip


def test_another_pathways_option_is_refused(run, table):
    status, _, errors = run(
        "predict", table(HEADER + "A,70,5,2,1,0,0"), *PREDICT, "--threshold", "7"
    )
    assert (status, "surveillance models only" in errors) == (1, True)


def test_report(run, table, tmp_path, qapp):
    path, out = table(HEADER + "A,70,10,2,2,0,0"), tmp_path / "a.pdf"
    assert run("report", path, "--model", "predict-1.1", "--years", "15", "--out", out)[0] == 0
    first = page_texts(out)[1]
    assert "about 47 would be alive after 15 years" in first
    assert "Erection problems" in first
