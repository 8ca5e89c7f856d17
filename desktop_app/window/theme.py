"""Light and dark. Outlooks and paper know only the light palette; the screen maps it."""

import re

from PySide6.QtGui import QGuiApplication, QPalette

from desktop_app.outlook import palette

DARK = {
    palette.INK: "#e6e9ed",
    palette.MUTED: "#aab4bf",
    palette.FAINT: "#7f8a96",
    palette.RULE: "#56616d",
    palette.GRID: "#2f363e",
    palette.PAPER: "#1a1e23",
    palette.PANEL: "#262c33",
    palette.ACCENT: "#7db7ea",
    palette.RISK: "#e59a5c",
    palette.ALERT: "#ff9d99",
    palette.ALERT_WASH: "#462224",
    palette.CAUTION: "#f2d28b",
    palette.CAUTION_WASH: "#40351a",
    palette.INDIGO: "#b3a6ff",
    palette.BLUE: "#4aa8e0",
    palette.SKY: "#3f87ad",
    palette.TEAL: "#2cc0ae",
    palette.GREEN: "#5cbf7a",
    palette.OLIVE: "#c2c25c",
    palette.WINE: "#e07aa8",
    palette.PURPLE: "#d987cb",
}
_TAG, _COLOUR = re.compile("<[^>]*>"), re.compile("#[0-9a-f]{6}")


def shade(colour: str) -> str:
    base = QGuiApplication.palette().color(QPalette.ColorRole.Base).name()
    return DARK.get(colour, colour) if base == DARK[palette.PAPER] else colour


def shaded_markup(html: str) -> str:
    """Only within tags, since users' text may spell a colour too."""
    if shade(palette.PAPER) == palette.PAPER:
        return html
    return _TAG.sub(lambda tag: _COLOUR.sub(lambda found: shade(found[0]), tag[0]), html)
