"""How the kiosk presents an interview. These travel with a project or an exported model.

So they hold no path and nothing about one computer: see ui/interview/presenter.py for those.
"""

from dataclasses import dataclass

from recboot_gui.core.errors import SettingError
from recboot_gui.core.settings import Spec
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.questions.nouns import Nouns, nouns_for

LONGEST_TEXT = {"title": 80, "noun": 24, "plural": 24, "verb": 24}
NUMBERS = {
    "idle_seconds": Spec(
        "Start over after",
        "With no touch or key for this long, the welcome screen returns. 0 is never.",
        kind=int,
        high=3600,
    ),
    "page_size": Spec(
        "Questions on screen",
        "How many of an ensemble's questions show at once. One tree always asks one at a time.",
        kind=int,
        low=1,
        high=6,
    ),
    "most_questions": Spec(
        "Results after at most",
        "A large ensemble has hundreds of questions. Visitors can still ask for more.",
        kind=int,
        low=1,
        high=1000,
    ),
}


@dataclass(frozen=True)
class KioskSettings:
    title: str = "Find your next favourite"
    noun: str = "film"
    idle_seconds: int = 60
    plural: str = ""  # Empty for the noun with an s.
    verb: str = "seen"  # As in "Haven't seen it".
    page_size: int = 5
    most_questions: int = 60

    def __post_init__(self) -> None:
        for name, longest in LONGEST_TEXT.items():
            object.__setattr__(self, name, _one_line(name, getattr(self, name), longest))
        for name, spec in NUMBERS.items():
            object.__setattr__(self, name, spec.checked(name, getattr(self, name)))

    def nouns(self, catalogue: Catalogue) -> Nouns:
        return nouns_for(self.noun, self.plural, self.verb)


def _one_line(name: str, value: object, longest: int) -> str:
    if not isinstance(value, str):
        raise SettingError(f"The kiosk's {name} must be text, not {type(value).__name__}.")
    words = " ".join(value.split())
    if not words and name != "plural":
        raise SettingError(f"The kiosk's {name} cannot be empty.")
    if len(words) > longest:
        raise SettingError(f"The kiosk's {name} may have {longest} characters, not {len(words)}.")
    return words
