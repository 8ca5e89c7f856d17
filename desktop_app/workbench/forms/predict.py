"""Fits in the manner of PREDICT: a Cox model for each cause, and new predictors."""

from dataclasses import replace

import numpy as np

from desktop_app.records.files import Cell
from desktop_app.records.research import read_covariate
from desktop_app.workbench import refitting
from desktop_app.workbench.findings import Sheet, label
from desktop_app.workbench.forms.form import Form
from desktop_app.workbench.parameters import COMPARED, compared_rows, show_estimates
from models.causes import CANCER
from models.fitting.by_cause import CANDIDATES, additions, fit_causes
from models.fitting.cohort import Cohort
from models.language import filled, tr
from models.model_file import DiagnosisModel
from models.validation.validation import OUTCOMES


class Predict(Form):
    def predict(self) -> None:
        out, cohort = self.out, self._followed()
        found = fit_causes(cohort, self.job.covariates("covariates") or CANDIDATES, self.progress)
        rows: list[list[Cell]] = []
        for cause, fit in found.causes.items():
            name, names = OUTCOMES[cause], set(fit.estimates.names)
            own = replace(cohort, events=1.0 * (cohort.events == cause))
            rows += compared_rows(fit.estimates, own, name, "", of_hazard=True)
            out.heading(label(name))
            show_estimates(out, fit.estimates, names, names, f"Covariance, {name}"[:31])
            kept = [
                (step.fact, ", ".join(step.kept) or tr("eliminated"), step.p) for step in fit.steps
            ]
            out.show((tr("Candidate"), tr("Kept as"), "p"), kept)
            tests = [(term, *test) for term, test in fit.proportionality.items()]
            out.show(
                (tr("Proportional hazards of"), tr("Chi-squared"), tr("Degrees of freedom"), "p"),
                tests,
            )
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
            terms = [
                filled("{:.5g} {}", found.values[n], n.partition("_")[2]) for n in smooth.baseline
            ]
            out.footnote(
                tr(
                    "The log of the cumulative baseline hazard is {:.5g} + {}.",
                    found.values[smooth.intercept],
                    " + ".join(terms),
                )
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
            raise job.error("covariates", tr("name the new predictors"))
        rows: list[list[Cell]] = []
        for fact in facts:
            values = cohort.facts.get(fact)
            if job.visits:
                ids = [man.period.patient.patient_id for man in self.sample.men]
                values = read_covariate(job.visits, fact, ids, job.options)
            if values is None:
                raise job.error(
                    "covariates",
                    tr(
                        "the records have no '{0}'; give a second table, of {1} and {0}", fact, "id"
                    ),
                )
            known = replace(cohort, facts={**cohort.facts, fact: values}).where(~np.isnan(values))
            found = list(additions(base.structure, base.values, known, fact))
            cancer = replace(known, events=1.0 * (known.events == CANCER))
            out.heading(tr("{}, on top of {}", fact, base.name))
            out.say(
                tr(
                    "It is known for {:,} men, of whom {:,.0f} died of prostate cancer.",
                    len(known),
                    cancer.events.sum(),
                )
            )
            out.show(
                (
                    tr("Form"),
                    tr("Log hazard ratios"),
                    tr("Chi-squared"),
                    tr("Degrees of freedom"),
                    "p",
                    "aic",
                    "bic",
                ),
                (
                    (
                        a.form,
                        ", ".join(
                            filled("{} {:.3g}", n, v) for n, v in a.estimates.by_name.items()
                        ),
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
