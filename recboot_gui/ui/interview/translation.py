"""Loading the translations of the visitors' screens.

No QTranslator is installed in the application, so the presenter's window stays in English.
"""

from functools import cache

from PySide6.QtCore import QTranslator
from PySide6.QtGui import QFontDatabase

from recboot_gui.kiosk.settings import LANGUAGES
from recboot_gui.kiosk.wording import Translate
from recboot_gui.system.paths import RESOURCES

_SCRIPTS = {"zh_CN": QFontDatabase.WritingSystem.SimplifiedChinese}


@cache
def translator(language: str) -> Translate:
    """Return the function that looks messages up in a language's compiled .qm file."""
    messages = QTranslator()
    if language != "en":
        messages.load(str(RESOURCES / "translations" / f"kiosk_{language}.qm"))
    return cache(lambda context, english: messages.translate(context, english) or "")


@cache
def displayable_languages() -> tuple[str, ...]:
    """Return the codes of the languages for which this computer has a font."""
    scripts = QFontDatabase.writingSystems()
    return tuple(code for code in LANGUAGES if code not in _SCRIPTS or _SCRIPTS[code] in scripts)
