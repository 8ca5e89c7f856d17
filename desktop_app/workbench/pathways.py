"""What the workbench needs to know of each pathway."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from models.diagnosis import follow_up as diagnosis
from models.diagnosis import simulation as diagnosed
from models.follow_up import Followed
from models.language import tr
from models.metastatic import follow_up as metastatic
from models.metastatic import simulation as on_docetaxel
from models.pathway import Pathway
from models.patient import Patient
from models.radiotherapy import follow_up as radiotherapy
from models.radiotherapy import simulation as irradiated
from models.surveillance import follow_up as surveillance
from models.surveillance import simulation as watched


@dataclass(frozen=True)
class Protocol:
    follow: Callable[[Patient], Followed | str]
    # From his record at a landmark, the model, and what `Forecasts` knows of his curve.
    is_withheld: Callable[..., bool]
    simulate: Callable[[Any, int, np.random.Generator], Iterator[Patient]]
    landmarks: tuple[float, ...]  # by default those of the model's paper, as are the horizons
    horizons: tuple[float, ...]
    men: str
    outcome: str
    treatments: str


PROTOCOLS = {
    Pathway.DIAGNOSIS: Protocol(
        diagnosis.follow,
        diagnosis.is_withheld,
        diagnosed.simulate,
        (0,),
        (5, 10, 15),
        tr(
            "Men aged 35 to 95 with cancer that had not spread at diagnosis, and a PSA under 100 "
            "ng/mL."
        ),
        tr("Death from prostate cancer, and from other causes, counted from diagnosis."),
        tr(
            "Prostatectomy, radiotherapy or brachytherapy in the first year is radical, and the "
            "rest is conservative. Each man is scored under the treatment that he had."
        ),
    ),
    Pathway.SURVEILLANCE: Protocol(
        surveillance.follow,
        surveillance.is_withheld,
        watched.simulate,
        tuple(np.arange(1, 9.1, 0.5).tolist()),
        (1,),
        tr("Men on active surveillance for grade group 1 cancer that had not spread."),
        tr(
            "Upgrading to grade group 2 or more, at some time between the last clear biopsy and "
            "the one that found it."
        ),
        tr("Any treatment, or death, censors a man at his last biopsy."),
    ),
    Pathway.RADIOTHERAPY: Protocol(
        radiotherapy.follow,
        radiotherapy.is_withheld,
        irradiated.simulate,
        (1, 2, 3, 4, 5, 6),
        (3,),
        tr(
            "Men treated by external beam alone for cancer that had not spread, and free of "
            "recurrence and of hormone therapy a year later."
        ),
        tr(
            "The first clinical recurrence, metastasis, chemotherapy, local salvage or death from "
            "prostate cancer. Any other death, or one of no stated cause, censors him."
        ),
        tr(
            "Salvage hormone therapy enters the hazard from its start, and ends his PSA series. "
            "Newer hormonal drugs, further radiotherapy and other treatments censor him."
        ),
    ),
    Pathway.METASTATIC: Protocol(
        metastatic.follow,
        metastatic.is_withheld,
        on_docetaxel.simulate,
        (0, 0.5, 1, 1.5),
        (0.5, 1),
        tr(
            "Men on docetaxel, unless the record says that their cancer still responded to "
            "hormones, or that docetaxel was not first-line."
        ),
        tr("Death from any cause, counted from the first docetaxel."),
        tr("A later treatment ends a man's PSA series, but not his follow-up."),
    ),
}
