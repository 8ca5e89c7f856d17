import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.parametrize("tour", sorted(path.name for path in HERE.glob("tour_*.py")))
def test_all_text_is_translated(tour):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "tests.pseudo", HERE / tour]
    done = subprocess.run(command, capture_output=True, text=True, cwd=HERE.parents[2])
    assert done.returncode == 0, done.stdout[-4000:]


def test_no_text_is_translated_before_the_language_is_chosen():
    program = (
        "from models.language import Language\n"
        "Language.translate = lambda _, text: print(text) or text\n"
        "import desktop_app.qt_language, desktop_app.__main__ as start\n"
        "start.parser()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program],
        capture_output=True,
        text=True,
        check=True,
        cwd=HERE.parents[2],
    )
    assert done.stdout == ""
