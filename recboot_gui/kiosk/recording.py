"""From a visit in item indices to the record of one step, for the kiosk and the server alike."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from recboot_gui.data.visits.records import (
    MOST_SECONDS,
    GivenAnswer,
    ModelFacts,
    Screen,
    Source,
    VisitStep,
)
from recboot_gui.interview.model import Model
from recboot_gui.kiosk.version import version_of
from recboot_gui.questions.evidence import Evidence


class StepRecorder:
    """Build one for each model, off the GUI thread: it reads the whole catalogue."""

    def __init__(self, model: Model, source: Source) -> None:
        self._tree, self._ids, self._source = model.trees[0], model.catalogue.ids, source
        self.facts = ModelFacts(
            version=version_of(model),
            method=model.settings.preset,
            scale=model.scale if model.predictor.has_ratings else None,
            titles={each: model.catalogue.label(item) for item, each in enumerate(self._ids)},
        )

    def step(
        self,
        visit: str,
        number: int,
        screen: Screen,
        seconds: float,
        evidence: Evidence,
        asked: Collection[int] = (),
        page: Collection[int] = (),
        listed: Iterable[int] = (),
        hidden: Iterable[int] = (),
        **others: Any,
    ) -> VisitStep:
        """`others` are further fields of the step. Attributes could identify, and are left out."""
        answers = tuple(
            GivenAnswer(self._ids[item], said.word, evidence.ratings.get(item), item in asked)  # type: ignore[arg-type]
            for item, said in evidence.answers.items()
        )
        fields: dict[str, Any] = {"topics": evidence.topics, "avoided": evidence.avoided} | others
        return VisitStep(
            visit=visit,
            number=number,
            source=self._source,
            version=self.facts.version,
            screen=screen,
            seconds=round(min(seconds, MOST_SECONDS), 1),
            path=self._path(screen, evidence, page),
            answers=answers,
            page=self._named(page),
            listed=self._named(listed),
            hidden=self._named(hidden),
            **fields,
        )

    def _path(self, screen: Screen, evidence: Evidence, page: Collection[int]) -> str:
        """A visitor is at the node whose page is on screen, however much of it they have marked."""
        if screen in (Screen.TOPICS, Screen.ATTRIBUTE):
            return ""
        earlier = {item: said for item, said in evidence.answers.items() if item not in page}
        return self._tree.path(self._tree.walk(replace(evidence, answers=earlier, ratings={})))

    def _named(self, items: Iterable[int]) -> tuple[str, ...]:
        return tuple(self._ids[item] for item in items)
