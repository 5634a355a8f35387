"""A caller's own strategy, which speaks in ids. docs/comparing.md describes its protocol."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.data.catalogue import Catalogue, as_id
from recboot_gui.data.ratings import Ratings, Scale
from recboot_gui.evaluation.contenders import Contender
from recboot_gui.evaluation.lab import Lab
from recboot_gui.evaluation.options import MOST_QUESTIONS
from recboot_gui.evaluation.scoring import Trial
from recboot_gui.interview.predictor import Forecast, Predictor, step_counts
from recboot_gui.questions.evidence import Evidence

Result = TypeVar("Result")


class _Fault(Exception):
    """Says what a strategy returned that makes no sense."""


@dataclass(frozen=True)
class Own(Contender):
    """Whatever it does not predict itself, the fixed lists' predictor does."""

    strategy: Any

    def prepare(self, lab: Lab) -> Trial:
        caller, lead = (
            _Caller(self.name, self.strategy, lab.training.catalogue),
            lab.lead.interviewer,
        )
        if hasattr(self.strategy, "fit"):
            caller.call("fit", lambda _: None, _as_frame(lab.training))
        predicts = hasattr(self.strategy, "recommend") or hasattr(self.strategy, "predict")
        predictor = _OwnPredictor(caller, lead.predictor) if predicts else lead.predictor
        return Trial([replace(lead, policy=caller, predictor=predictor)], thread_safe=False)


def item_list(name: str, ids: Iterable[object], catalogue: Catalogue) -> list[int]:
    """Return the items of a caller's fixed list."""
    try:
        if not (items := _items(ids, catalogue)):
            raise _Fault("no id at all")
    except _Fault as fault:
        raise DataError(f"The strategy {name!r} lists {fault}.") from None
    return items


@dataclass(frozen=True, eq=False)
class _Caller:
    """Calls the strategy, and is its policy."""

    name: str
    strategy: Any
    catalogue: Catalogue
    endless = False

    def call(self, method: str, read: Callable[[Any], Result], *arguments: object) -> Result:
        try:
            return read(getattr(self.strategy, method)(*arguments))
        except _Fault as fault:
            raise DataError(f"The strategy {self.name!r} gave {fault}, from {method}().") from None
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise DataError(f"The strategy {self.name!r} failed in {method}(): {cause}") from error

    def answers(self, evidence: Evidence, count: int | None = None) -> dict[str, str]:
        given = islice(evidence.answers.items(), count)
        return {self.catalogue.ids[item]: answer.word for item, answer in given}

    def page(self, evidence: Evidence, room: int) -> Sequence[int]:
        def read(asked: Any) -> list[int]:
            items = _items(asked, self.catalogue)
            if again := [item for item in items if item in evidence.answers]:
                raise _Fault(f"the id {self.catalogue.ids[again[0]]!r}, which it had asked already")
            return items

        return self.call("ask", read, self.answers(evidence))[:room]

    def planned(self, evidence: Evidence, shown: int) -> int:
        return MOST_QUESTIONS


class _OwnPredictor(Predictor):
    def __init__(self, caller: _Caller, shared: Predictor) -> None:
        self._caller, self._shared = caller, shared
        self.scale, self.global_mean = shared.scale, shared.global_mean
        self.variety = 0 if hasattr(caller.strategy, "recommend") else shared.variety

    def forecast(self, evidence: Evidence, steps: Sequence[int] | None = None) -> Forecast:
        counts = step_counts(evidence, steps).tolist()
        said = [self._caller.answers(evidence, count) for count in counts]
        return _OwnForecast(self._caller, said, self._shared.forecast(evidence, steps), self.scale)


@dataclass(frozen=True, eq=False)
class _OwnForecast(Forecast):
    caller: _Caller
    said: list[dict[str, str]]  # The answers at each step.
    shared: Forecast
    scale: Scale

    def ranking(self, distinctiveness: float | None = None) -> Floats:
        caller = self.caller
        if not hasattr(caller.strategy, "recommend"):
            return self.shared.ranking(distinctiveness)
        scores = np.full((len(self.said), len(caller.catalogue)), -np.inf, np.float32)
        for own, answers in zip(scores, self.said, strict=True):
            items = caller.call(
                "recommend", lambda ids: _items(ids, caller.catalogue), dict(answers)
            )
            own[items] = -np.arange(len(items))
        return scores

    def ratings(self, items: Ints) -> Floats:
        if not hasattr(self.caller.strategy, "predict"):
            return self.shared.ratings(items)

        def read(values: Any) -> Floats:
            ratings = np.array(list(values), float)
            if ratings.shape != items.shape or not np.isfinite(ratings).all():
                raise _Fault(f"something other than {len(items)} finite numbers")
            return ratings.clip(self.scale.low, self.scale.high)

        ids = [self.caller.catalogue.ids[item] for item in items]
        return np.array([self.caller.call("predict", read, dict(a), ids[:]) for a in self.said])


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
