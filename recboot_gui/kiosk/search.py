"""What visitors find items by: the titles and topics that the cards show, in every language."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.search import SearchIndex, Topic
from recboot_gui.data.topics import decade_of
from recboot_gui.kiosk.settings import LANGUAGES
from recboot_gui.kiosk.translations import messages
from recboot_gui.questions.nouns import shown_title

_DECADE = "{decade}s"

_indexes: WeakKeyDictionary[Catalogue, SearchIndex] = WeakKeyDictionary()


def index_of(catalogue: Catalogue) -> SearchIndex:
    """Return a catalogue's index. It is slow to build, and the edits of a model share it."""
    if catalogue not in _indexes:
        entries = [
            entry._replace(titles=(*entry.titles, shown_title(catalogue, item)))
            for item, entry in enumerate(catalogue.search_entries())
        ]
        _indexes[catalogue] = SearchIndex(entries, translated_topics(catalogue))
    return _indexes[catalogue]


def translated_topics(catalogue: Catalogue) -> list[Topic]:
    """Return every genre, tag and decade under all its names."""
    return [
        Topic([*names, *_other_names(names[0])], items)
        for names, items in catalogue.search_topics()
    ]


def _other_names(topic: str) -> Iterator[str]:
    decade, name = decade_of(topic), topic.casefold()
    for language in LANGUAGES:
        if decade:
            template = dict(messages(language)["sentences"]).get(_DECADE) or _DECADE
            yield template.format(decade=decade)
            if 1930 <= decade < 2030:  # "80s" is not the 1880s.
                yield template.format(decade=str(decade)[2:])
        else:
            pairs = messages(language)["names"]
            for translation in (own for english, own in pairs if english == name and own):
                yield translation
                # Names with one translation are synonyms, such as Sci-Fi and science fiction.
                yield from (english for english, own in pairs if own == translation)
