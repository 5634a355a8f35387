"""What reading found: the account of every row, and the preview for an import dialog."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from recboot_gui.core.errors import DataError
from recboot_gui.data.ratings import Feedback, Scale
from recboot_gui.data.reading.options import ReadOptions


class ReadWarning(UserWarning):
    """Some rows were left out, or something about the file deserves a look."""


class ItemList(NamedTuple):
    items: tuple[int, ...]  # Indices into the catalogue, new items included.
    unknown: tuple[str, ...]  # The entries that name no item.


class Event(NamedTuple):
    name: str
    rows: int
    weight: float


@dataclass(frozen=True)
class SkippedRow:
    file: str
    line: int  # Counted from 1 as an editor or spreadsheet shows it.
    reason: str
    text: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line:,}: {self.reason} ({self.text})"


@dataclass(frozen=True)
class ReadReport:
    """Each row that is not blank, a header or above the header is counted exactly once."""

    ratings_file: str
    titles_file: str  # Empty without one.
    kept: int
    repeated: int  # Rows of a user and item besides the latest: dropped, or on a log added to it.
    not_rated: int
    below_minimum: int
    skipped: dict[str, int] = field(default_factory=dict)  # Rows by reason.
    examples: tuple[SkippedRow, ...] = ()  # The first few rows for each reason.
    notes: tuple[str, ...] = ()  # Warnings about what was assumed or looks suspicious.
    feedback: Feedback = Feedback.RATINGS
    facts: tuple[str, ...] = ()  # What else was read, such as weights and attributes.
    other_files: tuple[str, ...] = ()  # The tables of users and of tags.
    taken_back: int = 0  # Pairs of a user and an item that returns or dislikes left nothing of.
    columns: tuple[tuple[str, str], ...] = ()  # Each name and its role, which is "" if unused.
    earlier: int = 0  # The project's ratings that the rows were added to.
    counted_before: int = 0  # Rows of a log that those held already.
    digests: tuple[str, ...] = ()  # Of the files that updates have brought in.
    layout: dict[str, Any] = field(default_factory=dict)  # Columns and options, for an update.

    @property
    def n_replaced(self) -> int:
        return self.repeated if self.feedback == Feedback.RATINGS else 0

    @property
    def n_skipped(self) -> int:
        return sum(self.skipped.values())

    @property
    def needs_attention(self) -> bool:
        """Whether anything happened that the options did not ask for."""
        return bool(self.skipped or self.n_replaced or self.taken_back or self.notes)

    @property
    def leaves_out(self) -> bool:
        """Whether there is more to tell than that every row and column was read."""
        unused = any(not role for _, role in self.columns)
        return bool(self.needs_attention or self.not_rated or self.below_minimum or unused)

    def summary(self) -> str:
        """Return the report as plain text, a sentence per line."""
        graded = self.feedback == Feedback.RATINGS
        read_as = "" if graded else f", a log of {self.feedback}"
        kept = counted(self.kept, "rating" if graded else "like")
        lines = [f"Kept {kept} from {self.ratings_file}{read_as}."]
        if self.earlier:
            lines = [f"Added {self.ratings_file} to the earlier {self.earlier:,}, making {kept}."]
        if self.repeated and not graded:
            lines.append(f"Added up {counted(self.repeated, 'row')} repeating a user and item.")
        if self.titles_file:
            lines.append(f"Titles come from {self.titles_file}.")
        for count, why in (
            (self.n_replaced, "repeating a user and item; the latest rating wins"),
            (
                self.not_rated,
                "marked as not rated" if graded else "that options or weights make no like",
            ),
            (self.taken_back, "whose user returned or disliked the item"),
            (self.counted_before, "that the earlier log held already"),
            (self.below_minimum, "of users or items with too few ratings"),
        ):
            if count:
                lines.append(f"Left out {counted(count, 'row')} {why}.")
        for reason, count in self.skipped.items():
            rows = [row for row in self.examples if row.reason == reason][:3]
            places = [self._place(row) for row in rows] + ["…"] * (count > len(rows))
            lines.append(f"Skipped {counted(count, 'row')}: {reason} ({'; '.join(places)}).")
        lines += [column_roles(self.ratings_file, self.columns)] * bool(self.columns)
        return "\n".join([*lines, *self.facts, *self.notes])

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Any) -> "ReadReport":
        try:
            examples = tuple(
                SkippedRow(str(row["file"]), int(row["line"]), str(row["reason"]), str(row["text"]))
                for row in stored["examples"]
            )
            return cls(
                ratings_file=str(stored["ratings_file"]),
                titles_file=str(stored["titles_file"]),
                kept=int(stored["kept"]),
                repeated=int(stored["repeated"]),
                not_rated=int(stored["not_rated"]),
                below_minimum=int(stored["below_minimum"]),
                skipped={str(reason): int(count) for reason, count in stored["skipped"].items()},
                examples=examples,
                notes=tuple(map(str, stored["notes"])),
                feedback=Feedback(stored.get("feedback", Feedback.RATINGS)),
                facts=tuple(map(str, stored.get("facts", ()))),
                other_files=tuple(map(str, stored.get("other_files", ()))),
                taken_back=int(stored.get("taken_back", 0)),
                earlier=int(stored.get("earlier", 0)),
                counted_before=int(stored.get("counted_before", 0)),
                digests=tuple(map(str, stored.get("digests", ()))),
                layout=dict(stored.get("layout", {})),
                columns=tuple((str(name), str(role)) for name, role in stored.get("columns", ())),
            )
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
            raise DataError("The stored import report is damaged.") from error

    def _place(self, row: SkippedRow) -> str:
        line = f"line {row.line:,}"
        return line if row.file == self.ratings_file else f"{row.file}, {line}"


@dataclass(frozen=True)
class Preview:
    """As much as could be worked out; `problem` says what stands in the way of the rest."""

    options: ReadOptions  # With the guesses filled in, columns as positions; ready to import with.
    problem: str | None = None
    known_layout: bool = False  # Nothing had to be assumed: open it without asking.
    files: tuple[str, ...] = ()  # Choices for `file`.
    sheets: tuple[str, ...] = ()  # Choices for `sheet`.
    columns: tuple[str, ...] = ()  # "Column 1"… where the table has no names.
    roles: tuple[str, ...] = ()  # What each column is read as, or "" where it goes unused.
    rows: tuple[tuple[str, ...], ...] = ()  # The first rows, each as long as `columns`.
    lines: tuple[int, ...] = ()  # Where those rows are in the file.
    scale: Scale | None = None  # From the start of the file only, so not copied into `options`.
    titles_file: str = ""
    titles: tuple[str, ...] = ()  # Some titles as they will be shown, accented ones first.
    feedback: Feedback | None = None  # As the start of the file tells it.
    events: tuple[Event, ...] = ()  # Those in the start of the file, the most common first.
    users_file: str = ""
    guesses: tuple[str, ...] = ()  # What had to be assumed, as sentences.


def column_roles(file: str, columns: Sequence[tuple[str, str]]) -> str:
    used = ", ".join(f"{listed([name])} as {role}" for name, role in columns if role)
    unused = [name for name, role in columns if name and not role]
    return f"From {file}, read {used}." + f" Not used: {listed(unused, 100)}." * bool(unused)


def unmatched_note(entries: tuple[str, ...]) -> str:
    return f"Found no item for {counted(len(entries), 'row')} of the list: {listed(entries)}."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, most: int = 80) -> str:
    """Fit a piece of the user's file into one line of a message."""
    text = "".join(char if char.isprintable() else " " for char in text[: most + 1])
    return text if len(text) <= most else text[: most - 1] + "…"


def listed(names: list[str] | tuple[str, ...], most: int = 8) -> str:
    return ", ".join(
        [f"“{shortened(name)}”" for name in names[:most]] + ["…"] * (len(names) > most)
    )
