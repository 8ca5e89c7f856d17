"""What an edit changed, in words, for the audit trail."""

from desktop_app.records.columns import DETAILS, LAYOUTS, EntryLayout
from desktop_app.records.decisions import plan_in_words
from models.language import in_english
from models.patient import ENTRY_LISTS, Entry, Patient
from models.timeline import spell


def _spelled(layout: EntryLayout, entry: Entry) -> str:
    cells = (column.kind.show(getattr(entry, name)) for name, column in layout.fields.items())
    return f"{', '.join(filter(None, cells))} on {spell(entry.when)}"


@in_english()
def describe(before: Patient | None, after: Patient | None) -> str:
    if after is None:
        return "Deleted the record."
    if before is None:
        return f"Added the record, with {len(after.entries())} entries."
    lines = []
    for name, column in DETAILS.items():
        old, new = getattr(before, name), getattr(after, name)
        if old != new:
            was, now = (column.kind.show(value) or "empty" for value in (old, new))
            lines.append(f"{column.label}: {was} to {now}.")
    for layout in LAYOUTS:
        old, new = (
            dict.fromkeys(getattr(each, ENTRY_LISTS[layout.entry_type])) for each in (before, after)
        )
        for verb, these, others in (("removed", old, new), ("added", new, old)):
            if changed := [_spelled(layout, entry) for entry in these if entry not in others]:
                lines.append(f"{layout.title}: {verb} {'; '.join(changed)}.")
    for verb, one, other in (("removed", before, after), ("added", after, before)):
        for decision in one.decisions:
            if decision not in other.decisions:
                chosen = f"{decision.option} ({decision.pathway}) on {spell(decision.when)}"
                lines.append(f"Decisions: {verb} {chosen}. {plan_in_words(decision)}".strip())
    return " ".join(lines)
