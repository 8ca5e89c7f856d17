"""Numbers in words, with no more digits than the models know."""

import math

from models.language import filled, tr
from models.patient import Patient
from models.timeline import months, spell

INTENDED_USE = tr(
    "Prostate Horizon supports a conversation between a man and his clinician. It is not a "
    "certified medical device, and the models' authors have not endorsed it."
)
SIMULATED = tr("Simulated demonstration patient, not a real man")
_SLOWEST_DOUBLING_YEARS = 20


def per_hundred(risk: float) -> int:
    return math.floor(risk * 100 + 0.5)


def men(risk: float) -> str:
    """Out of 100; never none or all, which no model knows."""
    count = per_hundred(risk)
    return tr("fewer than 1") if count == 0 else tr("more than 99") if count == 100 else str(count)


def about(risk: float) -> str:
    return tr("about {}", men(risk)) if 0 < per_hundred(risk) < 100 else men(risk)


def risk_span(lower: float, upper: float) -> str:
    if men(lower) == men(upper):
        return men(lower)
    return tr("{} to {}", men(lower) if per_hundred(lower) else tr("under 1"), men(upper))


def risk_range(lower: float, upper: float) -> str:
    if upper - lower < 1e-6 < upper < 0.999:
        return tr("no range in this model")
    return tr("range {}", risk_span(lower, upper))


def psa_figure(value: float) -> str:
    if value >= 100:
        return filled("{:,.0f}", float(f"{value:.2g}"))
    return filled("{:.0f}" if value >= 20 else "{:.1f}" if value >= 1 else "{:.2f}", value)


def signed(value: float) -> str:
    rounded = round(value, 1) + 0.0
    return filled("{:+.1f}" if rounded else "{:.1f}", rounded).replace("-", "−")


def counted(count: int, one: str, many: str) -> str:
    return filled("{:,} {}", count, one if count == 1 else many)


def doubling(years: float) -> str:
    if years == math.inf:
        return tr("not rising")
    if years > _SLOWEST_DOUBLING_YEARS:
        return tr("over {} years", _SLOWEST_DOUBLING_YEARS)
    return tr("{:.1f} years", years) if years >= 3 else months(years)


def identity(patient: Patient) -> str:
    parts = (
        patient.name,
        patient.patient_id and tr("ID {}", patient.patient_id),
        tr("born {}", spell(patient.birth_date)) if patient.birth_date else "",
    )
    return " · ".join(filter(None, parts)) or tr("No name or ID")
