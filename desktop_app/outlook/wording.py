"""Numbers in words, with no more digits than the models know."""

import math

from models.language import filled
from models.patient import Patient
from models.timeline import months, spell

INTENDED_USE = (
    "Prostate Horizon supports a conversation between a man and his clinician. It is not a "
    "certified medical device, and the models' authors have not endorsed it."
)
SIMULATED = "Simulated demonstration patient, not a real man"
_SLOWEST_DOUBLING_YEARS = 20


def per_hundred(risk: float) -> int:
    return math.floor(risk * 100 + 0.5)


def men(risk: float) -> str:
    """Out of 100; never none or all, which no model knows."""
    count = per_hundred(risk)
    return "fewer than 1" if count == 0 else "more than 99" if count == 100 else str(count)


def about(risk: float) -> str:
    return f"about {men(risk)}" if 0 < per_hundred(risk) < 100 else men(risk)


def risk_range(lower: float, upper: float) -> str:
    if upper - lower < 1e-6 < upper < 0.999:
        return "no range in this model"
    if men(lower) == men(upper):
        return f"range {men(lower)}"
    return f"range {men(lower).replace('fewer than', 'under')} to {men(upper)}"


def psa_figure(value: float) -> str:
    if value >= 100:
        return f"{float(f'{value:.2g}'):,.0f}"
    return f"{value:.0f}" if value >= 20 else f"{value:.1f}" if value >= 1 else f"{value:.2f}"


def signed(value: float) -> str:
    return f"{round(value, 1) + 0.0:+.1f}".replace("-", "−").replace("+0.0", "0.0")


def counted(count: int, one: str, many: str) -> str:
    return filled("{:,} {}", count, one if count == 1 else many)


def doubling(years: float) -> str:
    if years == math.inf:
        return "not rising"
    if years > _SLOWEST_DOUBLING_YEARS:
        return f"over {_SLOWEST_DOUBLING_YEARS} years"
    return f"{years:.1f} years" if years >= 3 else months(years)


def identity(patient: Patient) -> str:
    parts = (
        patient.name,
        patient.patient_id and f"ID {patient.patient_id}",
        f"born {spell(patient.birth_date)}" if patient.birth_date else "",
    )
    return " · ".join(filter(None, parts)) or "No name or ID"
