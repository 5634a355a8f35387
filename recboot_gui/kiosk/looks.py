"""How an item's card looks when it has no picture. The window and the web page both draw this.

A card shades from `deep` at the bottom, under its white title, to `bright` at the top. There the
backdrop lies faintly behind the motif, both in `glow`. The genre narrows the choice of each part
and the id picks among what is left, so that neighbours of one genre still differ.
"""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256

from recboot_gui.data.catalogue import Catalogue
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

# Spellings, motifs, the colours of items, and that of the genre's own tile. Those that say most
# about a title come first: many a comedy is also filed under War, but few war films under Comedy.
_GENRES = (
    ("animation, anime", "kite balloon star sun", _LIGHT, "berry"),
    ("children, children's, family", "balloon kite star sun", _LIGHT, "sky"),
    ("documentary, biography, non-fiction", "camera lens compass", _ANY, "teal"),
    ("sci-fi, science fiction, science-fiction", "planet rocket saucer robot chip", _ANY, "navy"),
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
_PLACE_OF = {name: place for place, row in enumerate(_GENRES) for name in row[0].split(", ")}
_LAST = len(_GENRES)
_BRACKETS = re.compile(r"( \([^()]*\))+")
_OTHER_NAME = re.compile(r"\s*\(a\.?k\.?a\b[^()]*\)", re.IGNORECASE)
_INITIAL = re.compile(r"(?:(?:the|an?) )?\W*(\w)", re.IGNORECASE)


@dataclass(frozen=True)
class Look:
    deep: str
    bright: str
    glow: str
    backdrop: str  # A key of `outlines()["backdrops"]`.
    motif: str  # A key of `outlines()["motifs"]`; empty where the title's `initial` stands in.
    serif: bool


@cache
def outlines() -> dict[str, dict[str, str]]:
    return tomllib.loads((RESOURCES / "motifs.toml").read_text(encoding="utf-8"))


def look_of(item_id: str, genres: Sequence[str]) -> Look:
    """`genres` has the leading one first. A motif suggests it, so an unknown genre gets none."""
    place = _place(genres[0]) if genres else _LAST
    motifs, palettes = _GENRES[place][1:3] if place < _LAST else ("", _ANY)
    dice = sha256(item_id.encode(errors="replace")).digest()
    backdrops, names = list(outlines()["backdrops"]), motifs.split(" ")
    return Look(
        *_PALETTES[palettes[dice[0] % len(palettes)]],
        backdrop=backdrops[dice[1] % len(backdrops)],
        motif=names[dice[2] % len(names)],
        serif=dice[3] % 3 == 0,
    )


def topic_look(topic: str) -> Look:
    """A genre's own tile has its first motif and its usual colours."""
    look, place = look_of(topic, [topic]), _place(topic)
    if place == _LAST:
        return look
    _, motifs, _, palette = _GENRES[place]
    deep, bright, glow = _PALETTES[palette]
    return replace(look, deep=deep, bright=bright, glow=glow, motif=motifs.split()[0])


def leading_genres(catalogue: Catalogue, item: int) -> list[str]:
    """Return genres, the most telling first, then tags.

    A file's own order of genres stands, unless it is only the alphabet's.
    """
    genres = [genre for genre in catalogue.genres[item] if genre != "IMAX"]
    if genres == sorted(genres, key=str.casefold):
        genres.sort(key=_place)
    return list(dict.fromkeys([*genres, *catalogue.tags[item]]))


def shown_title(name: str) -> str:
    """Return the name without its closing brackets: "Seven", not "Seven (a.k.a. Se7en)"."""
    name = _OTHER_NAME.sub("", name) or name
    start = name.find(" (")
    main = name[:start]
    # In "Birdman or (The Unexpected Virtue of Ignorance)" the brackets belong to the title.
    has_aside = start > 0 and not main.casefold().endswith(" or")
    return main if has_aside and _BRACKETS.fullmatch(name, start) else name


def initial(title: str) -> str:
    found = _INITIAL.match(title)
    return found[1].upper() if found else "?"


def _place(genre: str) -> int:
    return _PLACE_OF.get(genre.casefold(), _LAST)
