"""The weights of a log's events, such as views and purchases, and the words for yes and no."""

from collections import Counter
from itertools import product
from typing import TypeVar

import numpy as np
import pyarrow.compute as pc

from recboot_gui.core import limits
from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.cells import Column, Texts, as_text, marked_by, mixed, stored_numbers
from recboot_gui.data.reading.names import plain_name
from recboot_gui.data.reading.options import ReadOptions, named
from recboot_gui.data.reading.report import Event, listed, shortened

T = TypeVar("T")

_USUAL_WEIGHTS = {
    0.0: "skip skipped failed impression viewitemlist viewpromotion",
    1.0: "view viewed pageview pv detail productview viewitem selectitem viewcart click clicked "
    "play played listen watch watched read open visit 浏览 点击",
    3.0: "cart addtocart addedtocart addcart basket addtobasket wishlist addtowishlist fav "
    "favorite favourite like liked star save saved bookmark share follow checkout begincheckout "
    "added addedtowishlist checkoutstarted addshippinginfo addpaymentinfo 收藏 加购",
    5.0: "purchase purchased buy bought order ordered transaction sale payment 购买",
}
# Each of these takes back the event that it is listed under. A dislike takes back everything.
_REVERSALS = {
    "cart": "removefromcart removedfromcart removecart removefrombasket remove removed",
    "like": "unlike unliked unfavorite unfavourite unstar unsave unfollow removefromwishlist",
    "purchase": "return returned refund refunded cancel cancelled canceled cancellation "
    "chargeback 退货 退款",
    "": "dislike disliked thumbsdown downvote notinterested",
}


def _by_name(table: dict[T, str]) -> dict[str, T]:
    """Turn a table around, and add spellings such as "Order Refunded" and "purchase_completed"."""
    plain = {name: value for value, names in table.items() for name in names.split()}
    subjects, endings = ("", "order", "product", "item"), ("completed", "placed", "issued")
    return {
        subject + name + ending: value
        for name, value in plain.items()
        for subject, ending in product(subjects, subjects + endings)
    } | plain


_REVERSED_BY = _by_name(_REVERSALS)
_WEIGHT_OF = _by_name(_USUAL_WEIGHTS) | dict.fromkeys(_REVERSED_BY, 0.0)
_RATING_EVENTS = ("rating", "rate", "rated", "review", "reviewed")
_UNKNOWN_WEIGHT = 1.0
DISLIKE = -(2.0**100)  # As a weight: more than any pair's events add up to.
YES, NO = ("1", "1.0", "true", "yes", "y"), ("0", "0.0", "false", "no", "n")


def is_event(text: str) -> bool:
    return plain_name(text) in _WEIGHT_OF


def is_reversal(text: str) -> bool:
    return plain_name(text) in _REVERSED_BY


def is_rating_event(text: str) -> bool:
    return plain_name(text) in _RATING_EVENTS


def rating_events(texts: Texts) -> Bools:
    return marked_by(texts, lambda own: np.fromiter(map(is_rating_event, own.to_pylist()), bool))


def yes_and_no_as_digits(column: Column) -> Column:
    """Turn the words for yes and no into 1 and 0."""
    texts = as_text(column)
    lower = pc.utf8_lower(texts)
    for words in (YES, NO):
        texts = pc.if_else(pc.is_in(lower, pc.cast(list(words), "string")), words[0], texts)
    return mixed(texts, stored_numbers(column))


class EventWeigher:
    """Weighs events by name, whatever their case, and counts them."""

    def __init__(self, options: ReadOptions, with_values: bool = False) -> None:
        """`with_values`, an event such as "rate" is a like, unless its value is low."""
        self._given = options.event_weights or {}
        self._given_keys = {_key(name): own for name, own in self._given.items()}
        rating = dict.fromkeys(_RATING_EVENTS if with_values else (), _WEIGHT_OF["like"])
        self._weights = _WEIGHT_OF | rating | self._given_keys
        self._names: dict[str, str] = {}  # The first spelling of each.
        self._rows: Counter[str] = Counter()

    def weigh(self, texts: Texts) -> Floats:
        """An event that takes back another gets the negative of that one's weight."""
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
        weights: Floats = np.array([self._signed_weight(name) for name in names], float)[codes]
        return weights

    def described(self) -> list[str]:
        """Say, for the report, what the events weigh and which take others back."""
        reversals = [name for name in self._rows if self._signed_weight(name) < 0]
        own = (each for each in self.events() if each.name not in reversals)
        weights = ", ".join(f"{shortened(each.name)} {each.weight:g}" for each in own)
        facts = [f"The events weigh: {weights}."] * bool(weights)
        return facts + [f"These take back earlier events: {listed(reversals)}."] * bool(reversals)

    def weight_of_kind(self, event: str) -> float:
        """Return the weight of a known event, or what the options give to one of its kind."""
        usual = _WEIGHT_OF[event]
        alike = (own for key, own in self._given_keys.items() if _WEIGHT_OF.get(key) == usual)
        return self._given_keys.get(event, next(alike, usual))

    def events(self) -> tuple[Event, ...]:
        return tuple(
            Event(name, rows, self._weight(name)) for name, rows in self._rows.most_common()
        )

    def notes(self) -> list[str]:
        notes, advice = [], f"Set {named('event_weights')}."
        if unknown := [name for name in self._rows if _key(name) not in self._weights]:
            notes.append(f"Unknown events weigh {_UNKNOWN_WEIGHT:g}: {listed(unknown)}. {advice}")
        weightless = (name for name in self._rows if not self._signed_weight(name))
        if dropped := [name for name in weightless if _key(name) not in self._given_keys]:
            notes.append(f"Left out events that show no liking: {listed(dropped)}. {advice}")
        if absent := [name for name in self._given if _key(name) not in self._names]:
            notes.append(f"No event is called {listed(absent)}, only {listed(list(self._rows))}.")
        return notes

    def _signed_weight(self, name: str) -> float:
        if _key(name) not in _REVERSED_BY or self._weight(name):
            return self._weight(name)
        return -self.weight_of_kind(event) if (event := _REVERSED_BY[_key(name)]) else DISLIKE

    def _weight(self, name: str) -> float:
        return self._weights.get(_key(name), _UNKNOWN_WEIGHT)


def _key(name: str) -> str:
    """Make "add-to-cart" and "Add_To_Cart" one event, but keep "+1" and "-1" apart."""
    return plain_name(name) if name[:1].isalpha() and "(" not in name else name.strip()
