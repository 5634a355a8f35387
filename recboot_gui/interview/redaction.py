"""Blanking what visitors may not see. Items and topics keep their places, so no index changes."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import compress
from typing import TypeVar

import numpy as np

from recboot_gui.core.arrays import Bools
from recboot_gui.data.catalogue import NO_YEAR, Catalogue
from recboot_gui.trees.tree import Tree

T = TypeVar("T")


class _RedactedCatalogue(Catalogue):
    """A blanked item's id is empty, and cannot be looked up."""

    @cached_property
    def _index_of(self) -> dict[str, int]:
        return {item_id: index for index, item_id in enumerate(self.ids) if item_id}


def redacted_catalogue(catalogue: Catalogue, visible: Bools) -> Catalogue:
    """Return the catalogue with no id, title, creator, picture or link for invisible items.

    They stay in the genres, tags and decades that they share with a visible item, because the
    scores of the other items depend on the members of a topic.
    """
    return catalogue if visible.all() else _redacted(catalogue, visible.tobytes())


def redacted_tree(tree: Tree, catalogue: Catalogue) -> Tree:
    """Return a tree whose opening screen names no topic that is empty in a redacted catalogue.

    Such a topic keeps its votes, so everyone takes the same branch as before.
    """
    if not (opening := tree.opening):
        return tree
    kept = [not isinstance(each, str) or has_topic(catalogue, each) for each in opening.choices]
    if all(kept):
        return tree
    choices, shares = _blanked(opening.choices, kept, ""), opening.shares * np.array(kept)[:, None]
    root = replace(opening, choices=choices, shares=shares)
    return replace(tree, questions=(root, *tree.questions[1:]))


def has_topic(catalogue: Catalogue, topic: str) -> bool:
    return bool(catalogue.in_topic(topic, with_new=True).any())


@lru_cache(maxsize=2)  # Every edit of a model asks again, and a catalogue's indexes are slow.
def _redacted(catalogue: Catalogue, mask: bytes) -> Catalogue:
    visible = np.frombuffer(mask, bool)
    genres, tags = list(catalogue.genres), list(catalogue.tags)
    shared = set[str]().union(*compress(genres, visible), *compress(tags, visible))
    for item in np.flatnonzero(~visible):
        genres[item] = tuple(name for name in genres[item] if name in shared)
        tags[item] = tuple(name for name in tags[item] if name in shared)
    decades = catalogue.years // 10 * 10
    decades[~np.isin(decades, decades[visible])] = NO_YEAR
    return _RedactedCatalogue(
        ids=_blanked(catalogue.ids, visible, ""),
        titles=_blanked(catalogue.titles, visible, ""),
        years=np.where(visible, catalogue.years, decades),
        genres=tuple(genres),
        creators=_blanked(catalogue.creators, visible, ""),
        tags=tuple(tags),
        pictures=_blanked(catalogue.pictures, visible, b""),
        urls=_blanked(catalogue.urls, visible, ""),
        kind=catalogue.kind,
        n_new=catalogue.n_new,
    )


def _blanked(values: Iterable[T], kept: Iterable[bool], blank: T) -> tuple[T, ...]:
    return tuple(value if keep else blank for value, keep in zip(values, kept, strict=True))
