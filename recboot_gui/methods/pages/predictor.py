"""The page method's predictor: a mixture of user clusters, with topics and attributes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Answer
from recboot_gui.data.topics import decade_of
from recboot_gui.interview.neighbours import Neighbours
from recboot_gui.interview.predictor import EVERY_ITEM, Items, Predictions, Predictor
from recboot_gui.methods.pages import constants
from recboot_gui.methods.pages.choosing import Chooser, OwnPages
from recboot_gui.methods.pages.devotion import Devotion
from recboot_gui.methods.pages.information import InformationGains
from recboot_gui.methods.pages.posterior import Likelihood, Posterior
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.methods.pages.tables import AskedAttribute, OpeningChoice
from recboot_gui.questions.evidence import Choice, EvidenceBatch
from recboot_gui.trees.settings import Settings

_POOLS_KEPT = 8
_SLOT_MATCH = 100  # More than the logarithms of any two scores differ by.


@dataclass(frozen=True, eq=False)
class ClusterModel(Likelihood, Predictor):
    global_mean: float
    topic_choices: tuple[OpeningChoice, ...]
    asked_attributes: tuple[AskedAttribute, ...]
    catalogue: Catalogue
    anonymised: bool = False

    @property
    def has_ratings(self) -> bool:
        return self.rating_model is not None

    @property
    def topics(self) -> tuple[str, ...]:
        return tuple(self._topics)

    @property
    def attributes(self) -> Mapping[str, Sequence[str]]:
        return {name: list(values) for name, values in self._attributes.items()}

    @property
    def neighbours(self) -> Neighbours | None:
        return self.nearest

    @property
    def popularity(self) -> Floats:
        return self.raters.astype(float)

    @property
    def raters(self) -> Ints:
        return self.items.raters

    def predict(self, said: EvidenceBatch) -> "ClusterPredictions":
        return ClusterPredictions(self, self.posterior(said))

    def posterior(self, said: EvidenceBatch) -> Posterior:
        opening = np.zeros((len(said), len(self.clusters.sizes)))
        for answer, (choices, table) in self._opening_tables.items():
            if (marked := said.marks_of(choices) == answer).any():
                opening += marked @ table
        return Posterior(self, said, opening)

    def devotion(self, posterior: Posterior) -> Devotion:
        said, topics = posterior.said, self.catalogue.topics
        marks = said.marks_of(topics)
        used = np.flatnonzero((marks == Answer.LIKE).any(axis=0))
        members = self.catalogue.topic_members[used, : len(self.catalogue)]
        decades = np.array([decade_of(topics[each]) is not None for each in used], bool)
        return Devotion(said, posterior, marks[:, used], members, decades)

    def follow_up(self, settings: Settings, allowed: Bools, series: Ints) -> OwnPages:
        assert isinstance(settings, PageSettings)
        return OwnPages(Chooser(self, settings, series), allowed)

    def question_gains(
        self, said: EvidenceBatch, candidates: Ints, settings: PageSettings, exact: bool = True
    ) -> InformationGains:
        marks = self._pool_mark_chances(candidates.astype(np.int64).tobytes())
        marks = marks if exact else marks.astype(np.float32)
        return InformationGains(self.posterior(said), candidates, marks, settings, said.counts)

    def embedding(self, said: EvidenceBatch) -> Floats:
        return self.posterior(said).weights @ self.clusters.embedding

    def slot_scores(self, said: EvidenceBatch) -> Floats:
        """Titles in all the chosen topics test for devotion. Once it is refuted, any will do."""
        devotion = self.devotion(posterior := self.posterior(said))
        wanted = np.where(devotion.is_open, devotion.facets, 1)
        matches = np.minimum(devotion.chosen @ devotion.members, wanted[:, None])
        scores: Floats = np.log(posterior.scores(EVERY_ITEM, 0)) + _SLOT_MATCH * matches
        return scores

    def slot_shares(self, said: EvidenceBatch) -> Floats:
        if not (said.marks == Answer.LIKE).any():
            return np.zeros(len(said))
        devotion = self.devotion(self.posterior(said))
        sure = devotion.chances(self.calibration.devotion) > 0.5
        return np.select([sure, devotion.is_open], constants.SLOT_SHARES)

    @cached_property
    def _opening_tables(self) -> dict[Answer, tuple[list[Choice], Floats]]:
        """For each kind of mark, the choices that take it, and (choices, clusters) of its logs."""
        chosen: dict[Choice, Floats] = {t.name: t.log_likelihoods for t in self.topic_choices}
        for name, values in self._attributes.items():
            chosen |= {(name, value): each.log_likelihoods for value, each in values.items()}
        avoided: dict[Choice, Floats] = {
            each.name: each.avoided for each in self.topic_choices if each.avoided is not None
        }
        return {
            answer: (list(own), np.array(list(own.values())))
            for answer, own in ((Answer.LIKE, chosen), (Answer.DISLIKE, avoided))
        }

    @cached_property
    def _pool_mark_chances(self) -> Callable[[bytes], Floats]:
        """Most pages are chosen among the same candidates."""
        return lru_cache(_POOLS_KEPT)(lambda pool: self.mark_chances(np.frombuffer(pool, np.int64)))

    @cached_property
    def _topics(self) -> dict[str, OpeningChoice]:
        return {each.name: each for each in self.topic_choices}

    @cached_property
    def _attributes(self) -> dict[str, dict[str, OpeningChoice]]:
        return {own.name: {each.name: each for each in own.values} for own in self.asked_attributes}


@dataclass(frozen=True, eq=False)
class ClusterPredictions(Predictions):
    model: ClusterModel
    posterior: Posterior

    def ratings(self, items: Items) -> Floats:
        return self.posterior.ratings(items) if self.model.has_ratings else super().ratings(items)

    def scores(self, items: Items, distinctiveness: float) -> Floats:
        devotion, leans = self.model.devotion(self.posterior), None
        if len(devotion.members):
            leanings = devotion.leanings(devotion.chances(self.model.calibration.devotion))
            leans = leanings @ devotion.members[:, items]
        return self.posterior.scores(items, distinctiveness, leans)
