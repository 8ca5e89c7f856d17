"""Sets Prostate Horizon up in .venv where needed, then runs it or its tests.

python packaging/launch.py [arguments of prostate-horizon]
python packaging/launch.py test [arguments of pytest]
"""

import os
import runpy
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SYSTEM = runpy.run_path(str(ROOT / "desktop_app" / "system.py"))


def run(*command: str | Path) -> None:
    """Set-up talks on standard error, so that a command's table stays clean."""
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(f"Set-up failed at: {' '.join(map(str, command))}")


def try_to_install(packages: list[str]) -> None:
    if packages and os.geteuid() == 0 and shutil.which("apt-get"):
        for command in (["update"], ["install", "-y", "--no-install-recommends", *packages]):
            subprocess.call(["apt-get", "-qq", *command], stdout=sys.stderr)


def install_system_libraries(window: bool) -> None:
    try_to_install(SYSTEM["missing_packages"](window))
    if SYSTEM["missing_packages"](window):
        sys.exit(SYSTEM["obstacle"](window))


def install_python_packages(requirements: str) -> None:
    recipes = [ROOT / "pyproject.toml", *sorted((ROOT / "packaging").glob("requirements*.txt"))]
    recipe = str(ROOT).encode() + b"".join(path.read_bytes() for path in recipes)
    installed = ENVIRONMENT / f"installed-{requirements}"
    if PYTHON.exists() and installed.exists() and installed.read_bytes() == recipe:
        return
    print("Installing into .venv. This is needed only once.", file=sys.stderr)
    # Without a pip of its own, since Debian's Python cannot always make one.
    venv.create(ENVIRONMENT, symlinks=os.name != "nt")
    pip: list[str | Path] = [sys.executable, "-m", "pip", "--python", PYTHON, "install", "--quiet"]
    run(*pip, "--requirement", ROOT / "packaging" / requirements)
    run(*pip, "--no-deps", "--no-build-isolation", "--editable", ROOT)
    installed.write_bytes(recipe)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Prostate Horizon needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    if arguments[:1] in ([], ["test"], ["report"]):
        install_system_libraries(window=not arguments)
    install_python_packages("requirements-dev.txt" if testing else "requirements.txt")
    if testing:
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-P", "-m", "desktop_app", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
