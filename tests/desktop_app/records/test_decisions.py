from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta

import pytest

from desktop_app.records.calendar_file import write_calendar
from desktop_app.records.problems import InputError
from desktop_app.records.storage.exporting import export
from desktop_app.records.storage.store import Store
from models.pathway import Pathway
from models.patient import Decision, Patient, Planned, Step
from tests.men import diagnosed, man
from tests.tables import HISTORY, imported, read

YEARLY = Decision(date(2024, 3, 9), Pathway.SURVEILLANCE, "Biopsies every year").with_plan(
    [Planned(date(2024, 12, 31), Step.BIOPSY), Planned(date(2024, 9, 8), Step.PSA_TEST)]
)
SURGERY = Decision(date(2024, 3, 9), Pathway.DIAGNOSIS, "Surgery")
OWN_WORDS = replace(YEARLY, option='=Ask Mr Smith, "then"; decide')
HEADER = "id,decision_date,decision_pathway,decision_option,decision_step,decision_step_date\n"


def test_a_decision_is_no_visit():
    decided = HISTORY.with_decisions([YEARLY])
    assert (decided.last_visit, decided.entries()) == (date(2021, 10, 19), HISTORY.entries())
    assert Patient().with_decisions([YEARLY]).latest_pathway is None


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_decisions_come_back_from_an_export(store, tmp_path, suffix):
    long = YEARLY.with_plan(Planned(date(2025 + n, 1, 2), Step.BIOPSY) for n in range(25))
    men = {
        "visits": man(dated=True, patient_id="A").with_decisions([OWN_WORDS, SURGERY]),
        "no visits, no ID": diagnosed().with_decisions([long, SURGERY]),
        "in years": man(patient_id="B").with_decisions([SURGERY]),
        "none": HISTORY,
    }
    store.apply({key: (None, patient) for key, patient in men.items()})
    for keys in (list(men), ["no visits, no ID"]):
        export(store, keys, path := tmp_path / f"all{suffix}", False)
        with closing(Store(None)) as other:
            assert imported(other, path) == imported(other, path) == [men[key] for key in keys]


@pytest.mark.parametrize(
    ("given", "kept"), [(YEARLY, YEARLY.option), (OWN_WORDS, "Another option")]
)
def test_a_pseudonymised_export_moves_the_dates_and_drops_free_text(store, tmp_path, given, kept):
    store.apply({"a": (None, HISTORY.with_decisions([given]))})
    export(store, ["a"], path := tmp_path / "coded.csv", True)
    (coded,) = read(path)
    shift, (decision,) = date(2021, 10, 19) - coded.last_visit, coded.decisions
    assert shift >= timedelta(days=1)
    assert (decision.when + shift, decision.option) == (date(2024, 3, 9), kept)
    assert [x.when + shift for x in decision.plan] == [date(2024, 9, 8), date(2024, 12, 31)]


def test_an_import_adds_to_his_decisions_and_overwrites_none(store, table):
    store.apply({"a": (None, HISTORY.with_decisions([YEARLY]))})
    (patient,) = imported(store, table(HEADER + "007,2024-03-09,diagnosis,Surgery,,\n"))
    assert patient == HISTORY.with_decisions([SURGERY, YEARLY])
    assert imported(store, table("id,date,psa\n007,2021-04-03,6.2\n")) == [patient]
    with pytest.raises(InputError, match="9 Mar 2024 is 'Monitoring' here, but 'Surgery'"):
        imported(store, table(HEADER + "007,2024-03-09,diagnosis,Monitoring,,\n"))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("7,,diagnosis,Surgery,,", "part of a decision"),
        ("7,2024-03-09,diagnosis,Surgery,biopsy,", "part of a decision"),
        ("7,2024-03-09,diagnosis,Surgery,scan,2024-04-01", "not one of these steps"),
        ("7,2024-03-09,diagnosis,Surgery,biopsy,2024-03-08", "before the decision"),
        ("7,2024-03-09,diagnosis,Surgery,,\n7,2024-03-09,diagnosis,Monitoring,,", "earlier row"),
    ],
)
def test_a_faulty_decision_is_refused(table, rows, cause):
    with pytest.raises(InputError, match=cause):
        read(table(f"{HEADER}{rows}\n"))


def test_a_clinics_own_decision_date_is_left_out(table):
    (patient,) = read(table("id,date,psa,Decision date\n7,2021-04-03,6.2,2021-05-01\n"))
    assert patient.decisions == ()


def test_the_history_has_it(store):
    decided = HISTORY.with_decisions([YEARLY])
    for change in ((None, HISTORY), (HISTORY, decided)):
        store.apply({"a": change})
    assert store.audit("a")[0].what == (
        "Decisions: added Biopsies every year (surveillance) on 9 Mar 2024. "
        "Biopsy: 31 Dec 2024. PSA test: 8 Sep 2024."
    )


def calendar_lines(path, decision, key):
    """Unfolded by hand, as RFC 5545 section 3.1 says."""
    write_calendar(path, decision, key)
    raw = path.read_bytes()
    assert max(map(len, raw.split(b"\r\n"))) <= 75
    return raw.decode().replace("\r\n ", "").split("\r\n")


def test_the_calendar_has_an_all_day_event_for_each_date(tmp_path):
    lines = calendar_lines(tmp_path / "plan.ics", YEARLY, "key")
    assert (lines[0], lines[-2], "VERSION:2.0" in lines) == ("BEGIN:VCALENDAR", "END:VCALENDAR", 1)
    assert [line for line in lines if line.startswith(("SUMMARY", "DTSTART", "DTEND"))] == [
        "SUMMARY:PSA test due", "DTSTART;VALUE=DATE:20240908", "DTEND;VALUE=DATE:20240909",
        "SUMMARY:Biopsy due", "DTSTART;VALUE=DATE:20241231", "DTEND;VALUE=DATE:20250101",
    ]  # fmt: skip


def test_events_keep_their_ids_and_do_not_say_whose_they_are(tmp_path):
    def ids(decision, key):
        lines = calendar_lines(tmp_path / "plan.ics", decision, key)
        assert not any(words in "".join(lines) for words in ("Smith", key))
        return {line for line in lines if line.startswith("UID:")}

    first = ids(YEARLY, "his-key")
    assert (len(first), ids(replace(OWN_WORDS, when=date(2024, 4, 1)), "his-key")) == (2, first)
    assert not first & ids(YEARLY, "another-key")


def test_without_planned_dates_there_is_no_calendar(tmp_path):
    with pytest.raises(InputError, match="no planned dates"):
        write_calendar(path := tmp_path / "plan.ics", SURGERY, "key")
    assert not path.exists()
