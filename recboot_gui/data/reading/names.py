"""What people call the columns of rating and title tables."""

import re
import unicodedata

_USERS = "user customer cust reviewer member person rater viewer reader respondent participant"
_ITEMS = "item movie film book product anime game song show joke business recipe"


def _with(words: str, endings: str) -> str:
    return " ".join(word + ending for word in words.split() for ending in endings.split())


# For each role, groups of names from the most to the least telling.
_NAMES = {
    "user": [_with(_USERS, "id idx no") + " uid", f"{_USERS} users", _with(_USERS, "name")],
    "item": [_with(_ITEMS, "id idx no") + " iid mid isbn asin", f"{_ITEMS} items movies"],
    "rating": [
        "rating",
        _with(f"{_ITEMS} user my your star", "rating") + " ratings",
        "score stars overall rate grade",
    ],
    "time": [
        "timestamp unixtimestamp unixtime unixreviewtime ratedat daterated ratingdate tstamp ts",
        "datetime createdat reviewtime reviewdate",
        "date",
        "time",
    ],
    "title": ["title", _with(_ITEMS, "title name")],
    "year": [
        "year releaseyear originalpublicationyear yearofpublication yearofrelease",
        "releasedate",
    ],
    "genres": ["genres genre", "class categories category"],
}
_RANKS = {
    name: (role, rank)
    for role, groups in _NAMES.items()
    for rank, group in enumerate(groups)
    for name in group.split()
}
_DECORATION = re.compile(r":(token|float)(_seq)?$|\([^()]*\)$|\[[^][]*\]$")


def plain_name(name: str) -> str:
    """Reduce "User-ID", "user_id:token" and "Rating (1-5)" to "userid" and "rating"."""
    name = unicodedata.normalize("NFKC", name[:100]).casefold().strip()
    return "".join(filter(str.isalnum, _DECORATION.sub("", name)))


def role_of(name: str) -> str | None:
    return _RANKS.get(plain_name(name), (None,))[0]


def roles_named(names: list[str]) -> dict[str, list[int]]:
    """Return, for each role that is named, the columns with the most telling name for it."""
    found: dict[str, dict[int, list[int]]] = {}
    for column, name in enumerate(names):
        if known := _RANKS.get(plain_name(name)):
            found.setdefault(known[0], {}).setdefault(known[1], []).append(column)
    return {role: ranks[min(ranks)] for role, ranks in found.items()}
