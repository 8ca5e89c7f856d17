"""His prognosis as sentences and as a table."""

from desktop_app.outlook.content import Notes, Part, Prose, Table
from desktop_app.outlook.diagnosis.counts import Counts
from desktop_app.outlook.wording import about, counted, men
from models.diagnosis.prognosis import Prognosis
from models.language import filled, tr


def _men(count: int) -> str:
    return men(count / 100)


def _gain(counts: Counts) -> str:
    if counts.most_gain == 0:
        return tr("That is a gain of fewer than 1 man in 100.")
    size = counted(counts.gain, tr("man"), tr("men")) if counts.gain else tr("fewer than 1 man")
    return tr(
        "That is a gain of {} in 100 (range {} to {}).", size, counts.least_gain, counts.most_gain
    )


def answer(counts: Counts) -> tuple[str, str]:
    conservative, radical = counts.conservative, counts.radical
    return (
        tr(
            "Of 100 men like you, {} would be alive after {} with conservative management, and {} "
            "with radical treatment.",
            about(conservative.alive / 100),
            counted(counts.year, tr("year"), tr("years")),
            _men(radical.alive),
        ),
        tr(
            "{} Weigh it against the harms below. Conservative management is monitoring; radical "
            "treatment is surgery or radiotherapy.",
            _gain(counts),
        ),
    )


def sentences(counts: Counts) -> list[Part]:
    years = counted(counts.year, tr("year"), tr("years"))
    rows = tuple(
        (
            label,
            *(
                f"{_men(hundred[place]).capitalize()} {words}"
                for hundred in counts.options.values()
            ),
        )
        for place, (label, words) in enumerate(
            (
                (tr("Alive"), tr("in 100 would be alive after {}.", years)),
                (tr("Prostate cancer"), tr("would have died of prostate cancer.")),
                (tr("Other causes"), tr("would have died of something else.")),
            )
        )
    )
    best = tr(
        "Even if nobody died of prostate cancer, {} in 100 would be alive after {}. No treatment "
        "of the cancer can do better than that.",
        about(counts.without_cancer_deaths / 100),
        years,
    )
    return [Table(tr("In words"), ("", *counts.options), rows), Prose((_gain(counts), best))]


def _whole(counts: Counts) -> tuple[str, ...]:
    gain = tr("{} ({} to {})", counts.gain, counts.least_gain, counts.most_gain)
    cells = (*counts.conservative, *counts.radical, gain, counts.without_cancer_deaths)
    return tuple(map(str, cells))


def _tenths(prognosis: Prognosis, year: int) -> tuple[str, ...]:
    outcomes = (
        filled("{:.1f}", 100 * outcome[year, 0])
        for each in (prognosis.conservative, prognosis.radical)
        for outcome in (each.survival, each.prostate_cancer_death, each.other_death)
    )
    gains = (
        100 * (survival - prognosis.conservative.survival)[year, 0]
        for survival in (
            prognosis.radical.survival,
            prognosis.radical_lower,
            prognosis.radical_upper,
        )
    )
    best = 100 * prognosis.without_cancer_deaths[year, 0]
    return (*outcomes, tr("{:.1f} ({:.1f} to {:.1f})", *gains), filled("{:.1f}", best))


def table(
    prognosis: Prognosis, counts: list[Counts], year: int, decimals: bool, ratios: tuple[float, ...]
) -> list[Part]:
    outcomes = (tr("alive"), tr("cancer deaths"), tr("other deaths"))
    header = (
        tr("Year"),
        *(
            f"{option}:\n{outcome}"
            for option in (tr("Conservative"), tr("Radical"))
            for outcome in outcomes
        ),
        tr("Gain\n(range)"),
        tr("Alive without\ncancer deaths"),
    )
    rows = tuple(
        (str(each.year), *(_tenths(prognosis, each.year) if decimals else _whole(each)))
        for each in counts[1:]
    )
    note = tr(
        "Out of 100 men. The range covers only doubt about the effect of treatment: a hazard ratio "
        "of {:.2f}, from {:.2f} to {:.2f}.",
        *ratios,
    )
    rounding = tr(" The other views round these to whole men who add up to 100.")
    return [Table(tr("Year by year"), header, rows, year - 1), Notes((note + rounding * decimals,))]
