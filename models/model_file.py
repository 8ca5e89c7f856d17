"""The schema of a model file. A shipped model and one fitted in a clinic are the same kind."""

from datetime import date
from functools import cached_property
from typing import Annotated, Final, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from models.causes import CompetingCauses
from models.joint.parameters import PARAMETER_DRAWS, Parameters
from models.joint.part import Array, Part
from models.joint.proposal import MAX_EFFECTS
from models.joint.structure import Structure
from models.language import tr
from models.pathway import Pathway
from models.timeline import spell

FORMAT = 1
LOCAL: Final = "fitted locally"
RESEARCH = "research"  # in place of a pathway
# What each pathway takes from a record.
FACTS = {
    Pathway.DIAGNOSIS: {
        "age", "psa", "t_stage", "grade_group", "positive_cores_percent", "comorbidity", "brca",
    },
    Pathway.SURVEILLANCE: {"age"},
    Pathway.RADIOTHERAPY: {
        "psa", "t_stage", "grade_group", "eqd2", "eqd2_if_asked", "age_if_asked",
    },
    Pathway.METASTATIC: set(),
}  # fmt: skip
_MARKERS = {Pathway.SURVEILLANCE: {"psa", "dre"}}

Provenance = Literal["published", "borrowed", "derived", "fitted locally"]
Quartiles = tuple[float, float, float]  # lower quartile, median, upper quartile


class Sourced(Part):
    provenance: Provenance
    source: str = Field(min_length=1)


class ParameterBlock(Sourced):
    values: dict[str, float]
    # Shown beside every risk, for a block that is not the authors' own.
    disclosure: str = ""

    @model_validator(mode="after")
    def _reconstruction_is_disclosed(self) -> Self:
        if self.provenance != "published" and not self.disclosure:
            raise ValueError(f"a {self.provenance} block needs a disclosure")
        return self


class Uncertainty(Sourced):
    """Parameters left out of `names` stay at their estimates; none is ever drawn alone."""

    estimate_averages_parameters: bool
    names: tuple[str, ...] = Field(min_length=1)
    covariance: tuple[tuple[float, ...], ...]  # lower triangle, by rows

    @model_validator(mode="after")
    def _one_row_for_each_name(self) -> Self:
        if [len(row) for row in self.covariance] != list(range(1, len(self.names) + 1)):
            raise ValueError(f"covariance must be a triangle of {len(self.names)} rows")
        return self

    @property
    def matrix(self) -> Array:
        lower = np.zeros((len(self.names),) * 2)
        lower[np.tril_indices(len(lower))] = np.concatenate(self.covariance)
        return lower + np.tril(lower, -1).T


class Spread(Part):
    least: float
    mean: float
    deviation: float = Field(ge=0)
    most: float


class Population(Sourced):
    cohort: str
    description: str
    men: int = Field(gt=0)
    events: int = Field(gt=0)
    age: Quartiles | None = None
    psa: Quartiles | None = None
    follow_up_years: Quartiles | None = None
    # Average risk of the event, by years since the start.
    average_risk: dict[float, float] = Field(default_factory=dict)
    simulated: bool = False
    facts: dict[str, Spread] = Field(default_factory=dict)  # of a cohort fitted locally


class AccuracyWindow(Part):
    years: tuple[float, float]
    auc: float
    auc_interval: tuple[float, float]
    mean_absolute_error: float
    mean_absolute_error_interval: tuple[float, float]


class Accuracy(Sourced):
    validation: str
    windows: tuple[AccuracyWindow, ...] = ()
    summary: str = ""  # for figures that are not by window


class Approval(Part):
    by: str = Field(min_length=1)
    on: date


class ModelFile(Part):
    format: Literal[1]
    name: str = Field(min_length=1)
    version: str
    title: str
    pathway: Pathway
    horizon_years: float = Field(gt=0, le=50)
    sources: tuple[str, ...] = Field(min_length=1)
    limits: tuple[str, ...]
    population: Population
    accuracy: Accuracy
    structure: Structure | CompetingCauses
    parameters: dict[str, ParameterBlock]
    approval: Approval | None = None

    def __hash__(self) -> int:
        return hash((self.name, self.version))

    @model_validator(mode="after")
    def _parameters_suit_the_structure(self) -> Self:
        given = [name for block in self.parameters.values() for name in block.values]
        needed = set(self.structure.parameter_names())
        for fault, names in {
            "have no value": needed - set(given),
            "are not used": set(given) - needed,
            "are given twice": {name for name in given if given.count(name) > 1},
        }.items():
            if names:
                raise ValueError(f"these parameters {fault}: {', '.join(sorted(names))}")
        if unknown := self.structure.facts - FACTS.get(self.pathway, self.structure.facts):
            raise ValueError(f"{self.pathway} does not know {', '.join(sorted(unknown))}")
        return self

    @cached_property
    def values(self) -> dict[str, float]:
        return {k: v for block in self.parameters.values() for k, v in block.values.items()}

    @property
    def disclosures(self) -> list[str]:
        found = (tr(block.disclosure) for block in self.parameters.values())
        return list(dict.fromkeys(filter(None, (*found, self.standing))))

    @property
    def is_local(self) -> bool:
        return bool(self.local_names)

    @property
    def local_names(self) -> list[str]:
        return [
            n
            for block in self.parameters.values()
            if block.provenance == LOCAL
            for n in block.values
        ]

    @property
    def standing(self) -> str:
        if self.approval:
            return tr(
                "Its validation was approved by {} on {}.",
                self.approval.by,
                spell(self.approval.on),
            )
        return tr("It is not approved for consultations.") * self.is_local


class DiagnosisModel(ModelFile):
    pathway: Literal[Pathway.DIAGNOSIS]
    structure: CompetingCauses

    __hash__ = ModelFile.__hash__


class JointModel(ModelFile):
    pathway: Literal[Pathway.SURVEILLANCE, Pathway.RADIOTHERAPY, Pathway.METASTATIC]
    structure: Structure
    # The estimate is the risk on his best-fitting curve, not the average over his posterior.
    plug_in: bool = False
    # Another model or its name, which gives the risk without a second treatment.
    untreated_model: "str | JointModel" = ""
    uncertainty: Uncertainty | None = None

    __hash__ = ModelFile.__hash__

    @model_validator(mode="after")
    def _can_be_computed(self) -> Self:
        structure = self.structure
        if unknown := structure.markers.keys() - _MARKERS.get(self.pathway, {"psa"}):
            raise ValueError(f"{self.pathway} does not know {', '.join(sorted(unknown))}")
        if "psa" not in structure.markers:
            raise ValueError("there is no marker 'psa'")
        if (self.plug_in or self.untreated_model) and self.pathway is not Pathway.RADIOTHERAPY:
            raise ValueError("plug_in and untreated_model are for radiotherapy only")
        if structure.effect_count > MAX_EFFECTS:
            raise ValueError(f"a model can have {MAX_EFFECTS} effects at most")
        if self.uncertainty and (unknown := self.uncertainty.names - self.values.keys()):
            raise ValueError(f"these parameters have no value: {', '.join(sorted(unknown))}")
        if self.horizon_years > structure.baseline.last_time:
            raise ValueError("the horizon lies past the end of the baseline hazard")
        for marker in structure.markers.values():
            if (self.draws.select(marker.noise.parameter_names()) <= 0).any():
                raise ValueError("the scale of the noise must be positive")
        structure.effect_cholesky(self.draws)  # raises unless positive definite
        return self

    @cached_property
    def estimates(self) -> Parameters:
        return Parameters.from_estimates(self.values)

    @cached_property
    def draws(self) -> Parameters:
        return self.drawn(PARAMETER_DRAWS)

    def drawn(self, count: int) -> Parameters:
        """Draws of the parameters; without a covariance, just the estimates."""
        if self.uncertainty is None:
            return self.estimates
        return self.estimates.spread(self.uncertainty.names, self.uncertainty.matrix, count)


class ResearchModel(JointModel):
    """Of a marker, covariates and a unit of time that no pathway knows."""

    pathway: Literal["research"]  # type: ignore[assignment]
    horizon_years: float = Field(gt=0)

    __hash__ = ModelFile.__hash__


AnyModel = Annotated[DiagnosisModel | JointModel | ResearchModel, Field(discriminator="pathway")]
