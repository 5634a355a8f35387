"""What the kiosk says about items, in the words of its settings."""

import re
from dataclasses import dataclass

from recboot_gui.data.catalogue import NO_YEAR, Catalogue
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.listing import Pick
from recboot_gui.kiosk.settings import KioskSettings

_GENRES_NAMED = 3
_BRACKETS = re.compile(r"( \([^()]*\))+")


@dataclass(frozen=True)
class Wording:
    settings: KioskSettings
    catalogue: Catalogue

    @property
    def nouns(self) -> str:
        return self.settings.plural or f"{self.settings.noun}s"

    def answer(self, answer: Answer, short: bool = False) -> str:
        it = "" if short else " it"
        return (f"Liked{it}", "Not for me", f"Haven't {self.settings.verb}{it}")[answer]

    def reason(self, pick: Pick, short: bool = False) -> str:
        """Name the answer that lifted a pick most. If none did, claim nothing personal."""
        if not isinstance(pick.because, int):
            return "Based on everyone's ratings"
        item, answer = pick.because, Answer.LIKE
        did = ("liked", "didn't like", f"haven't {self.settings.verb}")[answer]
        return f"{'You' if short else 'Because you'} {did} {self.title(item)}"

    def title(self, item: int) -> str:
        """Return the name without its closing brackets: "Seven", not "Seven (a.k.a. Se7en)"."""
        name = self.catalogue.name(item)
        start = name.find(" (")
        main = name[:start]
        # In "Birdman or (The Unexpected Virtue of Ignorance)" the brackets belong to the title.
        has_aside = start > 0 and not main.casefold().endswith(" or")
        return main if has_aside and _BRACKETS.fullmatch(name, start) else name

    def aside(self, item: int) -> str:
        """Return what `title` leaves out."""
        return self.catalogue.name(item).removeprefix(self.title(item)).strip()

    def details(self, item: int) -> str:
        """Return "1982 · Sci-Fi, Thriller", or as much of it as is known."""
        genres = ", ".join(self.catalogue.genres[item][:_GENRES_NAMED])
        return " · ".join(filter(None, (self.year(item), genres)))

    def year(self, item: int) -> str:
        year = int(self.catalogue.years[item])
        return "" if year == NO_YEAR else str(year).replace("-", "−")
