"""What is kept of a visit. Items are named by their ids. Nothing names a person or a device."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from recboot_gui.data.ratings import Scale

MOST_SECONDS = 600.0  # Between two steps. Any longer, and the visitor was away.


class Source(StrEnum):
    KIOSK = "kiosk"
    PHONE = "phone"
    SIMULATED = "simulated"  # A rehearsal's. Such steps are never stored.


class Screen(StrEnum):
    """Where a visitor is, in the order of a visit."""

    TOPICS = "topics"
    ATTRIBUTE = "attribute"
    PAGE = "page"
    BLIND_TEST = "blind test"
    LIST = "list"
    DONE = "done"


@dataclass(frozen=True)
class GivenAnswer:
    item: str
    answer: Literal["like", "dislike", "unknown"]
    rating: float | None  # Of a title that was loved.
    asked: bool  # False for a favourite, or a recommendation that was rated.


@dataclass(frozen=True)
class BlindTest:
    """A shelf mixed from two lists, and what the visitor picked from it."""

    rival: str  # The other list's name, for people to read.
    shelf: tuple[str, ...]
    own: tuple[str, ...]  # The titles that the visitor's own list put there,
    rivals: tuple[str, ...]  # and the rival's. Those that both lists begin with are in neither.
    picked: tuple[str, ...]

    @property
    def lead(self) -> int:
        """How many more of the picks came from the visitor's own list than from the rival's."""
        return sum((item in self.own) - (item in self.rivals) for item in self.picked)


@dataclass(frozen=True)
class VisitStep:
    """A visit as it stands after one action. Each step holds all the answers so far."""

    visit: str
    number: int  # It rises within a visit, and may skip.
    source: Source
    version: str  # Of the model.
    screen: Screen
    page_number: int = 0  # From 1, on Screen.PAGE.
    seconds: float = 0.0  # Since the step before, so they were spent on that step's screen.
    path: str = ""  # The node of the first tree that the visitor is at, as `Tree.path` spells it.
    topics: tuple[str, ...] = ()
    avoided: tuple[str, ...] = ()
    answers: tuple[GivenAnswer, ...] = ()
    page: tuple[str, ...] = ()  # The titles being asked.
    listed: tuple[str, ...] = ()  # The recommendations in view.
    hidden: tuple[str, ...] = ()
    blind_test: BlindTest | None = None  # On the step that ends it. A visit's first one counts.

    def as_json(self) -> dict[str, Any]:
        """Ten times as fast as `asdict`, which copies every value."""
        test = self.blind_test and vars(self.blind_test)
        return vars(self) | {"answers": list(map(vars, self.answers)), "blind_test": test}

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "VisitStep":
        own, test = _with_tuples(values), values["blind_test"]
        own["answers"] = tuple(GivenAnswer(**each) for each in own["answers"])
        own["source"], own["screen"] = Source(own["source"]), Screen(own["screen"])
        own["blind_test"] = test and BlindTest(**_with_tuples(test))
        return cls(**own)


@dataclass(frozen=True)
class ModelFacts:
    """What a reader needs to know of the model that a step names by its version."""

    version: str
    method: str
    scale: Scale | None  # None on a log.
    titles: Mapping[str, str] = field(default_factory=dict)  # By id.


def _with_tuples(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(own) if isinstance(own, list) else own for name, own in values.items()}
