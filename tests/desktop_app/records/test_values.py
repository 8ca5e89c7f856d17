import contextlib
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_app.records import columns, values
from desktop_app.records.findings import parse_cause_of_death
from desktop_app.records.problems import InputError
from desktop_app.records.values import Conventions
from models.patient import Bound, Psa

PLAIN = Conventions()


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        (values.PSA, "4,5", Psa(4.5)),
        (values.PSA, "0.004", Psa(0.004)),
        (values.PSA, "0,125", Psa(0.125)),
        (values.PSA, " 250 ", Psa(250)),
        (values.PSA, "< .04", Psa(0.04, Bound.BELOW)),
        (values.PSA, "≤0,1", Psa(0.1, Bound.BELOW)),
        (values.PSA, ">5000", Psa(5000, Bound.ABOVE)),
        (values.PSA, "6.2 H", Psa(6.2)),
        (values.PSA, "6.2 µg/L", Psa(6.2)),
        (values.PSA, "6.2ng/ml (H)", Psa(6.2)),
        (values.PSA, "1,234.5", Psa(1234.5)),
        (values.PSA, "NA", None),
        (values.DATE, "2021-04-03T23:30:00+02:00", date(2021, 4, 3)),
        (values.DATE, "13/4/21 8:15 AM", date(2021, 4, 13)),
        (values.DATE, "4/13/2021", date(2021, 4, 13)),
        (values.DATE, "3rd April 2021", date(2021, 4, 3)),
        (values.DATE, "Sept 3, 2021", date(2021, 9, 3)),
        (values.DATE, "03-APR-21", date(2021, 4, 3)),
        (values.BIRTH_DATE, "21.06.52", date(1952, 6, 21)),
        (values.BIOPSY, "3+4=7", 2),
        (values.BIOPSY, "4 + 3", 3),
        (values.BIOPSY, "GG1", 1),
        (values.BIOPSY, "1.0", 1),
        (values.BIOPSY, "Benign", 0),
        (values.STAGE, "cT2a", "T2a"),
        (values.EXAMINATION, "Not palpable", False),
        (values.TEXT, "00123", "00123"),
        (values.TEXT, "None", "None"),
    ],
)
def test_values_as_people_write_them(kind, text, expected):
    assert kind.parse(text, PLAIN) == expected


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        (values.PSA, "1,234", "could be 1.234 or 1234"),
        (values.PSA, "undetectable", "assay's limit"),
        (values.PSA, "0", "assay's limit"),
        (values.PSA, "-1", "not a possible"),
        (values.PSA, "inf", "not a PSA"),
        (values.PSA, "4 5", "not a PSA"),
        (values.PSA, "4.5.1", "not a number"),
        (values.PSA, "4 pmol/L", "unit"),
        (values.DATE, "03/04/2021", "day or the month first"),
        (values.DATE, "2021-02-30", "calendar"),
        (values.DATE, "2121-02-03", "not between"),
        (values.DATE, "44289", "day count"),
        (values.BIOPSY, "7", "not a grade group"),
        (values.BIOPSY, "3+4=8", "not a Gleason"),
        (values.STAGE, "pT2", "clinical"),
        (values.EVENT, "prostatectomy planned", "not one of"),
        (values.AGE, "660", "from 18 to 110"),
        (values.TEXT, "x" * 201, "longer than"),
    ],
)
def test_doubtful_values_are_refused(kind, text, cause):
    with pytest.raises(InputError, match=cause):
        kind.parse(text, PLAIN)


@given(st.dates(date(1985, 1, 1), date(2025, 12, 31)))
def test_every_spelling_of_a_date_gives_that_date(day):
    for pattern, order in {
        "%Y-%m-%d": "day-first", "%Y%m%d": None, "%d %B %Y": "month-first", "%b %d, %Y": None,
        "%d/%m/%Y": "day-first", "%d.%m.%y": "day-first", "%m/%d/%y %H:%M": "month-first",
    }.items():  # fmt: skip
        assert values.DATE.parse(day.strftime(pattern), Conventions(order)) == day


@given(st.integers(1, 5_000_000), st.sampled_from(Bound), st.sampled_from(".,"))
def test_a_psa_keeps_its_value_and_bound(hundredths, bound, mark):
    psa = Psa(hundredths / 100, bound)
    assert values.PSA.parse(str(psa).replace(".", mark), PLAIN) == psa


@given(
    st.sampled_from([*columns.DETAILS.values(), *columns.FINDINGS, columns.DATE]),
    st.text("0123456789.,-+/<> eT:;Mar%²٣", max_size=14) | st.text(max_size=10),
)
def test_whatever_is_accepted_reads_back_from_the_screen(column, text):
    value = None
    with contextlib.suppress(InputError):
        value = column.kind.parse(text, PLAIN)
    shown = column.kind.show(value)
    assert column.kind.show(column.kind.parse(shown, PLAIN)) == shown


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        (
            "death from prostate cancer",
            ["Prostate cancer", "PCa", "C61", "metastatic prostate ca."],
        ),
        (
            "death from another cause",
            ["other", "stroke", "I21.9", "non-prostate", "not prostate cancer", "lung cancer"],
        ),
        ("death", ["1", "2", "cancer", "yes", "not stated", "C80.9", "P"]),
    ],
)
def test_a_cause_of_death_is_never_guessed(kind, texts):
    assert {parse_cause_of_death(text) for text in texts} == {kind}


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("death", ["unknown cause", "Cause unknown", "undetermined", "cause not known", "none"]),
        ("death", ["disease progression", "progressive disease", "cancer-related", "DOD"]),
        (
            "death from another cause",
            ["unrelated to prostate cancer", "not related to PCa", "not cancer-related"],
        ),
        ("death from prostate cancer", ["progression of prostate cancer", "PCSM"]),
    ],
)
def test_a_cause_of_death_in_a_clinics_own_words(kind, texts):
    assert {parse_cause_of_death(text) for text in texts} == {kind}
