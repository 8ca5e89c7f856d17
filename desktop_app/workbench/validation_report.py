"""The results of a validation, as tables and charts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from desktop_app.outlook.chart import Chart
from desktop_app.outlook.key import Mark
from desktop_app.workbench import charts
from desktop_app.workbench.findings import Findings, figure, p_value, with_interval
from desktop_app.workbench.measures import RISK_GROUPS, Measure, window_name
from desktop_app.workbench.sample import Sample
from desktop_app.workbench.scoring import Scored
from models.language import filled, tr
from models.phrase import worded
from models.validation import calibration, scores
from models.validation.judged import LEAST_EVENTS, Judged, on_equal_terms
from models.validation.landmarks import AS_EVENT, CENSORED

_Found = dict[str, Measure]  # by measure
_Cells = dict[tuple[str, str, str], _Found]  # by window, group and model
_Column = Callable[[_Found], str]
_CHECKS = (CENSORED, AS_EVENT)


def _estimate(measure: str, places: int, found: _Found) -> str:
    if (row := found.get(measure)) is None:
        return ""
    interval = None if row.lower is None or row.upper is None else (row.lower, row.upper)
    return with_interval(row.estimate, interval, places)


def _first(field: str, found: _Found) -> str:
    return figure(getattr(next(iter(found.values())), field))


_COLUMNS: dict[str, tuple[str, _Column]] = {
    "men": (tr("Men"), partial(_first, "men")),
    "events": (tr("Events"), partial(_first, "events")),
    **{
        measure: (title, partial(_estimate, measure, places))
        for title, measure, places in (
            (tr("Withheld"), "withheld", 0),
            (tr("AUC"), "auc", 2),
            (tr("Harrell's C"), "harrell_c", 2),
            (tr("Scaled Brier"), "scaled_brier", 2),
            (tr("Brier score"), "brier", 3),
            (tr("Integrated Brier"), "integrated_brier", 3),
            (tr("EPOCE"), "epoce", 3),
            (tr("Mean absolute error"), "absolute_error", 3),
            (tr("Predicted risk"), "predicted_risk", 3),
            (tr("Observed risk"), "observed_risk", 3),
            (tr("Expected"), "expected_events", 1),
            (tr("Ratio"), "observed_over_expected", 2),
            (tr("In AUC"), "auc_difference", 3),
            (tr("In Brier score"), "brier_difference", 4),
            (tr("In EPOCE"), "epoce_difference", 3),
            (tr("The model's C, less theirs"), "harrell_c_difference", 3),
        )
    },
    "p": ("p", lambda found: p_value(found["harrell_c_difference"].p or 0)),
}


def _name(judged: Judged) -> str:
    return window_name(judged.scenario, judged.landmark, judged.horizon)


def _pivot(rows: Iterable[Measure]) -> _Cells:
    """The models of one window and group stand together."""
    nested: dict[tuple[str, str], dict[str, _Found]] = defaultdict(lambda: defaultdict(dict))
    for row in rows:
        nested[row.window, row.group][row.model][row.measure] = row
    return {(*key, model): found for key, own in nested.items() for model, found in own.items()}


class _Report:
    def __init__(
        self, out: Findings, sample: Sample, models: Sequence[Scored], rows: Sequence[Measure]
    ) -> None:
        self.out, self.sample, self.models, self.rows = out, sample, models, rows
        self.marks, self.unit = charts.marks([each.name for each in models]), sample.unit
        self.main = next((each.validation.main for each in models if each.validation.main), None)

    def show(self, cells: _Cells, *columns: str, group: str = "", windows: bool = True) -> None:
        """Columns that are empty throughout are left out, as is a lone model's name."""
        several = len({key[2] for key in cells}) > 1
        table = [
            (self.unit, [worded(window) * windows for window, _, _ in cells]),
            (group, [worded(name) * bool(group) for _, name, _ in cells]),
            (tr("Model"), [worded(model) * several for _, _, model in cells]),
            *(
                (title, list(map(cell, cells.values())))
                for title, cell in (_COLUMNS[c] for c in columns)
            ),
        ]
        table = [(title, column) for title, column in table if any(column)]
        self.out.show(
            [title for title, _ in table], zip(*(column for _, column in table), strict=True)
        )

    def draw(self, drawn: Sequence[Chart]) -> None:
        self.out.draw(drawn, list(self.marks.values()) * (len(self.marks) > 1))

    def alike(self, judged: Judged) -> Mapping[Mark, Judged]:
        """Each model's judgement of the same window."""
        return {
            self.marks[each.name]: own
            for each in self.models
            for own in each.validation.judged
            if _name(own) == _name(judged) and not own.fault
        }

    def accuracy(self) -> None:
        out, whole = self.out, [row for row in self.rows if row.horizon and not row.group]
        out.heading(tr("Discrimination and error (TRIPOD+AI 23a)"))
        out.say(
            *(
                tr("'{}' is scored {}.", worded(each.name), worded(each.method))
                for each in self.models
            )
        )
        cells = _pivot(row for row in whole if row.scenario not in _CHECKS)
        self.show(cells, "men", "events", "withheld", "auc", "harrell_c", "scaled_brier")
        known = {key: found for key, found in cells.items() if "brier" in found}
        self.show(known, "brier", "integrated_brier", "epoce", "absolute_error")
        out.footnote(
            tr(
                "In brackets: 95% intervals. Withheld: men who are scored here, but whom a "
                "consultation at the landmark would have given no number. A score is not known "
                "with fewer than {} events, or with no man followed to the horizon.",
                LEAST_EVENTS,
            ),
            tr(
                "Where biopsies leave a man's state open he counts as each by the model's own "
                "chances, so the events are not whole and the scores lean towards the model."
            )
            * self.sample.cohort.is_interval_censored,
        )
        if checks := _pivot(row for row in whole if row.scenario in _CHECKS):
            out.say(
                tr(
                    "The windows without hormones leave out the men who went on to start them, "
                    "which chooses men by their futures. With those men kept:"
                )
            )
            self.show(checks, "men", "events", "auc", "brier")
        if main := self.main:
            series = {
                self.marks[each.name]: [
                    own
                    for own in each.validation.judged
                    if own.scores and (own.scenario, own.horizon) == (main.scenario, main.horizon)
                ]
                for each in self.models
            }
            if max(map(len, series.values())) > 1:
                titles = {"auc": tr("AUC"), "scaled_brier": tr("Scaled Brier")}.items()
                unit = self.sample.unit_in_a_sentence
                self.draw([charts.by_landmark(*title, series, unit) for title in titles])

    def comparisons(self) -> None:
        out, systems = self.out, RISK_GROUPS.values()
        if cells := _pivot(
            r for r in self.rows if r.group in systems and "other" not in r.scenario
        ):
            out.heading(tr("Against the risk groups"))
            self.show(cells, "men", "harrell_c", "harrell_c_difference", "p", group=tr("Groups"))
            out.footnote(tr("Where a record leaves a man's group open, the lowest stands."))
        rivals = {f"less {each.name}": each.name for each in self.models}
        gaps = (row._replace(group=rivals[row.group]) for row in self.rows if row.group in rivals)
        if cells := _pivot(row for row in gaps if row.scenario not in _CHECKS):
            out.heading(tr("'{}', less each other model", worded(self.models[0].name)))
            self.show(
                cells, "auc_difference", "brier_difference", "epoce_difference", group=tr("Less")
            )
            out.footnote(tr("A higher AUC is better; for the others, lower is better."))

    def counted(self, cells: _Cells) -> None:
        groups = {key: found for key, found in cells.items() if "expected_events" in found}
        columns = (
            "men",
            "predicted_risk",
            "observed_risk",
            "events",
            "expected_events",
            "observed_over_expected",
            "auc",
        )
        self.show(groups, *columns, group=tr("Group"), windows=False)
        tests = defaultdict(list)
        for (_, group, model), found in cells.items():
            if test := found.get("chi_squared"):
                tests[model].append(
                    filled("{} {:.1f} (p {})", worded(group), test.estimate, p_value(test.p or 0))
                )
        self.out.footnote(
            *(tr("Chi-squared of '{}': {}.", worded(m), "; ".join(own)) for m, own in tests.items())
        )

    def calibration(self) -> None:
        out, first = self.out, self.models[0].validation
        method, drawn = calibration.estimator(self.sample.cohort), []
        out.heading(tr("Calibration (TRIPOD+AI 23a)"))
        for place in range(len(first.overall)):
            found = {self.marks[each.name]: each.validation.overall[place] for each in self.models}
            drawn.append(charts.over_time(found, method, self.unit))
        calibrated = [each for each in first.judged if each.expected is not None and not each.fault]
        best = {each.scenario: each for each in sorted(calibrated, key=lambda each: each.events)}
        chosen = [best[scenario] for scenario in dict.fromkeys(j.scenario for j in calibrated)]
        for judged in chosen:
            fifths = {m: list(calibration.by_fifths(own)) for m, own in self.alike(judged).items()}
            drawn.append(charts.by_fifths(f"{self.unit} {worded(_name(judged))}", fifths, method))
        self.draw(drawn)
        for name in map(_name, chosen):
            out.heading(
                tr("By fifths of risk: {} {}", self.sample.unit_in_a_sentence, worded(name))
            )
            self.counted(
                _pivot(r for r in self.rows if r.group[:5] == "fifth" and r.window == name)
            )
        if any(judged.scenario == CENSORED for judged in chosen):
            out.footnote(
                tr(
                    "Men start hormones because their PSA has risen, so where that censors them "
                    "even a sound model sees fewer events than it expects. The next table is free "
                    "of that bias."
                )
            )
        for outcome in (overall.outcome for overall in first.overall[:2]):
            out.heading(
                tr(
                    "By subgroup, over all follow-up: {} (TRIPOD+AI 14, 23)",
                    worded(outcome) or tr("events"),
                )
            )
            cells = _pivot(r for r in self.rows if r.horizon is None and r.scenario == outcome)
            for row in self.rows:
                if row.measure == "auc" and outcome == first.overall[0].outcome:
                    cells.get((outcome, row.group, row.model), {})["auc"] = row
            self.counted(cells)
        out.footnote(
            tr(
                "Expected events are the hazard that the men met while they were followed. A "
                "subgroup's AUC is of the window with the most events. Records hold no ethnicity, "
                "so fairness across it cannot be judged."
            )
        )

    def utility(self) -> None:
        if self.main is None:
            return
        self.out.heading(tr("Clinical utility (TRIPOD+AI 12e, 15)"))
        title = tr(
            "Decision curve: {} {}", self.sample.unit_in_a_sentence, worded(_name(self.main))
        )
        alike = self.alike(self.main)
        fair = dict(zip(alike, on_equal_terms(list(alike.values())), strict=True))
        self.draw([charts.decision_curves(title, fair)])
        self.out.footnote(
            tr(
                "No threshold is built into a model: each man chooses his own with his clinician. "
                "Net benefit is the events caught for each man, less the false alarms at the "
                "threshold's odds."
            )
        )
        rows = []
        for each in self.models:
            for judged in each.validation.judged:
                if judged.status and judged.scores:
                    benefit = partial(
                        scores.net_benefit, status=judged.status, thresholds=charts.THRESHOLDS
                    )
                    columns = [
                        charts.THRESHOLDS,
                        benefit(judged.risks),
                        benefit(judged.risks * 0 + 1),
                    ]
                    where = (each.name, judged.scenario, judged.landmark, judged.horizon)
                    rows += [(*where, *cells) for cells in np.column_stack(columns).tolist()]
        header = (
            "model",
            "scenario",
            "landmark",
            "horizon",
            "threshold",
            "net_benefit",
            "acting_for_all",
        )
        self.out.tabulate("Decision curves", header, rows, shown=False)


def report_validation(
    out: Findings, sample: Sample, models: Sequence[Scored], rows: Sequence[Measure]
) -> None:
    report = _Report(out, sample, models, rows)
    report.accuracy()
    report.comparisons()
    report.calibration()
    report.utility()
    curves = (
        (each.name, overall.outcome, *cells)
        for each in models
        for overall in each.validation.overall
        for cells in np.column_stack([overall.times, overall.predicted, overall.observed]).tolist()
    )
    out.tabulate(
        "Risk over time", ("model", "outcome", "time", "predicted", "observed"), curves, shown=False
    )
