"""Distinctive picks lean toward the genres that a person liked, and away from those they did not.

Ratings alone tell more of when someone joined and how much they watch than of genre. The lean
does not make lists more accurate, so safe favourites go without it; it makes them recognisable.
"""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.methods.latent.moments import INDICATORS
from recboot_gui.questions.evidence import Evidence

_MOST_GENRES = 64
_PULLS = np.array([1.2, -0.6])  # Of a like and of a dislike.
_RARITY_GUARD = 0.05


@dataclass(frozen=True, eq=False)
class GenreLean:
    vectors: Floats  # float32 (items, genres): of length 1, or 0 for an item without genres

    @classmethod
    def of(cls, catalogue: Catalogue, like_share: Floats) -> "GenreLean":
        """Having a genre counts for more the fewer of all likes go to it."""
        column_of = {name: k for k, name in enumerate(catalogue.genre_names[:_MOST_GENRES])}
        member = np.zeros((len(catalogue), len(column_of)), np.float32)
        for item, genres in enumerate(catalogue.genres[: len(catalogue)]):
            for genre in column_of.keys() & genres:
                member[item, column_of[genre]] = 1
        usual = (like_share @ member / max(like_share.sum(), 1e-9)).astype(np.float32)
        vectors = (member - usual) / (usual * (1 - usual) + _RARITY_GUARD) ** 0.25
        vectors *= member.any(axis=1, keepdims=True)
        return cls(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-3))

    def total(self, evidence: Evidence) -> Floats:
        """Return the logarithm of the factor on each item's score, at full distinctiveness."""
        total: Floats = self.vectors @ self._pulls(evidence).sum(axis=0)
        return total

    def effects(self, evidence: Evidence, items: Ints) -> Floats:
        """Return (answers, items): each answer's part of the total."""
        effects: Floats = self._pulls(evidence) @ self.vectors[items].T
        return effects

    def _pulls(self, evidence: Evidence) -> Floats:
        items, answers = evidence.arrays()
        given = INDICATORS[answers]
        strengths = given @ _PULLS / np.sqrt(max(given.sum(), 1))
        pulls: Floats = strengths[:, None].astype(np.float32) * self.vectors[items]
        return pulls
