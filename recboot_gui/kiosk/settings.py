"""The kiosk's settings that are saved with a project or an exported model.

They hold no path and nothing specific to one computer. See ui/interview/local_settings.py for
those.
"""

from dataclasses import dataclass

from recboot_gui.core.settings import Checked, setting
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.questions.nouns import Nouns, nouns_for

LANGUAGES = {"en": "English", "zh_CN": "中文"}
MOST_CARDS = 12  # On one screen. A longer page takes several.


@dataclass(frozen=True)
class KioskSettings(Checked):
    title: str = setting(
        "Find your next favourite", "Title", "The welcome screen's heading.", low=1, longest=80
    )
    noun: str = setting(
        "", "One item is a", "Such as film or book. Empty follows the catalogue.", longest=24
    )
    idle_seconds: int = setting(
        60,
        "Idle seconds",
        "After this long without a touch or a key, the kiosk starts over. 0 is never.",
        high=3600,
    )
    plural: str = setting("", "Several are", "Empty is the noun with an s.", longest=24)
    verb: str = setting(
        "", "“Haven't … it”", "Such as seen or read. Empty follows the noun.", longest=24
    )
    page_size: int = setting(
        5,
        "Titles on screen",
        "How many of an ensemble's questions show at once. A model's own pages are kept whole.",
        low=1,
        high=MOST_CARDS,
    )
    most_questions: int = setting(
        60,
        "Titles at most",
        "The results come after this many at the latest. Visitors can ask for more.",
        low=1,
        high=1000,
    )
    language: str = setting(
        "en", "Language", "Each visit begins in it. Visitors can switch.", choices=LANGUAGES
    )
    ask_topics: bool = setting(
        True, "Opening screen", "Ask “What do you enjoy?” before the first page."
    )

    def nouns(self, catalogue: Catalogue) -> Nouns:
        """Return the words for this catalogue's items, with any that these settings override."""
        return nouns_for(self.noun or catalogue.kind, self.plural, self.verb)

    @classmethod
    def named(cls, name: str) -> str:
        return f"The kiosk's {name}"
