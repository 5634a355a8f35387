"""A model made ready for visitors, and the search through its titles."""

import re
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.model import Model

_WORD = re.compile(r"\w+")
_ARTICLES = ("the", "a", "an")


@dataclass(frozen=True, eq=False)
class Showcase:
    model: Model
    standing: Floats  # Each item's score when nothing is known about a person.
    favourites: list[int]  # The best of those that may be recommended.

    @classmethod
    def of(cls, model: Model, favourites: int) -> "Showcase":
        """Slow: it loads the ranking kernel and builds the indexes that no visitor should await."""
        conversation = Conversation(model.interviewer)
        model.catalogue.search("")
        for genre in model.catalogue.genre_names[:64]:
            model.catalogue.in_genre(genre)
        conversation.top(1, distinctiveness=1.0)  # Builds the genre lean.
        (standing,) = conversation.forecast.ranking(0.0)
        return cls(model, standing, conversation.top(favourites, distinctiveness=0.0))

    def search(self, text: str, count: int) -> list[int]:
        """Return matches: whole titles first, then matching starts of words, then the rest.

        Among equals the best loved come first, as the likeliest to be someone's favourite.
        """
        catalogue, typed = self.model.catalogue, _words(text)
        found = catalogue.search(text)
        ordered: list[int] = found[np.argsort(-self.standing[found], kind="stable")].tolist()
        if typed:
            ordered.sort(
                key=lambda item: _distance(typed, _words(catalogue.name(item).split(" (")[0]))
            )
        return ordered[:count]


def _words(text: str) -> list[str]:
    words = _WORD.findall(text.casefold())
    return words[1:] if len(words) > 1 and words[0] in _ARTICLES else words


def _distance(typed: list[str], title: list[str]) -> int:
    if typed == title:
        return 0
    return 1 if all(any(word.startswith(part) for word in title) for part in typed) else 2
