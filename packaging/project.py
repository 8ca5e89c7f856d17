"""The names and places that the build's scripts share."""

import platform
import sys
import tomllib
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
WORK, DIST = ROOT / "build" / "standalone", ROOT / "dist"

_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NAME: str = _PROJECT["name"]
VERSION: str = _PROJECT["version"]
SUMMARY: str = _PROJECT["description"]
TITLE = "Prostate Horizon"

SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
RELEASE = f"{NAME}-{VERSION}-{SYSTEM}-{platform.machine().lower()}"
FOLDER, BUNDLE = DIST / NAME, DIST / f"{TITLE}.app"
NOTICES = WORK / "licences"


def runtime_packages() -> list[str]:
    lines = (PACKAGING / "requirements.txt").read_text(encoding="utf-8").splitlines()
    pinned = [line.partition("==")[0] for line in lines if "==" in line]
    return [name for name in pinned if name != "setuptools"]
