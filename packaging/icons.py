"""The icon in the formats of Windows and macOS."""

from pathlib import Path

from project import ROOT, SYSTEM, WORK
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

SOURCE = ROOT / "resources" / "icon.svg"
_FORMATS = {"windows": ("icon.ico", 256), "macos": ("icon.icns", 512)}


def render(path: Path, pixels: int) -> None:
    reader = QImageReader(str(SOURCE))
    reader.setScaledSize(QSize(pixels, pixels))
    if not reader.read().save(str(path)):
        raise OSError(f"Qt could not write {path.name}")


def native_icon() -> str | None:
    if SYSTEM not in _FORMATS:
        return None
    name, pixels = _FORMATS[SYSTEM]
    render(WORK / name, pixels)
    return str(WORK / name)
