"""His prognosis as sentences and as a table."""

from desktop_app.outlook.content import Notes, Part, Prose, Table
from desktop_app.outlook.diagnosis.counts import Counts
from desktop_app.outlook.wording import about, counted, men
from models.diagnosis.prognosis import Prognosis


def _men(count: int) -> str:
    return men(count / 100)


def _gain(counts: Counts) -> str:
    if counts.most_gain == 0:
        return "That is a gain of fewer than 1 man in 100."
    size = counted(counts.gain, "man", "men") if counts.gain else "fewer than 1 man"
    return f"That is a gain of {size} in 100 (range {counts.least_gain} to {counts.most_gain})."


def answer(counts: Counts) -> tuple[str, str]:
    conservative, radical = counts.conservative, counts.radical
    return (
        f"Of 100 men like you, {about(conservative.alive / 100)} would be alive after "
        f"{counted(counts.year, 'year', 'years')} with conservative management, and "
        f"{_men(radical.alive)} with radical treatment.",
        f"{_gain(counts)} Weigh it against the harms below. Conservative management is monitoring; "
        "radical treatment is surgery or radiotherapy.",
    )


def sentences(counts: Counts) -> list[Part]:
    years = counted(counts.year, "year", "years")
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
                ("Alive", f"in 100 would be alive after {years}."),
                ("Prostate cancer", "would have died of prostate cancer."),
                ("Other causes", "would have died of something else."),
            )
        )
    )
    best = (
        f"Even if nobody died of prostate cancer, {about(counts.without_cancer_deaths / 100)} in "
        f"100 would be alive after {years}. No treatment of the cancer can do better than that."
    )
    return [Table("In words", ("", *counts.options), rows), Prose((_gain(counts), best))]


def _whole(counts: Counts) -> tuple[str, ...]:
    gain = f"{counts.gain} ({counts.least_gain} to {counts.most_gain})"
    cells = (*counts.conservative, *counts.radical, gain, counts.without_cancer_deaths)
    return tuple(map(str, cells))


def _tenths(prognosis: Prognosis, year: int) -> tuple[str, ...]:
    outcomes = (
        f"{100 * outcome[year, 0]:.1f}"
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
    return (*outcomes, "{:.1f} ({:.1f} to {:.1f})".format(*gains), f"{best:.1f}")


def table(
    prognosis: Prognosis, counts: list[Counts], year: int, decimals: bool, ratios: tuple[float, ...]
) -> list[Part]:
    outcomes = ("alive", "cancer deaths", "other deaths")
    header = (
        "Year",
        *(
            f"{option}:\n{outcome}"
            for option in ("Conservative", "Radical")
            for outcome in outcomes
        ),
        "Gain\n(range)",
        "Alive without\ncancer deaths",
    )
    rows = tuple(
        (str(each.year), *(_tenths(prognosis, each.year) if decimals else _whole(each)))
        for each in counts[1:]
    )
    note = (
        "Out of 100 men. The range covers only doubt about the effect of treatment: a hazard ratio "
        "of {:.2f}, from {:.2f} to {:.2f}.".format(*ratios)
    )
    rounding = " The other views round these to whole men who add up to 100."
    return [Table("Year by year", header, rows, year - 1), Notes((note + rounding * decimals,))]
