"""What a method provides. Nothing outside its folder needs to know which one it has."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.core.progress import Monitor
from recboot_gui.core.stored import Archive, Members, Record, Sizes
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.relations import is_original
from recboot_gui.interview.interviewer import relations_of
from recboot_gui.interview.predictor import Predictor
from recboot_gui.interview.ranking import Relations
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.search import SplitSearch
from recboot_gui.trees.settings import Settings
from recboot_gui.trees.tree import Tree

S = TypeVar("S", bound=Settings)
P = TypeVar("P", bound=Predictor)


@dataclass(frozen=True, eq=False)
class Job(Generic[S]):
    """What a method learns from."""

    training: Ratings
    settings: S
    series: Ints  # (items): equal within a series; -1 outside any
    originals: Ints  # (every id): the item that stands for all with its title
    workers: Workers

    @property
    def relations(self) -> Relations:
        return relations_of(self.training.catalogue, self.series, self.originals)

    @cached_property
    def candidates(self) -> Bools:
        """The items that a tree may ask about: those inside the years, each title once.

        A rare item is left out, since where it is asked would tell where its few raters are.
        """
        in_years = self.training.catalogue.in_years(self.settings.year_from, self.settings.year_to)
        common = np.bincount(self.training.items, minlength=len(in_years)) >= LEAST_GROUP
        return in_years & common & is_original(self.originals)[: len(in_years)]


@dataclass(frozen=True, eq=False)
class LoadContext(Generic[S]):
    """One model's place in an open file, and what has been read of it so far."""

    stored: dict[str, Any]
    name: str
    archive: Archive
    sizes: Sizes  # The lengths of the axes, "items" among them.
    settings: S
    catalogue: Catalogue
    trees: tuple[Tree, ...]


class Method(ABC, Generic[S, P]):
    settings: type[S]  # Its `preset` names the method.
    about: str  # One sentence, for whoever chooses among the methods.
    stored: Record[P]
    stored_as = "predictor"
    needs_ratings = True  # It cannot learn from a log.
    endless = False  # Its predictor takes answers about any items, and has a follow-up.
    fitting_cost = 3.0  # Of `fit`, in trees grown; it shares out the progress bar.
    script: Path | None = None  # JavaScript that exports `method`, if a browser can run it.

    @property
    def label(self) -> str:
        """The name that the window shows: a few words that say what the method does."""
        return self.settings.preset

    def summary(self, settings: S) -> str:
        """Return `settings.summary` for the window, with the label in place of the preset."""
        return self.label + settings.summary.removeprefix(settings.preset)

    @abstractmethod
    def fit(self, job: Job[S], monitor: Monitor) -> P:
        """Learn all that does not depend on the trees, or on the settings in trees.GROWTH.

        Apart from an item's own counts and plain mean, no figure may stand for fewer than
        LEAST_GROUP users.
        """

    @abstractmethod
    def search(self, job: Job[S], predictor: P) -> SplitSearch:
        """Return the search for the first tree."""

    def memory(self, training: Ratings, settings: S) -> float:
        """Return roughly the bytes that training needs beside the ratings. Too many is refused."""
        return 10 * training.n_ratings + 150 * training.n_users + 250 * training.n_items

    def grown(self, job: Job[S], predictor: P, trees: tuple[Tree, ...]) -> P:
        """Return the predictor that goes with these trees."""
        return predictor

    def trial(self, job: Job[S], predictor: P, index: int, node: int, users: Ints) -> Predictor:
        """Return the predictor to use if a node, with these training users, asked one title.

        It is given the answers on the way to the node, and then that title's.
        """
        return predictor

    def how_chosen(self, settings: S) -> str:
        return "Of all candidates it gained most on the training users"

    def anonymised(self, predictor: P, trees: tuple[Tree, ...], kept: Sequence[Bools]) -> P:
        """Return a predictor from an earlier release, without what tells of a few users.

        `trees` are what is left of its trees, and `kept` marks their nodes among the old ones.
        """
        return predictor

    def reordered(
        self, predictor: P, order: Ints, catalogue: Catalogue, trees: tuple[Tree, ...]
    ) -> P:
        """Return the predictor for a catalogue whose item k was item `order[k]`."""
        return self.stored.reordered(predictor, "items", order)

    def for_browser(self, predictor: P, settings: S) -> dict[str, Any]:
        """Return what `script` needs: numbers, texts, arrays, and dataclasses of them."""
        raise NotImplementedError

    def write(self, predictor: P, name: str, members: Members) -> dict[str, Any]:
        return self.stored.write(predictor, f"{name}/{self.stored_as}", members)

    def read(self, context: LoadContext[S], **given: Any) -> P:
        """`given` holds the predictor's fields that are stored elsewhere."""
        stored, place = context.stored[self.stored_as], f"{context.name}/{self.stored_as}"
        return self.stored.read(stored, place, context.archive, context.sizes, **given)
