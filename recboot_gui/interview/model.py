"""A trained interview: all that asking, predicting and drawing need, and no rating rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.item_order import places_in
from recboot_gui.data.ratings import Ratings, Scale
from recboot_gui.data.relations import is_original
from recboot_gui.data.split import Split
from recboot_gui.interview.interview import Interview
from recboot_gui.interview.interviewer import Interviewer, ListStyle, relations_of
from recboot_gui.interview.metrics import Metric, main_metric
from recboot_gui.interview.node_stats import NodeStats
from recboot_gui.interview.policy import TreePolicy
from recboot_gui.interview.predictor import Predictor
from recboot_gui.interview.redaction import redacted_catalogue, redacted_tree
from recboot_gui.questions.evidence import NO_ITEM
from recboot_gui.trees.edits import Action, Edit, off_limits, renumbered, spared
from recboot_gui.trees.settings import Settings
from recboot_gui.trees.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Immutable: an edit returns a new model that shares whatever did not change."""

    settings: Settings
    split: Split
    catalogue: Catalogue
    trees: tuple[Tree, ...]
    predictor: Predictor
    stats: tuple[NodeStats, ...]  # One per tree.
    series: Ints  # int32 (items): equal within a series; -1 outside any
    originals: Ints  # int32 (every id): the item that stands for all with its title
    edits: tuple[Edit, ...] = ()
    training_seconds: float = 0.0
    name: str = ""  # Given by a person, if at all.

    def interview(self) -> Interview:
        return Interview(self.interviewer, self.visible_trees[0])

    @cached_property
    def interviewer(self) -> Interviewer:
        shown = spared(self.edits, Action.HIDE, self.originals) & is_original(self.originals)
        shown &= self.catalogue.in_years(self.settings.year_from, self.settings.year_to, True)
        shown &= self.visible
        catalogue = self.visible_catalogue
        relations = relations_of(catalogue, self.series, self.originals)
        style = ListStyle(self.settings.distinctiveness)
        return Interviewer(catalogue, self.policy, self.predictor, shown, relations, style)

    def interviewer_of(self, index: int) -> Interviewer:
        """Return the interview that one tree gives alone, which ends at its leaves."""
        policy = replace(self.policy, trees=(self.trees[index],), past_leaves=False)
        return replace(self.interviewer, policy=policy, predictor=self.predictor.alone(index))

    def is_of(self, ratings: Ratings) -> bool:
        """Whether a project's model was trained on these ratings, and not on its earlier ones."""
        return self.catalogue is ratings.catalogue

    def edits_for(self, catalogue: Catalogue) -> tuple[Edit, ...]:
        """Return the edits that can be said in a catalogue's items, which may be a newer one."""
        if catalogue is self.catalogue:
            return self.edits
        places = places_in(self.catalogue, catalogue)
        moved = (renumbered(edit, places, len(catalogue)) for edit in self.edits)
        return tuple(filter(None, moved))

    @cached_property
    def policy(self) -> TreePolicy:
        follow_up = self.predictor.follow_up(self.settings, self.follow_up_items, self.series)
        return TreePolicy(self.trees, self.settings.depth, self.settings.page_size, follow_up)

    @property
    def scale(self) -> Scale:
        return self.predictor.scale

    @property
    def metric(self) -> Metric:
        """What the node statistics measure."""
        return main_metric(self.predictor.has_ratings)

    @property
    def seen(self) -> tuple[Split, ...]:
        """The splits under which edits were made. Only their unseen halves had no say."""
        return tuple(dict.fromkeys(edit.seen for edit in self.edits if edit.seen))

    @cached_property
    def visible(self) -> Bools:
        """Mark, among all ids, those that a visitor may see.

        A title that is neither asked nor recommended is withdrawn, under each of its ids. Items
        that nobody has rated may be unreleased, so they are visible only if the settings say so.
        """
        may_ask = spared(self.edits, Action.BAN, self.originals)
        for tree in self.trees:  # An old file's tree may ask the duplicate of a banned item.
            may_ask[tree.items[tree.items != NO_ITEM]] = True
        visible = may_ask | spared(self.edits, Action.HIDE, self.originals)
        visible[len(self.catalogue) :] &= self.settings.show_new_items
        return visible

    @cached_property
    def visible_catalogue(self) -> Catalogue:
        """The catalogue for visitors, in which the other items are blank and have no id."""
        return redacted_catalogue(self.catalogue, self.visible)

    @cached_property
    def visible_trees(self) -> tuple[Tree, ...]:
        """The trees for visitors, whose branches are named by no topic of withdrawn items alone."""
        return tuple(redacted_tree(tree, self.visible_catalogue) for tree in self.trees)

    @cached_property
    def in_years(self) -> Bools:
        return self.catalogue.in_years(self.settings.year_from, self.settings.year_to)

    @cached_property
    def askable(self) -> Bools:
        return self.in_years & spared(self.edits, Action.BAN, self.originals)[: len(self.catalogue)]

    @cached_property
    def follow_up_items(self) -> Bools:
        """Those that may fill a slot, or a page past a leaf."""
        free = is_original(self.originals) & ~off_limits(self.edits, self.originals)
        return self.in_years & free[: len(self.catalogue)]

    @cached_property
    def fingerprint(self) -> str:
        """Equal for models of one project that ask and predict alike.

        It may change from one release to the next, so a file's are renewed when it is opened.
        """
        data = int(self.trees[0].ratings[0]), self.predictor.global_mean  # An update changes these.
        digest = sha256(repr((self.settings, self.split, self.scale, data)).encode())
        hidden = spared(self.edits, Action.HIDE, self.originals)
        for array in (self.askable, hidden, *(tree.items for tree in self.trees)):
            digest.update(array.tobytes())
        return digest.hexdigest()

    def __repr__(self) -> str:
        return f"<Model: {self.settings.summary}>"
