"""The Visits tab's answers in words, each with the bars that back it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from recboot_gui.data.visits.records import Screen
from recboot_gui.data.visits.verdict import Verdict
from recboot_gui.inspection.visit_summary import VisitSummary
from recboot_gui.ui import text

_MOST_TITLES = 8
_NO_SCREENS = "An answer log does not record screens."
_NAMES = {Screen.ATTRIBUTE.value: "about you"}


class Bar(NamedTuple):
    label: str
    length: float  # From 0 to 1.
    figure: str
    lost: float = 0.0  # The part of the length, at its end, that is drawn in the warning colour.
    strong: bool = False  # The answer is about this bar.


@dataclass(frozen=True)
class Finding:
    answer: str
    detail: str = ""
    bars: Sequence[Bar] = ()


def giving_up(summary: VisitSummary) -> Finding:
    if not summary.screens:
        return Finding("Not known", _NO_SCREENS)
    worst, everyone = max(summary.screens, key=lambda each: each.gave_up), summary.followed
    bars = [
        Bar(
            _name(each.screen).capitalize(),
            each.reached / everyone,
            f"{each.gave_up:,} of {each.reached:,} left" if each.gave_up else f"{each.reached:,}",
            each.gave_up / everyone,
            each is worst and bool(each.gave_up),
        )
        for each in summary.screens
    ]
    detail = f"{everyone - summary.gave_up:,} of {everyone:,} got their list."
    if not summary.gave_up:
        return Finding("Nobody gives up", detail, bars)
    answer = (
        f"{text.percent(summary.gave_up / everyone)} give up, most on {_in_words(worst.screen)}"
    )
    return Finding(answer, f"{detail} The Tree tab can colour the pages that lose people.", bars)


def time_taken(summary: VisitSummary) -> Finding:
    timed = {each.screen: each.seconds for each in summary.screens if each.seconds is not None}
    if not timed:
        why = "Nobody has gone past a screen yet." if summary.screens else _NO_SCREENS
        return Finding("Not known", why)
    slowest = max(timed, key=timed.__getitem__)
    longest = timed[slowest] or 1
    bars = [
        Bar(_name(name).capitalize(), own / longest, f"{own:,.1f} s", strong=name == slowest)
        for name, own in timed.items()
    ]
    answer = f"{_in_words(slowest).capitalize()} takes longest"
    if summary.seconds_to_list is not None:
        answer = f"{text.count(round(summary.seconds_to_list), 'second')} to get a list"
    return Finding(answer, "The median on each screen, of those who went on.", bars)


def unknown_titles(summary: VisitSummary) -> Finding:
    titles = [each for each in summary.titles[:_MOST_TITLES] if each.unknown]
    if not titles:
        return Finding("Everyone knew every title" if summary.titles else "None was answered yet")
    bars = [
        Bar(
            each.title,
            each.unknown / each.asked,
            f"{each.unknown:,} of {each.asked:,}",
            strong=each is titles[0],
        )
        for each in titles
    ]
    answer = f"{text.percent(bars[0].length)} do not know {titles[0].title}"
    return Finding(answer, "Of those who were asked. The surest cases come first.", bars)


def blind_test(rival: str, verdict: Verdict) -> Finding:
    low, high = map(text.percent, verdict.interval)
    detail = f"Against {rival}: {verdict.conclusion.lower()}."
    if verdict.decided:
        detail += f" The 95% interval is {low} to {high}."
    counts = {"Their own list": verdict.own, "The rival": verdict.rival, "Neither": verdict.ties}
    winner = (None, "Their own list", "The rival")[verdict.winner]
    bars = [
        Bar(name, count / sum(counts.values()), f"{count:,}", strong=name == winner)
        for name, count in counts.items()
    ]
    return Finding(verdict.headline, detail, bars)


def _name(screen: str) -> str:
    return _NAMES.get(screen, screen)


def _in_words(screen: str) -> str:
    return screen if screen.startswith(Screen.PAGE) else f"the {_name(screen)} screen"
