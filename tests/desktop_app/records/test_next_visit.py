from dataclasses import replace
from datetime import date, timedelta

import pytest

from desktop_app.records.export import pseudonymised
from tests.tables import HISTORY, imported, read

SOON = date.today() + timedelta(days=40)


@pytest.mark.parametrize("header", ["next_visit", "Next appointment", "Next appt. date"])
def test_it_may_be_in_the_future_and_is_no_visit(table, header):
    (patient,) = read(table(f"id,date,psa,{header}\n7,2021-04-03,6.2,{SOON}\n"))
    assert (patient.next_visit, patient.last_visit) == (SOON, date(2021, 4, 3))


def test_that_of_his_latest_visit_stands(table):
    rows = "7,2021-06-01,6,2021-09-01\n7,2021-04-03,5,2022-04-03\n"
    (patient,) = read(table("id,date,psa,next_visit\n" + rows))
    assert patient.next_visit == date(2021, 9, 1)


def test_a_later_import_replaces_it_and_one_without_it_keeps_it(store, table):
    store.apply({"a": (None, replace(HISTORY, next_visit=SOON + timedelta(days=9)))})
    booked = replace(HISTORY, next_visit=SOON)
    assert imported(store, table(f"id,next appointment\n007,{SOON}\n")) == [booked]
    assert imported(store, table("id,date,psa\n007,2021-04-03,6.2\n")) == [booked]


def test_a_pseudonymised_export_moves_it_with_his_other_dates():
    coded = pseudonymised(replace(HISTORY, next_visit=date(2021, 10, 29)), "a", "secret")
    assert coded.next_visit < date(2021, 10, 29)
    assert coded.next_visit - coded.last_visit == timedelta(days=10)
