"""The page method's predictor: a mixture of user clusters, with topics and attributes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.topics import decade_of
from recboot_gui.interview.predictor import Items, Predictions, Predictor
from recboot_gui.methods.pages import constants
from recboot_gui.methods.pages.choosing import Chooser, OwnPages
from recboot_gui.methods.pages.information import InformationGains
from recboot_gui.methods.pages.posterior import Likelihood, Posterior
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.methods.pages.tables import AskedAttribute, OpeningChoice
from recboot_gui.questions.evidence import NO_ITEM, Evidence, EvidenceBatch
from recboot_gui.trees.settings import Settings

_MOST_FURTHER = 2  # Matches with chosen topics, beyond an item's first, that raise it further.
_POOLS_KEPT = 8


@dataclass(frozen=True, eq=False)
class ClusterModel(Likelihood, Predictor):
    global_mean: float
    topic_choices: tuple[OpeningChoice, ...]
    asked_attributes: tuple[AskedAttribute, ...]
    catalogue: Catalogue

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
    def raters(self) -> Ints:
        return self.items.raters

    def predict(self, said: EvidenceBatch) -> "ClusterPredictions":
        return ClusterPredictions(self, said, self.posterior(said))

    def posterior(self, said: EvidenceBatch) -> Posterior:
        return Posterior(self, self.statistics(said), said.by_opening(self._log_likelihoods))

    def follow_up(self, settings: Settings, allowed: Bools, series: Ints) -> OwnPages:
        assert isinstance(settings, PageSettings)
        return OwnPages(Chooser(self, settings, series), allowed)

    def question_gains(
        self, said: EvidenceBatch, candidates: Ints, settings: PageSettings
    ) -> InformationGains:
        marks = self._pool_mark_chances(candidates.astype(np.int64).tobytes())
        return InformationGains(self.posterior(said), candidates, marks, settings, said.counts)

    def embedding(self, said: EvidenceBatch) -> Floats:
        return self.posterior(said).weights @ self.clusters.embedding

    def lifts(self, topics: Sequence[str]) -> Floats:
        """Return (items): the factor on each score. Genres are alternatives, and so are decades."""
        best, matches = np.ones((2, len(self.catalogue))), np.zeros(len(self.catalogue))
        for topic in topics:
            inside, kind = self.members[topic], best[int(decade_of(topic) is not None)]
            kind[inside] = np.maximum(kind[inside], self._topics[topic].lift)
            matches[inside] += 1
        further = constants.FURTHER_MATCH ** np.arange(_MOST_FURTHER + 1)
        lifts: Floats = (
            best[0] * further[(matches - 1).clip(0, _MOST_FURTHER).astype(int)] * best[1]
        )
        return lifts

    @cached_property
    def members(self) -> dict[str, Bools]:
        return {topic: self.catalogue.in_topic(topic) for topic in self._topics}

    def _log_likelihoods(self, opening: Evidence) -> Floats:
        """Return (clusters): that of choosing these topics and telling these values."""
        said = [self._topics[topic] for topic in sorted(opening.topics)]
        said += [
            self._attributes[name][value] for name, value in sorted(opening.attributes.items())
        ]
        return sum((each.log_likelihoods for each in said), np.zeros(len(self.clusters.sizes)))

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
    said: EvidenceBatch
    posterior: Posterior

    def ratings(self, items: Items) -> Floats:
        return self.posterior.ratings(items) if self.model.has_ratings else super().ratings(items)

    def scores(self, items: Items, distinctiveness: float) -> Floats:
        scores, said = self.posterior.scores(items, distinctiveness), self.said
        for place in np.unique(said.opening_of):
            if topics := said.openings[place].topics:
                rows = said.opening_of == place
                lifts = np.log(self.model.lifts(topics)[items])
                scores[rows] *= np.exp(np.outer(self._devotion(topics, rows) ** 2, lifts))
        return scores

    def _devotion(self, topics: Sequence[str], rows: Bools) -> Floats:
        """Topics count in full until dislikes, or likes outside them, show a wider taste."""
        said = self.said[rows]
        inside = np.mean([self.model.members[topic][said.items] for topic in topics], axis=0)
        credit = np.array(constants.TOPIC_CREDIT) * [1, self.model.has_ratings, 0]
        borne_out = (credit[said.answers] * inside * (said.items != NO_ITEM)).sum(axis=1)
        devotion: Floats = (1 + borne_out) / (1 + self.posterior.statistics.known[rows, 0])
        return devotion
