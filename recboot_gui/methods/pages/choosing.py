"""Which titles to ask next: greedily, each for what it adds to those already on the page."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.slots import best_questions
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.questions.evidence import NO_ITEM, EvidenceBatch
from recboot_gui.trees.search import TIE

_LEAST_GAIN = 1e-12  # So that a page is filled even when nothing is left to learn.


class QuestionGains(Protocol):
    """What each candidate would add to the pages that some people are being given."""

    chances: Floats  # (people, candidates): that the person answers with a like or a dislike

    def values(self) -> Floats:
        """Return (people, candidates): the gain of asking each, beyond the titles added so far."""

    def add(self, places: Ints) -> None:
        """Put a candidate on each person's page: one place for each, or one for them all."""


class PagePredictor(Protocol):
    """All that choosing pages and growing their tree need from a predictor."""

    @property
    def raters(self) -> Ints:
        """(items): the best-known ones are the candidates."""

    def question_gains(
        self, said: EvidenceBatch, candidates: Ints, settings: PageSettings, exact: bool
    ) -> QuestionGains:
        """A person's own page must be `exact`, since a browser has to choose the same one."""

    def embedding(self, said: EvidenceBatch) -> Floats:
        """Return a point for each person. People whose lists would be alike lie close together."""

    def slot_scores(self, said: EvidenceBatch) -> Floats:
        """Return (people, items): the best are the titles to ask from each person's topics."""

    def slot_shares(self, said: EvidenceBatch) -> Floats:
        """Return (people): how much of their own page such titles deserve."""


@dataclass(frozen=True, eq=False)
class Chooser:
    predictor: PagePredictor
    settings: PageSettings
    series: Ints

    def pool_size(self, asked: int) -> int:
        size = self.settings.pool_size
        while size < 2 * (asked + self.settings.page_size):
            size *= 2
        return size

    def pool(self, allowed: Bools, asked: int) -> Ints:
        """Return the best-known items in item order, and more of them in a long interview."""
        items = np.flatnonzero(allowed)
        popularity = self.predictor.raters[items]
        return np.sort(items[np.argsort(-popularity, kind="stable")[: self.pool_size(asked)]])


class Draft:
    """Pages in the making: one for each person, or one for them all if their `shares` are given."""

    def __init__(
        self,
        chooser: Chooser,
        pool: Ints,
        said: EvidenceBatch,
        shares: Floats | None = None,
    ) -> None:
        self._pool, self._shares, self._series = pool, shares, chooser.series[pool]
        self._gains = chooser.predictor.question_gains(said, pool, chooser.settings, shares is None)
        asked = (said.items if shares is None else said.items[:1])[:, :, None]
        # A series goes on only after a like, which a shared page cannot count on.
        ended = (asked != NO_ITEM) & (chooser.series[asked] >= 0)
        if shares is None:
            ended &= said.answers[:, :, None] != Answer.LIKE
        self._open = ((pool != asked) & ~(ended & (chooser.series[asked] == self._series))).all(
            axis=1
        )
        self._factors = self._gains.chances ** (2 * chooser.settings.familiar)
        self.pages = np.empty((len(asked), 0), np.int32)  # Padded with NO_ITEM.
        self.gain = np.zeros(len(asked))

    def own_gains(self) -> Floats:
        """Return (people, candidates): what each would add for that person."""
        gains: Floats = (self._gains.values() + _LEAST_GAIN) * self._factors
        return gains

    def gains(self) -> Floats:
        """Return (pages, candidates): what each would add to that page."""
        return self.own_gains() if self._shares is None else self._shares[None] @ self.own_gains()

    def shared_part(self, size: int) -> float:
        """Return what the titles that are best for all gain, as a share of each one's own best."""
        assert self._shares is not None
        own = self.own_gains() * self._open
        apart = self._shares @ np.sort(own, axis=1)[:, -size:].sum(axis=1)
        return float(np.sort(self._shares @ own)[-size:].sum() / apart) if apart else 1.0

    def fill(self, size: int, candidates: Bools | bool = True) -> None:
        """Add the best titles, one of a series at most. Of near ties, the first item wins."""
        while self.pages.shape[1] < size and (open_now := self._open & candidates).any():
            gains = np.where(open_now, self.gains(), -1)
            places = np.argmax(gains >= gains.max(axis=1, keepdims=True) * (1 - TIE), axis=1)
            self._add(places, gains, open_now.any(axis=1), last=self.pages.shape[1] == size - 1)

    def force(self, item: int) -> None:
        """Put a candidate on the shared page, whatever it gains."""
        self._add(np.searchsorted(self._pool, [item]), self.gains(), True, last=False)

    def _add(self, places: Ints, gains: Floats, found: Bools | bool, last: bool) -> None:
        rows, series = np.arange(len(places)), self._series[places, None]
        self.pages = np.column_stack((self.pages, np.where(found, self._pool[places], NO_ITEM)))
        self.gain += gains[rows, places]
        self._open[rows, places] = False
        self._open &= (self._series != series) | (series < 0)
        if not last:
            self._gains.add(places)


@dataclass(frozen=True, eq=False)
class OwnPages:
    """A page for each person from their own answers past a leaf, and the slots of shared pages."""

    chooser: Chooser
    allowed: Bools

    def pages(self, said: EvidenceBatch, size: int) -> Ints:
        pages = np.full((len(said), size), NO_ITEM, np.int32)
        pool_sizes = np.array([self.chooser.pool_size(count) for count in said.counts.tolist()])
        for pool_size in np.unique(pool_sizes):
            people = pool_sizes == pool_size
            pool = self.chooser.pool(self.allowed, said.counts[people][0])
            draft = Draft(self.chooser, pool, said[people])
            draft.fill(size)
            pages[people, : draft.pages.shape[1]] = draft.pages
        slots = (size * self.chooser.predictor.slot_shares(said)).round().astype(int)
        for count in np.unique(slots[slots > 0]):
            people, rest = slots == count, size - count
            pages[people, rest:] = self.slots(said[people], pages[people, :rest], count)
        return np.take_along_axis(pages, np.argsort(pages == NO_ITEM, axis=1, kind="stable"), 1)

    def slots(self, said: EvidenceBatch, beside: Ints, count: int) -> Ints:
        scores = self.chooser.predictor.slot_scores(said)
        return best_questions(scores, self.allowed, self.chooser.series, said, beside, count)
