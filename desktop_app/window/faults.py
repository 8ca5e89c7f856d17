"""Unexpected errors: a calm message, and a log that cannot hold patient data."""

import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from desktop_app.records.storage.home import home
from desktop_app.window import dialogs
from models.language import tr

_LONGEST_LOG = 200_000  # characters


def log_path() -> Path:
    return home() / "errors.log"


def log(error: BaseException) -> None:
    """Its kind and the lines of code it came through. Its message could quote a record."""
    now, release = datetime.now(UTC), version("prostate-horizon")
    entry = tr("{:%Y-%m-%d %H:%M:%S} UTC, version {}: {}\n", now, release, type(error).__name__)
    for frame in traceback.extract_tb(error.__traceback__):
        entry += f"  {'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} {frame.name}\n"
    with suppress(OSError):  # a full disk must not hide the error behind another
        log_path().parent.mkdir(parents=True, exist_ok=True)
        log_path().touch()
        earlier = log_path().read_text("utf-8", "replace")[-_LONGEST_LOG:]
        log_path().write_text(earlier + entry, "utf-8")


def catch_unexpected(withdraw: Callable[[str], object]) -> None:
    """`withdraw` clears the results, which the error may have left half drawn."""
    telling = False

    def tell(_: object, error: BaseException, __: object) -> None:
        nonlocal telling
        log(error)
        if not telling:
            telling = True
            try:
                withdraw(tr("Something went wrong. Press F5 to work out his outlook again."))
                dialogs.tell(
                    None,
                    tr(
                        "Something went wrong, and the last step may not have been done. What was "
                        "stored before it is safe. Check the record on screen before you go "
                        "on.\n\nA note for your IT staff, without patient data, is in {}.",
                        log_path(),
                    ),
                )
            finally:
                telling = False

    sys.excepthook = tell
