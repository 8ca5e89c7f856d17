"""Importing, editing, exporting and deleting, in the pseudo-language of tests/pseudo.py."""

import getpass
import re
from dataclasses import replace
from datetime import date

import pytest

from desktop_app.drawing.letterhead import Letterhead
from desktop_app.records import columns, values
from desktop_app.records.decisions import in_words
from desktop_app.records.problems import InputError, Options
from desktop_app.records.source import Source
from desktop_app.records.storage import backups
from desktop_app.window.entry_model import EntryModel
from desktop_app.window.entry_table import EntryTable
from desktop_app.window.fields import DetailField
from desktop_app.window.history_dialog import HistoryDialog
from desktop_app.window.import_dialog import ImportDialog
from desktop_app.window.record_actions import RecordActions
from desktop_app.window.storage_dialog import StorageDialog
from models.pathway import Pathway
from models.patient import Biopsy, Decision, Event, EventKind, Patient, Planned, Psa, Step
from tests.pseudo import on_screen, plain, pseudo

# The headers that a file has or needs.
HEADERS = r"\b(id|name|date|psa|event|dre|biopsy_grade_group|test|result|status|age)\b"
DAY = date(2021, 4, 3)
HIM = Patient(patient_id="7", name="Νίκος")


def entries(window, layout):
    return next(each for each in window.findChildren(EntryModel) if each.layout is layout)


def audit(clinician, key=None):
    return [each.what for each in reversed(clinician.store.audit(key))]


@pytest.mark.parametrize(
    "text",
    [
        "id;name;date;psa;ω\n7;Νίκος;2021-04-03;4,5;λ\n8;Άρης;2021-04-03;\n",
        "id,date,psa\n7,03/04/2021,4\n",
        "id,date,psa\n7,13/04/2021,4\n7,04/14/2021,5\n",
        "id;date;psa\n7;2021-04-03;1,234\n",
        "id,date,psa\n7,2021-04-03,4\n7,2021-04-03,5\n8,2021-02-30,0\n9,1950-01-01,999\n",
        "id,date,psa,dre,biopsy_grade_group\n7,λ,β,ψ,δ\n",
        "id,date,event,dre,biopsy_grade_group\n7,2021-04-03,death,1,0\n",
        "id,date,test,result,status\n7,2021-04-03,psa,4,ω\n7,2021-04-04,psa,4,x\n",
        "id,age,date,psa\n7,60,2021-04-03,4\n",
        "λ,β\n1,2\n",
        '{"λ": 1}',
    ],
)
def test_the_preview(clinician, qtbot, text):
    window = clinician.start()
    dialog = ImportDialog(window, Source.of_text(text, [], clinician.store), Options())
    qtbot.waitUntil(lambda: dialog.attempt is not None)
    rows = [dialog.attempt.reading.table.row_in_words(0)] if dialog.attempt.reading else []
    assert plain([*on_screen(dialog), *rows], HEADERS) == set()
    dialog.reject()


def test_what_is_stored_and_exported_is_english(clinician, tmp_path):
    window = clinician.start()
    (path := tmp_path / "λ.csv").write_text(
        "id;name;date;psa;event\n7;Νίκος;2021-04-03;4,5;\n7;Νίκος;2021-04-03;5,5;TURP\n", "utf-8"
    )
    clinician.answers = ["5,5"]
    clinician.import_file(path)
    psa, events = entries(window, columns.PSA_RESULTS), entries(window, columns.EVENTS)
    assert psa.index(0, 2).data() == pseudo("another result of that day was kept")
    assert psa.setData(psa.index(1, 1), "1,234")
    assert events.setData(events.index(0, 1), pseudo("finasteride"))
    window.record.edit(replace(clinician.stored, brca=True, dose_gy=70.2))
    decision = Decision(DAY, Pathway.SURVEILLANCE, "Biopsies at risk 7.5%")
    decision = decision.with_plan([Planned(date(2022, 5, 6), Step.BIOPSY)])
    window.record.edit(clinician.stored.with_decisions([decision]))
    assert "7,5%" in in_words(decision)

    clinician.pick_file(path := tmp_path / "β.csv")
    clinician.answers = [pseudo("With names")]
    window.findChild(RecordActions).export(everyone=True)
    assert clinician.stored.events == (Event(DAY, EventKind.FINASTERIDE),)
    assert {(x.psa, x.excluded_reason, x.source) for x in clinician.stored.psa_results} == {
        (Psa(4.5), "another result of that day was kept", "λ.csv, row 2"),
        (Psa(1.234), "", "typed"),
    }
    assert audit(clinician) == [
        "Imported from λ.csv. Added the record, with 3 entries.",
        "PSA results: removed 5.5 on 3 Apr 2021. PSA results: added 1.234 on 3 Apr 2021.",
        "Events: removed TURP on 3 Apr 2021. Events: added finasteride on 3 Apr 2021.",
        "BRCA carrier: empty to yes. Radiotherapy dose (Gy): empty to 70.2.",
        "Decisions: added Biopsies at risk 7.5% (surveillance) on 3 Apr 2021. Biopsy: 6 May 2022.",
        "Exported.",
    ]
    assert path.read_text("utf-8-sig").splitlines() == [
        "record_number,patient_id,name,date,psa,excluded_reason,event,brca,dose_gy,decision_date,"
        "decision_pathway,decision_option,decision_step,decision_step_date,psa_raw,psa_source",
        "1,7,Νίκος,2021-04-03,4.5,another result of that day was kept,finasteride,1,70.2,,,,,,"
        '"4,5","λ.csv, row 2"',
        '1,7,Νίκος,2021-04-03,1.234,,,1,70.2,,,,,,"1,234",typed',
        "1,7,Νίκος,,,,,1,70.2,2021-04-03,surveillance,Biopsies at risk 7.5%,biopsy,2022-05-06,,",
    ]
    said = [*clinician.messages, *clinician.doubts, *clinician.previews, in_words(decision)]
    shown = [text for view in window.findChildren(EntryTable) for text in on_screen(view)]
    assert plain([*said, *shown], HEADERS) == set()


def test_words_are_taken_back():
    typing = values.Conventions().for_typing()
    for column in columns.ALL:
        for value, word in column.kind.words.items():
            assert column.kind.show(value) == pseudo(word)
            assert column.kind.parse(pseudo(word), typing) == value
    assert values.EVENT.parse("ADT", typing) is EventKind.HORMONE_THERAPY
    with pytest.raises(InputError):
        values.YES_NO.parse(pseudo("yes"), values.Conventions())


def test_bad_typing(clinician):
    window = clinician.start(a=HIM.with_entries([Biopsy(DAY, 0)]))
    window.record.open("a")
    faults = []
    for model in window.findChildren(EntryModel):
        model.fault.connect(faults.append)
        for column in range(model.columnCount()):
            model.setData(model.index(0, column), "ω")
    for field in window.findChildren(DetailField):
        field.setText("ω")
        field.setModified(True)
        field.commit()
        faults.append(field.fault)
    assert len(set(faults)) > 20
    assert plain(faults) == set()


def test_history_backups_and_deleting(clinician):
    window = clinician.start(a=HIM, b=Patient())
    window.record.open("a")
    backups.back_up(clinician.store.path)
    actions = window.findChild(RecordActions)
    clinician.answers = [pseudo("Delete")]
    actions.delete()
    storage = StorageDialog(window, clinician.store)
    seen = [
        *on_screen(storage),
        *on_screen(HistoryDialog(window, clinician.store, "a", Letterhead())),
    ]
    stored = [*audit(clinician), getpass.getuser(), str(clinician.store.path.parent)]
    storage.deleted.selectAll()
    clinician.answers = [pseudo("Erase")]
    storage._run(storage._erase)
    assert audit(clinician)[-1] == "Erased records: 1."
    storage.backups.setCurrentItem(storage.backups.topLevelItem(0))
    clinician.answers = [pseudo("Restore")]
    storage._run(storage._restore)
    assert re.fullmatch(r"Restored the backup of \d+ [A-Z][a-z]+ [\d, :]+\.", audit(clinician)[-1])
    seen += [*on_screen(window.patients), *clinician.messages]
    assert plain(seen, "|".join(map(re.escape, stored))) == set()
