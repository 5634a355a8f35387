"""A model with what all its visitors share: non-personalised lists, topics and title search."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.data.topics import decade_of
from recboot_gui.interview.interviewer import opening_choices
from recboot_gui.interview.listing import Lister
from recboot_gui.interview.model import Model
from recboot_gui.kiosk.card_style import style_of
from recboot_gui.questions.evidence import Evidence
from recboot_gui.questions.nouns import shown_title

LIST_LENGTH = 10

_FAVOURITES = 60
_POPULAR = 1 / 3  # An item is called popular if it has this share of the top item's following.
_WORD = re.compile(r"\w+")
_ARTICLES = ("the", "a", "an")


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
        model.visible_catalogue.search("")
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

    def search(self, text: str, count: int) -> list[int]:
        """Return up to `count` matching items, of those that a visitor may see.

        Exact titles come first, then items with a word that starts with each typed word, then the
        rest. Ties go to the higher non-personalised score, as the likelier favourite.
        """
        catalogue, typed = self.model.visible_catalogue, _words(text)
        found = catalogue.search(text)
        found = found[self.model.visible[found]]
        ordered: list[int] = found[np.argsort(-self.standing[found], kind="stable")].tolist()

        parts = set(typed)

        def distance(item: int) -> int:
            title = _words(shown_title(catalogue, item))
            if typed == title:
                return 0
            words = title + _words(catalogue.creators[item])
            return 1 if all(any(word.startswith(part) for word in words) for part in parts) else 2

        return (sorted(ordered, key=distance) if typed else ordered)[:count]


def _words(text: str) -> list[str]:
    """Split text into lower-case words, without a leading English article."""
    words = _WORD.findall(text.casefold())
    return words[1:] if len(words) > 1 and words[0] in _ARTICLES else words
