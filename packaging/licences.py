"""Gathering the licence of everything that the standalone program carries."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

from project import NOTICES, PACKAGING, ROOT, runtime_packages

_LICENCE_FILE = re.compile(r"\.dist-info/(licenses/)?(.*(LICEN[CS]E|COPYING|NOTICE).*)", re.I)
_QT = ("PySide6_Essentials", "shiboken6")  # whose wheels hold no licence text
_COMMON = Path("/usr/share/common-licenses")  # to which Debian's copyright files refer
_HEADING = "This program includes the software below. Each folder holds its licence.\n\n"


def _keep(source: Path, place: str) -> None:
    (NOTICES / place).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, NOTICES / place)


def _python_package(name: str) -> str:
    package = distribution(name)
    if name in _QT:
        return f"Qt: {name} {package.version}"
    matches = [(file, _LICENCE_FILE.search(file.as_posix())) for file in package.files or ()]
    texts = [(Path(str(file.locate())), match[2]) for file, match in matches if match]
    if not texts:
        sys.exit(f"{name} came without its licence, so it cannot be passed on.")
    for source, place in texts:
        _keep(source, f"{name}/{place}")
    return f"{name}: {name} {package.version}"


def _python() -> str:
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    for text in (Path(folder) / "LICENSE.txt" for folder in folders):
        if text.exists():
            _keep(text, "Python/LICENSE.txt")
            return f"Python: Python {platform.python_version()}"
    sys.exit("This Python came without its licence, so it cannot be passed on.")


def _dpkg(*arguments: str) -> str:
    return subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True).stdout


def _system_libraries(binaries: list[str]) -> Iterator[str]:
    libraries = [
        path.resolve()
        for path in map(Path, binaries)
        if re.match(r"(/usr)?/lib(64)?/", path.as_posix()) and "python" not in path.as_posix()
    ]
    if not libraries:
        return
    if not shutil.which("dpkg-query"):
        print("Add the system libraries' licences yourself: see README.txt.", file=sys.stderr)
        yield from (f"(not gathered): {path.name}" for path in libraries)
        return
    # Without /usr, since a package may list its file under /lib.
    owners = _dpkg("--search", *(f"*{str(path).removeprefix('/usr')}" for path in libraries))
    for package in sorted(set(re.findall(r"^([^\s:]+):", owners, re.MULTILINE))):
        _keep(Path("/usr/share/doc", package, "copyright"), f"system/{package}/copyright")
        source = _dpkg("--show", "--showformat=${source:Package} ${source:Version}\n", package)
        yield f"system/{package}: from the source package {source.splitlines()[0]}"
    shutil.copytree(_COMMON, NOTICES / "system" / _COMMON.name)


def gather(binaries: list[str]) -> None:
    shutil.copytree(PACKAGING / "notices", NOTICES / "Qt")
    _keep(ROOT / "resources" / "fonts" / "LICENSE.txt", "OpenSans/LICENSE.txt")
    lines = [
        _python(),
        "OpenSans: the Open Sans font",
        *map(_python_package, [*runtime_packages(), "pyinstaller"]),
        *_system_libraries(binaries),
    ]
    (NOTICES / "README.txt").write_text(_HEADING + "\n".join(lines) + "\n", encoding="utf-8")
