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


_COLUMNS: dict[str, _Column] = {
    "Men": partial(_first, "men"),
    "Events": partial(_first, "events"),
    **{
        title: partial(_estimate, measure, places)
        for title, measure, places in (
            ("Withheld", "withheld", 0),
            ("AUC", "auc", 2),
            ("Harrell's C", "harrell_c", 2),
            ("Scaled Brier", "scaled_brier", 2),
            ("Brier score", "brier", 3),
            ("Integrated Brier", "integrated_brier", 3),
            ("EPOCE", "epoce", 3),
            ("Mean absolute error", "absolute_error", 3),
            ("Predicted risk", "predicted_risk", 3),
            ("Observed risk", "observed_risk", 3),
            ("Expected", "expected_events", 1),
            ("Ratio", "observed_over_expected", 2),
            ("In AUC", "auc_difference", 3),
            ("In Brier score", "brier_difference", 4),
            ("In EPOCE", "epoce_difference", 3),
            ("The model's C, less theirs", "harrell_c_difference", 3),
        )
    },
    "p": lambda found: p_value(found["harrell_c_difference"].p or 0),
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

    def show(self, cells: _Cells, *titles: str, group: str = "", windows: bool = True) -> None:
        """Columns that are empty throughout are left out, as is a lone model's name."""
        table = {
            self.unit: [window * windows for window, _, _ in cells],
            group: [name.removeprefix("less ") * bool(group) for _, name, _ in cells],
            "Model": [model * (len({key[2] for key in cells}) > 1) for _, _, model in cells],
            **{title: [_COLUMNS[title](found) for found in cells.values()] for title in titles},
        }
        table = {title: column for title, column in table.items() if any(column)}
        self.out.show(list(table), zip(*table.values(), strict=True))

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
        out.heading("Discrimination and error (TRIPOD+AI 23a)")
        out.say(*(f"'{each.name}' is scored {each.method}." for each in self.models))
        cells = _pivot(row for row in whole if row.scenario not in _CHECKS)
        self.show(cells, "Men", "Events", "Withheld", "AUC", "Harrell's C", "Scaled Brier")
        known = {key: found for key, found in cells.items() if "brier" in found}
        self.show(known, "Brier score", "Integrated Brier", "EPOCE", "Mean absolute error")
        out.footnote(
            "In brackets: 95% intervals. Withheld: men who are scored here, but whom a "
            "consultation at the landmark would have given no number. A score is not known with "
            f"fewer than {LEAST_EVENTS} events, or with no man followed to the horizon.",
            "Where biopsies leave a man's state open he counts as each by the model's own chances, "
            "so the events are not whole and the scores lean towards the model."
            * self.sample.cohort.is_interval_censored,
        )
        if checks := _pivot(row for row in whole if row.scenario in _CHECKS):
            out.say(
                "The windows without hormones leave out the men who went on to start them, which "
                "chooses men by their futures. With those men kept:"
            )
            self.show(checks, "Men", "Events", "AUC", "Brier score")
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
                titles = {"auc": "AUC", "scaled_brier": "Scaled Brier"}.items()
                self.draw([charts.by_landmark(*title, series, self.unit) for title in titles])

    def comparisons(self) -> None:
        out, systems = self.out, RISK_GROUPS.values()
        if cells := _pivot(
            r for r in self.rows if r.group in systems and "other" not in r.scenario
        ):
            out.heading("Against the risk groups")
            self.show(
                cells, "Men", "Harrell's C", "The model's C, less theirs", "p", group="Groups"
            )
            out.footnote("Where a record leaves a man's group open, the lowest stands.")
        gaps = (row for row in self.rows if row.group.startswith("less "))
        if cells := _pivot(row for row in gaps if row.scenario not in _CHECKS):
            out.heading(f"'{self.models[0].name}', less each other model")
            self.show(cells, "In AUC", "In Brier score", "In EPOCE", group="Less")
            out.footnote("A higher AUC is better; for the others, lower is better.")

    def counted(self, cells: _Cells) -> None:
        groups = {key: found for key, found in cells.items() if "expected_events" in found}
        titles = ("Men", "Predicted risk", "Observed risk", "Events", "Expected", "Ratio", "AUC")
        self.show(groups, *titles, group="Group", windows=False)
        tests = defaultdict(list)
        for (_, group, model), found in cells.items():
            if test := found.get("chi_squared"):
                tests[model].append(f"{group} {test.estimate:.1f} (p {p_value(test.p or 0)})")
        self.out.footnote(*(f"Chi-squared of '{m}': {'; '.join(own)}." for m, own in tests.items()))

    def calibration(self) -> None:
        out, first = self.out, self.models[0].validation
        method, drawn = calibration.estimator(self.sample.cohort), []
        out.heading("Calibration (TRIPOD+AI 23a)")
        for place in range(len(first.overall)):
            found = {self.marks[each.name]: each.validation.overall[place] for each in self.models}
            drawn.append(charts.over_time(found, method, self.unit))
        calibrated = [each for each in first.judged if each.expected is not None and not each.fault]
        best = {each.scenario: each for each in sorted(calibrated, key=lambda each: each.events)}
        chosen = [best[scenario] for scenario in dict.fromkeys(j.scenario for j in calibrated)]
        for judged in chosen:
            fifths = {m: list(calibration.by_fifths(own)) for m, own in self.alike(judged).items()}
            drawn.append(charts.by_fifths(f"{self.unit} {_name(judged)}", fifths, method))
        self.draw(drawn)
        for name in map(_name, chosen):
            out.heading(f"By fifths of risk: {self.unit.lower()} {name}")
            self.counted(
                _pivot(r for r in self.rows if r.group[:5] == "fifth" and r.window == name)
            )
        if any(judged.scenario == CENSORED for judged in chosen):
            out.footnote(
                "Men start hormones because their PSA has risen, so where that censors them even a "
                "sound model sees fewer events than it expects. The next table is free of that "
                "bias."
            )
        for outcome in (overall.outcome for overall in first.overall[:2]):
            out.heading(
                f"By subgroup, over all follow-up: {outcome or 'events'} (TRIPOD+AI 14, 23)"
            )
            cells = _pivot(r for r in self.rows if r.horizon is None and r.scenario == outcome)
            for row in self.rows:
                if row.measure == "auc" and outcome == first.overall[0].outcome:
                    cells.get((outcome, row.group, row.model), {})["auc"] = row
            self.counted(cells)
        out.footnote(
            "Expected events are the hazard that the men met while they were followed. A "
            "subgroup's AUC is of the window with the most events. Records hold no ethnicity, so "
            "fairness across it cannot be judged."
        )

    def utility(self) -> None:
        if self.main is None:
            return
        self.out.heading("Clinical utility (TRIPOD+AI 12e, 15)")
        title = f"Decision curve: {self.unit.lower()} {_name(self.main)}"
        alike = self.alike(self.main)
        fair = dict(zip(alike, on_equal_terms(list(alike.values())), strict=True))
        self.draw([charts.decision_curves(title, fair)])
        self.out.footnote(
            "No threshold is built into a model: each man chooses his own with his clinician. Net "
            "benefit is the events caught for each man, less the false alarms at the threshold's "
            "odds."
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
