"""The style of the placeholder card for an item without a picture, in the window and on the web.

A card has a gradient from `deep` at the bottom, behind its white title, to `bright` at the top. On
it lie a faint backdrop pattern and a motif, both in the `glow` colour. The item's genre limits the
choice of colours and motifs. Items take the remaining choices in turn, in the order of their
titles, so that neighbours such as sequels look different.
"""

import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.topics import decade_of
from recboot_gui.system.paths import RESOURCES

BACKDROP_OPACITY = 0.13

_PALETTES = {  # From the darkest to the lightest: deep, bright and glow.
    "wine": ("#14060b", "#8e1226", "#ffc2b0"),
    "slate": ("#0b0e15", "#46586f", "#ffc857"),
    "forest": ("#06170c", "#256b2a", "#cdf57a"),
    "plum": ("#170a2e", "#5b2a9e", "#e2c2ff"),
    "coal": ("#08080b", "#2a2a33", "#ff8577"),
    "navy": ("#090f38", "#1c4fc8", "#8fecff"),
    "teal": ("#04222a", "#0d7f8c", "#b6fff0"),
    "berry": ("#330a2c", "#9c1f7a", "#ffd0ec"),
    "fire": ("#3a0a0c", "#d2381c", "#ffd866"),
    "clay": ("#2a1608", "#96602c", "#ffe6b8"),
    "amber": ("#562004", "#e07b00", "#fff3b8"),
    "sky": ("#0a3266", "#1c96dc", "#fff08a"),
    "rose": ("#560c2c", "#e8457a", "#ffe6dc"),
    "mint": ("#06362a", "#1ca562", "#f4ffb8"),
    "violet": ("#261466", "#7d5cf0", "#ffe29a"),
}
_ANY = tuple(_PALETTES)
_DARK, _LIGHT = _ANY[:10], _ANY[5:]

# Each row has a genre's spellings, its motifs, the palettes of its items and that of its own tile.
# An item takes the first of its genres in this order, so those that say most about it come first:
# many a comedy is also filed under War, but few war films under Comedy.
_GENRES = (
    ("animation, anime", "kite balloon star sun", _LIGHT, "berry"),
    ("children, children's, family", "balloon kite star sun", _LIGHT, "sky"),
    ("documentary, biography, non-fiction", "camera lens compass", _ANY, "teal"),
    ("sci-fi, science fiction, science-fiction", "planet rocket saucer robot comet", _ANY, "navy"),
    ("horror", "ghost moon skull bat", _DARK, "wine"),
    ("western", "cactus horseshoe sun", _ANY, "clay"),
    ("fantasy", "sparkles castle crown sword", _ANY, "violet"),
    ("musical, music", "note record levels", _LIGHT, "rose"),
    ("crime", "keyhole hat gem target", _DARK, "slate"),
    ("film-noir", "hat keyhole eye", _DARK, "coal"),
    ("action, sport", "bolt flame burst target", _ANY, "fire"),
    ("mystery", "lens keyhole eye", _DARK, "plum"),
    ("thriller", "eye hourglass keyhole", _DARK, "teal"),
    ("comedy, humor, humour", "smile chatter bowtie glass sun", _LIGHT, "amber"),
    ("romance", "heart letter flower", _LIGHT, "rose"),
    ("war, history", "shield flag", _DARK, "forest"),
    ("adventure", "peaks compass sail", _ANY, "mint"),
    ("drama", "umbrella leaf window bird", _ANY, "plum"),
)
# For items of no known genre. Their number is prime, so they meet every colour and backdrop.
_ORNAMENTS = (
    "arches checks petals chevrons dots trefoil bowls steps lozenge overlap zigzag honeycomb "
    "fan meander beads triangles ripples cube halves weave eclipse slashes scallops harlequin "
    "corners frames swirl horizon pennants"
)
_PRIORITY_OF = {
    name: priority for priority, row in enumerate(_GENRES) for name in row[0].split(", ")
}
_UNKNOWN_GENRE = len(_GENRES)
_INITIAL = re.compile(r"(?:(?:the|an?) )?\W*(\w)", re.IGNORECASE)
_STRIDE = 7  # Shares no factor with the number of colours, so each comes once before any repeats.

_title_ranks: WeakKeyDictionary[Catalogue, Ints] = WeakKeyDictionary()


@dataclass(frozen=True)
class CardStyle:
    """The colours, shapes and typeface of one placeholder card."""

    deep: str
    bright: str
    glow: str
    backdrop: str  # A key of `outlines()["backdrops"]`.
    motif: str  # A key of `outlines()["motifs"]`; empty where a topic's `initial` stands in.
    serif: bool


@cache
def outlines() -> dict[str, dict[str, str]]:
    """Return the SVG paths of the "backdrops" and the "motifs", each by name."""
    return tomllib.loads((RESOURCES / "motifs.toml").read_text(encoding="utf-8"))


def style_of(catalogue: Catalogue, item: int) -> CardStyle:
    """Return an item's card style. An item of no known genre gets an abstract ornament."""
    if catalogue not in _title_ranks:
        _title_ranks[catalogue] = np.argsort(sorted(range(len(catalogue.ids)), key=catalogue.name))
    genre = next(iter(leading_genres(catalogue, item)), "")
    return _nth_style(genre, int(_title_ranks[catalogue][item]))


def topic_style(topic: str) -> CardStyle:
    """Return the style of a topic's tile. A known genre has its first motif and a fixed colour."""
    decade, priority = decade_of(topic), _priority(topic)
    number = decade // 10 if decade else crc32(topic.encode(errors="replace"))
    if priority == _UNKNOWN_GENRE:
        return replace(_nth_style(topic, number), motif="")
    _, motifs, _, palette = _GENRES[priority]
    return CardStyle(
        *_PALETTES[palette], _nth_style(topic, number).backdrop, motifs.split()[0], serif=False
    )


def leading_genres(catalogue: Catalogue, item: int) -> list[str]:
    """Return an item's genres, the most specific first, and then its tags.

    The file's own order of genres is kept, unless it is merely alphabetical.
    """
    genres = [genre for genre in catalogue.genres[item] if genre != "IMAX"]
    if genres == sorted(genres, key=str.casefold):
        genres.sort(key=_priority)
    named = {genre.casefold() for genre in genres}
    return genres + [tag for tag in catalogue.tags[item] if tag.casefold() not in named]


def initial(title: str) -> str:
    """Return a title's first letter or digit, skipping an English article and punctuation."""
    found = _INITIAL.match(title)
    return found[1].upper() if found else "?"


def _nth_style(genre: str, number: int) -> CardStyle:
    """Return the style with this number in the cycle of those that a genre allows."""
    priority = _priority(genre)
    motifs, palettes = _GENRES[priority][1:3] if priority < _UNKNOWN_GENRE else (_ORNAMENTS, _ANY)
    backdrops, names = list(outlines()["backdrops"]), motifs.split(" ")
    rounds, colour = divmod(number, len(palettes))
    return CardStyle(
        *_PALETTES[palettes[colour * _STRIDE % len(palettes)]],
        backdrop=backdrops[number % len(backdrops)],
        motif=names[(colour + rounds) % len(names)],
        serif=number % _STRIDE < 2,
    )


def _priority(genre: str) -> int:
    """Return a genre's row in `_GENRES`. Unknown genres sort last."""
    return _PRIORITY_OF.get(genre.casefold(), _UNKNOWN_GENRE)
