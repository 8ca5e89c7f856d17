"""The printed report."""

from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

from PySide6.QtGui import QImage, QPagedPaintDevice, QPdfWriter

from desktop_app.drawing import markup
from desktop_app.drawing.letterhead import NO_LETTERHEAD, Letterhead
from desktop_app.drawing.pages import (
    Beside,
    Block,
    Document,
    Header,
    Logo,
    Stack,
    Text,
    WholePage,
    captioned,
    print_pages,
)
from desktop_app.outlook import palette
from desktop_app.outlook.content import (
    Aid,
    Charts,
    Choices,
    Controls,
    Heading,
    Message,
    Outlook,
    Part,
    Prose,
    Table,
)
from desktop_app.outlook.wording import INTENDED_USE, SIMULATED, identity
from desktop_app.records.files import replacing
from desktop_app.workbench.findings import Findings
from models.language import tr
from models.timeline import spell

_TABLE_ROWS = 12
_WIDE_TABLE_ROWS = 15
_NARROW_TABLE = 26  # characters in a row


def print_reports(
    device: QPagedPaintDevice, outlooks: Iterable[Outlook], letterhead: Letterhead = NO_LETTERHEAD
) -> None:
    print_pages(device, _reports(outlooks, letterhead))


def save_pdf(
    path: Path,
    outlooks: Iterable[Outlook],
    resolution: int = 300,
    letterhead: Letterhead = NO_LETTERHEAD,
) -> None:
    _save(path, _reports(outlooks, letterhead), resolution, letterhead)


def _reports(outlooks: Iterable[Outlook], letterhead: Letterhead) -> Iterable[Document]:
    """Each man starts a page."""
    logo = QImage.fromData(letterhead.logo)
    return ((list(_blocks(each)), _header(each, letterhead.clinic, logo)) for each in outlooks)


def save_findings(path: Path, found: Findings) -> None:
    def header(page: int, pages: int) -> Block:
        about = tr("Prostate Horizon · {} · page {} of {}", spell(date.today()), page, pages)
        return Text(markup.paragraph(found.title, size=13, bold=True) + markup.notes([about]))

    blocks = list(_parts([Prose(tuple(found.notes)), *found.parts]))
    _save(path, [(blocks, header)], 300, NO_LETTERHEAD)


def _save(
    path: Path, documents: Iterable[Document], resolution: int, letterhead: Letterhead
) -> None:
    with replacing(path) as scratch:
        writer = QPdfWriter(str(scratch))
        writer.setResolution(resolution)
        writer.setCreator("Prostate Horizon")
        writer.setTitle(tr("Prostate Horizon report"))
        letterhead.set_up(writer)
        print_pages(writer, documents)


def _header(outlook: Outlook, clinic: str, logo: QImage) -> Header:
    def header(page: int, pages: int) -> Block:
        about = (clinic, "Prostate Horizon", outlook.title, tr("as of {}", spell(outlook.as_of)))
        words = Text(
            markup.paragraph(identity(outlook.patient), size=13, bold=True)
            + markup.paragraph(SIMULATED * outlook.patient.simulated, palette.ALERT, bold=True)
            + markup.notes([" · ".join([*filter(None, about), tr("page {} of {}", page, pages)])])
        )
        return words if logo.isNull() else Beside([(words, 0.82), (Logo(logo, 40), 0.19)])

    return header


def message_block(message: Message) -> Block:
    return Stack(list(_parts([Heading(message.title), *message.parts])), 2)


def _his_page(aid: Aid) -> WholePage:
    *wide, dates, questions = map(message_block, aid.messages)
    body = [
        *wide,
        Beside([(dates, 0.45), (questions, 0.55)]),
        Text(markup.heading(tr("Your notes"))),
    ]
    return WholePage(body, Text(markup.paragraph(aid.small_print, palette.MUTED, 9)))


def _blocks(outlook: Outlook) -> Iterator[Block | WholePage]:
    if outlook.aid:
        yield _his_page(outlook.aid)
        yield Text(markup.heading(tr("For the clinician")))
    yield Text(markup.answer(outlook))
    yield Text(markup.cautions(outlook.cautions))
    yield from _parts(outlook.parts)
    yield from _inputs(outlook.inputs)
    yield Text(markup.evidence(outlook) + markup.notes([INTENDED_USE]))


def _pieces(table: Table, rows: int) -> Iterator[Table]:
    for first in range(0, len(table.rows), rows):
        yield Table(
            table.title + tr(", continued") * bool(first),
            table.header,
            table.rows[first : first + rows],
            None if table.emphasised is None else table.emphasised - first,
            frozenset(row - first for row in table.struck),
        )


def _within_a_page(part: Part) -> Iterable[Part]:
    return _pieces(part, _WIDE_TABLE_ROWS) if isinstance(part, Table) else [part]


def _parts(parts: Iterable[Part]) -> Iterator[Block]:
    """A heading stays on the page of what follows it, and a key on that of its charts."""
    groups: list[list[Block]] = []
    after_heading = False
    for part in (piece for whole in parts for piece in _within_a_page(whole)):
        if isinstance(part, Choices | Controls):
            continue
        block: Block
        if isinstance(part, Charts):
            shares = part.shares[: len(part.charts)]
            pairs = zip(part.charts, shares, strict=True)
            block = Beside([(captioned(c, part.height), share / sum(shares)) for c, share in pairs])
        else:
            block = Text(markup.words(part))
        is_key = isinstance(part, Charts) and not part.charts[0].title
        if not (after_heading or is_key):
            groups.append([])
        groups[-1].append(block)
        after_heading = isinstance(part, Heading)
    return (Stack(group, 2) for group in groups)


def _inputs(tables: Iterable[Table]) -> Iterator[Block]:
    """Long tables are cut into pieces that stand side by side, so that each fits a page."""
    rows: list[list[tuple[Block, float]]] = []
    for table in tables:
        longest = max(len(" ".join(row)) for row in (table.header, *table.rows))
        share = 1 / 3 if longest <= _NARROW_TABLE else 1 / 2
        for piece in _pieces(table, _TABLE_ROWS):
            if not rows or sum(taken for _, taken in rows[-1]) + share > 1.001:
                rows.append([])
            rows[-1].append(
                (Text(markup.paragraph(piece.title, bold=True) + markup.table(piece)), share)
            )
    for number, across in enumerate(rows):
        yield Stack([Text(markup.heading(tr("His record") * (number == 0))), Beside(across)])
