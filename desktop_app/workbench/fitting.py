"""The job `fit`, in each of its forms."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import chdtrc

from desktop_app.records.files import Cell
from desktop_app.records.research import read_covariate
from desktop_app.workbench import charts, parameters, refitting
from desktop_app.workbench.findings import Findings, Sheet
from desktop_app.workbench.job import Job
from desktop_app.workbench.parameters import COMPARED, compared_rows, show_estimates
from desktop_app.workbench.refitting import Setup
from desktop_app.workbench.sample import Sample, sample_for
from desktop_app.workbench.scoring import score
from desktop_app.workbench.settings import UNUSED
from desktop_app.workbench.validating import begin, conclude
from models.causes import CANCER
from models.fitting import two_stage
from models.fitting.by_cause import CANDIDATES, additions, fit_causes
from models.fitting.cohort import Cohort, FitError
from models.fitting.comparison import centres_of, compare_cohorts
from models.fitting.estimates import Estimates
from models.fitting.maximum import Fit, fit_joint, fit_mixed
from models.model_file import DiagnosisModel, JointModel, ModelFile, ResearchModel
from models.progress import Progress
from models.validation.forecasts import Predictor
from models.validation.residuals import residuals
from models.validation.validation import OUTCOMES

_TITLES = {
    "joint": "Fit of a joint model",
    "mixed": "Fit of a mixed model",
    "two-stage": "Fit of a two-stage model",
    "predict": "Fit of a Cox model for each cause of death",
    "new-predictor": "Test of a new predictor",
}
_POOLED = "pooled"


class _Fitting:
    def __init__(self, job: Job, sample: Sample, form: str, progress: Progress) -> None:
        self.job, self.sample, self.progress = job, sample, progress
        self.name = job.new_name(sample.base)
        self.out = begin(_TITLES[form], job, sample)

    def _set_up(self) -> Setup:
        setup = refitting.set_up(self.sample, self.job.design())
        trajectory = setup.structure.markers["psa"].trajectory
        for what, part in (("baseline", setup.structure.baseline), ("trajectory", trajectory)):
            if knots := getattr(part, "knots", None):
                self.out.notes.append(
                    f"The {what}'s knots are {', '.join(f'{k:.6g}' for k in knots)}."
                )
        if (
            np.isfinite(self.sample.cohort.treated_from).any()
            and not setup.structure.knows_treatment
        ):
            self.out.notes.append(
                "This link knows no second treatment, so its start censors a man."
            )
        return setup

    def _validate(self, make: Callable[[], ModelFile], fit: Fit | None = None) -> None:
        """A fit that cannot be a model file still has its estimates."""
        out = self.out
        try:
            scored = score(self.job, self.sample, model := make(), self.progress, fit=fit)
        except FitError as error:
            out.notes.append(f"There is no model file or validation: {error}.")
            return
        if isinstance(model, ResearchModel):
            out.notes.append(
                "No pathway knows this marker or these covariates, so the model is for the "
                "workbench only."
            )
        elif isinstance(model, JointModel) and not self.sample.men:
            scale = model.structure.markers["psa"].transform.model_dump()
            out.notes.append(
                f"For {model.pathway}, y is taken as the logarithm of PSA + {scale['offset']:g} "
                f"to base {scale['base']:.4g}, and times as years."
            )
        out.sheets["Validation"] = conclude(out, self.job, self.sample, [scored])

    def _residuals(self, fit: Fit, cohort: Cohort, with_event: bool, plug_in: bool = False) -> None:
        found = residuals(
            Predictor(fit.layout.structure, fit.theta, plug_in), cohort, with_event, self.progress
        )
        self.out.heading("Residuals")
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
        self.out.heading("Profile likelihood of the trajectory's exponents")
        self.out.tabulate("Profile", ("exponent", "delay", "log_likelihood", "p"), rows)
        self.out.footnote(
            "The terms are (1 + t)^exponent − 1 and t (t / (1 + t))^delay. Each p is against the "
            "best pair."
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
        out.heading("Estimates")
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
        fits: dict[str, tuple[Fit, Cohort] | str] = {_POOLED: (whole, pooled)}
        centres = centres_of(pooled)
        for centre in centres * (len(centres) > 1):
            own = setup.cohort.where(pooled.centres == centre)
            try:
                fits[f"cohort {centre}"] = (
                    fit_mixed(setup.structure, own, setup.known, self.progress),
                    own,
                )
            except FitError as error:
                fits[f"cohort {centre}"] = str(error)
        out, rows = self.out, list[list[Cell]]()
        for centre, each in fits.items():
            if isinstance(each, str):
                out.notes.append(f"No mixed model of {centre}: {each}.")
            else:
                rows += compared_rows(each[0].estimates, each[1], "mixed", centre, of_hazard=False)
        out.heading("The mixed model")
        show_estimates(
            out,
            whole.estimates,
            {whole.layout.names[p] for p in whole.layout.means},
            set(),
            "Covariance",
        )
        if len(centres) > 1:
            out.heading("The cohorts compared")
            compared = compare_cohorts(setup.cohort)
            out.tabulate(
                "Cohorts compared",
                ["fact", *(f"cohort {centre}" for centre in centres), "p"],
                compared,
            )
            out.footnote(
                "Medians, with the 5th and 95th percentiles, by the Kruskal-Wallis test; or "
                "counts, by chi-squared."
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
                        _POOLED,
                        None,
                        None,
                        None,
                        p,
                    ]
                )
            out.show(
                ("Cohorts differ in", "Wald chi-squared", "p"),
                (
                    (f"term {e}", row[1], row[-1])
                    for e, row in enumerate(rows[-structure.effect_count :])
                ),
            )
        return fits, rows

    def mixed(self) -> None:
        setup = replace(self._set_up(), cohort=self.sample.cohort)
        fits, rows = self._first_stage(setup)
        self.out.table = self._with_profile(Sheet(COMPARED, rows), setup)
        if self.job.whole and not isinstance(pooled := fits[_POOLED], str):
            self._residuals(*pooled, with_event=False)

    def two_stage(self) -> None:
        setup, out = self._set_up(), self.out
        fits, rows = self._first_stage(setup)
        stages: dict[bool, dict[str, Estimates | str]] = {True: {}, False: {}}
        for centre, each in fits.items():
            if isinstance(each, str):
                continue
            fit, cohort = each
            curves = two_stage.best_curves(fit.layout.structure, fit.theta, cohort)
            for with_psa, found in stages.items():
                model = "cox with psa" if with_psa else "cox without psa"
                try:
                    found[centre] = cox = two_stage.second_stage(
                        setup.structure, cohort, curves, with_psa, progress=self.progress
                    )
                    rows += compared_rows(cox, cohort, model, centre, of_hazard=True)
                except FitError as error:
                    if centre == _POOLED:
                        raise
                    found[centre] = str(error)
                    out.notes.append(f"No {model} of {centre}: {error}.")
        for with_psa, found in stages.items():
            out.heading(f"The Cox model, {'with' if with_psa else 'without'} the PSA terms")
            parameters.show_side_by_side(out, found, as_ratios=True)
        out.table = self._with_profile(Sheet(COMPARED, rows), setup)
        if self.job.whole:
            single = two_stage.fit_two_stage(
                setup.structure, setup.cohort, setup.known, self.progress
            )
            self._residuals(single.baseline, setup.cohort, with_event=True, plug_in=True)
            self._validate(lambda: refitting.two_stage_file(self.name, self.sample, setup, single))

    def predict(self) -> None:
        out, cohort = self.out, self._followed()
        found = fit_causes(cohort, self.job.covariates("covariates") or CANDIDATES, self.progress)
        rows: list[list[Cell]] = []
        for cause, fit in found.causes.items():
            name, names = OUTCOMES[cause], set(fit.estimates.names)
            own = replace(cohort, events=1.0 * (cohort.events == cause))
            rows += compared_rows(fit.estimates, own, name, "", of_hazard=True)
            out.heading(name.capitalize())
            show_estimates(out, fit.estimates, names, names, f"Covariance, {name}"[:31])
            kept = [(step.fact, ", ".join(step.kept) or "eliminated", step.p) for step in fit.steps]
            out.show(("candidate", "kept as", "p"), kept)
            tests = [(term, *test) for term, test in fit.proportionality.items()]
            out.show(("proportional hazards of", "chi-squared", "degrees of freedom", "p"), tests)
            empty = [None] * 3
            rows += [[f"selection_{fact}", None, None, name, "", *empty, p] for fact, _, p in kept]
            rows += [
                [f"proportionality_{term}", x, None, name, "", *empty, p] for term, x, _, p in tests
            ]
            smooth = found.structure.prostate_cancer if cause == CANCER else found.structure.other
            rows += [
                [n, found.values[n], None, name, "", *empty, None]
                for n in (smooth.intercept, *smooth.baseline)
            ]
            terms = [f"{found.values[n]:.5g} {n.partition('_')[2]}" for n in smooth.baseline]
            out.footnote(
                "The log of the cumulative baseline hazard is "
                f"{found.values[smooth.intercept]:.5g} + {' + '.join(terms)}."
            )
        out.table = Sheet(COMPARED, rows)
        if self.job.whole:
            self._validate(lambda: refitting.causes_file(self.name, self.sample, found))

    def _followed(self) -> Cohort:
        return self.sample.cohort.censored_at(
            self.sample.base.horizon_years if self.sample.base else np.inf
        )

    def new_predictor(self) -> None:
        job, out, cohort, base = self.job, self.out, self._followed(), self.sample.base
        assert isinstance(base, DiagnosisModel)
        if not (facts := job.covariates("covariates")):
            raise job.error("covariates", "name the new predictors")
        rows: list[list[Cell]] = []
        for fact in facts:
            values = cohort.facts.get(fact)
            if job.visits:
                ids = [man.period.patient.patient_id for man in self.sample.men]
                values = read_covariate(job.visits, fact, ids, job.options)
            if values is None:
                raise job.error(
                    "covariates",
                    f"the records have no '{fact}'; give a second table, of id and {fact}",
                )
            known = replace(cohort, facts={**cohort.facts, fact: values}).where(~np.isnan(values))
            found = list(additions(base.structure, base.values, known, fact))
            cancer = replace(known, events=1.0 * (known.events == CANCER))
            out.heading(f"{fact}, on top of {base.name}")
            out.say(
                f"It is known for {len(known):,} men, of whom {cancer.events.sum():,.0f} died of "
                "prostate cancer."
            )
            out.show(
                (
                    "form",
                    "log hazard ratios",
                    "chi-squared",
                    "degrees of freedom",
                    "p",
                    "aic",
                    "bic",
                ),
                (
                    (
                        a.form,
                        ", ".join(f"{n} {v:.3g}" for n, v in a.estimates.by_name.items()),
                        a.chi_squared,
                        a.degrees_of_freedom,
                        a.p,
                        a.estimates.aic,
                        a.estimates.bic,
                    )
                    for a in found
                ),
            )
            for each in found:
                rows += compared_rows(
                    each.estimates, cancer, f"{fact}: {each.form}", "", of_hazard=True
                )
                rows.append(
                    [
                        "likelihood_ratio",
                        each.chi_squared,
                        None,
                        f"{fact}: {each.form}",
                        "",
                        None,
                        None,
                        None,
                        each.p,
                    ]
                )
        out.table = Sheet(COMPARED, rows)


def default_form(base: ModelFile | None) -> str:
    if isinstance(base, DiagnosisModel):
        return "predict"
    return "two-stage" if isinstance(base, JointModel) and base.plug_in else "joint"


def fit(job: Job, progress: Progress) -> Findings:
    job.design()  # a slip in the settings is refused before a large file is read
    sample = sample_for(job, [job.model(job.text("model"))] if job.text("model") else [], progress)
    form = job.text("form") or default_form(sample.base)
    if isinstance(sample.base, DiagnosisModel) and form not in ("predict", "new-predictor"):
        raise job.error("form", "at diagnosis, the forms are predict and new-predictor")
    job.refuse(f"the form {form} has no use for this", *UNUSED[form])
    fitting = _Fitting(job, sample, form, progress)
    getattr(fitting, form.replace("-", "_"))()
    return fitting.out
