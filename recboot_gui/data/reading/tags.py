"""Tags from a table with a row per tagging, as MovieLens, Last.fm and Goodreads keep them."""

import re
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.reading.cells import Texts, find_ids
from recboot_gui.data.reading.cleaning import tidy
from recboot_gui.data.reading.files import File
from recboot_gui.data.reading.formats import side_tables_in
from recboot_gui.data.reading.names import plain_name, role_of
from recboot_gui.data.reading.numbers import parse_numbers
from recboot_gui.data.reading.table import Table

MOST_TAGS = 8  # Per item.
_LEAST_SHARE = 0.1  # Of the weight of the item's first tag.
_TAG, _WEIGHT = ("tag", "tagname", "tagvalue"), ("count", "weight", "tagweight", "relevance")
# Tags such as Goodreads' “to-read” say what a person did with an item, and not what it is.
_PERSONAL = re.compile(
    r"\b(read|reading|reread|unread|tbr|own|owned|have|favou?rites?|favs?|faves?|wish ?list|library"
    r"|kindle|e ?books?|audio|audio ?books?|audible|default|dnf|abandoned|(un)?finish(ed)?|buy"
    r"|bought|borrowed|my|mine|seen|watch(ed)?|watchlist|queue|netflix|dvds?|book ?club|shelf"
    r"|calibre|maybe|stars|awesome|amazing|best|good|great|hardcover|paperback|(19|20)\d\d)\b"
    r"|^(books?|series|novels?|english|music|movies?|films?|)$"
)


@dataclass(frozen=True)
class _TagTable:
    table: Table
    line: int  # Of the header.
    names: list[str]  # As `plain_name` gives them.

    def position(self, names: tuple[str, ...]) -> int | None:
        return next((self.names.index(name) for name in names if name in self.names), None)

    @property
    def key(self) -> str:
        """The name of the column of items, if there is one."""
        ids = [name for name in self.names if name.endswith("id") or role_of(name) == "item"]
        return next((name for name in ids if name != "tagid" and role_of(name) != "user"), "")


class TagTables:
    """A table that links items to tags, and perhaps a second one that names each tag's id."""

    def __init__(self, files: list[File]) -> None:
        parts: list[_TagTable] = []
        for file in files:
            with suppress(DataError):  # A file that was not asked for may be anything.
                parts += map(_with_header, side_tables_in(file)[:1])
        lists = [
            part for part in parts if "tagid" in part.names and part.position(_TAG) is not None
        ]
        self._names = next((part for part in lists if not part.key), None)
        usable = (*_TAG, "tagid") if self._names else _TAG
        self._links = next((p for p in parts if p.key and p.position(usable) is not None), None)
        self.key = self._links.key if self._links else ""
        self.name = self._links.table.name if self._links else ""

    def read(self, keys: Texts, monitor: Monitor) -> list[tuple[str, ...]]:
        """Return each item's tags. They are ranked by weight times inverse item frequency."""
        rows = self._taggings(keys, monitor)
        shown = self._spellings(rows.groupby("tag")["weight"].sum(), monitor)
        rows = rows.assign(tag=rows["tag"].map(shown)).dropna()
        rows = rows.groupby(["item", "tag"], as_index=False).sum()
        rows = rows[
            rows["weight"] >= _LEAST_SHARE * rows.groupby("item")["weight"].transform("max")
        ]
        rarity = np.log1p(len(keys) / rows.groupby("tag")["item"].transform("size"))
        rows = rows.assign(weight=rows["weight"] * rarity)
        best = (
            rows.sort_values("weight", ascending=False, kind="stable")
            .groupby("item")
            .head(MOST_TAGS)
        )
        tags: list[tuple[str, ...]] = [()] * len(keys)
        for item, tag in zip(best["item"].tolist(), best["tag"].tolist(), strict=True):
            tags[item] += (tag,)
        return tags

    def _taggings(self, keys: Texts, monitor: Monitor) -> pd.DataFrame:
        links = self._links
        assert links
        tag, weight = links.position((*_TAG, "tagid")) or 0, links.position(_WEIGHT)
        parts = []
        with closing(links.table.read(monitor)) as blocks:
            for block in blocks:
                items = find_ids(block.text(links.names.index(self.key)), keys)
                weights = (
                    np.ones(len(items)) if weight is None else parse_numbers(block.column(weight))
                )
                rows = pa.table({"item": items, "tag": block.text(tag), "weight": weights})
                rows = rows.filter((items >= 0) & (weights > 0) & (block.lines > links.line))
                parts.append(rows.to_pandas().groupby(["item", "tag"], as_index=False).sum())
        found: pd.DataFrame = pd.concat(parts)
        return found

    def _spellings(self, weights: "pd.Series[float]", monitor: Monitor) -> dict[str, str]:
        """Map each tag, or its id, to its commonest spelling. Personal ones are left out."""
        names = {tag: tag for tag in weights.index}
        if self._links and self._names and self._links.position(_TAG) is None:
            positions = self._names.names.index("tagid"), self._names.position(_TAG) or 0
            names = {}
            for block in self._names.table.read(monitor.part(1, 1)):
                names.update(zip(*(block.text(k).to_pylist() for k in positions), strict=True))
        first: dict[str, str] = {}
        shown = {}
        for tag, _ in Counter(weights.to_dict()).most_common():
            name = tidy(names.get(tag, ""))
            words = " ".join(re.findall(r"[^\W_]+", name.casefold()))
            if not _PERSONAL.search(words):
                shown[str(tag)] = first.setdefault(words.replace(" ", ""), name)
        return shown


def _with_header(table: Table) -> _TagTable:
    if table.separator == "::" and len(table.head[0].cells) == 4:  # MovieLens 10M
        return _TagTable(table, 0, ["userid", "movieid", "tag", "timestamp"])
    parts = [_TagTable(table, line, list(map(plain_name, names))) for line, names in table.top()]
    return next((part for part in parts if part.position((*_TAG, "tagid")) is not None), parts[0])
