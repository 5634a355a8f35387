"""Items as vectors of their genres, so that the dot product of two is their genre similarity."""

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.data.catalogue import Catalogue

_MOST_GENRES = 64
_RARITY_GUARD = 0.05


def genre_vectors(catalogue: Catalogue, like_share: Floats) -> Floats:
    """Return float32 (items, genres): rows of length 1, or 0 for an item without genres.

    Having a genre counts for more the fewer of all likes go to it.
    """
    column_of = {name: k for k, name in enumerate(catalogue.genre_names[:_MOST_GENRES])}
    member = np.zeros((len(catalogue), len(column_of)), np.float32)
    for item, genres in enumerate(catalogue.genres[: len(catalogue)]):
        for genre in column_of.keys() & genres:
            member[item, column_of[genre]] = 1
    usual = (like_share @ member / max(like_share.sum(), 1e-9)).astype(np.float32)
    vectors: Floats = (member - usual) / (usual * (1 - usual) + _RARITY_GUARD) ** 0.25
    vectors *= member.any(axis=1, keepdims=True)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-3)
    return vectors
