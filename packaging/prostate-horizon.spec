# PyInstaller's recipe. Run it through build.py.
import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)

import contents
import icons
import licences
import project

found = Analysis(
    [str(project.PACKAGING / "frozen.py")],
    pathex=[str(project.ROOT)],
    datas=contents.data_files(),
    hiddenimports=["tzdata"],  # icalendar needs it where the system has no time zones
    excludes=contents.excluded_modules(),
)
contents.check_exclusions(Path(WARNFILE).read_text(encoding="utf-8"))
binaries, data = contents.trimmed(found.binaries, found.datas)
licences.gather([source for _, source, _ in binaries])
modules, icon = PYZ(found.pure), icons.native_icon()


def program(name, console):
    options = [("X utf8", None, "OPTION")]  # paths with accents, whatever the locale
    return EXE(
        modules, found.scripts, options, exclude_binaries=True, name=name, console=console, icon=icon
    )


programs = [program(project.NAME, console=project.SYSTEM != "macos")]
if project.SYSTEM == "windows":  # where a program either always has a console, or cannot print
    programs.append(program(project.TITLE, console=False))
folder = COLLECT(*programs, binaries, data, name=project.NAME)
if project.SYSTEM == "macos":
    BUNDLE(
        folder,
        Tree(str(project.NOTICES), prefix="licences"),
        name=project.BUNDLE.name,
        icon=icon,
        version=project.VERSION,
        bundle_identifier="org.prostate-horizon.app",
    )
