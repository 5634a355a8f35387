"""The kinds of item that RecBoot has words for."""

import re

from recboot_gui.kiosk.settings import KioskSettings

VERBS = {  # As in "Haven't seen it".
    "film": "seen",
    "movie": "seen",
    "book": "read",
    "novel": "read",
    "game": "played",
    "album": "heard",
    "song": "heard",
}


def kiosk_named_after(*names: str) -> KioskSettings:
    """Return the default settings, worded for the first kind of item in names like books.csv."""
    usual = KioskSettings()
    words = (word.removesuffix("s") for word in re.findall("[a-z]+", " ".join(names).casefold()))
    noun = next((word for word in words if word in VERBS), usual.noun)
    return usual if VERBS[noun] == usual.verb else KioskSettings(noun=noun, verb=VERBS[noun])
