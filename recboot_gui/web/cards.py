"""Items as the server and the page describe them."""

from dataclasses import asdict
from typing import Any

from recboot_gui.data.catalogue import NO_YEAR, Catalogue
from recboot_gui.data.relations import volume_of
from recboot_gui.kiosk import card_style
from recboot_gui.questions.nouns import shown_title

_GENRES_SHOWN = 2


def described(catalogue: Catalogue, item: int, picture: str | None) -> dict[str, Any]:
    """Return the fields of `messages.Item`. `picture` is the address of the item's picture."""
    year, volume = int(catalogue.years[item]), volume_of(catalogue.titles[item])
    return {
        "id": catalogue.ids[item],
        "title": catalogue.name(item),
        "year": None if year == NO_YEAR else year,
        "creator": catalogue.creators[item],
        "genres": catalogue.genres[item],
        "url": catalogue.urls[item] or None,
        "card": {
            "title": shown_title(catalogue, item) if catalogue.titles[item] else "",
            "year": catalogue.year_label(item),
            "volume": volume[1] if volume else "",
            "genres": card_style.leading_genres(catalogue, item)[:_GENRES_SHOWN],
            "look": asdict(card_style.style_of(catalogue, item)),
            "picture": picture,
        },
    }
