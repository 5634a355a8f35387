"""A made-up person, typed as titles and topics: "Horror", "Alien", "not Titanic"."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Answer
from recboot_gui.data.search import plain

MOST_ENTRIES = 50

_MOST_VOLUNTEERED = 12  # An entry that matches more titles is as vague as a topic.
_NEGATION = re.compile(r"not\s+|[-−]\s*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Entry:
    typed: str
    answer: Answer
    items: Ints  # Empty if nothing matches.
    topic: str = ""


@dataclass(frozen=True, eq=False)
class Taste:
    """It knows nothing but its entries. A title outweighs a topic, and later outweighs earlier."""

    entries: list[Entry]

    def answer(self, item: int) -> Answer:
        matching = [each for each in reversed(self.entries) if item in each.items]
        return min(matching, key=lambda e: bool(e.topic)).answer if matching else Answer.UNKNOWN

    @property
    def topics(self) -> dict[str, Answer]:
        """How it would mark topics on the opening screen, where even on a log "not" is a no."""
        named = (each for each in self.entries if each.topic)
        return {e.topic: Answer.LIKE if e.answer == Answer.LIKE else Answer.DISLIKE for e in named}

    @property
    def titles(self) -> list[int]:
        named = (e.items for e in self.entries if not e.topic and len(e.items) <= _MOST_VOLUNTEERED)
        return list(dict.fromkeys(item for items in named for item in items.tolist()))


def read_taste(text: str, catalogue: Catalogue, graded: bool, monitor: Monitor = SILENT) -> Taste:
    """Entries stand on lines or between commas. On a log, a "not" is only not picked."""
    against, entries = Answer.DISLIKE if graded else Answer.UNKNOWN, list[Entry]()
    topics = {_key(name): name for name in (*catalogue.genre_names, *catalogue.topics)}

    @cache
    def named(words: str) -> Ints:
        """Return the titles that are exactly these words."""
        monitor.check()
        found, key = catalogue.search(words) if _key(words) else np.arange(0), _key(words)
        names = catalogue.name, catalogue.label
        exact = [item for item in found.tolist() if any(_key(n(item)) == key for n in names)]
        return np.array(exact, np.int64)

    def entry(typed: str) -> Entry:
        negation = None if len(named(typed)) else _NEGATION.match(typed)
        words, answer = (typed[negation.end() :], against) if negation else (typed, Answer.LIKE)
        if topic := topics.get(_key(words)):
            return Entry(words, answer, np.flatnonzero(catalogue.in_topic(topic)), topic)
        exact = named(words)
        vague = _key(words) and not len(exact)
        return Entry(words, answer, catalogue.search(words) if vague else exact)

    for line in list(filter(None, map(str.strip, text.splitlines())))[:MOST_ENTRIES]:
        whole = len(named(line)) or len(named(_NEGATION.sub("", line, count=1)))
        parts = [line] if whole else filter(None, map(str.strip, re.split("[,;，]", line)))
        entries += map(entry, list(parts)[: MOST_ENTRIES - len(entries)])
    return Taste(entries)


def _key(words: str) -> str:
    return "".join(plain(words).split())
