"""What each subcommand does."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from desktop_app.commands.answers import options_in, remedy
from desktop_app.commands.arguments import PATHWAY_OPTIONS
from desktop_app.commands.batch import rows_by_man
from desktop_app.outlook.content import Estimate
from desktop_app.outlook.evidence import accuracy, auc_span, error_span
from desktop_app.outlook.pathways import SERVICES, outlook_of
from desktop_app.outlook.request import Request
from desktop_app.records import values
from desktop_app.records.columns import DETAILS
from desktop_app.records.export import patient_table
from desktop_app.records.files import TABLE_SUFFIXES, Rows, write_csv, write_table
from desktop_app.records.importing import plan_import
from desktop_app.records.merge import checked
from desktop_app.records.problems import InputError
from desktop_app.records.reader import Reading, read_file
from desktop_app.records.storage import approvals, exporting
from desktop_app.records.storage.database import StoreError, claim
from desktop_app.records.storage.location import existing_store, has_store, sound_store, store_path
from desktop_app.records.values import Conventions, Kind
from models.catalogue import (
    ModelError,
    installed_models,
    installed_names,
    load_for_research,
    load_model,
)
from models.model_file import ModelFile
from models.patient import Patient
from models.timeline import When

_REQUEST_KINDS = {"years": values.number(1, 15, whole=True)}
_MOST_TIMES = 200
_PROGRESS_EVERY = 500


def _say(message: str) -> None:
    print(f"prostate-horizon: {message}", file=sys.stderr)


def _approved() -> dict[str, ModelFile]:
    if not has_store():
        return {}
    with closing(existing_store()) as store:
        return approvals.library(store).approved


def _approved_among(names: Sequence[str | None]) -> dict[str, ModelFile]:
    """The store is opened only for a name that is neither a shipped model's nor a file's."""
    others = (n for n in names if n and n.strip().lower() not in installed_names())
    return _approved() if any(not Path(name).is_file() for name in others) else {}


class Command:
    def __init__(self, arguments: Namespace) -> None:
        self.arguments = arguments
        self.failed = False

    def run(self) -> int:
        try:
            self._check_out()
            getattr(self, self.arguments.command.replace("import", "import_"))()
        except InputError as error:
            self._complain(error)
        except (ModelError, StoreError) as error:
            self._complain(InputError(str(error).removesuffix(".")))
        except BrokenPipeError:
            sys.stdout = None  # the reader has gone, so nothing is left to flush
            return 1
        except OSError as error:
            outputs = (getattr(self.arguments, name, None) for name in ("out", "save", "report"))
            place = " or ".join(map(str, filter(None, outputs))) or "standard output"
            self._complain(InputError(f"cannot be written ({error.strerror})", place=place))
        return int(self.failed)

    def models(self) -> None:
        header = (
            "model", "pathway", "title", "version", "horizon_years", "cohort", "men", "events",
            "auc", "mean_absolute_error", "accuracy", "validation", "note",
        )  # fmt: skip
        rows = (
            (
                model.name, model.pathway, model.title, model.version, model.horizon_years,
                model.population.cohort, model.population.men, model.population.events,
                auc_span(model), error_span(model), accuracy(model), model.accuracy.validation,
                " ".join(model.disclosures),
            )
            for model in (*installed_models(), *_approved().values())
        )  # fmt: skip
        self._write(header, rows)

    def read(self) -> None:
        if patients := self._read().patients:
            self._write(*patient_table(patients))

    def predict(self) -> None:
        model = self._model()
        request = self._request(model)
        reading, men, first_rows = self._consultations(model)
        every = _PROGRESS_EVERY * (1 if SERVICES[model.pathway].sampled else 100)

        def rows() -> Iterator[Rows]:
            found = zip(men, first_rows, rows_by_man(men, model, request), strict=True)
            for done, ((patient, _), row, (estimates, withheld)) in enumerate(found, 1):
                if withheld and withheld.missing in DETAILS:
                    place = reading.table.place(row, DETAILS[withheld.missing])
                    cause = str(withheld).removesuffix(".")
                    self._complain(InputError(cause, place=place))
                who = (
                    patient.patient_id
                    or patient.name
                    or reading.table.row_name(row) * (len(men) > 1)
                )
                yield map((who, model.name).__add__, estimates)
                if done % every == 0:
                    _say(f"{done:,} of {len(men):,} men")

        if men:
            self._write(["patient_id", "model", *Estimate._fields], chain.from_iterable(rows()))

    def report(self) -> None:
        model = self._model()
        if model.is_local and not model.approval:
            cause = f"{model.name} was fitted locally. Approve it, and then give its name here"
            raise InputError(cause, place="--model")
        request = replace(self._request(model), medium="paper")
        _, men, _ = self._consultations(model)
        if men:
            from desktop_app.drawing.application import application
            from desktop_app.drawing.letterhead import LONGEST_NAME, Letterhead, read_logo
            from desktop_app.drawing.report import save_pdf

            application(headless=True)
            outlooks = (outlook_of(man, model, as_of, request) for man, as_of in men)
            given = self.arguments
            logo = read_logo(given.logo) if given.logo else b""
            letterhead = Letterhead(given.clinic[:LONGEST_NAME], logo, given.paper or "")
            save_pdf(given.out, outlooks, letterhead=letterhead)

    def fit(self) -> None:
        from desktop_app.commands.jobs import run_job

        given = self.arguments
        named = [given.model, *(getattr(given, "against", None) or "").split(",")]
        found = run_job(given, _approved_among(named), _say)
        if given.out:
            found.save_table(given.out)
        else:
            write_csv(sys.stdout, found.table.header, found.table.rows)

    recalibrate = validate = simulate = fit

    def approve(self) -> None:
        model, path = load_for_research(str(self.arguments.file)), store_path()
        with closing(claim(path)), closing(sound_store(path)) as store:
            approvals.approve(store, model, self.arguments.by)
        _say(f"Consultations for {model.pathway} now start with {model.name}. {accuracy(model)}")

    def withdraw(self) -> None:
        with closing(claim(store_path())), closing(existing_store()) as store:
            approvals.withdraw(store, self.arguments.name)

    def import_(self) -> None:
        """All of the file, or none of it."""
        reading, path = self._read(), store_path()
        if not self.failed:
            with closing(claim(path)), closing(sound_store(path)) as store:
                plan = plan_import(store, reading)
                for problem in plan.problems:
                    self._complain(problem)
                if plan.changes and not self.failed:
                    store.import_(plan.changes, self.arguments.file.name)
        _say("Nothing was imported." if self.failed else plan.summary)

    def export(self) -> None:
        given = self.arguments
        with closing(existing_store()) as store:
            wanted = given.id and given.id.casefold()
            keys = [
                each.key
                for each in store.listings()
                if wanted in (None, each.patient_id.casefold())
            ]
            if not keys:
                raise InputError("no stored patient" + " has this ID" * (wanted is not None))
            exporting.export(store, keys, given.out, given.pseudonymise)

    def self_check(self) -> None:
        from desktop_app.commands.self_check import self_check

        passed, verdict = self_check(self.arguments.pass_sheet)
        self.failed = not passed
        _say(verdict)

    def _model(self) -> ModelFile:
        name = self.arguments.model
        return _approved_among([name]).get(name.lower()) or load_model(name)

    def _complain(self, error: InputError) -> None:
        self.failed = True
        _say(f"{error}. {remedy(error.question)}" if error.question else f"{error}.")

    def _check_out(self) -> None:
        given, own = vars(self.arguments), {"report": (".pdf",), "export": exporting.SUFFIXES}
        outputs = {
            "out": own.get(self.arguments.command, TABLE_SUFFIXES), "visits_out": TABLE_SUFFIXES,
            "save": (".json",), "report": (".pdf",),
        }  # fmt: skip
        taken = [Path(given[name]) for name in ("file", "visits", "model") if given.get(name)]
        for name, suffixes in outputs.items():
            out, flag = given.get(name), f"--{name.replace('_', '-')}"
            if out is None:
                continue
            if out.suffix.lower() not in suffixes:
                raise InputError(f"the name must end in {' or '.join(suffixes)}", place=flag)
            if any(
                out.resolve() == x.resolve() or (out.exists() and x.exists() and out.samefile(x))
                for x in taken
            ):
                raise InputError(
                    "this would overwrite the file being read, or another output", place=flag
                )
            if not out.resolve().parent.is_dir():  # said now, and not after the work
                raise InputError("cannot be written (No such file or directory)", place=str(out))
            taken.append(out)

    def _write(self, header: Sequence[str], rows: Rows) -> None:
        if self.arguments.out:
            write_table(self.arguments.out, header, rows)
        else:
            write_csv(sys.stdout, header, rows)

    def _read(self) -> Reading:
        given = self.arguments
        reading = read_file(given.file, options_in(given))
        if reading.left_out:
            _say(f"{given.file.name}: not read: {reading.summary_of_left_out}.")
        for problem in reading.problems:
            self._complain(problem)
        return reading

    def _option(self, option: str, text: str, kind: Kind) -> Any:
        try:
            value = kind.parse(text, Conventions(self.arguments.date_order))
        except InputError as error:
            raise error.at(option) from None
        if value is None:
            raise InputError("a value is missing", place=option)
        return value

    def _given(self, model: ModelFile, stored: bool) -> dict[str, Any]:
        """The pathway's own options: those that set a detail of each man, or the others."""
        found = {}
        for pathway, options in PATHWAY_OPTIONS.items():
            for option in options:
                text = getattr(self.arguments, option.name, None)
                if text is None or (option.name in DETAILS) != stored:
                    continue
                if pathway != model.pathway:
                    raise InputError(f"this is for {pathway} models only", place=option.flag)
                kind = DETAILS[option.name].kind if stored else _REQUEST_KINDS.get(option.name)
                found[option.name] = self._option(option.flag, text, kind) if kind else text
        return found

    def _request(self, model: ModelFile) -> Request:
        texts = getattr(self.arguments, "times", None)
        if texts and texts.count(",") >= _MOST_TIMES:
            raise InputError(f"give {_MOST_TIMES} times at most", place="--times")
        parts = () if texts is None else texts.split(",")
        times = tuple(self._option("--times", text, values.number(0, 100)) for text in parts)
        request = Request(times=times, model_named=True, **self._given(model, stored=False))
        for flag, asked, offered in (
            (
                "--parameter-interval",
                request.parameter_interval,
                getattr(model, "uncertainty", None),
            ),
            ("--dose-effect", request.dose_effect, "eqd2_if_asked" in model.structure.facts),
            ("--age-effect", request.age_effect, "age_if_asked" in model.structure.facts),
        ):
            if asked and not offered:
                raise InputError(f"{model.name} does not have this", place=flag)
        return request

    def _consultations(
        self, model: ModelFile
    ) -> tuple[Reading, list[tuple[Patient, When]], list[int]]:
        """Each man with the options applied and the time of his consultation; and his first row."""
        preferences, text = self._given(model, stored=True), self.arguments.as_of
        reading, men, rows = self._read(), [], []

        @cache
        def chosen(dated: bool) -> Any:
            return self._option(
                "--as-of", text, values.CONSULTATION_DATE if dated else values.YEARS
            )

        for patient, row in zip(reading.patients, reading.first_rows, strict=True):
            as_of = chosen(patient.is_dated) if text is not None else patient.last_visit
            if as_of is None:
                as_of = patient.start_of(model.pathway) or 0.0
            try:
                men.append(
                    (checked(replace(patient, **preferences)) if preferences else patient, as_of)
                )
                rows.append(row)
            except InputError as error:
                self._complain(error.at(reading.table.place(row)))
        return reading, men, rows
