"""A joint model's predictions at landmarks, judged as Sene, Desmee and Tomer judge theirs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from models.fitting.cohort import Cohort, Mask, Places
from models.joint.part import Array
from models.language import english
from models.phrase import Phrase
from models.progress import Progress, unwatched
from models.validation.curves import uncensored
from models.validation.forecasts import Forecasts, Predictor, forecast
from models.validation.judged import Judged, since, status_at
from models.validation.residuals import hazard_met
from models.validation.scores import Score, Status

UNTREATED, TREATED = Phrase(english("no hormones")), Phrase(english("hormones now"))
CENSORED, AS_EVENT = (
    Phrase(english("later hormones censor")),
    Phrase(english("later hormones are a recurrence")),
)
FROM_THE_START = Phrase(english("from the start"))
_MOST_EVENT_TIMES = 200

# From men, their landmarks and their forecasts: whose number a consultation would withhold.
Guard = Callable[[Places, Array, Forecasts], Mask]


def integrated_brier(outcomes: Cohort, horizon: float, risk: Callable[[float], Array]) -> Array:
    """Each man's Brier score, averaged over the times of the window's events."""
    followed = uncensored(outcomes.times, outcomes.events)
    times = np.sort(outcomes.times[(outcomes.events > 0) & (outcomes.times <= horizon + 1e-12)])
    shares = 1 / followed.just_before(times)
    if len(times) > _MOST_EVENT_TIMES:  # evenly spaced through their weight
        marks = (np.arange(_MOST_EVENT_TIMES) + 0.5) / _MOST_EVENT_TIMES * shares.sum()
        times, shares = times[np.searchsorted(np.cumsum(shares), marks)], np.ones(len(marks))
    at_own_event = (outcomes.events > 0) / np.maximum(followed.just_before(outcomes.times), 1e-300)
    total = np.zeros(len(outcomes))
    for time, share in zip(times.tolist(), shares / shares.sum(), strict=True):
        risks, still = risk(time), max(float(followed.at(time)), 1e-300)
        total += share * np.where(
            outcomes.times > time, risks**2 / still, at_own_event * (1 - risks) ** 2
        )
    return total


def _exact(
    scenario: str, landmark: float, window: float, men: Places, outcomes: Cohort, found: Forecasts
) -> Judged:
    risks, status = found.risk(landmark + window), status_at(outcomes, window)
    expected = found.hazard(landmark + np.minimum(outcomes.times, window))
    ranking = found.rank(landmark + window)
    return Judged(
        scenario, landmark, window, men, outcomes, risks, status, expected, ranking=ranking
    )


def at_landmark(
    predictor: Predictor,
    cohort: Cohort,
    landmark: float,
    windows: Sequence[float],
    guard: Guard | None = None,
    progress: Progress = unwatched,
) -> Iterator[Judged]:
    """For men free of the event and of a second treatment, whose risk is that without one."""
    men = np.flatnonzero((cohort.times > landmark) & (cohort.treated_from > landmark))
    if not len(men):
        return
    actual, starts = cohort.where(men), np.full(len(men), float(landmark))
    untreated = replace(actual, treated_from=np.full(len(men), np.inf))
    grid = landmark + np.union1d(predictor.grid(max(windows)), windows)
    found = forecast(
        predictor.of_men(men), untreated.known_at(starts, starts), np.tile(grid[:, None], len(men)),
        [untreated.censored_at(landmark + window) for window in windows], progress,
    )  # fmt: skip
    withheld = guard(men, starts, found) if guard else None
    has_treatment = bool(np.isfinite(cohort.treated_from).any())
    for window, surprises in zip(windows, found.surprises, strict=True):
        # Sene's set leaves out the men who were to start treatment within the window.
        kept = actual.treated_from >= np.minimum(actual.times, landmark + window)
        if not kept.any():
            continue
        outcomes, own = since(actual, landmark).where(kept), found.of(kept)
        plan = UNTREATED if has_treatment else ""
        judged = _exact(plan, landmark, window, men[kept], outcomes, own)
        more = {"epoce": Score.mean(surprises[kept])}
        if not judged.fault:
            each = integrated_brier(outcomes, window, lambda t, own=own: own.risk(landmark + t))  # type: ignore[misc]
            more["integrated_brier"] = Score.mean(each)
        count = None if withheld is None else int(withheld[kept].sum())
        # Chosen by their futures, these men have too many events to calibrate against.
        expected = None if has_treatment else judged.expected
        yield replace(judged, more=more, withheld=count, expected=expected)
        if has_treatment:
            stopped = actual.censored_at(actual.treated_from)
            struck = replace(
                stopped, events=np.where(stopped.times < actual.times, 1, actual.events)
            )
            for scenario, became in ((CENSORED, stopped), (AS_EVENT, struck)):
                judged = _exact(scenario, landmark, window, men, since(became, landmark), found)
                yield judged if scenario == CENSORED else replace(judged, expected=None)


def at_treatment(
    predictor: Predictor,
    cohort: Cohort,
    windows: Sequence[float],
    guard: Guard | None = None,
    progress: Progress = unwatched,
) -> Iterator[Judged]:
    """Each treated man from his own start, weighted for those lost before they could start."""
    treated = cohort.treated_from < cohort.times
    if not len(men := np.flatnonzero(treated)):
        return
    actual = cohort.where(men)
    starts, grid = actual.treated_from, np.union1d(predictor.grid(max(windows)), windows)
    found = forecast(
        predictor.of_men(men), actual.known_at(starts, starts), starts + grid[:, None],
        [actual.censored_at(starts + window) for window in windows], progress,
    )  # fmt: skip
    withheld = int(guard(men, starts, found).sum()) if guard else None
    followed = uncensored(np.minimum(cohort.times, cohort.treated_from), 1.0 * treated)
    weights = 1 / followed.just_before(starts)
    weights, outcomes = weights / weights.mean(), since(actual, starts)
    for window, surprises in zip(windows, found.surprises, strict=True):
        own = status_at(outcomes, window)
        status = Status(weights * own.cases, weights * own.controls)
        expected = found.hazard(starts + np.minimum(outcomes.times, window))
        yield Judged(
            TREATED, None, window, men, outcomes, found.risk(starts + window), status, expected,
            withheld=withheld, more={"epoce": Score.mean(weights * surprises)},
            ranking=found.rank(starts + window),
        )  # fmt: skip


def between_biopsies(
    predictor: Predictor,
    cohort: Cohort,
    landmark: float,
    window: float,
    guard: Guard | None = None,
    progress: Progress = unwatched,
) -> Iterator[Judged]:
    """Tomer's question: given PSA to the window's end, has he upgraded within it? Where his
    biopsies leave that open, he counts as each answer by the model's own chance of it."""
    last_biopsies = np.where(cohort.events > 0, cohort.times, cohort.free_until)
    if not len(men := np.flatnonzero(last_biopsies > landmark)):
        return
    actual, end, starts = cohort.where(men), landmark + window, np.full(len(men), float(landmark))
    clear, struck = actual.free_until, actual.events > 0
    earliest = np.minimum(clear, landmark)
    latest = np.where(struck & (clear < end), np.maximum(actual.times, end), end)
    inner = np.tile((landmark + predictor.grid(window))[:, None], len(men))
    times = np.vstack([earliest, (earliest + landmark) / 2, inner, (end + latest) / 2, latest])
    known = actual.known_at(starts, starts + window)
    found = forecast(predictor.of_men(men), known, times, (), progress)

    def alive(at: Array) -> Array:
        return np.exp(found.hazard(clear) - found.hazard(np.maximum(at, clear)))

    upper = np.where(struck, np.maximum(actual.times, clear + 1e-6), np.inf)
    after = struck * alive(np.minimum(upper, latest))
    chance = np.maximum(1 - after, 1e-300)
    controls = np.where(clear >= end, 1, (alive(np.minimum(upper, end)) - after) / chance)
    cases = (alive(starts) - alive(np.minimum(upper, end))) / chance * (clear < end)
    share = (cases + controls).mean()
    withheld = int(guard(men, starts, found).sum()) if guard else None
    status, outcomes = Status(cases / share, controls / share), since(actual, landmark)
    yield Judged(
        "",
        landmark,
        window,
        men,
        outcomes,
        found.risk(end),
        status,
        withheld=withheld,
        ranking=found.rank(end),
    )


def from_the_start(
    predictor: Predictor,
    cohort: Cohort,
    first: float,
    horizon: float,
    progress: Progress = unwatched,
) -> Judged:
    """Calibration where events are interval-censored, from the results up to time `first`.

    A later landmark would choose men by when they were biopsied, and bias Turnbull's estimate.
    """
    men = np.flatnonzero((cohort.events > 0) | (cohort.free_until > 0))
    actual, zeros = cohort.where(men), np.zeros(len(men))
    grid = np.union1d(
        predictor.grid(horizon), np.linspace(horizon, max(actual.times.max(), horizon), 5)
    )
    known = actual.known_at(zeros, zeros + first)
    found = forecast(predictor.of_men(men), known, np.tile(grid[:, None], len(men)), (), progress)
    survived = found.hazard(actual.free_until)
    expected = hazard_met(survived, actual.events * (found.hazard(actual.times) - survived))
    return Judged(
        FROM_THE_START,
        0,
        horizon,
        men,
        since(actual, 0),
        found.risk(horizon),
        None,
        expected,
        ranking=found.rank(horizon),
    )
