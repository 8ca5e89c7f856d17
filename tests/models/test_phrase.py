import pickle

from models import language
from models.phrase import Phrase, worded


class Shouting(language.Language):
    punctuation = ",."

    def translate(self, text):
        return {"{} under {:g}": "{} UNDER {:g}", "dose": "DOSE"}.get(text, text)


def test_a_phrase_is_english_until_it_is_worded(monkeypatch):
    monkeypatch.setattr(language, "_chosen", Shouting())
    phrase = pickle.loads(pickle.dumps(Phrase("{} under {:g}", Phrase("dose"), 1.5)))
    assert (phrase, worded(phrase), worded("dose")) == ("dose under 1.5", "DOSE UNDER 1,5", "dose")
