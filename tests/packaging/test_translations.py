import pytest

from desktop_app.qt_language import QtLanguage
from tests.pseudo import TOOL

TEXT = "{} to {}"


def test_a_translation_can_reorder_values_and_survives_a_new_extraction(tmp_path):
    TOOL["write"](path := tmp_path / "prostate-horizon_de.ts", {TEXT: "bis {1} von {0}"})
    TOOL["write"](path, TOOL["translated"](path))
    TOOL["compiled"](path)
    german = QtLanguage("de_AT", tmp_path)
    assert german.format(german.translate(TEXT), 1.5, 2) == "bis 2 von 1,5"
    assert german.translate("Your notes") == "Your notes"
    assert QtLanguage("fr_FR", tmp_path).translate(TEXT) == TEXT


@pytest.mark.parametrize(
    "wrong", ["bis {}", "{:.0f} bis {}", "{0} bis {0}", "{} bis {1}", "{} bis {"]
)
def test_a_translation_that_changes_the_values_is_refused(tmp_path, wrong):
    TOOL["write"](path := tmp_path / "prostate-horizon_de.ts", {TEXT: wrong})
    with pytest.raises(SystemExit, match="same values"):
        TOOL["compiled"](path)
