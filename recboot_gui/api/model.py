"""A model as the API hands it out: with ids in front of it, and a way to the disk."""

from dataclasses import fields, replace
from functools import cached_property
from os import PathLike

import numpy as np

from recboot_gui.api.by_hand import Ids, listed
from recboot_gui.core.errors import SettingError
from recboot_gui.core.settings import Spec
from recboot_gui.data.catalogue import as_id
from recboot_gui.interview.model import Model
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.system.paths import as_path
from recboot_gui.trees.edits import Action


class TrainedModel(Model):
    @classmethod
    def of(cls, model: Model) -> "TrainedModel":
        return cls(**{each.name: getattr(model, each.name) for each in fields(model)})

    def save(self, path: str | PathLike[str]) -> None:
        from recboot_gui.storage.files import save_model

        save_model(self, as_path(path))

    def title(self, item: str) -> str:
        """Return an item's title as it is shown: "The Matrix (1999)"."""
        return self.catalogue.label(self.catalogue.index(as_id(item), with_new=True))

    def search(self, text: str, count: int = 10) -> list[str]:
        """Return the ids of the items that best match some words, of those a visitor may see."""
        if not isinstance(text, str):
            raise SettingError(f"A search is for text, not {text!r:.60}.")
        count = Spec("", "", kind=int).checked("count", count)
        found = self._prepared.search(text, count, with_new=True)
        return [self.catalogue.ids[item] for item in found]

    def never_recommend(self, items: Ids | PathLike[str]) -> "TrainedModel":
        """Return a copy that leaves these items out of every list, with no retraining.

        An item that is also never asked is withdrawn: visitors see it nowhere.
        On a log the nodes were scored by their lists, so the copy is without those scores.
        """
        edits = (*self.edits, *listed(Action.HIDE, items, self.catalogue))
        stats = tuple(each.only(np.array(self.predictor.has_ratings)) for each in self.stats)
        return replace(self, edits=edits, stats=stats)

    @cached_property
    def _prepared(self) -> PreparedModel:
        return PreparedModel.of(self)
