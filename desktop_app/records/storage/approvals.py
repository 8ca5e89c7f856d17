"""The locally fitted models that a named person has approved for consultations."""

from dataclasses import dataclass
from datetime import date

from desktop_app.records.problems import InputError, quoted
from desktop_app.records.storage.store import Store
from desktop_app.records.values import tidy
from models.catalogue import (
    DEFAULT_MODELS,
    installed_models,
    installed_names,
    load_model,
    parse_model,
)
from models.language import in_english, tr
from models.model_file import Approval, ModelFile, ResearchModel
from models.pathway import Pathway

_LONGEST_NAME = 80


@dataclass(frozen=True)
class Library:
    """The models that consultations can use, and the one that each pathway starts with."""

    approved: dict[str, ModelFile]
    defaults: dict[Pathway, str]

    def named(self, name: str) -> ModelFile:
        return self.approved.get(name.lower()) or load_model(name)

    def of(self, pathway: Pathway) -> list[ModelFile]:
        own = (model for model in self.approved.values() if model.pathway == pathway)
        return [*installed_models(pathway), *own]


def library(store: Store) -> Library:
    rows = store.query("SELECT name, file FROM approved_models ORDER BY name")
    return Library(
        {name: parse_model(file, tr("The approved model {}", name)) for name, file in rows},
        {each: store.setting(f"{each}_model") or DEFAULT_MODELS[each] for each in Pathway},
    )


def check_approvable(model: ModelFile) -> None:
    if isinstance(model, ResearchModel):
        raise InputError(tr("{} has a marker or covariates that no pathway knows", model.name))
    if not model.is_local:
        raise InputError(tr("{} was not fitted locally, and needs no approval", model.name))
    if model.population.simulated:
        raise InputError(tr("{} was fitted to simulated men, and is not for real ones", model.name))
    if not model.accuracy.windows:
        raise InputError(
            tr("{} has no validation to approve: none of its scores is estimable", model.name)
        )


def approve(store: Store, model: ModelFile, by: str) -> None:
    """It becomes the model that its pathway starts with."""
    check_approvable(model)
    if not 0 < len(by := tidy(by)) <= _LONGEST_NAME:
        raise InputError(
            tr("give the name of who approves it, in {} letters at most", _LONGEST_NAME)
        )
    name = model.name.lower()
    file = model.model_copy(update={"approval": Approval(by=by, on=date.today())})
    with store.writing() as database:
        if name in installed_names() or store.query(
            "SELECT 1 FROM approved_models WHERE name = ?", name
        ):
            raise InputError(
                tr("a model is called {} already; withdraw it, or use another name", quoted(name))
            )
        database.execute(
            "INSERT INTO approved_models VALUES (?, ?)", (name, file.model_dump_json())
        )
        database.execute("REPLACE INTO settings VALUES (?, ?)", (f"{model.pathway}_model", name))
        with in_english():
            store.note_within({"": f"{by} approved the model {name}. {model.accuracy.summary}"})


def withdraw(store: Store, name: str) -> None:
    """Reports that used it keep their own copy."""
    with store.writing() as database:
        if not database.execute(
            "DELETE FROM approved_models WHERE name = ?", (name.lower(),)
        ).rowcount:
            raise InputError(tr("no approved model is called {}", quoted(name)))
        database.execute(
            "DELETE FROM settings WHERE name GLOB '*_model' AND value = ?", (name.lower(),)
        )
        store.note_within({"": f"Withdrew the model {name.lower()}."})
