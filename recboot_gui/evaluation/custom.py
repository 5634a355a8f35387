"""The adapter for a caller's own object, which speaks in ids. See docs/comparing.md."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.data.catalogue import Catalogue, as_id
from recboot_gui.data.ratings import Ratings, Scale
from recboot_gui.evaluation.model_cache import ModelCache
from recboot_gui.evaluation.options import MOST_QUESTIONS
from recboot_gui.evaluation.strategy import Strategy
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.policy import Policy
from recboot_gui.interview.predictor import Items, Predictions, Predictor
from recboot_gui.interview.ranking import Relations
from recboot_gui.questions.evidence import EvidenceBatch, padded

Result = TypeVar("Result")


class _Fault(Exception):
    """Says what a strategy returned that makes no sense."""


def custom_strategy(name: str, own: Any) -> Strategy:
    """Adapt a caller's object. Whatever it does not predict, the fixed lists' predictor does."""

    def fit(cache: ModelCache) -> Interviewer:
        caller, lead = _Caller(name, own, cache.training.catalogue), cache.lead.interviewer
        if hasattr(own, "fit"):
            caller.call("fit", lambda _: None, _as_frame(cache.training))
        if hasattr(own, "recommend"):  # Its order stands, with no rules for series.
            lead = replace(lead, relations=Relations.none(len(lead.recommendable)))
        predicts = hasattr(own, "recommend") or hasattr(own, "predict")
        predictor = _CustomPredictor(caller, lead.predictor) if predicts else lead.predictor
        return replace(lead, policy=caller, predictor=predictor, thread_safe=False)

    return Strategy(name, name, "", fit)


def item_list(name: str, ids: Iterable[object], catalogue: Catalogue) -> list[int]:
    """Return the items of a caller's fixed list."""
    try:
        if not (items := _items(ids, catalogue)):
            raise _Fault("no id at all")
    except _Fault as fault:
        raise DataError(f"The strategy {name!r} lists {fault}.") from None
    return items


@dataclass(frozen=True, eq=False)
class _Caller(Policy):
    """Calls the strategy, and is its policy."""

    name: str
    strategy: Any
    catalogue: Catalogue

    def call(self, method: str, read: Callable[[Any], Result], *arguments: object) -> Result:
        try:
            return read(getattr(self.strategy, method)(*arguments))
        except _Fault as fault:
            raise DataError(f"The strategy {self.name!r} gave {fault}, from {method}().") from None
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise DataError(f"The strategy {self.name!r} failed in {method}(): {cause}") from error

    def answers(self, said: EvidenceBatch) -> list[dict[str, str]]:
        people = (said.person(row).answers.items() for row in range(len(said)))
        return [{self.catalogue.ids[item]: given.word for item, given in own} for own in people]

    def pages(self, said: EvidenceBatch, most: int) -> Ints:
        return padded([self._page(answers)[:most] for answers in self.answers(said)])

    def planned(self, said: EvidenceBatch, shown: Ints) -> Ints:
        return np.full(len(said), MOST_QUESTIONS)

    def _page(self, answers: dict[str, str]) -> list[int]:
        def read(asked: Any) -> list[int]:
            items = _items(asked, self.catalogue)
            for each in filter(answers.__contains__, (self.catalogue.ids[item] for item in items)):
                raise _Fault(f"the id {each!r}, which it had asked already")
            return items

        return self.call("ask", read, dict(answers))


class _CustomPredictor(Predictor):
    vectorised = False

    def __init__(self, caller: _Caller, shared: Predictor) -> None:
        self._caller, self._shared = caller, shared
        self.scale, self.global_mean = shared.scale, shared.global_mean

    def predict(self, said: EvidenceBatch) -> Predictions:
        answers, shared = self._caller.answers(said), self._shared.predict(said)
        return _CustomPredictions(self._caller, answers, shared, self.scale)


@dataclass(frozen=True, eq=False)
class _CustomPredictions(Predictions):
    caller: _Caller
    said: list[dict[str, str]]  # Each person's answers.
    shared: Predictions
    scale: Scale

    def scores(self, items: Items, distinctiveness: float) -> Floats:
        caller = self.caller
        if not hasattr(caller.strategy, "recommend"):
            return self.shared.scores(items, distinctiveness)
        scores = np.full((len(self.said), len(caller.catalogue)), -np.inf, np.float32)
        for own, answers in zip(scores, self.said, strict=True):
            best = caller.call(
                "recommend", lambda ids: _items(ids, caller.catalogue), dict(answers)
            )
            own[best] = -np.arange(len(best))
        return scores[:, items]

    def ratings(self, items: Items) -> Floats:
        caller = self.caller
        if not hasattr(caller.strategy, "predict"):
            return self.shared.ratings(items)
        ids = np.array(caller.catalogue.ids[: len(caller.catalogue)], object)[items].tolist()

        def read(values: Any) -> Floats:
            ratings = np.array(list(values), float)
            if ratings.shape != (len(ids),) or not np.isfinite(ratings).all():
                raise _Fault(f"something other than {len(ids)} finite numbers")
            return ratings.clip(self.scale.low, self.scale.high)

        return np.array([caller.call("predict", read, dict(each), ids[:]) for each in self.said])


def _items(ids: Any, catalogue: Catalogue) -> list[int]:
    several = isinstance(ids, Iterable) and not isinstance(ids, str)
    items: dict[int, None] = {}
    for given in ids if several else [] if ids is None else [ids]:
        item = catalogue.find(as_id(given)) if np.isscalar(given) else None
        if item is None:
            raise _Fault(f"the unknown id {given!r:.60}")
        if item in items:
            raise _Fault(f"the id {catalogue.ids[item]!r} twice")
        items[item] = None
    return list(items)


def _as_frame(ratings: Ratings) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "user": np.repeat(np.array(ratings.user_ids, object), ratings.user_counts),
            "item": np.array(ratings.catalogue.ids, object)[ratings.items],
            "rating": ratings.values.astype(float),
        }
    )
