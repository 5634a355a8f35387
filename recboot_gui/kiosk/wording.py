"""What the kiosk says, in a visitor's language and the catalogue's words.

Messages are in resources/translations, a Qt file for each language but English. Its context
"Kiosk" holds sentences, with {name} placeholders. "Names" holds genres, nouns and the like, in
lower case; a name that it lacks is shown as the data spells it.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.relations import volume_of
from recboot_gui.data.topics import decade_of
from recboot_gui.interview.reasons import Pick
from recboot_gui.kiosk.card_style import leading_genres
from recboot_gui.kiosk.marks import Mark
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.kiosk.visit import Visit
from recboot_gui.questions.evidence import Choice
from recboot_gui.questions.nouns import shown_title

Translate = Callable[[str, str], str]  # From a context and English to a translation, or to "".


def phrase(english: str) -> str:
    """Mark a message that `Wording.say` gets later, so that the translations' test finds it."""
    return english


_WORD_BREAK = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])")
_GENDERS = {"F": "Female", "M": "Male"}
_MARKS = {
    Mark.LOVED: phrase("Loved"),
    Mark.LIKED: phrase("Liked"),
    Mark.DISLIKED: phrase("Not for me"),
    None: phrase("Haven't {verb}"),
}
_WITHOUT_CAUSE = {  # By whether the visitor has shown a taste, and whether the item is popular.
    (True, True): phrase("Popular with people like you"),
    (True, False): phrase("Suits your answers"),
    (False, True): phrase("Popular with everyone"),
    (False, False): phrase("Worth a look"),
}


@dataclass(frozen=True)
class Wording:
    """Produces the kiosk's texts for one catalogue, in the language of `translate`."""

    settings: KioskSettings
    catalogue: Catalogue
    translate: Translate = lambda context, english: ""

    def say(self, english: str, **values: object) -> str:
        """Translate a message and fill in its placeholders from `values`.

        Any message may also use {items} and {verb}, such as "books" and "read".
        """
        nouns = self.settings.nouns(self.catalogue)
        template = self.translate("Kiosk", english) or english
        return template.format(items=self.name(nouns.many), verb=self.name(nouns.verb), **values)

    def name(self, name: str) -> str:
        """Translate a genre, noun or attribute, or return it as it is if it has no translation."""
        return self.translate("Names", name.casefold()) or name

    def topic(self, topic: str) -> str:
        decade = decade_of(topic)
        return self.say("{decade}s", decade=decade) if decade else self.name(topic)

    def topics(self, topics: Sequence[str]) -> str:
        return self.say(", ").join(map(self.topic, topics))

    def attribute(self, name: str) -> str:
        """Return the text for an attribute's name: "Loyalty tier" for `loyalty_tier`."""
        return self.name(_spaced(name))

    def value(self, attribute: str, value: str) -> str:
        """Return the text for an attribute's value. Genders "F" and "M" are spelled out."""
        is_gender = attribute.casefold() in ("gender", "sex")
        return self.name(_GENDERS.get(value.upper(), value) if is_gender else _spaced(value))

    def mark(self, mark: Mark | None) -> str:
        return self.say(_MARKS[mark])

    def chosen(self, chosen: bool) -> str:
        return self.say("Chosen") if chosen else self.say("Not chosen")

    def reason(self, pick: Pick, visit: Visit) -> str:
        """Return why an item is recommended: the liked item or the topic that raised it.

        Without one, it says no more than is known. Only an item that many know is called popular,
        and only a visitor who has shown a taste is told that it fits.
        """
        if isinstance(pick.because, str):
            return self.say("You chose {topic}", topic=self.topic(pick.because))
        if pick.because is not None:
            loved = visit.marks.get(pick.because) is Mark.LOVED
            english = phrase("You loved {title}") if loved else phrase("You liked {title}")
            return self.say(english, title=self.title(pick.because))
        if pick.item in self.catalogue.new_items:
            return self.say("New in the catalogue")
        return self.say(_WITHOUT_CAUSE[visit.has_taste, pick.item in visit.prepared.popular])

    def summary(self, visit: Visit) -> str:
        """Return what the visitor's answers did for their list, and what they can do next."""
        if not visit.has_taste:
            return self.say("We don't know your taste yet. Search for one you love.")
        if count := visit.brought_in:
            effect = self.say("Your answers brought in {count} of these.", count=count)
        else:
            effect = self.say("Your answers have brought in nothing new yet.")
        return f"{effect} {self.say('Already {verb} one? Tap it.')}"

    def group(self, choices: Sequence[Choice]) -> str:
        """Name a branch of the opening screen by the choices that set it apart."""
        names = (self.topic(c) if isinstance(c, str) else self.value(*c) for c in choices)
        return self.say(", ").join(names)

    def title(self, item: int) -> str:
        catalogue = self.catalogue
        name = catalogue.titles[item]
        return (
            shown_title(catalogue, item) if name else self.say("Item {id}", id=catalogue.ids[item])
        )

    def volume(self, item: int) -> str:
        """Return "Vol. 3" for an item of a numbered series, and otherwise nothing."""
        found = volume_of(self.catalogue.titles[item])
        return self.say("Vol. {number}", number=found[1]) if found else ""

    def details(self, item: int, genres: int = 2) -> str:
        """Return "Vol. 2 · 1982 · Sci-Fi, Thriller", as far as known. Tags stand in for genres."""
        genres = min(genres, len(self.catalogue.genres[item]) or genres)
        named = self.topics(leading_genres(self.catalogue, item)[:genres])
        return " · ".join(filter(None, (self.volume(item), self.catalogue.year_label(item), named)))


def _spaced(name: str) -> str:
    """Turn a column's name or a code into words, with a capital first."""
    first, *others = _WORD_BREAK.sub(" ", name).split() or [name]
    rest = (word.lower() if word.istitle() and f" {word}" not in name else word for word in others)
    return " ".join((first[:1].upper() + first[1:], *rest))
