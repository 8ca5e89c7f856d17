from datetime import date

import pytest

from desktop_app.outlook.chart import Line, Points
from desktop_app.outlook.timeline import timeline
from models.pathway import Pathway
from models.patient import Bound, Decision, Event, EventKind, Patient, Psa, PsaResult
from tests.men import diagnosed, man

# Four years are 1,461 days, so each of these is a whole number of years from the first.
Y0, Y4, Y8, Y12, Y16 = (date(year, 6, 1) for year in range(2004, 2021, 4))
SURGERY = Decision(Y4, Pathway.DIAGNOSIS, "Surgery")


def spans(chart):
    lanes = dict(chart.y.ticks)
    bars = (each for each in chart.layers if isinstance(each, Line) and not each.dashed)
    return {lanes[bar.y[0]]: bar.x for bar in bars}


def test_each_pathway_lasts_until_the_next_or_treatment_or_death():
    patient = Patient(
        diagnosis_date=Y0, surveillance_start=Y0, radiotherapy_end=Y8, docetaxel_start=Y12
    ).with_entries([Event(Y4, EventKind.HORMONE_THERAPY), Event(Y16, EventKind.DEATH)])
    chart = timeline(patient).chart
    assert spans(chart) == {
        "Diagnosis": (0, 0),
        "Active surveillance": (0, 4),
        "After radiotherapy": (8, 12),
        "Metastatic disease": (12, 16),
    }
    assert "no PSA" in chart.caption


def test_a_man_treated_at_once_was_never_on_surveillance():
    results = [PsaResult(Y4, Psa(1)), PsaResult(Y8, Psa(2))]
    watched = Patient(diagnosis_date=Y0).with_entries(results)
    assert spans(timeline(watched).chart)["Active surveillance"] == (0, 8)
    treated = watched.with_entries([*results, Event(Y4, EventKind.PROSTATECTOMY)])
    assert spans(timeline(treated).chart) == {"Diagnosis": (0, 4)}


def test_psa_is_on_a_log_scale_and_each_row_has_its_mark():
    patient = Patient(diagnosis_date=Y0, psa_at_diagnosis=Psa(10), t_stage="T2").with_entries(
        [PsaResult(Y8, Psa(0.01, Bound.BELOW)), PsaResult(Y12, Psa(1000), "infection")]
    )
    found = timeline(patient.with_decisions([SURGERY]))
    assert found.table.rows == (
        ("1 Jun 2004", "Diagnosed", "T2"),
        ("1 Jun 2004", "PSA at diagnosis", "10.0 ng/mL"),
        ("1 Jun 2008", "Decision", "Surgery."),
        ("1 Jun 2012", "PSA", "<0.01 ng/mL"),
        ("1 Jun 2016", "PSA", "1000 ng/mL, excluded (infection)"),
    )
    marks = {(x.symbol, *x.x, *x.y) for x in found.chart.layers if isinstance(x, Points)}
    assert marks > {("square", 0, 1), ("down", 8, -2), ("cross", 12, 3)}
    assert {tuple(place) for place in found.places} == {mark[1:] for mark in marks}
    assert dict(found.chart.y.ticks)[1] == "10 ng/mL"


def test_his_psa_at_diagnosis_is_not_shown_twice():
    patient = Patient(diagnosis_date=Y4, psa_at_diagnosis=Psa(10))
    rows = timeline(patient.with_entries([PsaResult(Y0, Psa(10))])).table.rows
    assert [row[1] for row in rows] == ["PSA", "Diagnosed"]


def test_among_visits_in_years_a_date_has_no_place():
    found = timeline(man().with_decisions([SURGERY]))
    assert found.chart.x.label == "Years from the start of surveillance"
    assert spans(found.chart) == {"Active surveillance": (0, 2)}
    assert (found.table.rows[-1][:2], found.places[-1]) == (("1 Jun 2008", "Decision"), None)


@pytest.mark.parametrize(("patient", "rows"), [(Patient(), 0), (diagnosed(), 2)])
def test_without_any_time_there_is_no_chart(patient, rows):
    found = timeline(patient)
    assert (found.chart, [row[0] for row in found.table.rows]) == (None, ["no date"] * rows)


@pytest.mark.parametrize("count", [1, 200])
@pytest.mark.parametrize("dated", [False, True])
def test_every_result_is_inside_the_axes(count, dated):
    found = timeline(man([(n / 20 - 1, 1.05**n) for n in range(count)], (), dated=dated))
    x, y = found.chart.x, found.chart.y
    assert len(found.table.rows) == count + 1
    assert all(x.low < at.x < x.high and y.low < at.y < y.high for at in found.places)
