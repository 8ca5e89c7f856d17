"""Keys and logic do not depend on the language, and all that is shown does."""

import importlib
from contextlib import closing
from datetime import date

import pytest

from desktop_app.records import demonstration
from models.catalogue import load_model
from models.language import Language, speak
from models.surveillance.assessment import assess
from tests.men import man


class Backwards(Language):
    punctuation = ",."

    def translate(self, text):
        return text if "{" in text else text[::-1]


@pytest.fixture(autouse=True)
def _backwards():
    speak(Backwards())
    yield
    speak(Language())
    importlib.reload(demonstration)


def test_a_schedule_has_the_same_key_with_a_decimal_comma():
    found = assess(man(risk_threshold_percent=12.5), load_model("prias"), 2.0)
    assert "risk-12.5" in found.schedules


def test_a_treatment_is_named_in_the_language():
    found = assess(man(radiotherapy_end=date(2020, 1, 1)), load_model("prias"), 2.0)
    assert "radiotherapy"[::-1] in found.reason


def test_a_demonstration_man_keeps_his_scan():
    importlib.reload(demonstration)  # its names are translated at import
    with closing(demonstration.demonstration_store(date(2026, 2, 1))) as store:
        scanned = [each.name for each in store.patients() if each.scans]
    assert scanned == ["Worrying MRI"[::-1] + " (simulated)"]
