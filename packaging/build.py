"""Builds the standalone program for this system into dist/, with its archive and installer.

python packaging/build.py
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from installers import installer, portable_archive, unpacked_bytes
from launch import SYSTEM, try_to_install
from project import DIST, FOLDER, NAME, NOTICES, PACKAGING, WORK

_MOST_MB = 280


def provide_libraries() -> list[str]:
    """Gives the packages that are still missing, which each workstation must then supply."""
    try_to_install(SYSTEM["missing_from_a_build"]())
    if obstacle := SYSTEM["obstacle"](window=False):
        sys.exit(obstacle)
    missing: list[str] = SYSTEM["missing_from_a_build"]()
    return missing


def freeze() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    command: list[str | Path] = [sys.executable, "-m", "PyInstaller", "--noconfirm"]
    command += ["--log-level", "WARN", "--workpath", WORK, "--distpath", DIST]
    if subprocess.call([*command, PACKAGING / f"{NAME}.spec"], cwd=WORK):
        sys.exit("The build failed.")
    shutil.copytree(NOTICES, FOLDER / NOTICES.name)


def write_checksum(path: Path) -> None:
    """In the form that `sha256sum --check` reads."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    path.with_name(f"{path.name}.sha256").write_bytes(f"{digest}  {path.name}\n".encode())


def main() -> None:
    argparse.ArgumentParser(description=__doc__.splitlines()[0]).parse_args()
    if not find_spec("PyInstaller"):
        sys.exit("First run: pip install -r packaging/requirements-build.txt")
    os.umask(0o022)  # every account must be able to run what is installed
    missing = provide_libraries()
    freeze()
    megabytes = unpacked_bytes() / 1e6
    print(f"{FOLDER}: {megabytes:.0f} MB")
    if megabytes > _MOST_MB:
        sys.exit(f"That is over the limit of {_MOST_MB} MB.")
    with ThreadPoolExecutor() as pool:
        archive, setup = pool.submit(portable_archive), pool.submit(installer, missing)
    for path in filter(None, (archive.result(), setup.result())):
        write_checksum(path)
        print(f"{path}: {path.stat().st_size / 1e6:.0f} MB")
    if missing:
        print(f"Not bundled, so each workstation needs: {' '.join(missing)}", file=sys.stderr)


if __name__ == "__main__":
    main()
