import io
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from desktop_app.records.export import patient_table
from desktop_app.records.files import write_csv, write_table
from desktop_app.records.problems import InputError, Options
from desktop_app.records.reader import read_file, read_table
from desktop_app.records.sources.sheet import Sheet
from desktop_app.records.sources.text import text_sheet
from models.patient import (
    Biopsy,
    Bound,
    Event,
    EventKind,
    Examination,
    MriScan,
    Patient,
    Psa,
    PsaResult,
)  # fmt: skip
from tests.men import FIGURE_5, START, day, man, save_prias_sheet
from tests.tables import HISTORY, read

HEADERS = [
    "id", "name", "date", "psa", "psa_1", "date_1", "test", "result", "status", "unit", "isup", "",
    "time_years", "event", "2021-04-03", "2021-05-03", "comparator", "biopsy_date", "stage",
]  # fmt: skip
CELLS = [
    "",
    "1",
    "A",
    "2021-04-03",
    "2022-04-03",
    "PSA",
    "<0.1",
    "D",
    "C",
    "died",
    "Total",
    "a b c",
]
PRIAS_HEADER = "age,start_date,visit_date,psa,gleason_grade_group\n"


def workbook(path, rows, formats=None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for cell, number_format in (formats or {}).items():
        book.active[cell].number_format = number_format
    book.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "patient_id,date,psa\n007,2021-04-03,6.2\n007,2021-10-19,<0.1",
        "Patient ID;DATE;PSA (µg/L)\r\n007;19.10.2021;<0,1\r\n;03.04.2021;6,2\r\n;;\r\n",
        "sep=;\nResults, by date\n\nid;date;psa\n007;4/3/21;6.2\n\n007;10/19/21;<0.1\nEnd of list",
        'id\tpsa\tdate\t\n007\t"6,2"\t3 Apr 2021\t\nid\tpsa\tdate\t\n007\t<0,1\t19-Oct-21\t\n',
        "id,date,psa\n007,,\n,2021-04-03,6.2\n,2021-04-03,6.20\n,2021-10-19,<0.1\n",
        "id,date_1,date_2,date_3,psa_1,psa_2,psa_3\n007,2021-04-03,2021-10-19,,6.2,<0.1,",
        "MRN;Visit 1 date;Visit 1 PSA;Visit 2 date;Visit 2 PSA\n007;03.04.2021;6,2;19.10.2021;<0,1",
        "id,Date,PSA,Date,PSA\n007,2021-04-03,6.2,2021-10-19,<0.1",
        "id,psa,psa date,psa.1,psa date.1\n007,6.2,2021-04-03,<0.1,2021-10-19",
        "id,Test,03/04/2021,19/10/2021\n007,Testosterone,11,12\n,PSA,6.2,<0.1\n,Free PSA,1,",
        "id,date,test,value,units\n007,2021-04-03,% free PSA,13,%\n,2021-04-03,S-PSA,6.2 H,ug/L\n"
        ',2021-10-19,"PSA, total",<0.1,ng/mL\n,2021-10-19,Hb,see note,g/L',
        "id,date,loinc,result,status\n007,2021-04-03,2857-1,6.2,F\n007,2021-05-03,2857-1,62,cancelled\n"
        "007,2021-10-19,35741-8,<0.1,final\n007,2021-10-19,10886-0,1,final",
        "id,date,comparator,psa\n007,2021-04-03,,6.2\n007,2021-10-19,<,0.1\nMean,,,3.15\nPage 1 "
        "of 1",
        "id,date,psa\n,yyyy-mm-dd,(ng/mL)\n007,2021-04-03,6.2\n007,2021-10-19,<0.1",
        "id;Datum;PSA\n007;3 avr. 2021;6,2 (H)\n007;19. Okt 2021;less than 0,1",
    ],
)
def test_files_as_people_save_them(table, text, encoding):
    assert read(table(text, encoding=encoding)) == [HISTORY]


def test_the_prias_sheet(tmp_path):
    (patient,) = read(save_prias_sheet(tmp_path / "prias.xlsx"))
    assert (patient.age, patient.start_date) == (66, START)
    assert [(r.when, r.psa.value) for r in patient.psa_results] == [
        (day(t), v) for t, v in FIGURE_5
    ]
    assert patient.biopsies == (Biopsy(START, 1), Biopsy(day(1), 1))


def test_the_prias_sheet_has_the_day_first_unless_it_was_saved_again(table):
    (patient,) = read(table(PRIAS_HEADER + "66,01-02-2020,03-04-2021,5,NA"))
    assert patient.psa_results[0].when == date(2021, 4, 3)
    with pytest.raises(InputError, match="day or the month"):
        read(table(PRIAS_HEADER + "66,01/02/2020,03/04/2021,5,NA"))


def test_an_answer_settles_each_doubt(table):
    path = table("date;psa\n03/04/2021;1,234")
    (result,) = read(path, date_order="month-first", decimal="point")[0].psa_results
    assert result == PsaResult(date(2021, 3, 4), Psa(1234))
    (result,) = read(path, date_order="day-first", decimal="comma")[0].psa_results
    assert result == PsaResult(date(2021, 4, 3), Psa(1.234))


def test_a_finding_can_have_a_date_of_its_own(table):
    (patient,) = read(table("date,psa,biopsy_date,biopsy_grade_group\n2021-04-03,5,2020-01-02,1"))
    assert patient.biopsies == (Biopsy(date(2020, 1, 2), 1),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\ndate,PSA\n2021-04-03,six", "table.csv, row 4, column 'PSA': 'six' is not a PSA"),
        ("date,psa\n,5", "row 2, column 'date': the date is missing"),
        ("date,psa\n2021-04-03,5\n2021-04-03,6", "row 3, column 'psa': .* two PSA results"),
        ("date,psa\n13/04/2021,5\n04/14/2021,6", "row 3, column 'date': .*month-first.*row 2"),
        ("date;psa\n2021-04-03;1.234\n2021-05-03;6,2", "row 2, column 'psa': .*1.234 or 1234"),
        ("date,psa,dre\n2021-04-03,6,1,", "row 2, column 4: .*more cells"),
        ('date,psa,name\n2021-04-03,6,"A\n2021-05-03,7,A', "row 2 opens a quotation mark"),
        ("date,psa,age\n2021-04-03,5,66\n2022-04-03,5,67", "row 3, column 'age': .*at the start"),
        ("date,psa,dob\n1990-04-03,5,1985-01-01", "row 2, column 'psa': .*not aged"),
        ("date,psa,gleason\n2021-04-03,5,3+3\n2022-04-03,5,3+4", "biopsy_grade_group"),
        ("age,dob,start_date\n50,1950-01-01,2020-01-01", "column 'age': .*makes him 69"),
        ("id,date,psa\nA,2021-04-03,5\nA,2021-05-03,5\n,2021-06-03,5\nB,2021-04-03,5", "whose"),
        ("id,date,psa\nA,2021-04-03,5\nNext man\n,2021-06-03,5", "row 3: .*another man's"),
        ("date,PSA (free)\n2021-04-03,1", r"row 1, column 'PSA \(free\)'"),
        ("date,psa,total psa\n2021-04-03,1,2", "both hold psa"),
        ("id,date,psa,psa_2\nA,2021-04-03,1,2", "no date with the same number"),
        ("id,psa\nA,5", "no 'date' or 'time_years'"),
        ("date,psa\n", "no rows"),
        ("", "no header"),
    ],
)
def test_bad_input_names_row_column_and_cause(table, text, message):
    with pytest.raises(InputError, match=message):
        read(table(text))


def test_one_mans_fault_spares_the_others(table):
    text = "id,time_years,psa,ward\nA,0,5,x\nB,0,4\nA,1,oops\nC,0,3\n"
    reading = read_file(table(text), Options())
    assert [patient.patient_id for patient in reading.patients] == ["B", "C"]
    assert (len(reading.problems), reading.left_out) == (1, ["column 'ward'"])


def test_a_workbook_is_read_as_it_looks(tmp_path):
    rows = [["id", "date", "psa"], [7, datetime(2021, 4, 3, 8), 6.2], [7, date(2021, 10, 19), 0.1]]
    limit = '[<=0.1]"<"0.0;0.0'
    formats = {"A2": "000", "A3": "000", "C2": limit, "C3": limit}
    assert read(workbook(tmp_path / "a.xlsx", rows, formats)) == [HISTORY]


def test_a_formula_without_a_saved_result_is_not_taken_for_empty(tmp_path):
    with pytest.raises(InputError, match=r"row 2, column 'psa'.*formula"):
        read(workbook(tmp_path / "a.xlsx", [["date", "psa"], ["2021-04-03", "=3+3.2"]]))


def test_several_sheets_are_queried(tmp_path):
    book = Workbook()
    for name, psa in (("One", 1), ("Two", 2)):
        sheet = book.create_sheet(name)
        sheet.append(["date", "psa"])
        sheet.append(["2021-04-03", psa])
    book.save(path := tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="several sheets"):
        read(path)
    assert read(path, sheet="two")[0].psa_results[0].psa == Psa(2)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_full_record_reads_back_whole(tmp_path, suffix):
    entries = [
        PsaResult(day(2), Psa(31.125), "-infection"), Examination(day(1), False),
        MriScan(day(1), 3, False), Event(day(2), EventKind.TURP), Event(day(2), EventKind.MRI),
    ]  # fmt: skip
    patient = man(
        dated=True, entries=entries, patient_id="0042", name='=HYPERLINK("x"), <b>Å</b>',
        simulated=True, t_stage="T1c", gleason="3+3", brca=False, psa_at_diagnosis=Psa(8.7),
        own_biopsy_dates=(day(3), day(5)), risk_threshold_percent=7.5, max_biopsies=3,
    )  # fmt: skip
    men = [patient, HISTORY, Patient(name="No ID"), man(hormones_from=0.1234), Patient()]
    write_table(path := tmp_path / f"out{suffix}", *patient_table(men, whole=True))
    assert read(path) == men


@settings(max_examples=50)
@given(
    st.lists(st.tuples(st.integers(-500, 9000), st.integers(1, 10**6), st.sampled_from(Bound)),
             min_size=1, max_size=8, unique_by=lambda row: row[0]),
    st.from_regex(r"\A['=+@-]{0,2}[A-Za-zé\",;]{1,6}x\Z"),
)  # fmt: skip
def test_any_history_reads_back_whole(rows, name):
    results = (PsaResult(t / 1000, Psa(value / 1000, bound)) for t, value, bound in rows)
    patient, stream = Patient("1", name).with_entries(results), io.StringIO()
    write_csv(stream, *patient_table([patient]))
    assert read_table([text_sheet(stream.getvalue())], "", Options()).patients == [patient]


@pytest.mark.parametrize(
    ("header", "cells", "cause"),
    [("biopsy", "101", "could mean no biopsy"), ("isup", "1 1", "row 4.*repeat biopsies")],
)
def test_biopsies_that_could_be_misread_are_refused(table, header, cells, cause):
    rows = (f"202{year}-01-01,5,{cell}" for year, cell in enumerate(cells))
    with pytest.raises(InputError, match=cause):
        read(table("\n".join([f"date,psa,{header}", *rows])))


@pytest.mark.parametrize(
    ("rows", "answer"),
    [
        ("007,2021-04-03,6.2\n007,2021-10-19,Not detected", "0.1"),
        ("007,2021-04-03,6.2\n007,2021-10-19,0", "0.1"),
        ("007,44289,6.2\n007,44488,<0.1", "1900"),
        ("007,42827,6.2\n007,43026,<0.1", "1904"),
        ("007,2021-04-03,6.2 ng/mls\n007,2021-10-19,<0.1", "ng/mL"),
        ("007,2021-04-03,6.2\n007,2021-05-03,9 pmol/L\n007,2021-10-19,<0.1", "skip"),
        ("007,2021-04-03,-6.2\n007,2021-10-19,<0.1", "6.2"),
        ("007,2021-04-31,6.2\n007,2021-10-19,<0.1", "2021-04-03"),
        ("007,2021-04-03,6.2\n007,2921-05-03,5\n007,2021-10-19,<0.1", "skip"),
    ],
)
def test_each_doubt_is_a_question_whose_answer_settles_it(table, rows, answer):
    path = table(f"id,date,psa\n{rows}")
    (problem,) = read_file(path, Options()).problems
    assert read(path, {problem.question.key: answer}) == [HISTORY]


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("Wer;Wann;Wert\n007;2021-04-03;6,2\n007;2021-10-19;<0,1",
         {("column", "wer"): "patient_id", ("column", "Wann"): "date", ("column", "Wert"): "psa"}),
        ("id,2021-04-03,2021-10-19\n007,6.2,<0.1", {("column", "value"): "psa"}),
        ("id,date,test,result\n007,2021-04-03,PSA,6.2\n007,2021-10-19,PSA (Roche),<0.1",
         {("test", "PSA (Roche)"): "psa"}),
        ("id,date,test,result,status\n007,2021-04-03,PSA,6.2,\n007,2021-10-19,PSA,<0.1,interim",
         {("status", "interim"): "keep"}),
        ("id,date,psa,psa\n007,2021-04-03,6.2,1\n007,2021-10-19,<0.1,1",
         {("column", "psa (2)"): "ignore"}),
    ],
)  # fmt: skip
def test_columns_and_tests_are_named_by_the_user_and_never_guessed(table, text, answers):
    assert read_file(path := table(text), Options()).problems[0].question
    assert read(path, answers) == [HISTORY]


def test_the_result_that_loses_its_day_is_kept_as_excluded(table):
    (patient,) = read(table("date,psa\n2021-04-03,3.5\n2021-04-03,0.35"), same_day="lowest")
    assert [(r.psa.value, bool(r.excluded_reason)) for r in patient.psa_results] == [
        (3.5, True),
        (0.35, False),
    ]


def test_skipping_a_mans_first_row_gives_his_others_to_nobody_else(table):
    path = table("id,date,psa\nA,2021-04-03,5\nB,2021-04-03,x\n,2021-05-03,9")
    found = read(path, {("cell", "3:psa"): "skip"})
    assert [(p.patient_id, p.psa_results[0].psa.value, len(p.psa_results)) for p in found] == [
        ("A", 5, 1),
        ("B", 9, 1),
    ]


def test_a_heading_for_another_man_is_not_passed_over(table):
    with pytest.raises(InputError, match="another man's"):
        read(table("date,psa\n2021-04-03,5\nPatient number two\n2021-05-03,9"))


def test_a_wide_tables_fault_names_its_own_column(table):
    with pytest.raises(InputError, match="row 2, column 'psa_2'"):
        read(table("id,date_1,psa_1,date_2,psa_2\nA,2021-04-03,5,2021-05-03,x"))


def test_each_result_keeps_its_raw_text_and_source(table):
    (patient,) = read(table("Title\nsurname;forename;date;psa\nCase;Test;2021-04-03;6,20 H"))
    (result,) = patient.psa_results
    assert (patient.name, result.raw, result.source) == ("Test Case", "6,20 H", "table.csv, row 3")


def test_another_code_page_is_read_when_it_is_named(table):
    path = table("name;date;psa (нг/мл)\nТест;2021-04-03;6,2", encoding="cp1251")
    assert read(path, encoding="cp1251")[0].name == "Тест"


@settings(max_examples=60)
@given(st.lists(st.lists(st.integers(1, 9999), max_size=5), min_size=1, max_size=4), st.booleans())
def test_a_wide_table_is_its_long_one(men, in_blocks):
    men = [
        [(f"{2000 + n}-01-15", str(v / 10)) for n, v in enumerate([7, *values])] for values in men
    ]
    cells = [(part, visit) for visit in range(6) for part in (0, 1)]
    cells = sorted(cells) if in_blocks else cells
    wide = [["id", *(f"{('date', 'psa')[part]}_{visit + 1}" for part, visit in cells)]]
    wide += [
        [str(n), *(v[visit][part] if visit < len(v) else "" for part, visit in cells)]
        for n, v in enumerate(men)
    ]
    long = [
        ["id", "date", "psa"],
        *([str(n), *visit] for n, visits in enumerate(men) for visit in visits),
    ]
    found = [read_table([Sheet("", rows)], "", Options()).patients for rows in (wide, long)]
    assert (found[0], len(found[0])) == (found[1], len(men))


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=5),
    st.lists(st.sampled_from(HEADERS), min_size=2, max_size=5),
)
def test_any_table_gives_men_or_a_message(rows, header):
    try:
        reading = read_table([Sheet("", [header, *rows], ",")], "", Options())
    except InputError:
        return
    assert reading.patients or reading.problems


@pytest.mark.parametrize(
    ("first", "second", "listed"),
    [("C61,", ",", True), ("C61,", ",death", True), ("C61,", "C61,death", False)],
)
def test_a_cause_that_belongs_to_no_death_is_listed(first, second, listed):
    text = f"id,date,psa,cause_of_death,event\nA,2020-01-01,4,{first}\nA,2021-01-01,5,{second}\n"
    reading = read_table([text_sheet(text)], "a.csv", Options())
    assert reading.left_out == ["causes of death that are not on the row of a death"] * listed
