"""A trained interview: all that asking, predicting and drawing need, and no rating rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from os import PathLike

import numpy as np

from recboot_gui.core.arrays import Bools
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Scale
from recboot_gui.data.split import Split
from recboot_gui.interview.conversation import Interview
from recboot_gui.interview.node_stats import NodeStats
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.follow_up import FollowUp
from recboot_gui.methods.latent.genre_lean import GenreLean
from recboot_gui.methods.paper.blend import Blend
from recboot_gui.system.paths import as_path
from recboot_gui.trees.edits import Edit, unbanned
from recboot_gui.trees.settings import Settings
from recboot_gui.trees.tree import Tree

FEWEST_USERS_SHOWN = 5


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Immutable: an edit returns a new model that shares whatever did not change."""

    settings: Settings
    split: Split
    catalogue: Catalogue
    trees: tuple[Tree, ...]
    predictor: Blend | AnswerModel
    stats: tuple[NodeStats, ...]  # One per tree.
    edits: tuple[Edit, ...] = ()
    training_seconds: float = 0.0

    def interview(self) -> Interview:
        return Interview(self)

    def save(self, path: str | PathLike[str]) -> None:
        from recboot_gui.storage.files import save_model

        save_model(self, as_path(path))

    @property
    def scale(self) -> Scale:
        return self.predictor.scale

    @cached_property
    def fingerprint(self) -> str:
        """Equal for models of one dataset that ask and predict alike."""
        digest = sha256(repr((self.settings, self.split, self.scale)).encode())
        digest.update(unbanned(self.edits, len(self.catalogue)).tobytes())
        for array in (self.predictor.root, *(tree.question for tree in self.trees)):
            digest.update(array.tobytes())
        return digest.hexdigest()

    @cached_property
    def in_years(self) -> Bools:
        """The items that may be recommended."""
        return self.catalogue.in_years(self.settings.year_from, self.settings.year_to)

    @cached_property
    def follow_up(self) -> FollowUp | None:
        """Where questions come from past a leaf. The paper preset ends there."""
        if not isinstance(self.predictor, AnswerModel):
            return None
        allowed = self.in_years & unbanned(self.edits, len(self.catalogue))
        emphasis = self.predictor.emphasis(self.settings.ranking_weight)
        return FollowUp(self.predictor.moments, emphasis, allowed, self.settings)

    @cached_property
    def genre_lean(self) -> GenreLean | None:
        """The paper preset ranks as the paper does, without one."""
        if not isinstance(self.predictor, AnswerModel):
            return None
        return GenreLean.of(self.catalogue, self.predictor.like_share)

    def for_kiosk(self) -> "Model":
        """Return a copy that keeps nothing about the ratings in a node of very few users."""
        large = [tree.users >= FEWEST_USERS_SHOWN for tree in self.trees]
        predictor = self.predictor
        if isinstance(predictor, Blend):  # The answer model holds nothing per node.
            shifts = tuple(
                own.only(keep) for own, keep in zip(predictor.shifts, large, strict=True)
            )
            predictor = replace(predictor, shifts=shifts)
        stats = tuple(
            replace(
                own,
                train_rmse=np.where(keep, own.train_rmse, np.nan),
                heldout_rmse=np.where(keep, own.heldout_rmse, np.nan),
                parent_rmse=np.where(keep, own.parent_rmse, np.nan),
            )
            for own, keep in zip(self.stats, large, strict=True)
        )
        return replace(self, predictor=predictor, stats=stats)

    def __repr__(self) -> str:
        return f"<Model: {self.settings.summary}>"
