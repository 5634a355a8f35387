"""The roles of a table's columns, such as user, item and rating."""

from dataclasses import dataclass, field
from functools import cached_property

from recboot_gui.data.ratings import Feedback
from recboot_gui.data.reading.feedback import is_event
from recboot_gui.data.reading.header import Header
from recboot_gui.data.reading.names import USER_ATTRIBUTES, plain_name
from recboot_gui.data.reading.options import ReadOptions, named
from recboot_gui.data.reading.qualifiers import Qualifiers, find_qualifiers

NEEDED = ("user", "item", "rating")  # A log may do without the last.
DETAILS = ("title", "year", "genres", "creator", "tags", "picture", "url")
ADVICE = f"set {named('rating')} and {named('feedback')}"  # For a column of unclear meaning.


@dataclass
class Columns:
    """What has been worked out about a table's columns. `problem` says why it cannot be read."""

    header: Header
    positions: dict[str, int] = field(default_factory=dict)  # By role. "rating" is any feedback.
    feedback: Feedback = Feedback.RATINGS  # Ratings that all turn out to be 1 are likes, too.
    guesses: list[str] = field(default_factory=list)  # What was assumed, as sentences.
    problem: str | None = None

    def unassigned(self) -> list[int]:
        """Return the columns that are not empty and have no role yet."""
        return [column for column in self.header.filled() if column not in self.positions.values()]

    @cached_property
    def user_attributes(self) -> dict[str, int]:
        """The columns beside the ratings that describe the user, by name."""
        labels = self.header.labels
        return {labels[k]: k for k in self.unassigned() if plain_name(labels[k]) in USER_ATTRIBUTES}

    @cached_property
    def qualifiers(self) -> Qualifiers:
        return find_qualifiers(self.header, self.positions, self.feedback)

    def roles(self) -> list[str]:
        """Return what each column is read as, or "" where it goes unused."""
        roles = dict.fromkeys(self.user_attributes.values(), "attribute") | self.qualifiers.roles()
        words = {"rating": self.feedback.removesuffix("s"), "clock": "time of day"}
        for role in sorted(self.positions, key=lambda role: role in NEEDED):
            roles[self.positions[role]] = words.get(role, role)
        return [roles.get(column, "") for column in range(self.header.width)]


def wanted_feedback(options: ReadOptions) -> Feedback | None:
    if options.feedback:
        return Feedback(options.feedback)
    return Feedback.EVENTS if options.event_weights else None


def holds_events(header: Header, column: int) -> bool:
    cells = header.cells(column)
    return 2 * sum(map(is_event, cells)) > len(cells)


def grid_advice(header: Header) -> str:
    advice = f" If it has a row per person and a column per item, set {named('grid')}."
    return advice * (header.width > len(NEEDED))
