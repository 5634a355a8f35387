"""The parts that a table's columns play."""

from dataclasses import dataclass, field

from recboot_gui.data.ratings import Feedback
from recboot_gui.data.reading.feedback import is_event
from recboot_gui.data.reading.heading import (
    Heading,
)
from recboot_gui.data.reading.names import TRAITS, plain_name
from recboot_gui.data.reading.options import ReadOptions, named

NEEDED = ("user", "item", "rating")  # A log may do without the last.
DETAILS = ("title", "year", "genres", "creator", "tags", "picture")
ASK = f"set {named('rating')} and {named('feedback')}"


@dataclass
class Columns:
    heading: Heading
    places: dict[str, int] = field(default_factory=dict)  # By role. "rating" is any feedback.
    feedback: Feedback = Feedback.RATINGS  # Ratings that all turn out to be 1 are likes, too.
    guesses: list[str] = field(default_factory=list)  # What was assumed, as sentences.
    problem: str | None = None

    def left(self) -> list[int]:
        return [column for column in self.heading.filled() if column not in self.places.values()]

    def traits(self) -> dict[str, int]:
        """Return the columns that describe the user, by name."""
        labels = self.heading.labels
        return {labels[k]: k for k in self.left() if plain_name(labels[k]) in TRAITS}


def wanted_feedback(options: ReadOptions) -> Feedback | None:
    if options.feedback:
        return Feedback(options.feedback)
    return Feedback.EVENTS if options.event_weights else None


def holds_events(heading: Heading, column: int) -> bool:
    cells = heading.cells(column)
    return 2 * sum(map(is_event, cells)) > len(cells)


def grid_advice(heading: Heading) -> str:
    advice = f" If it has a row per person and a column per item, set {named('grid')}."
    return advice * (heading.width > len(NEEDED))
