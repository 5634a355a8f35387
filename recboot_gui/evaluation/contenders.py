"""The kinds of thing that a comparison scores. Each turns training users into interviews."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from enum import StrEnum

from recboot_gui.evaluation.lab import Lab
from recboot_gui.evaluation.scoring import Trial
from recboot_gui.evaluation.sittings import Manner
from recboot_gui.interview.interviewer import Interviewer, Strategy
from recboot_gui.interview.policy import FixedList
from recboot_gui.training.registry import method_of
from recboot_gui.trees.edits import Edit
from recboot_gui.trees.settings import Settings


class Kind(StrEnum):
    ADAPTIVE = "adaptive"
    FIXED = "fixed"
    PLAIN = "plain"  # No interview at all.
    CEILING = "ceiling"


class LeftOut(Exception):
    """Holds the key of an obstacle that shows only once something is trained."""


@dataclass(frozen=True)
class Contender(ABC):
    name: str  # In exports and on the command line.
    label: str
    about: str
    _: KW_ONLY
    kind: Kind = Kind.ADAPTIVE
    needs_ratings: bool = False

    @property
    def suits_logs(self) -> bool:
        return not self.needs_ratings

    @abstractmethod
    def prepare(self, lab: Lab) -> Trial: ...


@dataclass(frozen=True)
class Trained(Contender):
    """A model of a registered method."""

    settings: Settings
    edits: tuple[Edit, ...] = ()

    @property
    def suits_logs(self) -> bool:
        return not method_of(self.settings).needs_ratings

    def prepare(self, lab: Lab) -> Trial:
        return Trial([lab.model(self.settings, self.edits).interviewer])


@dataclass(frozen=True)
class Crossed(Contender):
    """One model's questions with another's predictions."""

    asking: Settings
    predicting: Settings

    def prepare(self, lab: Lab) -> Trial:
        policy = lab.model(self.asking).policy
        return Trial([replace(lab.model(self.predicting).interviewer, policy=policy)])


@dataclass(frozen=True)
class Fitted(Contender):
    """Any Strategy. A fixed list lends only its questions, so that all have one predictor."""

    strategy: Strategy

    def prepare(self, lab: Lab) -> Trial:
        interviewer = self.strategy.fit(lab.training, lab.workers, lab.monitor)
        if isinstance(interviewer.policy, FixedList) and self.kind is Kind.FIXED:
            return Trial(with_lists(lab, [interviewer.policy.items]))
        return Trial([interviewer])


@dataclass(frozen=True)
class Listed(Contender):
    """The same questions, in the same order, for everyone; or one of several such lists."""

    lists: Callable[[Lab], Sequence[Sequence[int]]]
    _: KW_ONLY
    kind: Kind = Kind.FIXED

    def prepare(self, lab: Lab) -> Trial:
        return Trial(with_lists(lab, self.lists(lab)))


@dataclass(frozen=True)
class Variant(Contender):
    """The first model's interview, with people who say more, or who get another kind of list."""

    manner: Manner

    def prepare(self, lab: Lab) -> Trial:
        interviewer, manner = lab.first.interviewer, self.manner
        if manner.topics and not interviewer.predictor.topics and not manner.as_kiosk:
            raise LeftOut("no-topics")
        topics = manner.topics and bool(interviewer.predictor.topics)
        graded = manner.graded and lab.training.graded
        told = tuple(interviewer.predictor.attributes) if manner.as_kiosk else ()
        return Trial([interviewer], replace(manner, topics=topics, attributes=told, graded=graded))


def with_lists(lab: Lab, lists: Sequence[Sequence[int]]) -> list[Interviewer]:
    """Give lists the leading model's predictor, its rules for the top list, and its pages."""
    lead = lab.lead
    size = lead.settings.page_size * lead.settings.trees
    return [replace(lead.interviewer, policy=FixedList(each, size)) for each in lists]
