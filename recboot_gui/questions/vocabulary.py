"""The words for answers, which depend on the kind of item and of feedback."""

from collections.abc import Iterable
from dataclasses import dataclass

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Answer
from recboot_gui.questions.nouns import Nouns, shown_title


@dataclass(frozen=True, eq=False)
class Vocabulary:
    catalogue: Catalogue
    nouns: Nouns
    graded: bool  # Ratings, not a log.

    @property
    def knew(self) -> str:
        return "knew" if self.graded else "picked"

    def name(self, item: int) -> str:
        """Return a title as visitors see it, without its year or other names."""
        return shown_title(self.catalogue, item)

    def answer(self, answer: Answer | int) -> str:
        """Return "Like", "Haven't read" or "Not picked"."""
        if self.graded:
            return ("Like", "Dislike", f"Haven't {self.nouns.verb}")[answer]
        return ("Picked", "Disliked", "Not picked")[answer]

    def said(self, answers: Iterable[tuple[str, int]]) -> str:
        """Put titles with their answers into words: "liked Alien, Scream; haven't seen Heat".

        Beside the three answers, 3 stands for either a like or a dislike.
        """
        verbs = ("liked", "disliked", f"haven't {self.nouns.verb}", "knew")
        verbs = verbs if self.graded else ("picked", "disliked", "didn't pick", "picked")
        titles: dict[int, list[str]] = {}
        for title, answer in answers:
            titles.setdefault(answer, []).append(title)
        order = sorted(titles, key=lambda each: (each == Answer.UNKNOWN, each))
        return "; ".join(f"{verbs[each]} {', '.join(titles[each])}" for each in order)
