"""Fits of a joint model, and of its mixed model alone."""

from dataclasses import replace

import numpy as np
from scipy.special import chdtrc

from desktop_app.records.files import Cell
from desktop_app.workbench import charts, parameters, refitting
from desktop_app.workbench.findings import Sheet
from desktop_app.workbench.forms.form import Form
from desktop_app.workbench.parameters import COMPARED, compared_rows, show_estimates
from desktop_app.workbench.refitting import Setup
from models.fitting import two_stage
from models.fitting.cohort import Cohort, FitError
from models.fitting.comparison import centres_of, cohort_name, compare_cohorts
from models.fitting.maximum import Fit, fit_joint, fit_mixed
from models.language import english, tr
from models.phrase import Phrase, worded
from models.validation.forecasts import Predictor
from models.validation.residuals import residuals

POOLED = Phrase(english("pooled"))


class Joint(Form):
    def _set_up(self) -> Setup:
        setup = refitting.set_up(self.sample, self.job.design())
        trajectory = setup.structure.markers["psa"].trajectory
        if knots := parameters.knots_of(setup.structure.baseline):
            self.out.notes.append(tr("The baseline's knots are {}.", knots))
        if knots := parameters.knots_of(trajectory):
            self.out.notes.append(tr("The trajectory's knots are {}.", knots))
        if (
            np.isfinite(self.sample.cohort.treated_from).any()
            and not setup.structure.knows_treatment
        ):
            self.out.notes.append(
                tr("This link knows no second treatment, so its start censors a man.")
            )
        return setup

    def _residuals(self, fit: Fit, cohort: Cohort, with_event: bool, plug_in: bool = False) -> None:
        found = residuals(
            Predictor(fit.layout.structure, fit.theta, plug_in), cohort, with_event, self.progress
        )
        self.out.heading(tr("Residuals"))
        self.out.draw(charts.marker_residuals(found, self.sample.unit))
        if with_event:
            self.out.draw(
                [
                    *charts.event_residuals(found, cohort),
                    charts.mean_survival(found, cohort, self.sample.unit),
                ]
            )

    def _profile(self, setup: Setup) -> list[list[Cell]]:
        if not self.job.text("profile"):
            return []
        found = list(two_stage.profile_exponents(setup.structure, setup.cohort, self.progress))
        best = max((height for _, _, height in found if height is not None), default=0)
        rows: list[list[Cell]] = [
            [a, b, h, None if h is None else float(chdtrc(2, 2 * (best - h)))] for a, b, h in found
        ]
        self.out.heading(tr("Profile likelihood of the trajectory's exponents"))
        self.out.tabulate("Profile", ("exponent", "delay", "log_likelihood", "p"), rows)
        self.out.footnote(
            tr(
                "The terms are (1 + t)^exponent − 1 and t (t / (1 + t))^delay. Each p is against "
                "the best pair."
            )
        )
        return [[f"profile({a:g},{b:g})", height] for a, b, height in found]

    def _with_profile(self, table: Sheet, setup: Setup) -> Sheet:
        more = [[*row, *[None] * (len(table.header) - 2)] for row in self._profile(setup)]
        return Sheet(table.header, [*table.rows, *more])

    def joint(self) -> None:
        setup, out = self._set_up(), self.out
        fit = fit_joint(setup.structure, setup.cohort, setup.known, self.progress)
        found, layout = parameters.as_reported(fit), fit.layout
        ratios = set(layout.hazard_names) - set(setup.structure.baseline.parameter_names())
        out.heading(tr("Estimates"))
        show_estimates(
            out, found, ratios | {layout.names[p] for p in layout.means}, ratios, "Covariance"
        )
        table = parameters.plain_table(found, setup.cohort, bool(self.job.text("covariance")))
        out.table = self._with_profile(table, setup)
        if self.job.whole:
            self._residuals(fit, setup.cohort, with_event=True)
            self._validate(lambda: refitting.joint_file(self.name, self.sample, setup, fit), fit)

    def _first_stage(
        self, setup: Setup
    ) -> tuple[dict[str, tuple[Fit, Cohort] | str], list[list[Cell]]]:
        """Pooled, with an effect of each cohort; then in each cohort alone."""
        structure, pooled = two_stage.with_cohort_effects(setup.structure, setup.cohort)
        whole = fit_mixed(structure, pooled, setup.known, self.progress)
        fits: dict[str, tuple[Fit, Cohort] | str] = {POOLED: (whole, pooled)}
        centres = centres_of(pooled)
        for centre in centres * (len(centres) > 1):
            own = setup.cohort.where(pooled.centres == centre)
            try:
                fits[cohort_name(centre)] = (
                    fit_mixed(setup.structure, own, setup.known, self.progress),
                    own,
                )
            except FitError as error:
                fits[cohort_name(centre)] = str(error)
        out, rows = self.out, list[list[Cell]]()
        for centre, each in fits.items():
            if isinstance(each, str):
                out.notes.append(tr("No mixed model of {}: {}.", worded(centre), each))
            else:
                rows += compared_rows(each[0].estimates, each[1], "mixed", centre, of_hazard=False)
        out.heading(tr("The mixed model"))
        show_estimates(
            out,
            whole.estimates,
            {whole.layout.names[p] for p in whole.layout.means},
            set(),
            "Covariance",
        )
        if len(centres) > 1:
            out.heading(tr("The cohorts compared"))
            compared = compare_cohorts(setup.cohort)
            out.tabulate(
                "Cohorts compared",
                ["fact", *(cohort_name(centre) for centre in centres), "p"],
                compared,
            )
            out.footnote(
                tr(
                    "Medians, with the 5th and 95th percentiles, by the Kruskal-Wallis test; or "
                    "counts, by chi-squared."
                )
            )
            parameters.show_side_by_side(
                out,
                {c: f if isinstance(f, str) else f[0].estimates for c, f in fits.items()},
                False,
            )
            for effect in range(structure.effect_count):
                names = [f"beta{effect}_cohort={centre}" for centre in centres[1:]]
                statistic = whole.estimates.wald(names)
                p = float(chdtrc(len(names), statistic))
                rows.append(
                    [
                        f"cohort_effect_on_term_{effect}",
                        statistic,
                        None,
                        "mixed",
                        POOLED,
                        None,
                        None,
                        None,
                        p,
                    ]
                )
            out.show(
                (tr("Cohorts differ in"), tr("Wald chi-squared"), "p"),
                (
                    (tr("term {}", e), row[1], row[-1])
                    for e, row in enumerate(rows[-structure.effect_count :])
                ),
            )
        return fits, rows

    def mixed(self) -> None:
        setup = replace(self._set_up(), cohort=self.sample.cohort)
        fits, rows = self._first_stage(setup)
        self.out.table = self._with_profile(Sheet(COMPARED, rows), setup)
        if self.job.whole and not isinstance(pooled := fits[POOLED], str):
            self._residuals(*pooled, with_event=False)
