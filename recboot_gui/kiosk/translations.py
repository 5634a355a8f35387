"""The kiosk's translations, read without Qt."""

from functools import cache
from xml.etree import ElementTree

from recboot_gui.system.paths import RESOURCES


@cache
def messages(language: str) -> dict[str, list[tuple[str, str]]]:
    """Return the "sentences" and the "names", each as English with its translation.

    The web page's own sentences are in the file's context "Web".
    """
    found: dict[str, list[tuple[str, str]]] = {"sentences": [], "names": []}
    if language != "en":
        file = RESOURCES / "translations" / f"kiosk_{language}.ts"
        for context in ElementTree.parse(file).iter("context"):
            found["names" if context.findtext("name") == "Names" else "sentences"] += [
                (each.findtext("source", ""), each.findtext("translation", ""))
                for each in context.iter("message")
            ]
    return found
