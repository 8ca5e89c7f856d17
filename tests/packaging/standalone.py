"""What is in dist/, used in a clean root. .ci/standalone makes both, and then runs these."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from importlib.metadata import version
from pathlib import Path

import pytest
import xlwt
from odfdo import Document, Table

from models.catalogue import installed_names
from tests.men import FIGURE_5, FIGURE_5_RISK, save_prias_sheet
from tests.outlooks import only
from tests.packaging.clean_root import HOME, INSTALLED, CleanRoot
from tests.packaging.screen import eventually, running, virtual_screen
from tests.pdf import pdf_text

ROOT = Path(__file__).resolve().parents[2]
VERSION = version("prostate-horizon")
PROGRAM, MAIN = f"{INSTALLED}/prostate-horizon", "Prostate Horizon"


def built(pattern):
    (path,) = (ROOT / "dist").glob(f"prostate-horizon?{VERSION}{pattern}")
    return path


@pytest.fixture(scope="module")
def root():
    return CleanRoot(os.environ["CLEAN_ROOT"], built("-linux-*.tar.gz"))


@pytest.fixture(scope="module")
def cohort(root):
    root.app("simulate", "--model", "prias", "--men", 400, "--out", "cohort.csv")
    return "cohort.csv"


@contextmanager
def window(root, records):
    settings = (f"PROSTATE_HORIZON_DATA={records}", "LANG=C.UTF-8")
    with (
        virtual_screen() as screen,
        running(root.command(f"DISPLAY={screen.display}", *settings, PROGRAM)) as app,
    ):
        screen.press("Clinic settings", "Return")
        yield screen
        screen.press(MAIN, "ctrl+q")
        assert app.wait(60) == 0


def test_the_root_has_no_python_no_network_and_a_read_only_program(root):
    assert root.run("find", "/usr", "-name", "python*", "-type", "f", "-executable") == ""
    assert "lo:" in (devices := root.run("cat", "/proc/net/dev"))
    assert "eth" not in devices
    assert root.run("tail", "-n", "+2", "/proc/net/route") == ""
    root.run("touch", f"{INSTALLED}/file", account="0:0", status=1)


def test_the_checksums():
    for path in (built("-linux-*.tar.gz"), built("_*.deb")):
        said = subprocess.check_output(["sha256sum", "-c", f"{path}.sha256"], cwd=path.parent)
        assert said.decode() == f"{path.name}: OK\n"


def test_it_carries_the_help_and_the_licences(root):
    pages = {path.name for path in (root.folder / "_internal/docs").iterdir()}
    assert pages == {path.name for kind in ("md", "png") for path in ROOT.glob(f"docs/*.{kind}")}
    notices = root.folder / "licences"
    listed = [x.split(":")[0] for x in (notices / "README.txt").read_text().splitlines()[2:]]
    assert {"Python", "Qt", "numpy", "scipy", "OpenSans", "system/libcups2"} <= set(listed)
    assert all(any((notices / name).iterdir()) for name in listed)


def test_every_qt_plugin_finds_its_libraries(root):
    plugins = sorted(root.folder.glob("_internal/PySide6/Qt/plugins/*/*.so"))
    wanted = {"libcupsprintersupport", "libqjpeg", "libqsvgicon", "libqxcb", "libqwayland"}
    assert wanted <= {path.stem for path in plugins}
    inside = (f"/{path.relative_to(root.path)}" for path in plugins)
    listing = root.run(f"LD_LIBRARY_PATH={INSTALLED}/_internal", "ldd", *inside)
    assert all("libwayland-" in line for line in listing.splitlines() if "not found" in line)


def test_version_models_and_self_check(root):
    assert root.run(PROGRAM, "--version") == f"Prostate Horizon {VERSION}\n"
    assert {row["model"].lower() for row in root.app("models")} == set(installed_names())
    root.app("self-check", "--out", "contrôle.pdf")
    assert "Self-check: passed" in pdf_text(root.home / "contrôle.pdf")


def test_each_format_is_read(root):
    rows = [("name", "date", "psa"), ("Åke Lindé", "2021-04-03", 6.2)]
    (root.home / "å.csv").write_bytes("name,date,psa\nÅke Lindé,2021-04-03,6.2".encode("cp1252"))
    root.app("read", "å.csv", "--out", "å.xlsx")
    document, table = Document("spreadsheet"), Table("PSA")
    table.set_values(rows)
    document.body.clear()
    document.body.append(table)
    document.save(root.home / "å.ods")
    book = xlwt.Workbook()
    sheet = book.add_sheet("PSA")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    book.save(root.home / "å.xls")
    (root.home / "å.hl7").write_text(
        "MSH|^~\\&|LAB||||20210403||ORU^R01|1|P|2.5\rPID|1||7^^^H^MR||Lindé^Åke\r"
        "OBR|1||||||20210403\rOBX|1|NM|2857-1^PSA^LN||6.2|ng/mL|||||F\r",
        encoding="utf-8",
    )
    for suffix in ("csv", "xlsx", "ods", "xls", "hl7"):
        (row,) = root.app("read", f"å.{suffix}")
        assert ("Lindé" in row["name"], row["psa"]) == (True, "6.2"), suffix


def test_predict_in_a_pool_of_processes(root):
    lines = ["patient_id,age,time_years,psa,biopsy_grade_group"]
    for who in range(40):
        lines += [*(f"{who},66,{time},{psa}," for time, psa in FIGURE_5), f"{who},66,1,,1"]
    (root.home / "men.csv").write_text("\n".join(lines))
    rows = root.app("predict", "men.csv", "--model", "prias", "--times", 2)
    risks = [float(row["estimate"]) for row in only(rows, quantity="upgrading_risk")]
    assert risks == pytest.approx([FIGURE_5_RISK[2]] * 40, abs=0.01)


def test_report(root):
    save_prias_sheet(root.home / "prias.xlsx")
    root.app("report", "prias.xlsx", "--model", "prias", "--out", "résumé.pdf")
    assert "about 17 would" in pdf_text(root.home / "résumé.pdf")


def test_fit_gives_what_the_source_gives(root, cohort, run):
    frozen = root.app("fit", cohort, "--model", "prias")
    _, source, _ = run("fit", root.home / cohort, "--model", "prias")
    # The two may use different BLAS kernels, and so stop at slightly different points.
    assert [float(row["estimate"]) for row in frozen] == pytest.approx(
        [float(row["estimate"]) for row in source], rel=1e-3, abs=1e-4
    )


def test_recalibrate_with_its_report(root, cohort):
    options = ("--model", "prias", "--no-refit", "--landmarks", 1, "--report", "local.pdf")
    assert root.app("recalibrate", cohort, *options)
    assert "recalibrated" in pdf_text(root.home / "local.pdf").lower()


def test_import_and_a_pseudonymised_export(root, cohort):
    root.app("import", cohort)
    root.app("export", "--pseudonymise", "--out", "coded.csv")
    assert len({row["patient_id"] for row in root.app("read", "coded.csv")}) == 400


def test_the_window_copies_saves_and_prints(root):
    with window(root, f"{HOME}/consultation") as screen:
        screen.press(MAIN, "F9")
        assert "Simulated" in eventually(screen.clipboard, "the summary")
        screen.press(MAIN, "ctrl+s")
        screen.enter("Save the report", "saved.pdf")
        (saved,) = eventually(lambda: list(root.home.rglob("saved.pdf")), "the saved report")
        before = set(root.home.rglob("*.pdf"))
        screen.press(MAIN, "ctrl+p")
        screen.press("Print", "Return")  # with no printer, to a file
        (printed,) = eventually(lambda: set(root.home.rglob("*.pdf")) - before, "the printout")
    assert "His record" in pdf_text(saved)
    assert "His record" in pdf_text(printed)


def workers(root):
    """A worker lowers its priority once it has started up and has its job."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            ours = (process / "root").samefile(root.path)
            if ours and os.getpriority(os.PRIO_PROCESS, int(process.name)) > os.nice(0):
                found.append(process.name)
    return found


def test_the_worklist_the_manual_and_a_calendar_file(root, capfd):
    day = date.today() + timedelta(days=90)
    with window(root, f"{HOME}/clinic-day") as screen:
        screen.press(MAIN, "ctrl+d")
        screen.press("Decision", "Down")
        screen.press("Decision", "Tab")
        screen.enter("Decision", day.isoformat())
        screen.press("Decision", "alt+s")
        screen.enter("Save calendar file", "plan.ics")
        (saved,) = eventually(lambda: list(root.home.rglob("plan.ics")), "the calendar file")
        screen.press("Decision", "Escape")
        screen.press(MAIN, "F1")
        screen.press(f"{MAIN} manual", "Escape")
        screen.press(MAIN, "ctrl+l")
        eventually(lambda: workers(root), "the worklist's process")
        screen.press(f"{MAIN} worklist", "Escape")
    assert f"DTSTART;VALUE=DATE:{day:%Y%m%d}" in saved.read_text()
    assert "Traceback" not in capfd.readouterr().err
    assert not list(root.home.rglob("errors.log"))


def test_the_workbench_runs_a_job_in_a_process_of_its_own(root, cohort, capfd):
    root.run(f"PROSTATE_HORIZON_DATA={HOME}/workbench", PROGRAM, "import", cohort)
    with window(root, f"{HOME}/workbench") as screen:
        screen.press(MAIN, "ctrl+b")
        screen.press(f"{MAIN} workbench", "ctrl+Return")
        eventually(lambda: workers(root), "a worker")
        eventually(lambda: not workers(root), "the end of the job")
        screen.press(f"{MAIN} workbench", "alt+F4")
    assert "Traceback" not in capfd.readouterr().err


def test_the_debian_package_installs_runs_and_leaves(root):
    shutil.copyfile(built("_*.deb"), root.home / "app.deb")
    root.run("dpkg", "--install", "app.deb", account="0:0")
    assert "Overall" in root.run("prostate-horizon", "self-check")
    entry = root.path / "usr/share/applications/prostate-horizon.desktop"
    assert subprocess.check_output(["desktop-file-validate", entry]) == b""
    assert (root.path / "usr/share/icons/hicolor/scalable/apps/prostate-horizon.svg").exists()
    root.run("dpkg", "--purge", "prostate-horizon", account="0:0")
    assert not entry.exists()
    assert not (root.path / "opt/prostate-horizon").exists()
