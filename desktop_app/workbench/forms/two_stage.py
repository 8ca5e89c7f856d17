"""The fit of a mixed model, and then of a Cox model on its curves."""

from desktop_app.workbench import parameters, refitting
from desktop_app.workbench.findings import Sheet
from desktop_app.workbench.forms.joint import POOLED, Joint
from desktop_app.workbench.parameters import COMPARED, compared_rows
from models.fitting import two_stage
from models.fitting.cohort import FitError
from models.fitting.estimates import Estimates
from models.language import english, tr
from models.phrase import Phrase, worded


class TwoStage(Joint):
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
                model = (
                    Phrase(english("cox with psa"))
                    if with_psa
                    else Phrase(english("cox without psa"))
                )
                try:
                    found[centre] = cox = two_stage.second_stage(
                        setup.structure, cohort, curves, with_psa, progress=self.progress
                    )
                    rows += compared_rows(cox, cohort, model, centre, of_hazard=True)
                except FitError as error:
                    if centre == POOLED:
                        raise
                    found[centre] = str(error)
                    out.notes.append(tr("No {} of {}: {}.", worded(model), worded(centre), error))
        for with_psa, found in stages.items():
            out.heading(
                tr("The Cox model, with the PSA terms")
                if with_psa
                else tr("The Cox model, without the PSA terms")
            )
            parameters.show_side_by_side(out, found, as_ratios=True)
        out.table = self._with_profile(Sheet(COMPARED, rows), setup)
        if self.job.whole:
            single = two_stage.fit_two_stage(
                setup.structure, setup.cohort, setup.known, self.progress
            )
            self._residuals(single.baseline, setup.cohort, with_event=True, plug_in=True)
            self._validate(lambda: refitting.two_stage_file(self.name, self.sample, setup, single))
