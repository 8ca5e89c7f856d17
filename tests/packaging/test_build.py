"""The build's rules, with those for Windows and macOS. standalone.py tests what it builds."""

import sys
from importlib import import_module
from pathlib import Path

import pytest
from PySide6.QtGui import QImage


@pytest.fixture
def script(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(Path(__file__).parents[2] / "packaging"), *sys.path])
    return import_module


@pytest.mark.parametrize(
    ("place", "used"),
    [
        (r"PySide6\plugins\platforms\qwindows.dll", True),
        (r"PySide6\plugins\imageformats\qjpeg.dll", True),
        (r"PySide6\opengl32sw.dll", False),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/Qt/plugins/platforms/libqoffscreen.dylib", True),
        ("PySide6/Qt/plugins/platforms/libqvnc.so", False),
        ("PySide6/Qt/plugins/tls/libqopensslbackend.so", False),
        ("resources/models/prias.json", True),
    ],
)
def test_what_is_trimmed(script, place, used):
    assert script("contents").is_used(place) is used


def test_development_tools_stay_out(script):
    excluded = set(script("contents").excluded_modules())
    assert {"pytest", "hypothesis", "setuptools"} <= excluded
    assert not excluded & {"desktop_app", "models", "resources", "numpy", "PySide6", "odfdo"}


def test_the_app_may_not_import_what_is_left_out(script):
    check = script("contents").check_exclusions
    line = "excluded module named scipy.stats - imported by scipy.optimize._shgo (delayed)"
    check(line)
    with pytest.raises(SystemExit, match=r"imports scipy\.stats"):
        check(f"{line}, models.fitting.cox (delayed)")


def test_the_c_library_is_left_to_the_system(script):
    listing = (
        "\tlibc.so.6 => /lib/libc.so.6 (0x01)\n\tlibcups.so.2 => /my libs/libcups.so.2 (0x02)\n"
        "\tlibxcb-util.so.1 => not found\n"
    )
    assert script("contents").linked_libraries(listing) == {"libcups.so.2": "/my libs/libcups.so.2"}


@pytest.mark.parametrize(("name", "pixels"), [("icon.ico", 256), ("icon.icns", 512)])
def test_the_icon_in_each_systems_format(script, qapp, tmp_path, name, pixels):
    script("icons").render(tmp_path / name, pixels)
    image = QImage(str(tmp_path / name))
    assert (image.width(), image.pixelColor(pixels // 2, pixels // 8).name()) == (pixels, "#1d5c96")
