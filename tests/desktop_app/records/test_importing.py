from contextlib import closing
from dataclasses import replace
from datetime import date

import pytest
from openpyxl import load_workbook

from desktop_app.records.demonstration import demonstration_store
from desktop_app.records.problems import InputError, Options
from desktop_app.records.source import Source
from desktop_app.records.storage.database import StoreError
from desktop_app.records.storage.exporting import export
from desktop_app.records.storage.store import Store
from models.catalogue import load_model
from models.patient import Psa, PsaResult
from models.progress import CancelledError
from models.surveillance.assessment import assess
from tests.men import day, man
from tests.tables import imported, read


def everyone(store):
    return sorted((store.load(each.key) for each in store.listings()), key=repr)


def test_a_known_id_gains_results_and_keeps_its_exclusions(store, table):
    imported(store, table("id,date,psa,excluded_reason\nab1,2021-04-03,16,infection"))
    (patient,) = imported(store, table("id,date,psa\nAB1,2021-04-03,16\nAB1,2021-06-03,5"))
    assert [r.excluded_reason for r in patient.psa_results] == ["infection", ""]
    assert len(store.listings()) == 1


def test_an_imported_exclusion_applies_to_a_known_result(store, table):
    imported(store, table("id,date,psa\nA,2021-04-03,16"))
    (patient,) = imported(store, table("id,date,psa,excluded_reason\nA,2021-04-03,16,infection"))
    assert [result.excluded_reason for result in patient.psa_results] == ["infection"]


@pytest.mark.parametrize("identity", ["A", ""])
def test_importing_again_adds_nothing(store, table, identity):
    path = table(f"id,start_date,date,psa\n{identity},2021-01-01,2021-04-03,6")
    assert imported(store, path, pathway="radiotherapy") == imported(
        store, path, pathway="radiotherapy"
    )
    assert (len(store.audit()), everyone(store)[0].radiotherapy_end) == (1, date(2021, 1, 1))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A,Test Case,1960-01-01,2021-05-03,6", "row 3: Born is '1 Jan 1960' here"),
        ("A,Other Case,1950-01-01,2021-05-03,6", "row 3: Name is 'Other Case' here"),
        ("A,,,2021-04-03,7", "two PSA results"),
        ("0A,,,2021-05-03,7", "very like 'A'"),
    ],
)
def test_a_conflict_with_the_store_stops_the_whole_import(store, table, row, cause):
    header = "id,name,dob,date,psa\n"
    imported(store, table(header + 'A,"CASE, Test",1950-01-01,2021-04-03,6'))
    path = table(f"{header}B,,,2021-04-03,6\n{row}")
    with pytest.raises(InputError, match=cause):
        imported(store, path)
    assert len(store.listings()) == 1
    assert [
        p.patient_id for p in imported(store, path, {("patient", row.split(",")[0]): "skip"})
    ] == ["B"]


def test_an_id_that_lost_its_zeros_can_be_the_same_man(store, table):
    imported(store, table("id,date,psa\n007,2021-04-03,6"))
    (patient,) = imported(store, table("id,date,psa\n7,2021-05-03,7"), {("patient", "7"): "same"})
    assert (patient.patient_id, len(patient.psa_results)) == ("007", 2)


def test_an_import_can_be_undone_in_a_later_run_unless_that_would_lose_an_edit(store, table):
    before = imported(store, table("id,date,psa\nA,2021-04-03,6"))
    path = table("id,date,psa\nA,2021-05-03,7\nB,2021-04-03,6")
    imported(store, path)
    with closing(Store(store.path)) as later:
        later.undo_import()
    assert (everyone(store), store.men_in_last_import) == (before, 0)
    imported(store, path)
    key = next(each.key for each in store.listings() if each.patient_id == "B")
    store.apply({key: (store.load(key), replace(store.load(key), name="Edited"))})
    with pytest.raises(StoreError, match="'B' has been edited since"):
        store.undo_import()
    assert len(everyone(store)[0].psa_results) == 2


def test_a_cancelled_import_stores_nothing(store, table):
    path = table("id,date,psa\n" + "".join(f"{n},2021-04-03,6\n" for n in range(1, 700)))
    plan = Source.of_file(path, store).attempt(Options()).plan

    def cancel_midway(what, share):
        if what == "Storing" and share > 0:
            raise CancelledError

    with pytest.raises(CancelledError):
        store.import_(plan.changes, "", cancel_midway)
    assert (store.listings(), store.audit()) == ([], [])


def test_a_mapping_is_remembered_for_the_same_header_only(store, table):
    first = Source.of_file(table("id,date,Wert\nA,2021-04-03,6"), store)
    first.remember(first.attempt(Options({("column", "Wert"): "psa"})).options)
    assert imported(store, table("id,date,Wert\nB,2021-04-03,7"))[0].psa_results[0].psa == Psa(7)
    with pytest.raises(InputError, match="no column of results"):
        imported(store, table("id,date,Wert,ward\nB,2021-04-03,7,x"))


@pytest.fixture
def filled(store):
    excluded = PsaResult(day(0.1), Psa(30), "=seen by Dr Test", "30 H", "Test Case.csv, row 2")
    named = man(
        dated=True,
        entries=[excluded],
        name="@Test Case",
        patient_id="+007",
        age=None,
        birth_date=date(1956, 3, 1),
    )
    with closing(demonstration_store(date(2026, 2, 1))) as demonstration:
        men = [named, man(), man(), *everyone(demonstration)]
    store.apply({str(key): (None, patient) for key, patient in enumerate(men)})
    return store


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_an_export_imports_back_identically(filled, tmp_path, suffix):
    export(
        filled, [each.key for each in filled.listings()], path := tmp_path / f"all{suffix}", False
    )
    with closing(Store(None)) as other:
        imported(other, path)
        assert repr(everyone(other)) == repr(everyone(filled))  # raw texts and sources too
    assert Source.of_file(path, filled).attempt(Options()).plan.changes == {}
    if suffix == ".xlsx":
        assert {
            cell.data_type for row in load_workbook(path).active for cell in row if cell.value
        } == {"s"}
    else:
        assert ",'+007,'@Test Case," in path.read_text(encoding="utf-8-sig")


def test_a_pseudonymised_export_hides_the_man_and_keeps_his_risk(filled, tmp_path):
    export(filled, ["0"], path := tmp_path / "one.csv", True)
    text, original, (coded,) = path.read_text(), filled.load("0"), read(path)
    assert not any(words in text for words in ("Test", "+007", "1956-03-01", str(day(0))))
    risks = [
        assess(p, load_model("prias"), p.last_visit).forecast.risk.estimate
        for p in (original, coded)
    ]
    assert (risks[0] == risks[1]).all()
    assert filled.audit(words=coded.patient_id)[0].patient == "@Test Case +007"
    export(filled, ["0"], path, True)
    assert read(path) == [coded]


def test_demonstration_patients_are_marked_and_live_in_memory():
    with closing(demonstration_store(date(2026, 2, 1))) as store:
        assert (store.path, {patient.simulated for patient in everyone(store)}) == (None, {True})
        assert len({patient.latest_pathway for patient in everyone(store)}) == 4


def counting(patient):
    return [result.psa.value for result in patient.psa_results if not result.excluded_reason]


def test_a_later_correction_or_answer_never_leaves_a_day_without_its_result(store, table):
    def listing(value, status):
        return table(f"id,date,test,result,status\nA,2021-04-03,PSA,{value},{status}")

    imported(store, listing(4.1, "F"))
    assert counting(*imported(store, listing(41, "C"))) == [41]
    with pytest.raises(InputError, match="two PSA results"):
        imported(store, listing(4.1, "C"))
    assert counting(*imported(store, listing(4.1, "C"), same_day="lowest")) == [4.1]
    with pytest.raises(InputError, match=r"may or may not be his 4\.1"):
        imported(store, listing("Duplicate order", "Cancelled"))
    assert counting(*imported(store, listing("", "X"), withdrawal="skip")) == [4.1]

    both = table("id,date,psa\nB,2021-04-03,5\nB,2021-04-03,6")
    assert counting(*imported(store, both, same_day="first")) == [5]
    assert counting(*imported(store, both, same_day="last")) == [6]


@pytest.mark.parametrize(
    ("earlier", "later", "who"),
    [
        ("B,,,2021-04-03,1", "007,,,2021-04-03,6\n7,,,2021-05-03,7", "7"),
        ("7,Test Case,,2021-04-03,6", "7,Test A Case,,2021-05-03,7", "7"),
        (",Test Case,1950-01-01,2021-04-03,6", ",Test Case,1950-01-01,2021-05-03,7", "row 2"),
    ],
)
def test_the_user_says_whether_a_likeness_is_the_same_man(store, table, earlier, later, who):
    header = "id,name,dob,date,psa\n"
    imported(store, table(header + earlier))
    with pytest.raises(InputError) as doubt:
        imported(store, table(header + later))
    assert doubt.value.question.key == ("patient", who)
    assert counting(*imported(store, table(header + later), {("patient", who): "same"})) == [6, 7]


def test_undoing_an_import_reaches_a_deleted_man(store, table):
    imported(store, table("id,date,psa\nA,2021-04-03,6"))
    (patient,) = imported(store, table("id,date,psa\nA,2021-05-03,77"))
    store.apply({(key := store.listings()[0].key): (patient, None)})
    store.undo_import()
    store.bring_back(key)
    assert counting(store.load(key)) == [6]
