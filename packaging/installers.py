"""The built folder as a portable archive, and as each system's own installer."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from project import (
    BUNDLE,
    DIST,
    FOLDER,
    NAME,
    PACKAGING,
    RELEASE,
    ROOT,
    SUMMARY,
    SYSTEM,
    TITLE,
    VERSION,
    WORK,
)


def unpacked_bytes() -> int:
    return sum(path.lstat().st_size for path in FOLDER.rglob("*"))


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = "root"
    return member


def portable_archive() -> Path:
    if SYSTEM == "windows":
        return Path(shutil.make_archive(str(DIST / RELEASE), "zip", DIST, NAME))
    path = DIST / f"{RELEASE}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(FOLDER, NAME, filter=_without_owner)
    return path


def _lacking(tool: str) -> None:
    print(f"No installer was made, since {tool} is not installed.", file=sys.stderr)


def _debian_package(dependencies: list[str]) -> Path | None:
    if not shutil.which("dpkg-deb"):
        _lacking("dpkg-deb")
        return None
    tree = WORK / "debian"

    def place(path: str) -> Path:
        (tree / path).parent.mkdir(parents=True, exist_ok=True)
        return tree / path

    shutil.copytree(FOLDER, place(f"opt/{NAME}"), symlinks=True)
    place(f"usr/bin/{NAME}").symlink_to(f"/opt/{NAME}/{NAME}")
    place(f"usr/share/doc/{NAME}/licences").symlink_to(f"/opt/{NAME}/licences")
    shutil.copyfile(PACKAGING / f"{NAME}.desktop", place(f"usr/share/applications/{NAME}.desktop"))
    icon = place(f"usr/share/icons/hicolor/scalable/apps/{NAME}.svg")
    shutil.copyfile(ROOT / "resources" / "icon.svg", icon)
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = {
        "Package": NAME,
        "Version": VERSION,
        "Architecture": architecture,
        "Maintainer": f"The {TITLE} maintainers",
        "Section": "science",
        "Priority": "optional",
        "Installed-Size": unpacked_bytes() // 1024,
        "Depends": ", ".join([f"libc6 (>= {platform.libc_ver()[1]})", *dependencies]),
        "Recommends": "fontconfig-config, libwayland-client0, libwayland-cursor0",
        "Description": f"prostate cancer outlooks for the clinic\n {SUMMARY}.",
    }
    place("DEBIAN/control").write_text("".join(f"{k}: {v}\n" for k, v in control.items()))
    path = DIST / f"{NAME}_{VERSION}_{architecture}.deb"
    # The default, xz, takes several times as long.
    subprocess.check_call(["dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "-b", tree, path])
    return path


def _windows_installer() -> Path | None:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Inno Setup 6")
    compiler = shutil.which("iscc") or shutil.which("iscc", path=usual)
    if not compiler:
        _lacking("Inno Setup 6")
        return None
    path = DIST / f"{RELEASE}-setup.exe"
    values = {"Version": VERSION, "Folder": FOLDER, "Icon": WORK / "icon.ico"}
    options = [f"/O{DIST}", f"/F{path.stem}", *(f"/D{k}={v}" for k, v in values.items())]
    subprocess.check_call([compiler, "/Q", *options, PACKAGING / f"{NAME}.iss"])
    return path


def _disk_image() -> Path:
    volume, path = WORK / "volume", DIST / f"{RELEASE}.dmg"
    subprocess.check_call(["ditto", BUNDLE, volume / BUNDLE.name])  # which keeps its signature
    (volume / "Applications").symlink_to("/Applications")
    subprocess.check_call(
        ["hdiutil", "create", "-ov", "-volname", TITLE, "-srcfolder", volume, path]
    )
    return path


def installer(dependencies: list[str]) -> Path | None:
    """None where the system's tool for it is missing."""
    if SYSTEM == "linux":
        return _debian_package(dependencies)
    return _windows_installer() if SYSTEM == "windows" else _disk_image()
