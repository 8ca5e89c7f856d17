"""Installed outside the checkout, the app runs and finds its resources."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.men import save_prias_sheet
from tests.pdf import pdf_text

ROOT = Path(__file__).resolve().parents[2]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=200, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def pip(command, *arguments):
    run(
        sys.executable,
        "-m",
        "pip",
        command,
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        *arguments,
    )


def wheel(source):
    pip("wheel", "--wheel-dir", source.parent, source)
    return next(source.parent.glob("*.whl"))


def git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    author = ("-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=0")
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "copy"]):
        run("git", *arguments, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("route", [wheel, git_url])
def test_the_main_job_in_an_installed_copy(tmp_path, route):
    source, target = tmp_path / "source", tmp_path / "installed å"
    unwanted = shutil.ignore_patterns(
        ".git", ".venv", ".*_cache", "__pycache__", "build", "dist", "*.egg-info"
    )
    shutil.copytree(ROOT, source, ignore=unwanted)
    pip("install", "--target", target, route(source))
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target)}}

    assert "prias-ucsf" in run(
        shutil.which("prostate-horizon", path=target / "bin"), "models", **options
    )
    sheet, report = save_prias_sheet(tmp_path / "prias.xlsx"), tmp_path / "report.pdf"
    printed = run(sys.executable, Path(__file__).with_name("consult.py"), sheet, report, **options)
    assert printed.strip() == f"{target / 'desktop_app' / '__init__.py'} True Open Sans"
    assert "about 17 would" in pdf_text(report)


def test_versions_are_pinned_without_addresses():
    for path in (ROOT / "packaging").glob("requirements*.txt"):
        lines = [
            line for line in path.read_text().splitlines() if not line.startswith(("#", "-r "))
        ]
        assert lines
        assert all("==" in line and "/" not in line for line in lines)
