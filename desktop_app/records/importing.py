"""What importing a table would change in the store."""

from dataclasses import dataclass, field, replace
from datetime import date

from desktop_app.records.merge import (
    LEAVE_HIM_OUT,
    SAME_MAN,
    bound,
    evident_pathway,
    merge,
    needs_pathway,
)
from desktop_app.records.problems import SKIP, InputError, Question, capitalised, quoted
from desktop_app.records.reader import Reading
from desktop_app.records.storage.store import Listing, Store, new_key
from desktop_app.records.values import PATHWAY
from models.language import tr
from models.pathway import Pathway
from models.patient import Patient
from models.progress import Progress, unwatched, watched

_PATHWAY = Question("pathway", tuple((key, capitalised(PATHWAY.show(key))) for key in Pathway))


@dataclass
class Plan:
    changes: dict[str, tuple[Patient | None, Patient]] = field(default_factory=dict)
    unchanged: list[str] = field(default_factory=list)
    skipped: int = 0
    problems: list[InputError] = field(default_factory=list)

    @property
    def summary(self) -> str:
        new = sum(before is None for before, _ in self.changes.values())
        counts = (new, len(self.changes) - new, len(self.unchanged))
        if self.skipped:
            return tr(
                "Patients: {:,} new, {:,} updated, {:,} unchanged, {:,} left out.",
                *counts,
                self.skipped,
            )
        return tr("Patients: {:,} new, {:,} updated, {:,} unchanged.", *counts)


def _loosely(patient_id: str) -> str:
    """As a spreadsheet may have mangled it."""
    return "".join(filter(str.isalnum, patient_id.casefold())).lstrip("0")


class _Matcher:
    """Finds each incoming man's record."""

    def __init__(self, store: Store, listings: list[Listing], reading: Reading) -> None:
        self.options = reading.table.options
        self.by_id = {each.patient_id.casefold(): each.key for each in listings}
        self.alike = {_loosely(each.patient_id): each for each in listings if each.patient_id}
        self.unsure = reading.table.sheet.unsure_ids
        self.is_export = reading.table.is_export
        self.new: dict[str, Listing] = {}  # by ID, less its leading zeros
        # A name is no proof of identity, so without an ID only the very same record is recognised.
        self.without_id: dict[Patient | None, list[str]] = {}
        self.namesakes: dict[tuple[str, date | None], str] = {}
        if nameless := [patient for patient in reading.patients if not patient.patient_id]:
            names = {patient.name.casefold() for patient in nameless if patient.birth_date} - {""}
            for listing in listings:
                name = listing.name.casefold()
                if (name in names or not listing.patient_id) and (held := store.load(listing.key)):
                    self.without_id.setdefault(held, []).append(listing.key)
                    if name in names and held.birth_date:
                        self.namesakes[name, held.birth_date] = listing.key

    def match(self, incoming: Patient, who: str) -> tuple[str | None, Patient]:
        given = incoming.patient_id
        if not given:
            if twins := self.without_id.get(incoming):
                return twins.pop(), incoming
            key = self.namesakes.get((incoming.name.casefold(), incoming.birth_date))
            cause = tr("a stored man has this name and birth date")
            return key if key and self._is_same(who, cause) else None, incoming
        if key := self.by_id.get(given.casefold()):
            if given in self.unsure and self.options.get("patient", who) != "same":
                cause = tr(
                    "{} is a server's own number, which may not be the stored ID", quoted(given)
                )
                raise InputError(cause, Question("patient", (SAME_MAN, LEAVE_HIM_OUT), who))
            return key, incoming
        like = self.alike.get(_loosely(given)) or self.new.get(given.lstrip("0"))
        if like and self._is_same(
            who, tr("the ID {} is very like {}", quoted(given), quoted(like.patient_id))
        ):
            return like.key, replace(incoming, patient_id=like.patient_id)
        return None, incoming

    def add(self, patient: Patient) -> str:
        """The key of a new record."""
        listing = Listing(new_key(), patient.patient_id, patient.name)
        if not self.is_export:
            self.new.setdefault(patient.patient_id.lstrip("0"), listing)
        return listing.key

    def _is_same(self, who: str, cause: str) -> bool:
        if (answer := self.options.get("patient", who)) not in ("same", "new"):
            answers = (SAME_MAN, ("new", tr("Another man")), LEAVE_HIM_OUT)
            raise InputError(cause, Question("patient", answers, who))
        return answer == "same"


def plan_import(
    store: Store, reading: Reading, into: str | None = None, progress: Progress = unwatched
) -> Plan:
    """`into` is the key of the record that takes the table's one man."""
    plan, table = Plan(), reading.table
    # A paste needs no matching, and should not wait for every stored man to be listed.
    matcher = _Matcher(store, [] if into else store.listings(), reading)
    chosen = table.options.get("pathway") or (
        Pathway.SURVEILLANCE if table.is_prias_sheet else None
    )
    men = zip(reading.patients, reading.first_rows, reading.withdrawals, strict=True)
    for incoming, row, withdrawals in watched(
        men, len(reading.patients), tr("Comparing"), progress
    ):
        who = incoming.patient_id or table.row_name(row)
        if table.options.get("patient", who) == SKIP:
            plan.skipped += 1
            continue
        if needs_pathway(incoming):
            if not (pathway := chosen or evident_pathway(incoming)):
                cause = tr("the table does not say what its start date, age or years count from")
                return Plan(problems=[InputError(cause, _PATHWAY, table.source)])
            incoming = bound(incoming, Pathway(pathway))
        try:
            key, incoming = (into, incoming) if into else matcher.match(incoming, who)
            before = store.load(key) if key else None
            held = plan.changes[key][1] if key in plan.changes else before
            after = incoming
            if held or withdrawals:
                after = merge(held or Patient(), incoming, withdrawals, table.options)
        except InputError as error:
            question = error.question or Question("patient", (LEAVE_HIM_OUT,), who)
            plan.problems.append(InputError(error.cause, question, table.place(row)))
        else:
            if key and after == before:
                plan.unchanged.append(key)
            elif before or after.entries() or not withdrawals:
                plan.changes[key or matcher.add(after)] = (before, after)
    return plan
