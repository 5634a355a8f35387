"""The server's answers, each worked out from its request alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from recboot_gui.core.errors import DataError
from recboot_gui.data.catalogue import NO_YEAR
from recboot_gui.interview.interview import Interview
from recboot_gui.interview.model import Model
from recboot_gui.kiosk.showcase import Showcase
from recboot_gui.web.messages import About, Item, Next, Recommendation, Scale, SoFar, Why

_OPENINGS_KEPT = 128


class Service:
    def __init__(self, model: Model) -> None:
        """Slow: it loads the kernels and builds the indexes that no request should await."""
        self._model, self._showcase = model, Showcase.of(model)
        self._openings = lru_cache(_OPENINGS_KEPT)(
            lambda text: self._next(SoFar.model_validate_json(text))
        )
        self.next(SoFar(topics=list(model.predictor.topics[:1])))

    def about(self) -> About:
        model, interview = self._model, self._model.interview()
        return About(
            method=model.settings.label,
            items=len(model.catalogue.ids),
            questions=model.settings.questions,
            scale=Scale(**vars(model.scale)) if model.predictor.has_ratings else None,
            distinctiveness=self._showcase.distinctiveness,
            topics=interview.topics,
            attributes=interview.attributes,
        )

    def search(self, text: str, count: int) -> list[Item]:
        ids = self._model.catalogue.ids
        return [Item(**self._item(ids[item])) for item in self._showcase.search(text, count)]

    def next(self, said: SoFar) -> Next:
        """Most people begin alike, so the replies to plain openings are remembered."""
        if said.answers or said.exclude or said.predict:
            return self._next(said)
        return self._openings(said.model_dump_json())

    def _next(self, said: SoFar) -> Next:
        interview = self._replayed(said)
        for field, ids in (("exclude", said.exclude), ("predict", said.predict)):
            with _naming(field):
                for each in ids:
                    self._model.catalogue.index(each, with_new=True)
        with _naming("predict"):
            predicted = interview.predict(said.predict).tolist() if said.predict else []
        questions = [Item(**self._item(each)) for each in interview.questions]
        return Next(
            questions=questions,
            finished=not questions,
            recommendations=self._recommend(interview, said) if said.count else [],
            predictions=dict(zip(said.predict, predicted, strict=True)),
        )

    def _replayed(self, said: SoFar) -> Interview:
        interview = self._model.interview()
        with _naming("topics"):
            for topic in said.topics:
                interview.prefer(topic)
        with _naming("attributes"):
            for name, value in said.attributes.items():
                interview.tell(name, value)
        if said.extra:
            with _naming("extra"):
                interview.extend(said.extra)
        for place, each in enumerate(said.answers):
            with _naming(f"answers.{place}"):
                if each.rating is None:
                    interview.answer(each.item, str(each.answer))
                else:
                    interview.rate(each.item, each.rating)
        return interview

    def _recommend(self, interview: Interview, said: SoFar) -> list[Recommendation]:
        share = said.distinctiveness
        top = interview.recommend(
            said.count, said.exclude, distinctiveness=share, variety=said.variety
        )
        graded = self._model.predictor.has_ratings
        ratings = interview.predict(top).tolist() if graded else [None] * len(top)
        reasons = interview.reasons(top, distinctiveness=share)
        return [
            Recommendation(
                **self._item(item),
                reason=Why(text=reason.text, item=reason.item, topic=reason.topic),
                new=reason.new,
                rating=None if reason.new else rating,
            )
            for item, reason, rating in zip(top, reasons, ratings, strict=True)
        ]

    def _item(self, item_id: str) -> dict[str, Any]:
        catalogue = self._model.catalogue
        item = catalogue.index(item_id, with_new=True)
        year = int(catalogue.years[item])
        return {
            "id": item_id,
            "title": catalogue.name(item),
            "year": None if year == NO_YEAR else year,
            "creator": catalogue.creators[item],
            "genres": catalogue.genres[item],
        }


@contextmanager
def _naming(field: str) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise DataError(f"{field}: {error}") from error
