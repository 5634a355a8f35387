"""The page method's predictor: the posterior, with topics and attributes, behind the seam."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from scipy import sparse

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Answer
from recboot_gui.data.topics import decade_of
from recboot_gui.interview.predictor import NO_RATINGS, Forecast, Predictor, step_counts
from recboot_gui.methods.pages.choosing import Chooser, OwnPages
from recboot_gui.methods.pages.posterior import EVERY_ITEM, Population, Posterior, Tally
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.methods.pages.tables import AskedAttribute, Clue
from recboot_gui.questions.evidence import Evidence
from recboot_gui.trees.settings import Settings

_SHOWN_DISTINCTIVENESS = 0.4
_FURTHER_MATCH = 7.0  # The factor for an item's second chosen topic, and again for its third.
_MOST_FURTHER = 2
_TOPIC_CREDIT = 1.0, 0.5, 0.0  # How far each Answer about a topic's item bears the choice out.
_TOPIC_PATIENCE = 1.0  # The choice of topics counts as this many likes inside them.
_TERMS_KEPT = 1000
_LONGEST_INTERVIEW = 60  # More answers are a whole profile, which is quicker in one go.

_Said = tuple[int, Answer, float | None]  # An item, and its rating where one was given.


@dataclass(frozen=True, eq=False)
class Belief(Population, Predictor):
    global_mean: float
    topic_clues: tuple[Clue, ...]
    asked_attributes: tuple[AskedAttribute, ...]
    catalogue: Catalogue

    @property
    def has_ratings(self) -> bool:
        return self.tastes is not None

    @property
    def topics(self) -> tuple[str, ...]:
        return tuple(self._topics)

    @property
    def attributes(self) -> Mapping[str, Sequence[str]]:
        return {name: list(values) for name, values in self._attributes.items()}

    @property
    def shown_distinctiveness(self) -> float:
        return _SHOWN_DISTINCTIVENESS

    @property
    def smallest_group(self) -> int:
        """The fewest training users that any type stands for."""
        return int(self.types.sizes.min())

    def forecast(self, evidence: Evidence, steps: Sequence[int] | None = None) -> "BeliefForecast":
        return BeliefForecast(self, evidence, step_counts(evidence, steps))

    def forecast_each(self, items: Ints, answers: Ints) -> Posterior:
        codes, places = np.unique(3 * items.astype(np.int64) + answers, return_inverse=True)
        starts = np.arange(len(items) + 1) * items.shape[1]
        given = np.ones(places.size), places.ravel(), starts
        included = sparse.csr_array(given, shape=(len(items), len(codes)))
        return Posterior(self, self.terms(codes // 3, codes % 3).summed(included))

    def follow_up(self, settings: Settings, allowed: Bools, series: Ints) -> OwnPages:
        assert isinstance(settings, PageSettings)
        chooser = Chooser(self, settings, series)
        return OwnPages(chooser, allowed, lambda said: self.forecast(said).posterior, self.lifts)

    def terms_of(self, evidence: Evidence) -> Tally:
        """Return a row for each answer, in item order. Interviews share most of theirs."""

        def worked_out(some: Sequence[_Said]) -> Tally:
            items, answers, grades = np.array(some, float).reshape(-1, 3).T  # None becomes NaN.
            return self.terms(items.astype(int), answers.astype(int), grades)

        said = [(*pair, evidence.ratings.get(pair[0])) for pair in sorted(evidence.answers.items())]
        if not 0 < len(said) <= _LONGEST_INTERVIEW:
            return worked_out(said)
        kept = self._kept_terms
        if len(kept) > _TERMS_KEPT:
            kept.clear()
        # Joining bytes is one step. Joining arrays would hand over the interpreter's lock for each.
        rows = b"".join(
            kept.get(each) or kept.setdefault(each, np.hstack(worked_out([each])).tobytes())
            for each in said
        )
        table = np.frombuffer(rows).reshape(len(said), -1)
        return Tally(*(table[:, start:stop] for start, stop in self._term_columns))

    def clues(self, topics: Sequence[str], attributes: Mapping[str, str]) -> Floats:
        """Return (types): the log-likelihood of choosing these topics and telling these values."""
        said = [self._topics[topic] for topic in sorted(topics)]
        said += [self._attributes[name][value] for name, value in sorted(attributes.items())]
        return sum((clue.weights for clue in said), np.zeros(len(self.types.sizes)))

    def lifts(self, topics: Sequence[str]) -> Floats:
        """Return (items): the factor on each score. Genres are alternatives, and so are decades."""
        best, matches = np.ones((2, len(self.catalogue))), np.zeros(len(self.catalogue))
        for topic in topics:
            inside, kind = self.members[topic], best[int(decade_of(topic) is not None)]
            kind[inside] = np.maximum(kind[inside], self._topics[topic].lift)
            matches[inside] += 1
        several = np.flatnonzero(matches > 1)
        best[0, several] *= _FURTHER_MATCH ** np.minimum(matches[several] - 1, _MOST_FURTHER)
        lifts: Floats = best[0] * best[1]
        return lifts

    @cached_property
    def _kept_terms(self) -> dict[_Said, bytes]:
        return {}

    @cached_property
    def _term_columns(self) -> list[tuple[int, int]]:
        widths = (terms.shape[1] for terms in self.terms_of(Evidence()))
        return list(pairwise(accumulate(widths, initial=0)))

    @cached_property
    def _topics(self) -> dict[str, Clue]:
        return {clue.name: clue for clue in self.topic_clues}

    @cached_property
    def members(self) -> dict[str, Bools]:
        return {topic: self.catalogue.in_topic(topic) for topic in self._topics}

    @cached_property
    def _attributes(self) -> dict[str, dict[str, Clue]]:
        return {own.name: {clue.name: clue for clue in own.values} for own in self.asked_attributes}


class BeliefForecast(Forecast):
    def __init__(self, belief: Belief, evidence: Evidence, steps: Ints) -> None:
        self._belief, self._evidence = belief, evidence
        items, answers = evidence.arrays()
        self._places = order = np.argsort(items)  # Summed in item order, to round alike.
        self._terms = belief.terms_of(evidence)
        self._clues = belief.clues(evidence.topics, evidence.attributes)
        self._items, self._credit = items[order], np.array(_TOPIC_CREDIT)[answers[order]]
        self._included = order < steps[:, None]
        self.posterior = self._after(self._included)
        self._latest: dict[float, Floats] = {}

    def ratings(self, items: Ints) -> Floats:
        if not self._belief.has_ratings:
            raise DataError(NO_RATINGS)
        return self.posterior.ratings(items)

    def ranking(self, distinctiveness: float | None = None) -> Floats:
        far, topics = distinctiveness or 0.0, self._evidence.topics
        if (scores := self._latest.get(far)) is None:  # A list and its reasons both ask.
            scores = self.posterior.ranking(far)
            if topics:
                scores *= self._lifts(topics, self._included, EVERY_ITEM)
            self._latest = {far: scores}
        return scores.copy()

    def ranking_effects(self, items: Ints, distinctiveness: float | None = None) -> Floats:
        """An effect is what the score would lose if that alone had not been said."""
        belief, evidence, far = self._belief, self._evidence, distinctiveness or 0.0
        people, included = self._without_each, self._all_but_each
        scores = [people.ranking(far, items) * self._lifts(evidence.topics, included, items)]
        everything = Tally(*(terms[:1] for terms in people.tally))
        for topic in evidence.topics:
            others = [other for other in evidence.topics if other != topic]
            without = Posterior(belief, everything, belief.clues(others, evidence.attributes))
            scores.append(without.ranking(far, items) * self._lifts(others, included[:1], items))
        effects: Floats = scores[0][0] - np.vstack(scores)[1:]
        return effects

    def rating_effects(self, items: Ints) -> Floats | None:
        """What the answers do only together is shared out by what each does alone."""
        if not self._belief.has_ratings:
            return None
        movements = self._without_each.movements(items)
        (before,) = self._after(np.zeros((1, len(self._places)), bool)).movements(items)
        alone = movements[0] - movements[1:]
        sizes = np.abs(alone) + 1e-12
        together = movements[0] - before - alone.sum(axis=0)
        effects: Floats = alone + together * sizes / sizes.sum(axis=0)
        return effects

    def _after(self, included: Bools) -> Posterior:
        return Posterior(self._belief, self._terms.summed(included.astype(float)), self._clues)

    def _lifts(self, topics: Sequence[str], included: Bools, items: Ints | slice) -> Floats | float:
        """Topics count in full until dislikes, or likes outside them, show a wider taste."""
        if not topics:
            return 1.0
        inside = np.mean([self._belief.members[topic][self._items] for topic in topics], axis=0)
        known = self._terms.known[:, 0]
        borne_out = _TOPIC_PATIENCE + included @ (known * self._credit * inside)
        devotion = borne_out / (_TOPIC_PATIENCE + included @ known)
        lifts: Floats = self._belief.lifts(topics)[items] ** (devotion[:, None] ** 2)
        return lifts

    @property
    def _all_but_each(self) -> Bools:
        """A row for all the answers, and then a row without each one."""
        included: Bools = self._places != np.arange(-1, len(self._places))[:, None]
        return included

    @cached_property
    def _without_each(self) -> Posterior:
        return self._after(self._all_but_each)
