"""Compute the server's responses. No session is kept: each request carries all the answers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from recboot_gui.core.errors import DataError
from recboot_gui.data.catalogue import NO_YEAR
from recboot_gui.interview.interview import Interview
from recboot_gui.interview.model import Model
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.training.anonymity import anonymised
from recboot_gui.web.messages import About, Item, Next, Recommendation, Scale, SoFar, Why

_CACHE_SIZE = 128


class Service:
    def __init__(self, model: Model) -> None:
        """Load the kernels and build the indexes now, so that the first request is not slow."""
        model = anonymised(model)
        self._model, self._prepared = model, PreparedModel.of(model)
        self._cached_next = lru_cache(_CACHE_SIZE)(
            lambda text: self._next(SoFar.model_validate_json(text))
        )
        self.next(SoFar(topics=list(model.interviewer.topics[:1])))

    def about(self) -> About:
        model, interview = self._model, self._model.interview()
        return About(
            method=model.settings.preset,
            items=int(model.visible.sum()),
            questions=model.settings.questions,
            scale=Scale(**vars(model.scale)) if model.predictor.has_ratings else None,
            distinctiveness=self._prepared.distinctiveness,
            topics=interview.topics,
            attributes=interview.attributes,
        )

    def search(self, text: str, count: int) -> list[Item]:
        ids = self._model.catalogue.ids
        return [Item(**self._item(ids[item])) for item in self._prepared.search(text, count)]

    def next(self, request: SoFar) -> Next:
        """Return the next questions and the recommendations.

        Many people begin the same way, so responses to requests that name no item are cached.
        """
        if request.answers or request.exclude or request.predict:
            return self._next(request)
        return self._cached_next(request.model_dump_json())

    def _next(self, request: SoFar) -> Next:
        interview = self._replay(request)
        for field, ids in (("exclude", request.exclude), ("predict", request.predict)):
            with _errors_prefixed(field):
                for each in ids:
                    self._model.visible_catalogue.index(each, with_new=True)
        with _errors_prefixed("predict"):
            predicted = interview.predict(request.predict).tolist() if request.predict else []
        questions = [Item(**self._item(each)) for each in interview.questions]
        return Next(
            questions=questions,
            finished=not questions,
            path=interview.path,
            recommendations=self._recommend(interview, request) if request.count else [],
            predictions=dict(zip(request.predict, predicted, strict=True)),
        )

    def _replay(self, request: SoFar) -> Interview:
        interview = self._model.interview()
        with _errors_prefixed("topics"):
            for topic in request.topics:
                interview.prefer(topic)
        with _errors_prefixed("avoid"):
            for topic in request.avoid:
                interview.avoid(topic)
        with _errors_prefixed("attributes"):
            for name, value in request.attributes.items():
                interview.tell(name, value)
        if request.extra:
            with _errors_prefixed("extra"):
                interview.extend(request.extra)
        for place, each in enumerate(request.answers):
            with _errors_prefixed(f"answers.{place}"):
                if each.rating is None:
                    interview.answer(each.item, str(each.answer))
                else:
                    interview.rate(each.item, each.rating)
        return interview

    def _recommend(self, interview: Interview, request: SoFar) -> list[Recommendation]:
        share = request.distinctiveness
        top = interview.recommend(
            request.count, request.exclude, distinctiveness=share, variety=request.variety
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
def _errors_prefixed(field: str) -> Iterator[None]:
    """Put the name of a request field in front of any DataError raised in the block."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{field}: {error}") from error
