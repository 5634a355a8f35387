"""Compute the server's responses. No session is kept: each request carries all the answers."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

import numpy as np

from recboot_gui.core.errors import DataError
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.interview import node_reached, path_to, worded
from recboot_gui.interview.model import Model
from recboot_gui.interview.trimming import trimmed
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.step import Step, opening_evidence
from recboot_gui.kiosk.version import version_of
from recboot_gui.training.anonymity import anonymised
from recboot_gui.trees.tree import ROOT
from recboot_gui.web.cards import described
from recboot_gui.web.messages import About, Branch, Item, Next, Recommendation, Scale, SoFar, Why

_CACHE_SIZE = 128
_ITEMS_KEPT = 10_000


class Service:
    def __init__(self, model: Model) -> None:
        """Load the kernels and build the indexes now, so that the first request is not slow."""
        self.model = model = trimmed(anonymised(model))
        self.prepared, self.version = PreparedModel.of(model), version_of(model)
        self._catalogue = model.visible_catalogue
        self._topics = {*self.prepared.topics, *model.interviewer.known_topics}
        self.described = lru_cache(_ITEMS_KEPT)(self._described)
        self._way_to = lru_cache(_ITEMS_KEPT)(self._path_and_branches)
        self._cached_next = lru_cache(_CACHE_SIZE)(
            lambda text: self._next(SoFar.model_validate_json(text))
        )
        self.next(SoFar(topics=list(self.prepared.topics[:1])))

    def about(self) -> About:
        model = self.model
        return About(
            version=self.version,
            method=model.settings.preset,
            items=int(model.visible.sum()),
            questions=model.settings.questions,
            scale=Scale(**vars(model.scale)) if model.predictor.has_ratings else None,
            distinctiveness=self.prepared.distinctiveness,
            topics=list(self.prepared.topics),
            attributes=model.interview().attributes,
        )

    def search(self, text: str, count: int) -> list[Item]:
        return self.items(self.prepared.search(text, count))

    def picture(self, item_id: str) -> bytes:
        """Return an item's picture file, or nothing."""
        item = self._catalogue.find(item_id, with_new=True)
        return b"" if item is None else self._catalogue.pictures[item]

    def next(self, request: SoFar) -> Next:
        """Return the next questions and the recommendations.

        Many people begin the same way, so responses to requests that name no item are cached.
        """
        if request.answers or request.exclude or request.predict:
            return self._next(request)
        return self._cached_next(request.model_dump_json())

    def step(self, request: SoFar, ignored: list[str]) -> Step:
        """Return the step for a request, and add to `ignored` what this model does not know."""
        conversation = self._replay(request, ignored)
        only = _among(request.only or (), self._topics, ignored)
        if request.only is None and not self.model.predictor.topics:
            only = self.chosen_topics(request)
        style = self.model.interviewer.styled(request.distinctiveness, request.variety)
        hidden = self.found(request.exclude, ignored, with_new=True)
        return Step(self.prepared, conversation, style, hidden, only, request.count)

    def chosen_topics(self, request: SoFar) -> list[str]:
        return _among(dict.fromkeys(request.topics), self._topics - set(request.avoid), [])

    def found(
        self, ids: Iterable[str], ignored: list[str] | None = None, with_new: bool = False
    ) -> list[int]:
        """Return the items that visitors may see, and add the other ids to `ignored`."""
        found = {each: self._catalogue.find(each, with_new) for each in ids}
        if ignored is not None:
            ignored += (each for each, item in found.items() if item is None)
        return [item for item in found.values() if item is not None]

    def items(self, items: Iterable[int]) -> list[Item]:
        return [Item(**self.described(item)) for item in items]

    def _next(self, request: SoFar) -> Next:
        ignored: list[str] = []
        step, ids = self.step(request, ignored), self._catalogue.ids
        conversation = step.conversation
        page = conversation.page if request.page is None else self.found(request.page, ignored)
        finished, evidence = not (page or request.page), conversation.evidence
        path, branches = self._way_to(node_reached(self.model.trees[0], evidence))
        predictions = self._predictions(step, self.found(request.predict, ignored, with_new=True))
        return Next(
            version=self.version,
            questions=self.items(page),
            finished=finished,
            planned=conversation.budget,
            can_ask_more=step.can_ask_more if finished else None,
            path=path,
            branches=branches,
            answered=self.items(evidence.answers),
            likes=[ids[item] for item in evidence.items_with(Answer.LIKE)],
            recommendations=self._recommendations(step),
            brought_in=step.brought_in if finished else None,
            predictions=predictions,
            ignored=list(dict.fromkeys(ignored)),
        )

    def _replay(self, request: SoFar, ignored: list[str]) -> Conversation:
        topics, avoided = (
            _among(own, self._topics, ignored) for own in (request.topics, request.avoid)
        )
        offered = self.model.predictor.attributes
        told = {
            name: own for name, own in request.attributes.items() if own in offered.get(name, ())
        }
        ignored += (name for name in request.attributes if name not in told)
        opening = opening_evidence(self.prepared, topics, avoided, told)
        conversation = Conversation(self.model.interviewer, opening, extra=request.extra)
        matchable = request.version in (None, self.version)
        for place, each in enumerate(request.answers):
            found = self.found([each.item], ignored)
            matchable &= bool(found) and each.asked is None
            with _errors_prefixed(f"answers.{place}"):
                for item in found:
                    if each.rating is None:
                        conversation.answer(item, Answer[str(each.answer).upper()])
                    else:
                        conversation.rate(item, each.rating)
        if matchable:
            return conversation
        # Answers to another model's pages match none of this one's, and must not be asked for anew.
        asked = {each.item for each in request.answers if each.asked is not False}
        return Conversation(
            self.model.interviewer, conversation.evidence, len(asked), request.extra
        )

    def _path_and_branches(self, node: int) -> tuple[list[str], list[Branch]]:
        tree, ids = self.model.visible_trees[0], self._catalogue.ids
        branches = [
            Branch(
                items=[ids[item] for item in tree.items_at(tree.parent[each])],
                users=int(tree.users[each]),
                everyone=int(tree.users[ROOT]),
            )
            for each in tree.lineage(node)[1:]
        ]
        return path_to(tree, self.model.interviewer, node), branches

    def _predictions(self, step: Step, items: list[int]) -> dict[str, float]:
        """A new item gets the global mean."""
        if not items:
            return {}
        rated = [item for item in items if item < len(self._catalogue)]
        with _errors_prefixed("predict"):
            (ratings,) = step.lister.predictions.ratings(np.array(rated, np.int64))
        known, mean = (
            dict(zip(rated, ratings.tolist(), strict=True)),
            self.model.predictor.global_mean,
        )
        return {self._catalogue.ids[item]: known.get(item, mean) for item in items}

    def _recommendations(self, step: Step) -> list[Recommendation]:
        reasons = (worded(pick, self._catalogue) for pick in step.picks)
        return [
            Recommendation(
                **self.described(pick.item),
                reason=Why(text=reason.text, item=reason.item, topic=reason.topic),
                new=reason.new,
                popular=pick.item in self.prepared.popular,
                rating=pick.rating,
            )
            for pick, reason in zip(step.picks, reasons, strict=True)
        ]

    def _described(self, item: int) -> dict[str, Any]:
        address = f"picture?{urlencode({'item': self._catalogue.ids[item]})}"
        return described(self._catalogue, item, address if self._catalogue.pictures[item] else None)


def _among(names: Iterable[str], known: Collection[str], ignored: list[str]) -> list[str]:
    ignored += (name for name in names if name not in known)
    return [name for name in names if name in known]


@contextmanager
def _errors_prefixed(field: str) -> Iterator[None]:
    """Put the name of a request field in front of any DataError raised in the block."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{field}: {error}") from error
