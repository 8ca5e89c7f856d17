"""Working out how a table's dates and numbers are written, from what its cells prove."""

from desktop_app.records import values
from desktop_app.records.columns import Column
from desktop_app.records.dates import (
    DAY_FIRST,
    MONTH_FIRST,
    QUESTION,
    YEAR_FIRST,
    check_year_is_last,
    orders_seen_in,
)
from desktop_app.records.numbers import style_of
from desktop_app.records.problems import InputError
from desktop_app.records.table import Table
from desktop_app.records.values import Conventions
from models.language import tr


def conventions_of(table: Table) -> dict[Column, Conventions]:
    stated_order, decimal = table.options.get("date_order"), table.options.get("decimal")
    texts = {
        column: {
            text.strip()[: values.MAX_TEXT] for text in {text for _, text in table.texts(position)}
        }
        for column, position in table.positions.items()
        if column.kind.is_date or column.kind.is_number
    }
    numeric = (t for c, found in texts.items() if c.kind.is_number for t in found)
    numbers = style_of(numeric, table.sheet.delimiter, decimal)

    dates = {column: found for column, found in texts.items() if column.kind.is_date}
    proven = {column: _orders(table, column, found) for column, found in dates.items()}
    if not (
        stated_order or any(proven[c] for c in dates if table.notes.get(c)) or table.is_prias_sheet
    ):
        check_year_is_last(set().union(*dates.values()) - {""}, table.source)
    # A header that puts the year first speaks for its own column alone.
    anywhere = set().union(*proven.values()) - {YEAR_FIRST} or _order_of_prias_sheet(table, dates)
    conventions = dict.fromkeys(table.positions, Conventions(None, numbers))
    for column, own in proven.items():
        orders = own or anywhere
        if len(own) > 1 and not stated_order:
            raise _mixed_orders(table, column)
        order = next(iter(orders)) if len(orders) == 1 else None
        conventions[column] = Conventions(stated_order or order, numbers)
    return conventions


def _orders(table: Table, column: Column, texts: set[str]) -> set[str]:
    """What the dates prove; failing that, what a header like 'Date (dd/mm/yyyy)' says."""
    note = table.notes.get(column, "")
    if note.startswith("yy") and not note.startswith("yyyy"):
        return {YEAR_FIRST}
    stated = {"dd": {DAY_FIRST}, "mm": {MONTH_FIRST}}.get(note[:2], set())
    return orders_seen_in(texts) or stated


def _order_of_prias_sheet(table: Table, dates: dict[Column, set[str]]) -> set[str]:
    """The PRIAS web app defines its dates as dd-mm-yyyy."""
    resaved = any("/" in text for found in dates.values() for text in found)
    return {DAY_FIRST} if table.is_prias_sheet and not resaved else set()


def _mixed_orders(table: Table, column: Column) -> InputError:
    first_rows: dict[str, int] = {}
    for index, text in table.texts(table.positions[column]):
        for order in orders_seen_in([text.strip()]):
            first_rows.setdefault(order, index)
    (one, earlier), (other, later) = first_rows.items()
    names = {DAY_FIRST: tr("day-first"), MONTH_FIRST: tr("month-first")}
    cause = tr(
        "this date is {}, but the one in {} is {}",
        names[other],
        table.row_in_words(earlier),
        names[one],
    )
    return InputError(cause, QUESTION, table.place(later, column))
