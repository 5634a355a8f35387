"""The kinds of item that RecBoot has words for."""

import re

from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.questions.nouns import VERBS


def kiosk_named_after(*names: str) -> KioskSettings:
    """Return the default settings, worded for the first kind of item in names like books.csv."""
    words = (word.removesuffix("s") for word in re.findall("[a-z]+", " ".join(names).casefold()))
    return KioskSettings(
        noun=next((word for word in words if word in VERBS and word != "item"), "")
    )
