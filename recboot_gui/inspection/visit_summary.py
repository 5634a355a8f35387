"""What real visits say: where people give up, how long screens take, and what nobody knows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import sqrt
from statistics import median
from typing import NamedTuple

from recboot_gui.data.visits.records import BlindTest, Screen
from recboot_gui.data.visits.verdict import Verdict
from recboot_gui.data.visits.visit import Position, Visit
from recboot_gui.inspection.node_visits import Place, PlaceVisits, visits_by_place

_Z = 1.96
_ORDER = list(Screen)


class ScreenFigures(NamedTuple):
    screen: str  # Such as "topics" or "page 2".
    reached: int
    gave_up: int  # It was their last screen, and they never got their list.
    seconds: float | None  # The median, of those who went on to another screen.


class TitleFigures(NamedTuple):
    item: str
    title: str
    asked: int
    unknown: int


@dataclass(frozen=True)
class VisitSummary:
    visits: int
    days: tuple[str, str] | None  # The first and the last.
    followed: int  # Visits with steps. The others come from answer logs, which have no screens.
    seconds_to_list: float | None  # The median.
    screens: list[ScreenFigures]  # In the order of a visit.
    titles: list[TitleFigures]  # The least known first.
    verdicts: dict[str, Verdict]  # By rival, the most tested first.
    places: dict[Place, PlaceVisits]

    @property
    def gave_up(self) -> int:
        return sum(each.gave_up for each in self.screens)


def summarise_visits(visits: Sequence[Visit]) -> VisitSummary:
    days = {visit.day for visit in visits} - {""}
    waits = [wait for visit in visits if (wait := seconds_to_list(visit))]
    return VisitSummary(
        visits=len(visits),
        days=(min(days), max(days)) if days else None,
        followed=sum(bool(visit.steps) for visit in visits),
        seconds_to_list=median(waits) if waits else None,
        screens=_screens(visits),
        titles=_titles(visits),
        verdicts=_verdicts(visits),
        places=visits_by_place(visits),
    )


def screen_name(position: Position) -> str:
    paged = position.screen is Screen.PAGE
    return f"page {position.page_number}" if paged else position.screen.value


def seconds_to_list(visit: Visit) -> float | None:
    total = 0.0
    for step in visit.steps:
        if step.position.screen in (Screen.LIST, Screen.DONE):
            return total
        total += step.seconds or 0
    return None


def _screens(visits: Sequence[Visit]) -> list[ScreenFigures]:
    reached, gave_up = Counter[str](), Counter[str]()
    seconds: dict[str, list[float]] = defaultdict(list)
    ranks: dict[str, tuple[int, int]] = {}
    for visit in visits:
        names = [screen_name(step.position) for step in visit.steps]
        spent: dict[str, float] = defaultdict(float)
        for name, step in zip(names, visit.steps, strict=True):
            spent[name] += step.seconds or 0
            if name not in ranks:
                ranks[name] = _ORDER.index(step.position.screen), step.position.page_number
        reached.update(spent.keys())
        # Nobody knows how long someone looked at the screen on which they walked away.
        for name in {name for name, following in pairwise(names) if name != following}:
            seconds[name].append(spent[name])
        if visit.gave_up_at:
            gave_up[names[-1]] += 1
    return [
        ScreenFigures(
            name, reached[name], gave_up[name], median(seconds[name]) if seconds[name] else None
        )
        for name in sorted(ranks, key=ranks.__getitem__)
        if name != Screen.DONE
    ]


def _titles(visits: Sequence[Visit]) -> list[TitleFigures]:
    # Two catalogues may use one id for different titles.
    asked, unknown = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for visit in visits:
        for given in visit.answers:
            if given.asked:
                key = given.item, visit.titles.get(given.item) or given.item
                asked[key] += 1
                unknown[key] += given.answer == "unknown"
    titles = [TitleFigures(*key, count, unknown[key]) for key, count in asked.items()]
    return sorted(titles, key=lambda each: (-_least_unknown_share(each), each.title))


def _least_unknown_share(title: TitleFigures) -> float:
    """Return the lower end of the Wilson interval, so that 38 of 40 comes before 1 of 1."""
    count, unknown = title.asked, title.unknown
    spread = _Z * sqrt(unknown * (count - unknown) / count + _Z**2 / 4)
    return (unknown + _Z**2 / 2 - spread) / (count + _Z**2)


def _verdicts(visits: Sequence[Visit]) -> dict[str, Verdict]:
    tests: dict[str, list[BlindTest]] = defaultdict(list)
    for visit in visits:
        if visit.blind_test:
            tests[visit.blind_test.rival].append(visit.blind_test)
    return {own: Verdict.of(tests[own]) for own in sorted(tests, key=lambda own: -len(tests[own]))}
