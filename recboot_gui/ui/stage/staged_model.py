"""All that a stage takes from the open work when it begins. Later changes do not reach it."""

from collections.abc import Mapping
from dataclasses import dataclass

from recboot_gui.data.split import SplitRatings
from recboot_gui.interview.model import Model
from recboot_gui.kiosk.blind_test import Rival
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.project.project import Project
from recboot_gui.training.anonymity import anonymised


@dataclass(frozen=True, eq=False)
class StagedModel:
    prepared: PreparedModel
    kiosk: KioskSettings
    data: SplitRatings | None  # Under the model's split. A model file has none.
    rivals: Mapping[str, Model | None]  # By name. None is the list for everyone.

    @classmethod
    def of(
        cls, model: Model, kiosk: KioskSettings, project: Project | None, data: SplitRatings | None
    ) -> "StagedModel":
        """This is slow, so call it off the GUI thread."""
        rivals: dict[str, Model | None] = {Rival().name: None}
        for index, other in enumerate(project.models if project else ()):
            if project and other is not model:
                name = project.model_name(index)
                rivals[f"{name} {index + 1}" if name in rivals else name] = other
        return cls(PreparedModel.of(anonymised(model)), kiosk, data, rivals)

    def rival(self, name: str) -> Rival:
        """This is slow too."""
        other = self.rivals[name]
        return Rival(name, PreparedModel.of(anonymised(other)) if other else None)
