"""An outlook's texts as Qt rich text. All markup is made here, and all text is escaped."""

from collections.abc import Iterable, Sequence
from html import escape

from desktop_app.outlook import palette
from desktop_app.outlook.content import (
    Alert,
    Cautions,
    Figure,
    Figures,
    Heading,
    Lead,
    Notes,
    Outlook,
    Prose,
    Table,
    Words,
)
from models.language import tr


def text(plain: str) -> str:
    return escape(plain).replace("\n", "<br>")


def paragraph(plain: str, colour: str = palette.INK, size: int = 0, bold: bool = False) -> str:
    style = f"margin:0 0 3px 0; color:{colour};"
    style += f" font-size:{size}px;" * bool(size) + " font-weight:bold;" * bold
    return f'<p style="{style}">{text(plain)}</p>' if plain else ""


def heading(plain: str, size: int = 14) -> str:
    return paragraph(plain, palette.ACCENT, size, bold=True)


def _box(content: str, wash: str) -> str:
    return (
        f'<table width="100%" cellspacing="0" cellpadding="5" bgcolor="{wash}">'
        f"<tr><td>{content}</td></tr></table>"
    )


def answer(outlook: Outlook) -> str:
    gap = '<p style="margin:0; font-size:4px;">&nbsp;</p>' * bool(outlook.observed)
    return (
        _figures(outlook.observed)
        + gap
        + paragraph(outlook.headline, size=16, bold=True)
        + paragraph(outlook.explanation)
        + paragraph(outlook.basis, palette.MUTED, 11)
    )


def cautions(items: Sequence[str]) -> str:
    lines = "<br>".join(f"<b>{text(tr('Caution.'))}</b> {text(item)}" for item in items)
    content = f'<font color="{palette.CAUTION}">{lines}</font>'
    return _box(content, palette.CAUTION_WASH) if items else ""


def words(part: Words) -> str:
    match part:
        case Heading():
            return heading(part.text)
        case Lead():
            return paragraph(part.text, size=15, bold=True)
        case Prose():
            return "".join(map(paragraph, part.paragraphs))
        case Notes():
            return notes(part.paragraphs)
        case Cautions():
            return cautions(part.paragraphs)
        case Alert():
            headline = f'<b><font color="{palette.ALERT}">{text(part.headline)}</font></b> '
            return _box(headline + text(" ".join(part.reasons)), palette.ALERT_WASH)
        case Figures():
            return _figures(part.figures)
        case Table():
            return table(part)


def _figures(items: Sequence[Figure]) -> str:
    small = f'<span style="color:{palette.MUTED}; font-size:11px;">'
    cells = "".join(
        f'<td width="{100 // len(items)}%">{small}{text(figure.label)}</span><br>'
        f"<b>{text(figure.value)}</b><br>{small}{text(figure.method)}</span></td>"
        for figure in items
    )
    return (
        f'<table width="100%" cellspacing="0" cellpadding="5" bgcolor="{palette.PANEL}">'
        f"<tr>{cells}</tr></table>"
    ) * bool(items)


def table(content: Table) -> str:
    """Long cells wrap; short ones stay on one line."""

    def cells(row: Sequence[str], style: str, struck: bool = False) -> str:
        texts = [text(cell) for cell in row]
        if struck:
            texts[1] = f"<s>{texts[1]}</s>"
        return "".join(
            f'<td style="{style}{" white-space:nowrap;" * (len(cell) < 18 or chr(10) in cell)}">'
            f"{shown}</td>"
            for cell, shown in zip(row, texts, strict=True)
        )

    rows = [f"<tr>{cells(content.header, f'color:{palette.MUTED}; font-size:11px;')}</tr>"]
    for number, row in enumerate(content.rows):
        wash = palette.PAPER if number % 2 else palette.PANEL
        style = "font-weight:bold;" * (number == content.emphasised)
        rows.append(f'<tr bgcolor="{wash}">{cells(row, style, number in content.struck)}</tr>')
    return f'<table width="100%" cellspacing="0" cellpadding="3">{"".join(rows)}</table>'


def notes(items: Iterable[str]) -> str:
    return "".join(paragraph(item, palette.MUTED, 11) for item in items)


def evidence(outlook: Outlook) -> str:
    items = [(tr("Model"), f"{outlook.model}."), *outlook.evidence]
    return heading(tr("The model, its evidence and its limits")) + "".join(
        f'<p style="margin:0 0 3px 0; font-size:11px;"><b>{text(label)}.</b> {text(body)}</p>'
        for label, body in items
    )
