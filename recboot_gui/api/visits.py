"""What `read_visits` returns."""

from collections.abc import Iterator
from functools import cached_property
from os import PathLike

import pandas as pd

from recboot_gui.data.visits.visit import Visit
from recboot_gui.inspection.visit_summary import (
    ScreenFigures,
    TitleFigures,
    VisitSummary,
    screen_name,
    seconds_to_list,
    summarise_visits,
)
from recboot_gui.storage.visit_export import export_visits
from recboot_gui.system.paths import as_path

_VISIT_COLUMNS = (
    *("visit", "day", "source", "version", "finished", "gave_up_at", "seconds_to_list"),
    *("topics", "avoided", "answered", "rival", "lead"),
)
_STEP_COLUMNS = ("visit", "number", "screen", "seconds", "version", "path", "page", "answered")
_ANSWER_COLUMNS = ("visit", "item", "title", "answer", "rating", "asked")
_VERDICT_COLUMNS = ("rival", "won", "lost", "tied", "low", "high", "conclusion")


class Visits:
    """Real visits as DataFrames, each built when first used. It unpacks as `visits, steps`."""

    def __init__(self, visits: list[Visit]) -> None:
        self._visits = visits

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return iter((self.visits, self.steps))

    def __repr__(self) -> str:
        return f"<Visits: {len(self._visits):,}>"

    @cached_property
    def visits(self) -> pd.DataFrame:
        """A row for each visit."""
        frame = pd.DataFrame(map(_visit_row, self._visits), columns=_VISIT_COLUMNS)
        frame["day"] = pd.to_datetime(frame["day"], format="ISO8601", errors="coerce")
        return frame.astype({"finished": bool, "seconds_to_list": float, "lead": "Int64"})

    @cached_property
    def steps(self) -> pd.DataFrame:
        """A row for each step. Its `seconds` were spent on its own screen, until the next step."""
        rows = (
            (visit.id, number, screen_name(at), seconds, at.version, at.path, at.page, answered)
            for visit in self._visits
            for number, at, seconds, answered in visit.steps
        )
        return pd.DataFrame(rows, columns=_STEP_COLUMNS).astype({"seconds": float})

    @cached_property
    def answers(self) -> pd.DataFrame:
        """A row for each visit's final answer about a title."""
        rows = (
            (own.id, said.item, own.titles.get(said.item, ""), said.answer, said.rating, said.asked)
            for own in self._visits
            for said in own.answers
        )
        return pd.DataFrame(rows, columns=_ANSWER_COLUMNS).astype({"rating": float})

    @cached_property
    def screens(self) -> pd.DataFrame:
        """For each screen, how many reached it, how many gave up there, and the median seconds."""
        frame = pd.DataFrame(self._summary.screens, columns=ScreenFigures._fields)
        return frame.astype({"seconds": float})

    @cached_property
    def titles(self) -> pd.DataFrame:
        """How often each title was asked, and unknown. The least known come first."""
        return pd.DataFrame(self._summary.titles, columns=TitleFigures._fields)

    @cached_property
    def blind_test(self) -> pd.DataFrame:
        """A row for each rival. `low` and `high` bound the share who prefer their own list."""
        rows = (
            (name, each.own, each.rival, each.ties, *each.interval, each.conclusion)
            for name, each in self._summary.verdicts.items()
        )
        return pd.DataFrame(rows, columns=_VERDICT_COLUMNS)

    def export(self, path: str | PathLike[str]) -> None:
        """Write the visits as an answer log."""
        export_visits(self._visits, as_path(path))

    @cached_property
    def _summary(self) -> VisitSummary:
        return summarise_visits(self._visits)


def _visit_row(visit: Visit) -> tuple[object, ...]:
    last, test = visit.gave_up_at, visit.blind_test
    version = visit.steps[-1].position.version if visit.steps else None
    return (
        *(visit.id, visit.day, visit.source, version, visit.finished),
        *(screen_name(last) if last else None, seconds_to_list(visit)),
        *(visit.topics, visit.avoided, len(visit.answers)),
        *((test.rival, test.lead) if test else (None, None)),
    )
