"""Questions for when the trees have none left: the best for everyone, given what was asked."""

from collections.abc import Collection
from dataclasses import dataclass, field
from hashlib import blake2b

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.methods.latent.moments import Candidates, Moments, familiarity, latent_gain
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.questions.evidence import NO_ITEM, EvidenceBatch, padded

_REMEMBERED = 20_000


@dataclass(frozen=True, eq=False)
class BestForEveryone:
    moments: Moments
    emphasis: Floats
    allowed: Bools
    settings: LatentSettings
    _pools: dict[int, Candidates] = field(default_factory=dict)
    _choices: dict[bytes, int | None] = field(default_factory=dict)

    def pages(self, said: EvidenceBatch, size: int) -> Ints:
        return padded([self.questions(own[own != NO_ITEM].tolist(), size) for own in said.items])

    def slots(self, said: EvidenceBatch, beside: Ints, count: int) -> Ints:
        """This method's trees ask single titles, which have none."""
        return np.full((len(said), count), NO_ITEM)

    def questions(self, asked: Collection[int], count: int) -> list[int]:
        """Return up to `count` new items, each chosen knowing that the earlier ones are asked."""
        items = list(asked)
        while len(items) < len(asked) + count and (item := self._next(items)) is not None:
            items.append(item)
        return items[len(asked) :]

    def _next(self, asked: list[int]) -> int | None:
        items = np.sort(np.array(asked, np.int64))
        key = blake2b(items.tobytes(), digest_size=16).digest()
        if (choice := self._choices.get(key, -1)) == -1:
            if len(self._choices) >= _REMEMBERED:
                self._choices.clear()
            choice = self._choices[key] = self._best(items)
        return choice

    def _best(self, asked: Ints) -> int | None:
        size = self.settings.pool_size
        while size < 2 * len(asked):  # A long interview outgrows the pool.
            size *= 2
        if size not in self._pools:
            items = self.moments.best_known(self.allowed, size)
            self._pools[size] = Candidates(self.moments, items, self.emphasis)
        pool = self._pools[size]
        unasked = ~np.isin(pool.items, asked)
        if not unasked.any():
            return None
        gains = latent_gain(*pool.given(asked), self.settings.gain_ridge)
        gains *= familiarity(self.moments.mean[pool.items].sum(axis=1), self.settings.familiar)
        return int(pool.items[np.argmax(np.where(unasked, gains, -1))])
