"""FHIR R4: a bundle, or NDJSON with a resource on each line."""

import io
from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from desktop_app.records.problems import InputError, place_in_words
from desktop_app.records.sources import mcode
from desktop_app.records.sources.listing import Listing
from desktop_app.records.sources.sheet import MAX_DEPTH, Sheet, refuse_over
from desktop_app.records.values import number_text, unambiguous
from models.language import english, tr
from models.progress import Progress, watched

MAX_DOCUMENT_BYTES = 50_000_000  # of one bundle, which is held in memory whole
_READ = {kind.lower(): kind for kind in ("Bundle", "Patient", "Observation", "Condition")}
_STANDING = ("final", "amended", "corrected")
_GRADES = ("grade_group", "gleason")


def check_document_size(size: int) -> None:
    refuse_over(
        size / 10**6, MAX_DOCUMENT_BYTES // 10**6, english("MB in one bundle; export NDJSON")
    )


def _parsed(text: str, place: str) -> Any:
    check_document_size(len(text))
    try:
        return from_json(text)
    except ValueError as error:
        if "recursion" in str(error):
            raise InputError(tr("there are more than {} levels of nesting", MAX_DEPTH)) from None
        raise InputError(tr("{} is not JSON: {}", place_in_words(place), error)) from None


def _documents(text: str, progress: Progress) -> Iterator[tuple[str, Any]]:
    first = text[: text.find("\n", text.find("{")) + 1].strip()
    if not (first.startswith("{") and first.endswith("}") and first.count("{") == first.count("}")):
        yield "", _parsed(text, "the file")
        return
    lines = watched(io.StringIO(text), text.count("\n"), tr("Opening"), progress)
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield f"line {number}", _parsed(line, f"line {number}")


def _label(concept: Any) -> str:
    return next(iter([*mcode.names(concept), *mcode.codes(concept)]), "")


def _value(holder: Any) -> tuple[str, str]:
    """Its text and its unit."""
    if quantity := holder.get("valueQuantity"):
        number = quantity.get("value", "")
        text = number if isinstance(number, str) else unambiguous(number_text(number))
        unit = quantity.get("code") or quantity.get("unit", "")
        return quantity.get("comparator", "") + text, unit
    if concept := holder.get("valueCodeableConcept"):
        return _label(concept), ""
    return next((str(value) for name, value in holder.items() if name.startswith("value")), ""), ""


def _day(observation: Any) -> str:
    """When the sample was taken, in its own time zone."""
    moment = observation.get("effectiveDateTime") or observation.get("effectiveInstant")
    return str(moment or observation.get("effectivePeriod", {}).get("start", ""))[:10]


def _man(patient: Any) -> dict[str, str]:
    identifiers = [each for each in patient.get("identifier", ()) if each.get("value")]
    hospital = (each for each in identifiers if "MR" in mcode.codes(each.get("type", {})))
    chosen: Any = next(hospital, identifiers[0] if identifiers else {})
    names = sorted(patient.get("name", [{}]), key=lambda name: name.get("use") != "official")
    name: Any = next(iter(names), {})
    return {
        "patient_id": str(chosen.get("value") or patient.get("id", "")),
        "name": " ".join([*name.get("given", ()), name.get("family", "")]).strip()
        or name.get("text", ""),
        "birth_date": patient.get("birthDate", ""),
    }


def _short(reference: str) -> str:
    """'Patient/1', from any address of it."""
    return "/".join(reference.partition("/_history")[0].split("/")[-2:])


class _Resources:
    def __init__(self) -> None:
        self.listing = Listing()
        self.men: dict[str, dict[str, str]] = {}
        self.other_cancers: set[str] = set()
        # By identity, so that a later version replaces an earlier one.
        self.observations: dict[object, tuple[str, str, str, list[str], list[dict[str, str]]]] = {}

    def take(self, resource: Any, place: str, url: str = "") -> None:
        if isinstance(resource, list):
            resource = {
                "resourceType": "Bundle",
                "entry": [{"resource": each} for each in resource],
            }
        written = resource.get("resourceType") or ""
        kind = _READ.get(written.strip().lower(), written)
        addresses = {_short(url), f"{kind}/{resource.get('id')}"} - {""}
        if kind == "Bundle":
            if any(link.get("relation") == "next" for link in resource.get("link", ())):
                self.listing.left_out[tr("links to a further page of the bundle")] += 1
            for number, entry in enumerate(resource.get("entry", ()), 1):
                if "resource" in entry:
                    within = f"{place}, entry {number}".removeprefix(", ")
                    self.take(entry["resource"], within, entry.get("fullUrl", ""))
        elif kind == "Patient":
            self.men |= dict.fromkeys(addresses, man := _man(resource))
            if (
                not any(each.get("value") for each in resource.get("identifier", ()))
                and not man["birth_date"]
            ):
                self.listing.unsure_ids.add(man["patient_id"])
            if died := resource.get("deceasedDateTime"):
                self.listing.add(place, **man, date=died[:10], event="death")
        elif kind == "Observation":
            self._observe(resource, place or "the observation")
        elif kind == "Condition" and not mcode.is_prostate_cancer(resource):
            self.other_cancers |= addresses
        elif not kind:
            raise InputError(
                tr("{} is JSON, but not a FHIR resource", place_in_words(place or "the file"))
            )
        elif kind != "Condition":
            self.listing.left_out[tr("{} resources", kind)] += 1

    def _observe(self, observation: Any, place: str) -> None:
        common = {"date": _day(observation), "status": observation.get("status", "unknown")}
        rows = []
        for holder in (observation, *observation.get("component", ())):
            concept, (text, unit) = holder.get("code", {}), _value(holder)
            if column := mcode.column_of(concept):
                column, text = mcode.finding(column, holder.get("valueCodeableConcept", {}), text)
                rows.append(common | {column: text})
            elif text or not (observation.get("hasMember") or observation.get("component")):
                loinc = (
                    c.get("code")
                    for c in concept.get("coding", ())
                    if "loinc" in c.get("system", "")
                )
                test = {"test_code": next(loinc, "") or next(iter(mcode.codes(concept)), "")}
                rows.append(common | test | {"test": _label(concept), "result": text, "unit": unit})
        subject = observation.get("subject", {})
        whose = _short(subject.get("reference", ""))
        whose = whose or "ID/" + subject.get("identifier", {}).get("value", "")
        for held in observation.get("contained", ()):
            if whose == f"#{held.get('id')}" and held.get("resourceType") == "Patient":
                whose = f"#{place}"
                self.men[whose] = _man(held | {"id": ""})
                if not self.men[whose]["patient_id"]:
                    del self.men[whose]
        focus = [_short(each.get("reference", "")) for each in observation.get("focus", ())]
        updated = observation.get("meta", {}).get("lastUpdated", "")
        identity = (whose, observation["id"]) if "id" in observation else place
        if identity not in self.observations or updated >= self.observations[identity][0]:
            self.observations[identity] = (updated, place, whose, focus, rows)

    def sheet(self) -> Sheet:
        first: dict[tuple[str, str], str] = {}  # the day of each man's first stage and grade
        found = [
            (row, place, self._whose(whose, place), focus)
            for _, place, whose, focus, rows in self.observations.values()
            for row in rows
        ]
        for row, place, man, focus in sorted(found, key=lambda each: each[0]["date"]):
            if "test" in row:
                self.listing.add(place, **man, **row)
            elif row["status"] not in _STANDING or self.other_cancers.intersection(focus):
                what = tr("stages and grades that are not final, or of another cancer")
                self.listing.left_out[what] += 1
            else:
                self._add_staging(row, place, man, first)
        return self.listing.sheet()

    def _whose(self, reference: str, place: str) -> dict[str, str]:
        kind, _, identity = reference.partition("/")
        if reference in self.men:
            return self.men[reference]
        if kind not in ("Patient", "ID") or not identity:
            raise InputError(tr("{} does not say whose it is", place_in_words(place)))
        if kind == "Patient":
            self.listing.unsure_ids.add(identity)
        return {"patient_id": identity}

    def _add_staging(
        self,
        row: dict[str, str],
        place: str,
        man: dict[str, str],
        first: dict[tuple[str, str], str],
    ) -> None:
        """The first of each is that at diagnosis. Later ones are biopsies, or news of spread."""
        ((column, text),) = (item for item in row.items() if item[0] not in ("date", "status"))
        day, is_grade = row["date"], column in _GRADES
        if first.setdefault((man["patient_id"], "grade" if is_grade else column), day) == day:
            self.listing.add(place, **man, **{column: text})
        elif is_grade:
            self.listing.add(place, **man, date=day, biopsy_grade_group=text)
        elif column != "t_stage" and "1" in text:
            self.listing.add(place, **man, date=day, event="metastasis")
        else:
            self.listing.left_out[tr("later stages")] += 1


def fhir_sheet(text: str, progress: Progress) -> Sheet:
    resources = _Resources()
    for place, document in _documents(text, progress):
        try:
            resources.take(document, place)
        except (AttributeError, TypeError, KeyError):
            raise InputError(
                tr("{} does not have the shape of FHIR R4", place_in_words(place or "the file"))
            ) from None
    return resources.sheet()
