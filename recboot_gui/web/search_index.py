"""What browser/offline/search.js needs besides the items' titles, years and creators."""

from typing import Any

import numpy as np

from recboot_gui.data import search
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.search import translated_topics


def search_index(prepared: PreparedModel) -> dict[str, Any]:
    """Return the rules of spelling, and the terms and items of each topic that can be found.

    Items are given as the gaps between their indices, which have fewer digits.
    """
    topics = [
        {"terms": sorted(topic.terms), "gaps": np.diff(items, prepend=0)}
        for topic in translated_topics(prepared.model.visible_catalogue)
        if len(items := topic.items[prepared.searchable[topic.items]])
    ]
    return {
        "letters": search.LETTERS,
        "symbols": search.SYMBOLS,
        "numerals": list(search.NUMERALS.items()),
        "stopWords": search.STOP_WORDS,
        "shortestInfix": search.SHORTEST_INFIX,
        "shortestTypo": search.SHORTEST_TYPO,
        "mostWords": search.MOST_WORDS,
        "topics": topics,
    }
