"""A whole visit in little memory: its last answers, and the screens that it went through."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from recboot_gui.data.ratings import Scale
from recboot_gui.data.visits.records import BlindTest, GivenAnswer, ModelFacts, Screen
from recboot_gui.data.visits.store import StoredVisit

T = TypeVar("T", bound=Hashable)

LIKES_ONLY = Scale(0.0, 1.0, 0.0)  # Stands for the scale of a model that was trained on a log.


class Position(NamedTuple):
    """Where a step left the visitor."""

    screen: Screen
    page_number: int
    version: str
    path: str
    page: tuple[str, ...]


class BriefStep(NamedTuple):
    number: int
    position: Position
    seconds: float | None  # Spent here, until the next step. The last step has no next.
    answered: int  # How many answers there were so far.


@dataclass(frozen=True, slots=True)
class Visit:
    id: str
    day: str  # In ISO form, or empty if it could not be read.
    topics: tuple[str, ...]
    avoided: tuple[str, ...]
    answers: tuple[GivenAnswer, ...]
    titles: Mapping[str, str]  # By id. The visits of one file share it.
    scale: Scale | None  # None where an answer log does not say.
    finished: bool
    # An answer log has none of these.
    source: str | None = None
    steps: tuple[BriefStep, ...] = ()
    blind_test: BlindTest | None = None

    @property
    def gave_up_at(self) -> Position | None:
        """The last screen of someone who never got their list. An answer log does not tell."""
        return self.steps[-1].position if self.steps and not self.finished else None


class Interner:
    """Keeps one copy of equal values. Most answers and positions recur in many visits."""

    def __init__(self) -> None:
        self._seen: dict[Any, Any] = {}

    def __call__(self, value: T) -> T:
        first: T = self._seen.setdefault(value, value)
        return first


def condensed(stored: StoredVisit, models: Mapping[str, ModelFacts], intern: Interner) -> Visit:
    """Keep the last step's answers, which hold all the earlier ones."""
    steps, last = stored.steps, stored.steps[-1]
    model = models.get(last.version)
    spent = [*(step.seconds for step in steps[1:]), None]
    return Visit(
        id=last.visit,
        day=intern(stored.day),
        topics=intern(last.topics),
        avoided=intern(last.avoided),
        answers=tuple(map(intern, last.answers)),
        titles=model.titles if model else {},
        scale=scale_of(model) if model else None,
        finished=any(step.screen in (Screen.LIST, Screen.DONE) for step in steps),
        source=last.source.value,
        steps=tuple(
            BriefStep(
                step.number,
                intern(Position(step.screen, step.page_number, step.version, step.path, step.page)),
                seconds,
                len(step.answers),
            )
            for step, seconds in zip(steps, spent, strict=True)
        ),
        blind_test=next((step.blind_test for step in steps if step.blind_test), None),
    )


def scale_of(model: ModelFacts) -> Scale:
    return model.scale or LIKES_ONLY
