"""Findings that call for a biopsy whatever the model says. Sources: docs/surveillance-model.md."""

from collections.abc import Iterator

from models.kinetics import kinetics
from models.language import tr
from models.model_file import JointModel
from models.period import psa_of
from models.surveillance.period import Surveillance
from models.timeline import DAY, months, spell

WORRYING_DOUBLING_YEARS = 3
WORRYING_PIRADS = 3
RECENT_YEARS = 2  # our own window: a long flat past hides a late rise from one line through all


def triggers(period: Surveillance, model: JointModel, off_curve: int) -> list[str]:
    """Only findings since his last biopsy count: that biopsy answered the earlier ones."""
    found = [*_mri(period), *_examination(period, model)]
    if period.psa[-1].time > period.last_biopsy:
        found += psa_worries(period, off_curve)
    return found


def _mri(period: Surveillance) -> Iterator[str]:
    scans = period.patient.scans
    since = [scan for scan in scans if period.clock.years(scan.when) > period.last_biopsy]
    earlier = scans[: len(scans) - len(since)]
    for scan in since:
        # A lesion unchanged from the scan before the biopsy has been sampled already.
        known = (earlier[-1].pirads or 0) if earlier else 0
        sampled = scan.progression is False and known >= (scan.pirads or 0)
        if scan.progression:
            yield tr("His MRI of {} showed progression.", spell(scan.when))
        elif (scan.pirads or 0) >= WORRYING_PIRADS and not sampled:
            yield tr("His MRI of {} was PI-RADS {}.", spell(scan.when), scan.pirads)


def _examination(period: Surveillance, model: JointModel) -> Iterator[str]:
    examinations = period.patient.examinations
    before = [e for e in examinations if period.clock.years(e.when) <= period.last_biopsy]
    since = examinations[len(before) :]
    if since and since[-1].palpable and not (before and before[-1].palpable):
        felt = tr("The cancer could be felt at the examination of {}.", spell(since[-1].when))
        trend = tr(" This model counts that only as a gradual trend.")
        yield felt + trend * ("dre" in model.structure.markers)


def psa_worries(period: Surveillance, off_curve: int) -> Iterator[str]:
    last = period.psa[-1]
    recent = [result for result in period.psa if result.time >= last.time - RECENT_YEARS - DAY]
    for results, span in (
        (period.psa, tr("all results")),
        (recent, tr("the last {} years", RECENT_YEARS)),
    ):
        figures = kinetics(results)
        if figures and figures.doubling_years < WORRYING_DOUBLING_YEARS:
            yield tr(
                "His PSA doubling time over {} is under {} years ({}).",
                span,
                WORRYING_DOUBLING_YEARS,
                months(figures.doubling_years),
            )
            break

    if off_curve > 0:
        yield tr(
            "His latest PSA, {}, lies far above his fitted curve, which discounts it. Repeat "
            "the test and rule out infection.",
            psa_of(last),
        )
