import json
import os
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from desktop_app.records.storage import backups, location, reports
from desktop_app.records.storage.approvals import library
from desktop_app.records.storage.database import SCHEMA_VERSION, DamagedError, StoreError, claim
from desktop_app.records.storage.erasing import erase
from desktop_app.records.storage.store import Store
from models.catalogue import installed_models
from models.pathway import Pathway
from models.patient import Patient, Psa, PsaResult
from tests.kills import kill_trials
from tests.men import day, man
from tests.tables import imported


def old_store(path, version):
    with closing(sqlite3.connect(path)) as database:
        database.executescript((Path(__file__).parent / f"schema_{version}.sql").read_text())
        return json.loads(database.execute("SELECT record FROM patients").fetchone()[0])


def files_of(store):
    return [file for file in store.path.parent.rglob("*") if file.is_file()]


def test_records_and_settings_outlast_the_run_and_are_private(store):
    records = {"dated": man(dated=True, name="'); DROP TABLE patients; --"), "years": man()}
    store.apply({key: (None, patient) for key, patient in records.items()})
    store.keep_settings(surveillance_model="prias-kcl")
    backups.back_up(store.path)
    with closing(Store(store.path)) as again:
        assert {key: again.load(key) for key in records} == records
        assert again.setting("surveillance_model") == "prias-kcl"
    assert os.name == "nt" or {file.stat().st_mode & 0o077 for file in files_of(store)} == {0}


@pytest.mark.parametrize("version", range(1, SCHEMA_VERSION + 1))
def test_a_store_of_every_schema_opens_whole(tmp_path, version):
    written = old_store(path := tmp_path / "patients.sqlite", version)
    with closing(Store(path)) as store:
        assert store.setting("date_order") == "day-first"
        assert store.load("b") == Patient(
            age_at_surveillance=66.5, years_from=Pathway.SURVEILLANCE, own_biopsy_dates=(3.0,)
        ).with_entries([PsaResult(0.0, Psa(5))])
        whole = store.load("a")
        assert whole.birth_date == date(1955, 6, 21)
        assert (
            TypeAdapter(Patient).dump_python(whole, mode="json", exclude_defaults=True) == written
        )
        if version > 1:
            assert (store.audit()[0].patient, reports.kept(store, "b")[0].report.as_of) == ("9", 2)
        models = library(store)
        chosen = models.named(models.defaults[Pathway.DIAGNOSIS])
        assert chosen.name == ("Ours" if version > 2 else "predict-1.1")
        store.apply({"a": (whole, None)})
    assert len(backups.listed(path)) == (version < SCHEMA_VERSION)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [("PRAGMA user_version = 99", "newer"), ("PRAGMA application_id = 1", "not a Prostate")],
)
def test_another_programs_or_a_newer_file_is_refused_untouched(store, statement, cause):
    store.database.execute(statement)
    before = store.path.read_bytes()
    with pytest.raises(StoreError, match=cause):
        Store(store.path)
    assert store.path.read_bytes() == before


def test_a_second_copy_is_kept_out_and_could_not_overwrite_an_edit(store):
    with closing(claim(store.path)), pytest.raises(StoreError, match="open already"):
        claim(store.path)
    claim(store.path).close()
    store.apply({"a": (None, man())})
    with closing(Store(store.path)) as other:
        other.apply({"a": (man(), man(name="Theirs"))})
    with pytest.raises(StoreError, match="Another copy"):
        store.apply({"b": (None, man()), "a": (man(), man(name="Ours"))})
    assert (store.load("a").name, store.load("b")) == ("Theirs", None)


@pytest.mark.parametrize(
    ("pragma", "cause"), [("max_page_count = 1", "disk.*is full"), ("query_only = ON", "read-only")]
)
def test_a_write_that_fails_says_why_and_loses_nothing(store, pragma, cause):
    store.apply({"a": (None, man())})
    store.database.execute(f"PRAGMA {pragma}")
    with pytest.raises(StoreError, match=cause):
        store.apply({"a": (man(), man([(t / 100, 5) for t in range(500)]))})
    assert (store.load("a"), len(store.audit())) == (man(), 1)


def test_the_audit_trail_says_who_changed_what_and_when(store, monkeypatch):
    monkeypatch.setenv("LOGNAME", "nurse")
    first = man([(0, 5)], dated=True)
    second = replace(man([(0, 50)], dated=True), brca=True)
    for change in ((None, first), (first, second), (second, None)):
        store.apply({"a": change})
    deleted, edited, _ = store.audit("a")
    assert edited.what == (
        "BRCA carrier: empty to yes. PSA results: removed 5.0 on 10 Mar 2022. "
        "PSA results: added 50.0 on 10 Mar 2022."
    )
    assert (deleted.who, deleted.what) == ("nurse", "Deleted the record.")
    assert datetime.now(UTC) - deleted.at < timedelta(minutes=5)


def test_a_deleted_man_can_be_brought_back_unless_his_id_is_taken(store):
    patient = man(patient_id="A")
    store.apply({"a": (None, patient)})
    store.apply({"a": (patient, None)})
    store.bring_back("a")
    assert (store.load("a"), store.listings(deleted=True)) == (patient, [])
    store.apply({"a": (patient, None), "b": (None, patient)})
    with pytest.raises(StoreError, match="now has the ID"):
        store.bring_back("a")


def test_a_report_keeps_its_record_and_its_whole_model(store):
    for model in installed_models():
        reports.keep(
            store, "a", report := reports.Report(man(dated=True), day(2), {}, "", "", ""), model
        )
        kept = reports.kept(store, "a")[0]
        assert (kept.report, reports.model_of(store, kept).model_dump()) == (
            report,
            model.model_dump(),
        )


def test_erasing_leaves_no_trace_in_the_file_or_its_backups(tmp_path, table):
    (tmp_path / "data").mkdir()
    old_store(path := tmp_path / "data" / "patients.sqlite", 1)  # its man 007 is in a backup too
    with closing(Store(path)) as store:
        rows = "id,name,date,psa\nZQ9,Zyxwv,2021-04-03,77.123\nKEPT,Stays,2021-04-03,5"
        imported(store, table(rows))
        backups.back_up(path)
        store.undo_import()
        imported(store, table(rows))
        men = [each for each in store.listings() if each.patient_id in ("ZQ9", "007")]
        for each in men:
            patient = store.load(each.key)
            reports.keep(
                store,
                each.key,
                reports.Report(patient, 0.0, {}, "", "", patient.name),
                installed_models()[0],
            )
            backups.back_up(path)
            store.apply({each.key: (patient, None)})
        assert erase(store, men) == []
        for file in files_of(store):
            assert not any(
                trace in file.read_bytes() for trace in (b"ZQ9", b"Zyxwv", b"77.123", b"1955-06-21")
            )
        assert (
            "KEPT" in [each.patient_id for each in store.listings()],
            len(files_of(store)) > 4,
        ) == (True, True)


def test_backups_rotate(store):
    (folder := backups.folder_of(store.path)).mkdir()
    for hours in range(6, 24 * 400, 6):
        (
            folder
            / f"patients-{datetime.now(UTC) - timedelta(hours=hours):%Y%m%dT%H%M%S.%f}Z.sqlite"
        ).touch()
    (folder / "notes.txt").touch()
    backups.back_up_if_due(store.path)
    ages = [(datetime.now(UTC) - backup.at).days for backup in backups.listed(store.path)]
    assert set(range(6)) <= set(ages)
    assert (len(ages) <= 5 + 7 + 6, 150 <= max(ages) <= 184, (folder / "notes.txt").exists()) == (
        True,
    ) * 3
    backups.back_up_if_due(store.path, timedelta(0))  # nothing has changed since
    assert len(backups.listed(store.path)) == len(ages)


def test_restoring_keeps_what_it_replaces(store):
    store.apply({"a": (None, man())})
    backups.back_up(store.path)
    store.apply({"b": (None, man())})
    for expected in (["a"], ["a", "b"]):
        store.close()
        backups.restore(store.path, backups.listed(store.path)[0])
        store.open()
        assert sorted(each.key for each in store.listings()) == expected


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_store_never_pushes_out_a_backup_and_is_set_aside(store, start):
    store.apply({"a": (None, man())})
    backups.back_up(store.path)
    store.close()
    content = store.path.read_bytes()
    store.path.write_bytes(damaged := content[:start] + b"x" * 8192 + content[start + 8192 :])
    with pytest.raises(DamagedError):
        backups.back_up(store.path)
    (sound,) = backups.listed(store.path)
    backups.restore(store.path, sound)
    store.open()
    assert store.load("a") == man()
    assert damaged in [file.read_bytes() for file in files_of(store)]


def test_moving_takes_the_backups_and_is_remembered(store, tmp_path):
    store.apply({"a": (None, man())})
    backups.back_up(old := store.path)
    location.move(store, tmp_path / "new å")
    assert location.store_path() == store.path == tmp_path / "new å" / "patients.sqlite"
    assert (store.load("a"), len(backups.listed(store.path))) == (man(), 1)
    assert (old.exists(), backups.listed(old)) == (False, [])
    with pytest.raises(StoreError, match="holds patient records already"):
        location.move(store, store.path.parent)
    store.close()
    store.path.parent.rename(tmp_path / "unplugged")
    with pytest.raises(StoreError, match="but are not there"):
        location.store_path()


def test_a_kill_loses_no_acknowledged_edit(tmp_path):
    assert kill_trials(tmp_path, range(9)) == []


def test_erasing_takes_the_same_man_and_no_other(store):
    born = date(1950, 1, 1)
    men = {
        "erased": Patient("7", "Test Case"), "same ID": Patient("7", "Other Case"),
        "no ID": Patient("", "Third Case", birth_date=born),
        "his copy": Patient("", "Third Case", birth_date=born, prostate_volume_ml=40),
        "namesake": Patient("", "Third Case", birth_date=date(1960, 1, 1)),
    }  # fmt: skip
    store.apply({key: (None, patient) for key, patient in men.items()})
    store.apply({key: (patient, None) for key, patient in men.items()})
    erase(store, [each for each in store.listings(True) if each.key in ("erased", "no ID")])
    assert {each.key for each in store.listings(True)} == {"same ID", "namesake"}


def test_what_a_restore_replaced_and_the_pseudonyms_outlast_later_backups(store):
    backups.back_up(store.path)
    store.apply({"late": (None, man())})
    store.keep_settings(pseudonym_secret="given out")
    store.close()
    backups.restore(store.path, backups.listed(store.path)[0])
    store.open()
    for _ in range(7):
        backups.back_up(store.path)
    assert (store.listings(), store.setting("pseudonym_secret")) == ([], "given out")
    assert max(backup.patients() for backup in backups.listed(store.path)) == 1


def test_a_missing_store_is_never_replaced_by_an_empty_one(store):
    backups.back_up(store.path)
    store.path.unlink()
    with pytest.raises(DamagedError, match="missing"):
        location.sound_store(store.path)
