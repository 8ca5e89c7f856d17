"""Estimates as tables."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from desktop_app.records.files import Cell
from desktop_app.workbench.findings import Findings, Sheet, figure, with_interval
from models.fitting.cohort import Cohort
from models.fitting.design import WEIBULL
from models.fitting.estimates import Z_95, Estimates, two_sided
from models.fitting.maximum import Fit
from models.language import tr
from models.phrase import worded

COMPARED = ("parameter", "estimate", "se", "model", "cohort", "hazard_ratio", "lower", "upper", "p")


def as_reported(fit: Fit) -> Estimates:
    """A plain Weibull baseline is given as shape t^(shape - 1) exp(gamma0), as JM gives it."""
    found = fit.estimates
    if fit.layout.structure.baseline != WEIBULL or WEIBULL.power not in found.names:
        return found
    rate, power = (found.names.index(name) for name in WEIBULL.parameter_names())
    names, values, jacobian = list(found.names), found.values.copy(), np.eye(len(found.names))
    names[rate], names[power] = "gamma0", "shape"
    values[power] += 1
    values[rate] -= math.log(values[power])
    jacobian[rate, power] = -1 / values[power]
    return replace(
        found, names=names, values=values, covariance=jacobian @ found.covariance @ jacobian.T
    )


def knots_of(part: object) -> str:
    """As they would be typed, in any language."""
    return ", ".join(format(knot, ".6g") for knot in getattr(part, "knots", ()))


def criteria(found: Estimates, cohort: Cohort) -> dict[str, float]:
    return {
        "log_likelihood": found.log_likelihood, "aic": found.aic, "bic": found.bic,
        "men": len(cohort), "events": int(np.count_nonzero(cohort.events)),
    }  # fmt: skip


def _each(found: Estimates) -> Iterator[tuple[str, float, float]]:
    return zip(found.names, found.values.tolist(), found.standard_errors.tolist(), strict=True)


def plain_table(found: Estimates, cohort: Cohort, with_covariance: bool) -> Sheet:
    names, covariance = found.names * with_covariance, found.covariance.tolist()
    rows: list[list[Cell]] = [
        [*own, *row[: len(names)]] for own, row in zip(_each(found), covariance, strict=True)
    ]
    summary = criteria(found, cohort) | {"visits": len(cohort.visits["psa"].men)}
    rows += [[name, value, *[None] * (1 + len(names))] for name, value in summary.items()]
    return Sheet(["parameter", "estimate", "se", *names], rows)


def _ratios(estimate: float, error: float) -> list[float]:
    return [math.exp(min(estimate + z * error, 700)) for z in (0, -Z_95, Z_95)]


def compared_rows(
    found: Estimates, cohort: Cohort, model: str, centre: str, of_hazard: bool
) -> Iterator[list[Cell]]:
    for name, estimate, error in _each(found):
        ratios: list[float] | list[None] = _ratios(estimate, error) if of_hazard else [None] * 3
        yield [name, estimate, error, model, centre, *ratios, float(two_sided(estimate / error))]
    for name, value in criteria(found, cohort).items():
        yield [name, value, None, model, centre, None, None, None, None]


def show_estimates(
    out: Findings, found: Estimates, tested: set[str], ratios: set[str], sheet: str
) -> None:
    """Wald tests are for the `tested` parameters, and hazard ratios for those of `ratios`."""
    rows: list[list[Cell]] = []
    for name, estimate, error in _each(found):
        ratio, *interval = _ratios(estimate, error)
        shown = with_interval(ratio, interval) if name in ratios and interval[1] < 1e5 else ""
        rows.append(
            [
                name,
                figure(estimate, 4),
                error,
                shown,
                float(two_sided(estimate / error)) if name in tested else None,
            ]
        )
    columns = zip(
        ("parameter", "estimate", "se", tr("Hazard ratio"), "p"),
        zip(*rows, strict=True),
        strict=False,
    )
    used = {name: cells for name, cells in columns if any(c not in (None, "") for c in cells)}
    out.show(list(used), zip(*used.values(), strict=True))
    out.footnote(
        tr(
            "Log-likelihood {:,.2f}, AIC {:,.1f}, BIC {:,.1f}.",
            found.log_likelihood,
            found.aic,
            found.bic,
        )
    )
    covariances = (
        [name, *row] for name, row in zip(found.names, found.covariance.tolist(), strict=True)
    )
    out.tabulate(sheet, ["parameter", *found.names], covariances, shown=False)


def show_side_by_side(out: Findings, fits: Mapping[str, Estimates | str], as_ratios: bool) -> None:
    """By cohort. One that could not be fitted has the reason instead."""
    cells: dict[str, dict[str, str]] = {}
    for centre, found in fits.items():
        for name, estimate, error in () if isinstance(found, str) else _each(found):
            p = two_sided(estimate / error)
            stars = "**" if p < 0.001 else "*" if p < 0.05 else ""
            ratio, lower, upper = map(figure, _ratios(estimate, error))
            text = (
                tr("{}{} ({} to {})", ratio, stars, lower, upper)
                if as_ratios
                else f"{figure(estimate)}{stars} ({figure(error, 2)})"
            )
            cells.setdefault(name, {})[centre] = text
    centres = [centre for centre, found in fits.items() if not isinstance(found, str)]
    for first in range(0, len(centres), 4):
        some = centres[first : first + 4]
        rows = ([name, *(own.get(centre, "") for centre in some)] for name, own in cells.items())
        out.show(["parameter", *some], (row for row in rows if any(row[1:])))
    out.footnote(
        (tr("Hazard ratios, with 95% intervals.") if as_ratios else tr("With standard errors."))
        + " "
        + tr("Wald tests: * p < {}, ** p < {}.", 0.05, 0.001),
        *(
            tr("No fit to {}: {}.", worded(centre), found)
            for centre, found in fits.items()
            if isinstance(found, str)
        ),
    )
