"""His prognosis in whole men. Every view draws on these, so no two can differ."""

from dataclasses import dataclass

from desktop_app.outlook.wording import per_hundred
from models.diagnosis.prognosis import Hundred, Prognosis, whole_men
from models.language import tr

CONSERVATIVE, RADICAL = tr("Conservative management"), tr("Radical treatment")


@dataclass(frozen=True)
class Counts:
    year: int
    conservative: Hundred
    radical: Hundred
    least_gain: int
    most_gain: int
    without_cancer_deaths: int

    @classmethod
    def by_year(cls, prognosis: Prognosis) -> list["Counts"]:
        return [
            cls(
                year,
                conservative,
                radical,
                per_hundred(prognosis.radical_lower[year, 0]) - conservative.alive,
                per_hundred(prognosis.radical_upper[year, 0]) - conservative.alive,
                per_hundred(prognosis.without_cancer_deaths[year, 0]),
            )
            for year, (conservative, radical) in enumerate(zip(*whole_men(prognosis), strict=True))
        ]

    @property
    def gain(self) -> int:
        return self.radical.alive - self.conservative.alive

    @property
    def options(self) -> dict[str, Hundred]:
        return {CONSERVATIVE: self.conservative, RADICAL: self.radical}
