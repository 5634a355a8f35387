"""The weights of a log's events, such as views and purchases, and the words for yes and no."""

from collections import Counter

import numpy as np
import pyarrow.compute as pc

from recboot_gui.core import limits
from recboot_gui.core.arrays import Floats
from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.cells import Column, Texts, as_text, mixed, stored_numbers
from recboot_gui.data.reading.names import plain_name
from recboot_gui.data.reading.options import ReadOptions, named
from recboot_gui.data.reading.report import Event, listed

_USUAL_WEIGHTS = {
    0.0: "removefromcart remove removed dislike disliked unlike skip skipped return returned "
    "refund refunded cancel cancelled impression",
    1.0: "view viewed pageview pv detail productview viewitem click clicked play played listen "
    "watch watched read open visit 浏览 点击",
    3.0: "cart addtocart addedtocart addcart basket addtobasket wishlist addtowishlist fav "
    "favorite favourite like liked save saved bookmark share follow checkout 收藏 加购",
    5.0: "purchase purchased buy bought order ordered transaction sale 购买",
}
_WEIGHT_OF = {name: weight for weight, names in _USUAL_WEIGHTS.items() for name in names.split()}
_UNKNOWN_WEIGHT = 1.0
YES, NO = ("1", "1.0", "true", "yes", "y"), ("0", "0.0", "false", "no", "n")


def is_event(text: str) -> bool:
    return plain_name(text) in _WEIGHT_OF


def yes_and_no_as_digits(column: Column) -> Column:
    """Turn the words for yes and no into 1 and 0."""
    texts = as_text(column)
    lower = pc.utf8_lower(texts)
    for words in (YES, NO):
        texts = pc.if_else(pc.is_in(lower, pc.cast(list(words), "string")), words[0], texts)
    return mixed(texts, stored_numbers(column))


class EventWeigher:
    """Weighs events by name, whatever their case, and counts them."""

    def __init__(self, options: ReadOptions) -> None:
        self._given = options.event_weights or {}
        self._weights = _WEIGHT_OF | {_key(name): own for name, own in self._given.items()}
        self._names: dict[str, str] = {}  # The first spelling of each.
        self._rows: Counter[str] = Counter()

    def weigh(self, texts: Texts) -> Floats:
        coded = texts.dictionary_encode()
        codes = coded.indices.to_numpy()
        names = coded.dictionary[: 10 * limits.MAX_EVENTS].to_pylist()
        for name, rows in zip(names, np.bincount(codes).tolist(), strict=False):
            self._rows[self._names.setdefault(_key(name), name)] += rows
        if len(self._names) > limits.MAX_EVENTS or len(names) < len(coded.dictionary):
            raise DataError(
                f"There are over {limits.MAX_EVENTS} kinds of event, the most that RecBoot reads: "
                f"{listed(names, 3)}. Check {named('rating')} and {named('feedback')}."
            )
        weights: Floats = np.array([self._weight(name) for name in names], float)[codes]
        return weights

    def events(self) -> tuple[Event, ...]:
        return tuple(
            Event(name, rows, self._weight(name)) for name, rows in self._rows.most_common()
        )

    def notes(self) -> list[str]:
        notes, advice = [], f"Set {named('event_weights')}."
        if unknown := [name for name in self._rows if _key(name) not in self._weights]:
            notes.append(f"Unknown events weigh {_UNKNOWN_WEIGHT:g}: {listed(unknown)}. {advice}")
        given = set(map(_key, self._given))
        if dropped := [n for n in self._rows if not self._weight(n) and _key(n) not in given]:
            notes.append(f"Left out events that show no liking: {listed(dropped)}. {advice}")
        if absent := [name for name in self._given if _key(name) not in self._names]:
            notes.append(f"No event is called {listed(absent)}, only {listed(list(self._rows))}.")
        return notes

    def _weight(self, name: str) -> float:
        return self._weights.get(_key(name), _UNKNOWN_WEIGHT)


def _key(name: str) -> str:
    """Make "add-to-cart" and "Add_To_Cart" one event, but keep "+1" and "-1" apart."""
    return plain_name(name) if name[:1].isalpha() and "(" not in name else name.strip()
