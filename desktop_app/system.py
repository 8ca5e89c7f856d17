"""What Qt needs of a Linux system. Standard library only: set-up and the build use it too."""

import ctypes
import os
import sys

# Each library, with the Debian and Ubuntu package that holds it.
_TO_DRAW = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libdbus-1.so.3": "libdbus-1-3",
}
_FOR_X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
}
_TO_PRINT = {"libcups.so.2": "libcups2"}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _missing(needed: dict[str, str]) -> list[str]:
    if not sys.platform.startswith("linux"):
        return []
    return [package for library, package in needed.items() if not _loads(library)]


def missing_from_a_build() -> list[str]:
    """The standalone program can carry only the libraries that its builder has."""
    return _missing(_TO_DRAW | _FOR_X11 | _TO_PRINT)


def missing_packages(window: bool) -> list[str]:
    usual = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    x11 = window and os.environ.get("QT_QPA_PLATFORM", usual).startswith("xcb")
    return _missing(_TO_DRAW | (_FOR_X11 if x11 else {}))


def obstacle(window: bool) -> str:
    """Why Qt cannot start, in place of its own abort; empty if it can."""
    if packages := missing_packages(window):
        return (
            "Prostate Horizon needs system libraries that are missing. On Debian or Ubuntu, run:\n"
            f"  sudo apt-get install {' '.join(packages)}"
        )
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if window and sys.platform.startswith("linux") and not any(map(os.environ.get, displays)):
        return "There is no display to open the window on. See --help for commands that need none."
    return ""
