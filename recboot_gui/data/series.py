"""Which items are parts of one series, judged from titles, creators and who rates them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Ratings

_SURE, _LIKELY, _FAINT = range(3)  # Grades of evidence for a series, from two titles alone.
_LEAST_CO_RATING = np.array([(0, 0), (0.3, 2.5), (0.55, 4)])  # For each grade: see _co_rating.
_MOST_NUMBERED = 12  # More titles like "Product 7" than this are a numbering, not a series.
_PARTNERS = 6  # A title is paired with this many others of its name, so that work stays linear.
_MOST_USERS = 8192
_BAND = 32  # Users of like activity, a bit each in a uint32.

_TAG = re.compile(r"[(;]([^(;#]+?),? (?:#|book |vol\.? |volume |band |tome )\d")
# In turn, these put ":" before a subtitle, "#" for a part's number and "@" for another number.
_REWRITES = (
    (r"['’]", ""),
    (r" [-–—] ", ":"),
    (r"[\0-\t\v-\x1f!-')-/;-@\[-`{-\xbf\u1680\u2010-\u303f\u30fb]", " "),
    (r"[\u3040-\u9fff]", r" \g<0> "),  # Chinese and Japanese put no spaces between words.
    (
        r" (?:(?:part|parte|partie|vol|volume|episode|chapter|book|season|teil|tome) +"
        r"(?:\d+|[ivx]+|one|two|three)|trilogy|box(?:ed)? ?set|"
        r"(?:[234]|ii|iii|iv)(?: ?d)?(?= *[:(\n]))\b",
        "#",
    ),
    (r" (?:\d+|vi{0,3}|ix|xi{0,3})(?= *[:(\n])", "@"),
    (r"\n *(?:the|an?|l[ae]|les|el|il|der|das) +(?=\w)", "\n"),
    (r"(\n\w+ [\w ]+?) (?:and the|und d(?:er|ie|as)|et l[ea]|y el|y la|e il) ", r"\1:"),
    (r"  +", " "),
)
_MARK = re.compile("([:(#@])")

_links_of: WeakKeyDictionary[Catalogue, Ints] = WeakKeyDictionary()


def find_series(ratings: Ratings) -> Ints:
    """Return int32 (items): equal numbers for the items of one series, -1 for an item in none."""
    links = _links(ratings.catalogue)
    pairs, grade = links[:, :2], links[:, 2]
    kept = grade == _SURE
    if not kept.all():
        measured = np.transpose(_co_rating(ratings, pairs[~kept]))
        kept[~kept] = (measured > _LEAST_CO_RATING[grade[~kept]]).all(axis=1)
    return _groups(pairs[kept], ratings.n_items)


def series_by_title(catalogue: Catalogue) -> Ints:
    """Return the part of `find_series` that titles and creators settle without any ratings."""
    links = _links(catalogue)
    return _groups(links[links[:, 2] == _SURE, :2], len(catalogue))


def _links(catalogue: Catalogue) -> Ints:
    """Return rows of two items and their grade of evidence, given their creators and genres."""
    if catalogue not in _links_of:
        titles, genres, links = catalogue.titles[: len(catalogue)], catalogue.genres, []
        creators = catalogue.creators
        for a, b, grade in _matches(titles) if any(titles) else ():
            if creators[a] and creators[b]:
                # Only the first name counts: translators and illustrators follow it.
                one, other = (creators[item].split(",")[0].casefold() for item in (a, b))
                if one == other or grade == _SURE:  # Sequels do change directors.
                    links.append((a, b, _SURE if one == other else _LIKELY))
            elif grade == _SURE or not (genres[a] and genres[b]) or {*genres[a]} & {*genres[b]}:
                links.append((a, b, grade))
        _links_of[catalogue] = np.array(links, np.intp).reshape(-1, 3)
    return _links_of[catalogue]


def _marked(titles: tuple[str, ...]) -> list[str]:
    """Rewrite all titles as one text, which is several times faster than one by one."""
    lines = []
    for title in titles:
        spaced = title if title.isascii() else re.sub("[²³⁴]", r" \g<0>", title)
        plain = unicodedata.normalize("NFKC", spaced).casefold().replace("\n", " ")
        tag = _TAG.search(plain) if "(" in plain else None
        lines.append(f"{tag[1]} part 1" if tag else plain)
    text = "\n".join(("", *lines, ""))
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    for mark in ":(#@\n":
        text = text.replace(f" {mark}", mark).replace(f"{mark} ", mark)
    return text.split("\n")[1:-1]


def _names(titles: tuple[str, ...]) -> tuple[dict[str, list[int]], set[str], list[tuple[int, str]]]:
    """Return items by name, the names that numbers or subtitles prove, and all parts of titles."""
    lines = _marked(titles)
    numbered = Counter(line.partition("@")[0] for line in lines if line.endswith("@"))
    named, subtitles = defaultdict(list), defaultdict[str, dict[str, list[int]]](dict)
    series, phrases = set(), []
    for item, line in enumerate(lines):
        name, *rest = _MARK.split(line)
        if not name or (rest and numbered.get(name, 0) > _MOST_NUMBERED):
            continue
        named[name].append(item)
        if rest:
            phrases += [(item, phrase) for phrase in rest[1::2] if phrase]
            if rest[0] == ":" and rest[1]:
                subtitles[name].setdefault(rest[1], []).append(item)
                name = f"{name} {rest[1]}"  # "Mission: Impossible 2" is no sequel to "The Mission".
            if "#" in rest:
                series.add(name)
    for name, own in subtitles.items():
        series.update([name] if len(own) > 1 else [])
        for subtitle in (text for text in own if f"{name} {text}" in series):
            named[f"{name} {subtitle}"] += own[subtitle]
    return named, series, phrases + [(items[0], name) for name, items in named.items()]


def _matches(titles: tuple[str, ...]) -> Iterator[tuple[int, int, int]]:
    """Yield two items whose titles share a name, and the grade of evidence for one series."""
    named, series, phrases = _names(titles)
    uses = Counter(" ".join(phrase for _, phrase in phrases).split())
    rare, filler = max(8, len(titles) // 800), max(16, len(titles) // 100)
    lengths, openings = defaultdict[str, set[int]](set), defaultdict[str, list[int]](list)
    for name, items in named.items():
        words, telling = name.split(), 0
        if len(items) > 1:
            yield from _chained(items, _SURE if name in series else _LIKELY)
        if name[-1] == "s" and name[:-1] in series:
            yield from _chained([items[0], *named[name[:-1]]], _LIKELY)
        if uses[words[0]] == 1:
            continue
        if len(words) > 1 or uses[name] <= rare * (2 if name in series else 1):
            lengths[words[0]].add(len(words))
        for end, word in enumerate(words, 1):  # An opening is one rare word, or two not fillers.
            telling += 2 if uses[word] <= rare and name not in series else uses[word] <= filler
            if telling > 1:
                openings[" ".join(words[:end])] += items[:_PARTNERS]
                break
    for opening, items in openings.items():
        if len(items) > 1:
            yield from _chained(items, _LIKELY if opening in named and items[2:] else _FAINT)
    settled = {item for name in series for item in named[name]}
    for item, phrase in phrases:  # One title's name may stand inside another title.
        words = phrase.split()
        for start, word in enumerate(words[:-1]):
            for length in lengths.get(word, ()):
                if start + length > len(words) or (length == 1 and start):
                    continue
                inner = " ".join(words[start : start + length])
                if inner in named and named[inner][0] != item:
                    grade = _LIKELY if inner in series or (length > 1 and not start) else _FAINT
                    if inner in series and sum(uses[own] <= filler for own in inner.split()) > 1:
                        grade = _LIKELY if item in settled else _SURE
                    yield from ((item, other, grade) for other in named[inner][:_PARTNERS])


def _chained(items: list[int], grade: int) -> Iterator[tuple[int, int, int]]:
    for place, item in enumerate(items, 1):
        for other in items[place : place + _PARTNERS]:
            yield item, other, grade


def _co_rating(ratings: Ratings, pairs: Ints) -> tuple[Floats, Floats]:
    """Return each pair's shared raters beyond chance: over the most possible, and in deviations.

    Chance is reckoned within bands of equally active users, since the busiest rate everything.
    """
    step = 1 + ratings.n_ratings // max(400_000, 50 * ratings.n_items)
    users = np.argsort(-ratings.user_counts, kind="stable")[::step][:_MOST_USERS]
    both, chance, variance, each = *np.zeros((3, len(pairs))), np.zeros((2, len(pairs)))
    for first in range(0, len(users), _BAND):
        band, raters = users[first : first + _BAND], np.zeros(ratings.n_items, np.uint32)
        rated = [ratings.items[ratings.rows(user)] for user in band.tolist()]
        bits = np.uint32(1) << np.arange(len(band), dtype=np.uint32)
        np.add.at(raters, np.concatenate(rated), np.repeat(bits, ratings.user_counts[band]))
        ends = raters[pairs.T]
        counts = np.bitwise_count(ends)
        shares = counts / len(band)
        both += np.bitwise_count(ends[0] & ends[1])
        chance += shares[0] * counts[1]
        variance += shares[0] * counts[1] * (1 - shares[0]) * (1 - shares[1])
        each += counts
    excess = np.where(both >= LEAST_GROUP, both - chance, 0)  # Fewer would show through a link.
    # The added ones keep two or three chance raters from proving anything.
    return excess / (each.min(axis=0) - chance + 1), excess / np.sqrt(variance + 1)


def _groups(pairs: Ints, count: int) -> Ints:
    """Number the items that pairs connect by the first of them, and all others -1."""
    first = np.arange(count, dtype=np.int32)
    while np.diff(ends := first[pairs]).any():
        np.minimum.at(first, ends.max(axis=1), ends.min(axis=1))
        while (first[first] != first).any():
            first = first[first]
    first[np.bincount(first, minlength=count)[first] < 2] = -1
    return first
