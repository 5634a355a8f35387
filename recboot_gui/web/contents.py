"""What the page's screens need to know, exported or served. browser/types.d.ts describes it."""

import tomllib
from collections.abc import Callable
from typing import Any

from recboot_gui.data.topics import decade_of
from recboot_gui.kiosk import card_style
from recboot_gui.kiosk.marks import marks_for
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import LANGUAGES, KioskSettings
from recboot_gui.kiosk.translations import messages
from recboot_gui.kiosk.version import version_of
from recboot_gui.kiosk.visit import FEWEST_MORE_QUESTIONS, screen_size
from recboot_gui.kiosk.wording import Wording
from recboot_gui.system.paths import RESOURCES
from recboot_gui.web.limits import MAX_ANSWERS

_FAN = 5


def contents_of(
    prepared: PreparedModel, kiosk: KioskSettings, describe: Callable[[int], dict[str, Any]]
) -> dict[str, Any]:
    """`describe` gives an item as `messages.Item`. No part of the model is in the result."""
    model = prepared.model
    catalogue, predictor = model.visible_catalogue, model.predictor
    nouns, wording = kiosk.nouns(catalogue), Wording(kiosk, catalogue)
    icons = tomllib.loads((RESOURCES / "icons.toml").read_text(encoding="utf-8"))
    by_colour: dict[str, int] = {}  # The best of each colour, so that neighbours differ.
    for item in prepared.favourites:
        by_colour.setdefault(card_style.style_of(catalogue, item).bright, item)
    return {
        "version": version_of(model),
        "title": kiosk.title,
        "language": kiosk.language,
        "languages": {code: {"name": name, **messages(code)} for code, name in LANGUAGES.items()},
        "nouns": {"items": nouns.many, "verb": nouns.verb},
        "marks": [mark.name.lower() for mark in marks_for(model)],
        "scale": model.scale if predictor.has_ratings else None,
        "ratings": model.scale.mark_ratings if predictor.has_ratings else None,
        "outlines": card_style.outlines() | {"icons": icons},
        "backdropOpacity": card_style.BACKDROP_OPACITY,
        "topics": [
            {"name": topic, "decade": decade_of(topic), "look": card_style.topic_style(topic)}
            for topic in prepared.topics
        ],
        "askTopics": kiosk.ask_topics and prepared.asks_topics,
        "topicsFilter": not predictor.topics,
        "attributes": [
            {
                "name": name,
                "label": wording.attribute(name),
                "values": [{"name": own, "label": wording.value(name, own)} for own in values],
            }
            for name, values in predictor.attributes.items()
        ],
        "fan": list(map(describe, list(by_colour.values())[:_FAN])),
        "everyone": list(map(describe, prepared.for_everyone)),
        "distinctiveness": prepared.distinctiveness,
        "screenSize": screen_size(prepared, kiosk),
        "mostQuestions": kiosk.most_questions,
        "fewestMoreQuestions": FEWEST_MORE_QUESTIONS,
        "mostAnswers": MAX_ANSWERS,
        "visits": None,  # A server that hears of them says so here.
    }
