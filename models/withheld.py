"""Why a man gets no number."""

from dataclasses import dataclass

from models.language import tr
from models.patient import Psa


@dataclass(frozen=True)
class Withheld:
    reason: str
    advice: str
    # The column that would supply a missing fact; empty where the model does not cover him.
    missing: str = ""

    @classmethod
    def needing(cls, *facts: tuple[object, str, str]) -> "Withheld | None":
        """Each fact is its value, its column and its name in words."""
        missing = [(column, words) for known, column, words in facts if not known]
        if not missing:
            return None
        reason = tr("Still needed: {}.", ", ".join(words for _, words in missing))
        return cls(reason, tr("The model gives no number without these."), missing[0][0])

    @classmethod
    def unmeasured(cls, psa: Psa | None, when: str) -> "Withheld | None":
        if not (psa and psa.bound):
            return None
        return cls(
            tr("His PSA {} is known only as {}.", when, psa),
            tr("The model needs the measured value."),
        )

    def __str__(self) -> str:
        return f"{self.reason} {self.advice}"


IMPRECISE = Withheld(
    tr("His results are too unlike those of the model's men to give a reliable risk."),
    tr("Check them for typing slips. If they are right, assess him without the model."),
)
