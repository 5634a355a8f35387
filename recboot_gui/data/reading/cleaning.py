"""Cleaning up the titles, years, genres and creators of a catalogue, to be shown to people."""

import html
import re
import unicodedata
from collections.abc import Iterable

from recboot_gui.data.catalogue import NO_YEAR

_ARTICLES = (
    "The|A|An|Le|La|Les|L'|L’|Un|Une|Der|Die|Das|Ein|Eine|Il|Lo|I|Gli|Uno|Una|El|Los|Las"
    "|O|Os|As|Um|Uma|De|Het|Een|Den|Det|En|Ett|Az"
)
# As in "Matrix, The". It may end the title, an alternative in brackets or the part before a colon.
_TRAILING_ARTICLE = re.compile(
    rf"(?P<lead>^|\((?:a\.k\.a\.? )?)(?P<name>[^()]+?), (?P<article>{_ARTICLES})(?=$|\)| ?\(|: )"
)
_YEAR = re.compile(r" ?\((1[6-9]\d\d|20\d\d)(?:[-–] ?)?\)$")
_SPAN = re.compile(r"([12]\d\d\d) ?[-–—] ?([12]\d\d\d)")
_BEFORE_COMMON_ERA = re.compile(
    r"[-−]([1-9]\d{0,3})(?:\.0+)?|([1-9]\d{0,3}) ?B\.?C\.?(?:E\.?)?", re.I
)
_DATED = re.compile(r"(?<![\d.-])([1-9]\d\d)(?:\.0)?$|\b([12]\d\d\d)\b")
_ENTITY = re.compile(r"&#?\w{2,8};")
# The texts in a list as Python, JSON or RecBole writes it: ['Books', "Children's Books"].
_QUOTED = r"""u?(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")"""
_LIST = re.compile(rf"[\[\s]*{_QUOTED}(?:[\[\],\s]+{_QUOTED})*[\],\s]*")
_NAMED = re.compile(rf"""['"]name['"]: ?{_QUOTED}""")
_LEVELS = re.compile(r"\||[ ]?>>?[ ]?")
# Terminal colours and control characters, which no label can show and XML cannot hold.
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x9f\ufffe\uffff]")
_NO_GENRE = {"", "(no genres listed)", "unknown", "nan", "none", "null", "n/a", "\\n"}
NEXT_ROW = "\x1e"  # Between the lists that several rows give for one item.
_LONGEST_LIST = 5000
_LONGEST_TITLE = 500


def split_title(raw: str) -> tuple[str, int]:
    """Turn "Matrix, The (1999)" into ("The Matrix", 1999)."""
    title, year = tidy(raw), NO_YEAR
    if (found := _YEAR.search(title)) and found.start():
        title, year = title[: found.start()], int(found[1])
    return (_TRAILING_ARTICLE.sub(_article_first, title) if ", " in title else title), year


def title_and_year(raw: str, date: str) -> tuple[str, int]:
    """Return a title and its year, from the title or else the date. A span stays in the title."""
    title, year = split_title(raw)
    if year != NO_YEAR:
        return title, year
    if early := _BEFORE_COMMON_ERA.fullmatch(date):
        return title, -int(early[1] or early[2])
    if (span := _SPAN.fullmatch(date.strip("()"))) and title and span[1] != span[2]:
        return title if span[1] in title else f"{title} ({span[1]}–{span[2]})", int(span[1])
    dated = _DATED.search(date)
    return title, int(dated[1] or dated[2]) if dated else NO_YEAR


def split_lists(texts: list[str], style: str = "") -> list[tuple[str, ...]]:
    """Split a column of genres or tags, whose `style` may be "tokens", "dotted" or "single".

    One mark serves the whole column, so that "Arts, Crafts & Sewing" stays whole among pipes.
    """
    cut = {text: _unescaped(text[:_LONGEST_LIST]) for text in set(texts)}
    distinct = set(cut.values())
    if style == "dotted":
        marks = r"[.|]"
    elif any(map(_LEVELS.search, distinct)):
        marks = _LEVELS.pattern
    elif style == "tokens" and not any(re.search("[,;&]", text) for text in distinct):
        marks = " "
    else:
        marks = ";" if any(";" in text for text in distinct) else ","

    def split(text: str) -> tuple[str, ...]:
        if NEXT_ROW in text:
            return _names(name for row in text.split(NEXT_ROW) for name in split(row))
        whole = style == "single" and marks == "," and " & " in text
        return _names(_listed(text) or ([text] if whole else re.split(marks, text.strip("[]"))))

    names = {text: split(own) for text, own in cut.items()}
    return [names[text] for text in texts]


def creator_of(text: str) -> str:
    return ", ".join(_names(_listed(text[:_LONGEST_LIST]) or text.strip("[]").split("|")))


def tidy(text: str) -> str:
    text = " ".join(
        _CONTROL.sub("", _unescaped(text[: 2 * _LONGEST_TITLE])[:_LONGEST_TITLE]).split()
    )
    return unicodedata.normalize("NFC", text)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _listed(text: str) -> list[str]:
    pairs = re.findall(_QUOTED, text) if _LIST.fullmatch(text) else _NAMED.findall(text)
    return [re.sub(r"\\(['\"])", r"\1", single or double) for single, double in pairs]


def _names(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for name in map(tidy, texts) if name.lower() not in _NO_GENRE))


def _article_first(found: re.Match[str]) -> str:
    if found["name"].startswith(found["article"] + ","):  # "Die, Mommie, Die"
        return found[0]
    gap = " " if found["article"][-1].isalpha() else ""
    return f"{found['lead']}{found['article']}{gap}{found['name']}"
