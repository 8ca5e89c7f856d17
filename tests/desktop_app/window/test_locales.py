"""Typing follows the locale. Files, and what is stored, do not."""

from datetime import date

import pytest
from PySide6.QtCore import QLocale, Qt

from desktop_app.qt_language import QtLanguage
from desktop_app.records import columns, values
from desktop_app.records.problems import InputError, Options
from desktop_app.records.reader import read_file
from desktop_app.records.values import Conventions
from desktop_app.window.entry_model import EntryModel
from models.language import Language, speak
from models.patient import Bound, Patient, Psa, PsaResult

DAYS = [date(2021, month, day) for month in range(1, 13) for day in (1, 4, 12, 28)]


@pytest.fixture(autouse=True)
def _english_again():
    yield
    speak(Language())


@pytest.fixture(params=["de_DE", "fr_FR", "en_US", "ja_JP", "el_GR"])
def mark(request):
    speak(language := QtLanguage(request.param))
    return language.punctuation[0]


def typed(kind, text, order=None):
    return kind.parse(text, Conventions(order).for_typing())


@pytest.mark.parametrize("order", [None, "day-first", "month-first"])
def test_what_is_shown_is_taken_back(mark, order):
    for kind, examples in (
        (values.PSA, [Psa(4.5), Psa(1.234), Psa(1234), Psa(123.456), Psa(0.1, Bound.BELOW)]),
        (values.YEARS, [1.234, -1.234, 0.5, 12]),
        (values.DATE, DAYS),
        (values.PLAN, [(1.234, 2.5), tuple(DAYS[:3])]),
    ):
        assert [typed(kind, kind.show(each), order) for each in examples] == examples


def test_every_locale_takes_back_its_dates():
    everywhere = QLocale.matchingLocales(
        QLocale.Language.AnyLanguage, QLocale.Script.AnyScript, QLocale.Country.AnyCountry
    )
    for name in {QLocale(each.language()).name() for each in everywhere}:
        speak(QtLanguage(name))
        shown = [values.DATE.show(day) for day in DAYS[1::4]]
        for day, text in zip(DAYS[1::4], shown, strict=True):
            if shown.count(text) == 1:
                assert typed(values.DATE, text) == day, name
            else:
                with pytest.raises(InputError):
                    typed(values.DATE, text)


def test_typing_takes_what_it_takes_in_english(mark):
    assert values.PSA.show(Psa(4.5)) == f"4{mark}5"
    assert [typed(values.PSA, x).value for x in ("4.5", "4,5", "1.234")] == [4.5, 4.5, 1.234]
    for text in ("2021-04-03", "3 Apr 2021", "03/04/2021"):
        assert typed(values.DATE, text, "day-first") == date(2021, 4, 3)
    assert typed(values.DATE, "3.4.2021", "month-first") == date(2021, 3, 4)
    for text in ("03/04/2021", values.DATE.show(date(1970, 4, 3))):
        with pytest.raises(InputError):
            typed(values.DATE, text)
    if mark == ".":
        with pytest.raises(InputError, match="could be"):
            typed(values.PSA, "1,234")


def test_a_file_reads_the_same(mark, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("date,psa\n2021-04-03,1.234\n")
    (patient,) = read_file(path, Options()).patients
    assert patient.psa_results == (
        PsaResult(date(2021, 4, 3), Psa(1.234), "", "1.234", "a.csv, row 2"),
    )
    for row in ('2021-04-03,"1,234"', "3 Απρ 2021,4"):
        path.write_text(f"date,psa\n{row}\n", "utf-8")
        assert read_file(path, Options()).problems


def test_editing_a_cell_leaves_the_others(mark, clinician):
    results = [PsaResult(date(2021, 3, 4), Psa(1.234)), PsaResult(date(2021, 10, 5), Psa(2.345))]
    window = clinician.start(a=Patient().with_entries(results))
    window.record.open("a")
    tables = window.findChildren(EntryModel)
    model = next(each for each in tables if each.layout is columns.PSA_RESULTS)
    assert model.index(0, 1).data(Qt.ItemDataRole.EditRole) == f"1{mark}234"
    assert model.setData(model.index(0, 0), values.DATE.show(date(2021, 5, 6)))
    assert model.setData(model.index(1, 1), f"3{mark}456")
    assert [(each.when, each.psa.value) for each in clinician.stored.psa_results] == [
        (date(2021, 5, 6), 1.234),
        (date(2021, 10, 5), 3.456),
    ]
    assert [each.what for each in clinician.store.audit("a")[:2]] == [
        "PSA results: removed 2.345 on 5 Oct 2021. PSA results: added 3.456 on 5 Oct 2021.",
        "PSA results: removed 1.234 on 4 Mar 2021. PSA results: added 1.234 on 6 May 2021.",
    ]
