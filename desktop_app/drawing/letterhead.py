"""The clinic's name, logo and paper."""

from base64 import b64decode, b64encode
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QSize, Qt
from PySide6.QtGui import QImageReader, QImageWriter, QPagedPaintDevice, QPageLayout, QPageSize

from desktop_app.records.problems import InputError
from desktop_app.records.storage.store import Store
from models.language import tr

PAPERS = {"A4": QPageSize.PageSizeId.A4, "Letter": QPageSize.PageSizeId.Letter}
LONGEST_NAME = 100
_MARGINS_MM = QMarginsF(16, 14, 16, 14)
_LARGEST_LOGO = QSize(900, 300)  # over 500 dots to the inch where it is printed


@dataclass(frozen=True)
class Letterhead:
    clinic: str = ""
    logo: bytes = b""  # a PNG
    paper: str = ""

    @property
    def paper_in_use(self) -> str:
        letter = QLocale().territory() in {QLocale.Country.UnitedStates, QLocale.Country.Canada}
        return self.paper or ("Letter" if letter else "A4")

    def set_up(self, device: QPagedPaintDevice) -> None:
        device.setPageSize(PAPERS[self.paper_in_use])
        device.setPageMargins(_MARGINS_MM, QPageLayout.Unit.Millimeter)

    def settings(self) -> dict[str, str]:
        return {"clinic": self.clinic, "logo": b64encode(self.logo).decode(), "paper": self.paper}


NO_LETTERHEAD = Letterhead()


def letterhead_of(store: Store) -> Letterhead:
    clinic, logo, paper = (store.setting(name) or "" for name in ("clinic", "logo", "paper"))
    return Letterhead(clinic, b64decode(logo), paper)


def read_logo(path: Path) -> bytes:
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    if (image := reader.read()).isNull():
        raise InputError(tr("{} is not a PNG or JPEG picture: {}", path.name, reader.errorString()))
    size = image.size().scaled(_LARGEST_LOGO, Qt.AspectRatioMode.KeepAspectRatio)
    size = size.boundedTo(image.size()).expandedTo(QSize(1, 1))
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(
        image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
    )
    return bytes(buffer.data().data())
