"""A model with what all its visitors share: non-personalised lists, topics and title search."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.data.search import Match
from recboot_gui.data.topics import decade_of
from recboot_gui.interview.interviewer import opening_choices
from recboot_gui.interview.listing import Lister
from recboot_gui.interview.model import Model
from recboot_gui.kiosk.card_style import style_of
from recboot_gui.kiosk.search import index_of
from recboot_gui.questions.evidence import Evidence

LIST_LENGTH = 10

_FAVOURITES = 60
_POPULAR = 1 / 3  # An item is called popular if it has this share of the top item's following.


@dataclass(frozen=True, eq=False)
class PreparedModel:
    """A model, and the results that are computed from it once, before any visitor arrives."""

    model: Model
    distinctiveness: float  # Where a visitor's slider starts.
    variety: int
    standing: Floats  # Each item's score when nothing is known about a person.
    favourites: list[int]  # The most popular recommendable items, for the welcome screen.
    for_everyone: list[int]  # A visitor's list before they have said anything.

    @classmethod
    def of(cls, model: Model) -> "PreparedModel":
        """Prepare a model. This is slow, so call it off the GUI thread.

        It also loads the ranking kernel and builds the catalogue's indexes, so that the first
        visitor does not wait for them.
        """
        interviewer, nothing = model.interviewer, Evidence().batch
        style = interviewer.styled(None)
        index_of(model.visible_catalogue)
        _ = model.catalogue.topics, style_of(model.catalogue, 0)
        plain = Lister(interviewer, nothing, interviewer.styled(0.0))
        everyone = Lister(interviewer, nothing, style).top(LIST_LENGTH)
        return cls(model, *style, plain.scores[0], plain.top(_FAVOURITES), everyone)

    @cached_property
    def topics(self) -> tuple[str, ...]:
        """The topics that a visitor may choose or turn down.

        If the method cannot use topics, a choice filters the list instead, so those that would
        leave it empty are not offered.
        """
        interviewer = self.model.interviewer
        return (
            interviewer.topics
            if interviewer.predictor.topics
            else interviewer.worth_choosing(interviewer.catalogue.topics)
        )

    @property
    def asks_topics(self) -> bool:
        """Whether the topics are worth an opening screen."""
        return bool(opening_choices(self.topics, {}))

    @cached_property
    def popular(self) -> frozenset[int]:
        """The items that may be called popular. There are none if the method does not count."""
        popularity = self.model.predictor.popularity
        if popularity is None:
            return frozenset()
        return frozenset(np.flatnonzero(popularity >= _POPULAR * popularity.max()).tolist())

    def within(self, topics: Sequence[str]) -> Bools:
        """Return a mask of the items that pass a filter of topics.

        An item must be in one of the genres, if any is given, and in one of the decades, if any is.
        """
        catalogue = self.model.visible_catalogue
        inside = np.ones(len(catalogue.ids), dtype=bool)
        decades = [topic for topic in topics if decade_of(topic)]
        for group in filter(None, (decades, set(topics) - set(decades))):
            inside &= np.any([catalogue.in_topic(topic, with_new=True) for topic in group], axis=0)
        return inside

    @cached_property
    def searchable(self) -> Bools:
        """Marks, among all ids, the rated items that a visitor may see."""
        catalogue = self.model.catalogue
        return self.model.visible & (np.arange(len(catalogue.ids)) < len(catalogue))

    def search(self, text: str, count: int, with_new: bool = False) -> list[int]:
        """Return up to `count` matching items, of those that a visitor may see, the best first.

        Ties go to the higher non-personalised score, as the likelier favourite. New items are last.
        """
        among = self.model.visible if with_new else self.searchable
        matches = index_of(self.model.visible_catalogue).matches(text, among)
        found = np.flatnonzero(matches != Match.NONE)
        rated, new = found[self.searchable[found]], found[~self.searchable[found]]
        rated = rated[np.lexsort((-self.standing[rated], matches[rated]))]
        new = new[np.argsort(matches[new], kind="stable")]
        best: list[int] = np.append(rated, new)[:count].tolist()
        return best
