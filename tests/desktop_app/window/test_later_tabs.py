import pytest

from desktop_app.outlook.chart import Points
from desktop_app.records import columns
from tests.men import SLOW_RISE, day, irradiated, on_docetaxel
from tests.outlooks import rows

SURVIVAL_WORDS = ("alive", "died", "Typical", "Worse case", "Survival from now")


def test_after_radiotherapy_from_an_empty_form_to_a_saved_pdf(clinician, tmp_path):
    clinician.start()
    clinician.press("Ctrl+3")
    clinician.press("Ctrl+N")
    clinician.type("Slow rise\t\t\t10 Mar 2022\t\t10\tT2\t70\t35\t2\tn")
    clinician.press("Ctrl+R")
    for years, psa in SLOW_RISE:
        clinician.type(f"{day(years)}\t{psa}\n")
    clinician.push("Last visit")
    assert "about 17 would have cancer found again by Mar 2029" in clinician.outlook().headline
    answer = clinician.window.results.answer.text()
    assert answer.index("Nadir") < answer.index("Phoenix") < answer.index("about 17")
    text = clinician.saved_pdf(tmp_path / "report.pdf")
    for words in (
        "about 17 would", "Start now 5 (range", "reconstruction", "0.70 to 1.24", "recalibrated",
        "not from a trial", "not on survival", "stays alive", "PSMA PET", "not validated",
        "local salvage", "hot flushes", "Past visits", "pairing: M2c and M4b 18 8 10 13",
    ):  # fmt: skip
        assert words in text


def test_own_scenarios_and_window(clinician):
    controls = clinician.open_at_last_visit(irradiated(dated=True)).results.controls["scenarios"]
    for field, text in (
        (controls.start, "1 Sep 2026"), (controls.level, "5"), (controls.window_years, "5"),
        (controls.phoenix, "2027-03-10"),
    ):  # fmt: skip
        clinician.fill(field, text)
        found = clinician.outlook()
    assert [row[0] for row in rows(found, "Scenarios")[-2:]] == ["From 1 Sep 2026", "At PSA 5"]
    assert ("Mar 2031" in found.headline, found.observed[-1].label) == (
        True,
        "Reaching it by Mar 2027",
    )


def test_the_other_views_and_models(clinician):
    window = clinician.open_at_last_visit(irradiated(dated=True))
    clinician.push("Parameters only")
    assert "parameters only" in clinician.outlook().basis
    clinician.push("Past visits")
    assert rows(clinician.outlook(), "Past visits")[-1] == ("10 Mar 2026", "2.4 ng/mL", "17")
    clinician.push("Compare models")
    assert len(rows(clinician.outlook(), "Models")) == 10
    clinician.pick(window.pathways.models, "Proust-Lima 2008: two-stage")
    assert "about 15 would" in clinician.outlook().headline
    clinician.push("On")
    assert "effect of dose" in clinician.outlook().basis


def test_starting_hormone_therapy_keeps_later_results_visible_and_out_of_the_fit(clinician):
    window = clinician.open_at_last_visit(irradiated([*SLOW_RISE, (4.3, 0.2)], dated=True))
    window.inputs.tabs.setCurrentWidget(events := window.inputs.tables[columns.EVENTS])
    clinician.click(events, 0, 0)
    clinician.type(f"{day(4)}\thormone\n")
    assert rows(clinician.outlook(), "Scenarios")[0][0] == "On it since 10 Mar 2026"
    dots = [x for x in clinician.chart("PSA").chart.layers if isinstance(x, Points)]
    assert [(len(each.x), each.filled) for each in dots if each.symbol == "circle"] == [
        (6, True),
        (1, False),
    ]


def test_a_sick_man_sees_his_own_figures_and_no_risk(clinician):
    found = clinician.open_at_last_visit(
        irradiated([*SLOW_RISE, (4.5, 30)], dated=True)
    ).results.shown
    assert [figure.value for figure in found.observed][:2] == ["30.0 ng/mL", "1.1 ng/mL"]
    assert (clinician.chart("Risk"), "in 100" in clinician.summary()) == (None, False)


def test_no_number_until_resistance_and_first_line_are_confirmed(clinician):
    window = clinician.open_at_last_visit(on_docetaxel(dated=True, castration_resistant=None))
    assert "Confirm" in clinician.outlook().headline
    assert clinician.chart("PSA, fitted") is None
    clinician.pick(window.inputs.details.answers["castration_resistant"], "yes")
    assert "your PSA is likely" in clinician.outlook().headline
    assert clinician.text("no reason to stop")


@pytest.mark.parametrize(("answer", "shown"), [("unknown", False), ("no", False), ("yes", True)])
def test_survival_is_shown_only_to_a_man_who_wants_to_know(clinician, tmp_path, answer, shown):
    window = clinician.open_at_last_visit(on_docetaxel(dated=True))
    clinician.pick(window.inputs.details.answers["wants_survival"], answer)
    clinician.outlook()
    assert (bool(clinician.chart("Survival")), bool(clinician.text("alive"))) == (shown, shown)
    printed = clinician.saved_pdf(tmp_path / "report.pdf")
    assert [words in printed for words in SURVIVAL_WORDS] == [shown] * len(SURVIVAL_WORDS)
    assert "before today's drugs" in printed
    assert ("alive" in clinician.summary()) == shown


def test_years_of_one_pathway_are_never_read_as_anothers(clinician):
    clinician.open_at_last_visit(irradiated(age_at_surveillance=66.0))
    clinician.press("Ctrl+2")
    assert "years from the end of radiotherapy" in clinician.outlook().headline
