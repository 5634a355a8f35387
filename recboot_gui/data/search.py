"""Matching typed text with items. web/browser/offline/search.js is its twin."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recboot_gui.core.arrays import Bools, Ints

# Unicode does not split these into a plain letter and an accent.
LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ŧ": "t", "ŋ": "n", "ə": "e"}
LETTERS |= {"æ": "ae", "œ": "oe", "þ": "th", "ß": "ss", "ς": "σ"}
SYMBOLS = {"$": "s", "!": "i", "@": "a"}  # Inside a word, as in Ke$ha and P!nk.
NUMERALS = {"ii": "2", "iii": "3", "iv": "4", "v": "5", "vi": "6", "vii": "7", "viii": "8"}
STOP_WORDS = ("the", "a", "an", "and", "n")
SHORTEST_INFIX = 3  # In ASCII letters. One Chinese character is already a word.
SHORTEST_TYPO = 4
MOST_WORDS = 10  # Of a longer text only the longest words count, which bounds a search's cost.

_WORD = re.compile(r"[^\W_]+")
_PUNCTUATION = re.compile(r"[^\w\s]|_")
_SYMBOL = re.compile(r"(?<=[a-z])[$!@](?=[a-z])|\$(?=[a-z])|(?<=[a-z])\$")


class Match(IntEnum):
    """How an item matches, from best to worst. Of several typed words, the worst counts."""

    TITLE = 0  # The whole of it.
    CREATOR = 1  # Likewise.
    PREFIX = 2  # The start of a word in the title, year or creator.
    TOPIC = 3  # A whole word of a genre, tag or decade.
    ID = 4
    LOOSE = 5  # Inside a word, or with a typo.
    NONE = 6


class Entry(NamedTuple):
    """What one item is known by."""

    id: str
    titles: tuple[str, ...]  # In full, and then any shorter form.
    year: str
    creator: str


class Topic(NamedTuple):
    names: Sequence[str]
    items: Ints

    @property
    def terms(self) -> set[str]:
        return {term for name in self.names for term in (*_terms(name), *_keys(name))}


class SearchIndex:
    """Finds items whatever the case, accents, punctuation and spacing, and despite a typo."""

    def __init__(self, entries: Sequence[Entry], topics: Iterable[Topic]) -> None:
        self._ids = {entry.id: item for item, entry in enumerate(entries)}
        # Each text has a space on both sides of every term, so `in` can test for a term's ends.
        self._texts = [_spaced(_terms(f"{e.titles[0]} {e.year} {e.creator}")) for e in entries]
        self._titles = [
            _spaced(k for title in set(e.titles) for k in _keys(title)) for e in entries
        ]
        self._creators = [_spaced(_keys(entry.creator)) for entry in entries]
        self._topics: dict[str, list[Ints]] = defaultdict(list)
        for topic in topics:
            for term in topic.terms:
                self._topics[term].append(topic.items)

    def matches(self, text: str, among: Bools) -> Ints:
        """Return every item's `Match`, which is NONE outside `among`. Blank text matches all.

        If nothing matches better than loosely, each word may have a typo. If even that finds
        nothing, the words may also be unfinished.
        """
        # The longest word rules out most, which leaves the others little to look through.
        typed = _without_stop_words(_WORD.findall(_folded(text)))
        words = sorted(dict.fromkeys(typed), key=len, reverse=True)[:MOST_WORDS]
        found = self._by_words(words, among)
        for key in _keys(text):
            found = np.minimum(found, self._by_key(key))
        if (item := self._ids.get(text.strip())) is not None:
            found[item] = min(found[item], Match.ID)
        found[~among] = Match.NONE
        for whole, enough in ((True, Match.ID), (False, Match.LOOSE)):
            if (found > enough).all():
                found = self._by_words(words, among, typos=True, whole=whole)
        return found

    def _by_key(self, key: str) -> Ints:
        """Match all that was typed as one word, so that "cold play" is Coldplay."""
        found = np.where(self._in_topics([key]), Match.TOPIC, Match.NONE)
        start, whole = f" {key}", f" {key} "
        for names, match in ((self._creators, Match.CREATOR), (self._titles, Match.TITLE)):
            begun = [item for item, own in enumerate(names) if start in own]
            found[begun] = np.minimum(found[begun], Match.PREFIX)
            found[[item for item in begun if whole in names[item]]] = match
        return found

    def _by_words(
        self, words: list[str], among: Bools, typos: bool = False, whole: bool = True
    ) -> Ints:
        found = np.where(among, Match.PREFIX, Match.NONE)
        for word in words:
            items = np.flatnonzero(found != Match.NONE)
            if not len(items):
                break
            meant = self._corrections(word, whole) if typos else set()
            found[items] = np.maximum(found[items], self._by_word(word, meant, items))
        return found

    def _by_word(self, word: str, meant: set[str], items: Ints) -> Ints:
        texts, start = [self._texts[item] for item in items.tolist()], f" {word}"
        found = np.full(len(items), Match.NONE)
        if meant:
            found[[not meant.isdisjoint(text.split()) for text in texts]] = Match.LOOSE
            found[self._in_topics(meant)[items]] = Match.LOOSE
        if len(word) >= SHORTEST_INFIX or not word.isascii():
            found[[word in text for text in texts]] = Match.LOOSE
        found[self._in_topics([word])[items]] = Match.TOPIC
        found[[start in text for text in texts]] = Match.PREFIX
        return found

    def _in_topics(self, terms: Iterable[str]) -> Bools:
        inside = np.zeros(len(self._texts), bool)
        for term in terms:
            for items in self._topics.get(term, ()):
                inside[items] = True
        return inside

    def _corrections(self, word: str, whole: bool) -> set[str]:
        """Return the known terms that are one typo from a word. Numbers are taken as typed."""
        if len(word) < SHORTEST_TYPO + (not whole) or not word.isalpha():
            return set()
        # One typo leaves one of these two parts as it was, which is quick to test.
        head, tail = word[: len(word) // 2], word[len(word) // 2 + 1 :]
        near = (term for term in self._vocabulary if tail in term or term.startswith(head))
        return {term for term in near if _one_typo_apart(word, term, whole)}

    @cached_property
    def _vocabulary(self) -> list[str]:
        return list({*"".join(self._texts).split(), *self._topics})


def plain(text: str) -> str:
    """Drop case, accents and punctuation."""
    return _PUNCTUATION.sub("", _folded(text))


def _folded(text: str) -> str:
    """Drop case and accents. JavaScript has no casefold, so upper and then lower case stand in."""
    text = unicodedata.normalize("NFKD", text.replace("™", "")).upper().lower()
    if not text.isascii():
        text = "".join(LETTERS.get(c, c) for c in text if unicodedata.category(c)[0] != "M")
    return _SYMBOL.sub(lambda found: SYMBOLS[found[0]], text)


def _terms(text: str) -> set[str]:
    """Return the words of "Spider-Man II": spider, man, spiderman, ii and 2."""
    folded = _folded(text)
    words = {*_WORD.findall(folded), *_PUNCTUATION.sub("", folded).split()}
    return words | {NUMERALS[word] for word in words if word in NUMERALS}


def _keys(name: str) -> set[str]:
    """Return a name as one word, with and without stop words. A name such as "!!!" stays."""
    words = plain(name).split() or name.split()
    return {"".join(words), "".join(_without_stop_words(words))} - {""}


def _without_stop_words(words: list[str]) -> list[str]:
    return [word for word in words if word not in STOP_WORDS] or words


def _spaced(terms: Iterable[str]) -> str:
    return f" {' '.join(terms)} "


def _one_typo_apart(word: str, term: str, whole: bool) -> bool:
    """Whether a letter is wrong, extra, missing or swapped. Unless `whole`, the term may go on."""
    at = 0
    while at < min(len(word), len(term)) and word[at] == term[at]:
        at += 1
    typed, known = word[at:], term[at:]
    rests = (
        (typed[1:], known[1:]),
        (typed[1:], known),
        (typed, known[1:]),
        (typed[1:2] + typed[:1] + typed[2:], known),
    )
    return any(other == own if whole else other.startswith(own) for own, other in rests)
