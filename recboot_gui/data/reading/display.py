"""Titles and genres as catalogues file them, turned into what people call them."""

import re
import unicodedata

from recboot_gui.data.catalogue import NO_YEAR

_ARTICLES = (
    "The|A|An|Le|La|Les|L'|L’|Un|Une|Der|Die|Das|Ein|Eine|Il|Lo|I|Gli|Uno|Una|El|Los|Las"
    "|O|Os|As|Um|Uma|De|Het|Een|Den|Det|En|Ett|Az"
)
# A filed article ends a name: the title, an alternative in brackets, or the part before a colon.
_FILED_ARTICLE = re.compile(
    rf"(?P<lead>^|\((?:a\.k\.a\.? )?)(?P<name>[^()]+?), (?P<article>{_ARTICLES})(?=$|\)| ?\(|: )"
)
_YEAR = re.compile(r" ?\((1[6-9]\d\d|20\d\d)(?:[-–](?:\d{4})? ?)?\)$")
# Terminal colours and control characters, which no label can show and XML cannot hold.
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x9f\ufffe\uffff]")
_NO_GENRE = {"", "(no genres listed)", "unknown"}
_LONGEST_TITLE = 500


def split_title(filed: str) -> tuple[str, int]:
    """Turn "Matrix, The (1999)" into ("The Matrix", 1999)."""
    title, year = _tidy(filed), NO_YEAR
    if (found := _YEAR.search(title)) and found.start():
        title, year = title[: found.start()], int(found[1])
    return (_FILED_ARTICLE.sub(_article_first, title) if ", " in title else title), year


def split_genres(text: str) -> tuple[str, ...]:
    names = (_tidy(name) for name in re.split("[|,;]", text))
    return tuple(dict.fromkeys(name for name in names if name.lower() not in _NO_GENRE))


def _tidy(text: str) -> str:
    text = " ".join(_CONTROL.sub("", text[:_LONGEST_TITLE]).split())
    return unicodedata.normalize("NFC", text)


def _article_first(found: re.Match[str]) -> str:
    if found["name"].startswith(found["article"] + ","):  # "Die, Mommie, Die"
        return found[0]
    gap = " " if found["article"][-1].isalpha() else ""
    return f"{found['lead']}{found['article']}{gap}{found['name']}"
