"""Finding and loading model files."""

from functools import cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

import resources
from models.language import tr
from models.model_file import FORMAT, AnyModel, JointModel, ModelFile, ResearchModel
from models.pathway import Pathway

MAX_FILE_BYTES = 5_000_000
_FOLDER = resources.ROOT / "models"
_SCHEMA: TypeAdapter[ModelFile] = TypeAdapter(AnyModel)
DEFAULT_MODELS = {
    Pathway.DIAGNOSIS: "predict-1.1",
    Pathway.SURVEILLANCE: "prias",
    Pathway.RADIOTHERAPY: "sene-m2b",
    Pathway.METASTATIC: "desmee-current",
}


class ModelError(ValueError):
    """A model that cannot be found or used; the message is for the user."""


@cache
def installed_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.json"))


def installed_models(pathway: Pathway | None = None) -> list[ModelFile]:
    models = map(_installed, installed_names())
    return [model for model in models if pathway in (None, model.pathway)]


@cache
def _installed(name: str) -> ModelFile:
    return _read(_FOLDER / f"{name}.json")


def load_model(name_or_file: str) -> ModelFile:
    model = load_for_research(name_or_file)
    if isinstance(model, ResearchModel):
        raise ModelError(
            tr(
                "{} was fitted to a marker or covariates that no pathway knows. It is for the "
                "workbench only.",
                model.name,
            )
        )
    return model


def load_for_research(name_or_file: str) -> ModelFile:
    if name_or_file.lower() in installed_names():
        return _installed(name_or_file.lower())
    if Path(name_or_file).is_file():
        return _read(Path(name_or_file))
    raise ModelError(
        tr(
            "There is no model or model file '{}'. The installed models are {}.",
            name_or_file,
            ", ".join(installed_names()),
        )
    )


def load_joint_model(name_or_file: str) -> JointModel:
    model = load_model(name_or_file)
    if not isinstance(model, JointModel):
        raise ModelError(tr("{} is not a joint model of PSA and an event.", model.name))
    return model


def untreated_model(model: JointModel) -> JointModel:
    """That which gives this model's risks without a second treatment."""
    other = model.untreated_model or model
    return load_joint_model(other) if isinstance(other, str) else other


def _read(path: Path) -> ModelFile:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ModelError(
            tr("{}: a model file can be {:,} bytes at most.", path.name, MAX_FILE_BYTES)
        )
    return parse_model(path.read_text(encoding="utf-8-sig", errors="replace"), path.name)


def parse_model(text: str, name: str) -> ModelFile:
    try:
        return _SCHEMA.validate_json(text)
    except ValidationError as error:
        faults = error.errors()
        if any(fault["loc"][1:] == ("format",) for fault in faults):
            cause = tr("this version reads model files of format {} only", FORMAT)
        else:
            place = ".".join(str(part) for part in faults[0]["loc"][1:])
            cause = f"{place}: {faults[0]['msg']}".removeprefix(": ")
        raise ModelError(tr("{} is not a usable model file: {}.", name, cause)) from error
