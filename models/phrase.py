"""Text that is both a cell of an exported table and something to read."""

from typing import Any, Self

from models.language import tr


class Phrase(str):
    """English as a key, in a file, and in any string made from it. Show it through `worded`."""

    template: str
    values: tuple[object, ...]

    def __new__(cls, template: str, *values: object) -> Self:
        phrase = super().__new__(cls, template.format(*values))
        phrase.template, phrase.values = template, values
        return phrase

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.template, *self.values


def worded(text: str) -> str:
    """Any other text, such as a name that the user gave, stays as it is."""
    if not isinstance(text, Phrase):
        return text
    return tr(text.template, *(worded(v) if isinstance(v, str) else v for v in text.values))
