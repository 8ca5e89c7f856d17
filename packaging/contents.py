"""What goes into the standalone program, and what stays out."""

import re
import shutil
import subprocess
import sys
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

from project import NAME, ROOT, SYSTEM, VERSION, WORK, runtime_packages

# As PyInstaller lists a file: its place in the program, its source and its kind.
Entry = tuple[str, str, str]

OWN_PACKAGES = ("desktop_app", "models", "resources")
# Libraries import these in functions that the app never calls.
_UNUSED_MODULES = (
    "PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools", "PySide6.QtDBus",
    "pyqtgraph.examples", "pyqtgraph.opengl", "scipy.stats", "scipy.integrate",
    "scipy.interpolate", "scipy.ndimage", "scipy.signal", "ssl", "_ssl", "readline", "curses",
    "tkinter", "_hashlib",  # OpenSSL's; hashlib has digests of its own
)  # fmt: skip
_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)\.|imageformats/(lib)?q(svg|jpeg)\."
    r"|iconengines/|printsupport/|platformthemes/libqxdg|platforminputcontexts/lib(compose|ibus)"
    r"|wayland-shell-integration/libxdg|wayland-decoration-client/"
)
_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?translations/|opengl32sw\.dll|lxml/(objectify|html/|isoschematron/)"
    r"|pyqtgraph/icons/peegee/"
)
# The C library belongs to the system, and Wayland's to the desktop that uses it.
_LEFT_TO_THE_SYSTEM = re.compile(r"lib(c|m|mvec|dl|rt|pthread|resolv|util)\.so|libwayland-|ld-")


def excluded_modules() -> list[str]:
    """With every package but the app's own needs, so that any environment builds the same."""
    wanted = {NAME, *(distribution(name).name for name in runtime_packages())}
    others = {
        module
        for module, owners in packages_distributions().items()
        if module.isidentifier() and wanted.isdisjoint(owners)
    }
    return [*_UNUSED_MODULES, *sorted(others - sys.stdlib_module_names - set(OWN_PACKAGES))]


def check_exclusions(warnings: str) -> None:
    """A late import of an excluded module would otherwise fail only in a user's hands."""
    for module, importers in re.findall(r"excluded module named (\S+) - (.*)", warnings):
        if re.search(rf"(by|,) ({'|'.join(OWN_PACKAGES)})\b", importers):
            sys.exit(f"The app imports {module}, which packaging/contents.py leaves out.")


def _metadata(name: str, version: str) -> tuple[Path, str]:
    """Enough for importlib.metadata.version. An installed copy's would name the builder's paths."""
    folder = WORK / "metadata" / f"{name.replace('-', '_')}-{version}.dist-info"
    folder.mkdir(parents=True)
    (folder / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    return folder / "METADATA", folder.name


def data_files() -> list[tuple[str, str]]:
    """Each source, with its folder in the program."""
    files = [_metadata(NAME, VERSION), _metadata("odfdo", distribution("odfdo").version)]
    for path in sorted((ROOT / "resources").rglob("*")):
        if path.is_file() and path.suffix not in (".py", ".pyc"):
            files.append((path, str(path.parent.relative_to(ROOT))))
    for path in sorted((ROOT / "docs").iterdir()):
        if path.suffix in (".md", ".png"):
            files.append((path, "docs"))
    return [(str(path), folder) for path, folder in files]


def is_used(place: str) -> bool:
    place = place.replace("\\", "/")
    if plugin := re.match(r"PySide6/(?:Qt/)?plugins/(.*)", place):
        return bool(_QT_PLUGINS.match(plugin[1]))
    return not _UNUSED_FILES.search(place)


def linked_libraries(listing: str) -> dict[str, str]:
    """From the output of ldd: the path of each library to bundle, by its name."""
    pairs = re.findall(r"^\t(\S+) => (.+) \(0x\w+\)$", listing, re.MULTILINE)
    return {name: path for name, path in pairs if not _LEFT_TO_THE_SYSTEM.match(name)}


def _with_their_libraries(binaries: list[Entry]) -> list[Entry]:
    """PyInstaller keeps what dropped plugins needed, and omits some that Qt cannot load without."""
    loaded = [
        (place, source, kind)
        for place, source, kind in binaries
        if kind == "EXTENSION" or "/plugins/" in place or place.startswith("libpython")
    ]
    command = ["ldd", *(source for _, source, _ in loaded)]
    needed = linked_libraries(subprocess.check_output(command, text=True))
    kept = [each for each in binaries if each in loaded or Path(each[0]).name in needed]
    present = {Path(place).name for place, _, _ in kept}
    return kept + [(name, path, "BINARY") for name, path in needed.items() if name not in present]


def _stripped(entry: Entry) -> Entry:
    """Only Python's own files: strip can break a library that was patched to go in a wheel."""
    place, source, kind = entry
    if not re.match(r"libpython|python[\d.]+/lib-dynload/", place) or not shutil.which("strip"):
        return entry
    copy = WORK / Path(place).name
    subprocess.check_call(["strip", "--strip-unneeded", "-o", copy, source])
    return place, str(copy), kind


def trimmed(binaries: list[Entry], data: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    binaries, data = ([each for each in files if is_used(each[0])] for files in (binaries, data))
    if SYSTEM == "linux":
        binaries = list(map(_stripped, _with_their_libraries(binaries)))
        places = {place for place, _, _ in binaries}
        data = [each for each in data if each[2] != "SYMLINK" or each[1] in places]
    return binaries, data
