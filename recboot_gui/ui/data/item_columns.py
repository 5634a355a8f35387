"""The columns of the Data tab's item table.

Building them is slow for a large catalogue. It touches no widget, so it can run in a job.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recboot_gui.core.arrays import Floats
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.item_stats import ItemStats
from recboot_gui.data.ratings import Feedback, Ratings
from recboot_gui.ui import text
from recboot_gui.ui.tables import Column

_CONTENTION = "How much its raters disagree: the entropy of its ratings, in bits."
COVERAGE = "How many other items its users know: what an answer about it can draw on."
_BREADTH = "How many other items each of its users likes, on average."
_MEAN_WEIGHT = {Feedback.COUNTS: "Mean count", Feedback.EVENTS: "Mean weight"}


@dataclass(frozen=True, eq=False)
class ItemColumns:
    """The table's columns, and which of them the scatter plot uses.

    The table has a row per item, with the unrated new items last. The plot leaves those out.
    """

    catalogue: Catalogue
    columns: list[Column]
    popularity: Column
    second: Column  # The plot's y axis; popularity is its x axis.
    shade: Floats  # The strength of each point's colour, from 0 to 1.


def item_columns(ratings: Ratings, stats: ItemStats) -> ItemColumns:
    catalogue = ratings.catalogue
    titles = [catalogue.label(item) for item in range(len(catalogue.ids))]
    titles[len(catalogue) :] = [f"{titles[item]} · new" for item in catalogue.new_items]
    users = np.maximum(stats.popularity, 1)

    def padded(values: NDArray[Any]) -> NDArray[Any]:
        nothing = np.nan if values.dtype.kind == "f" else 0
        return np.pad(values, (0, catalogue.n_new), constant_values=nothing)

    def figure(name: str, values: Floats, decimals: int, tip: str = "") -> Column:
        return Column(name, padded(values), lambda value: text.number(value, decimals), tip)

    def describe(item: int) -> str:
        return f"{titles[item]}\n{details_of(catalogue, item)}"

    popularity = Column("Ratings" if ratings.graded else "Likes", padded(stats.popularity))
    if ratings.graded:
        second = figure("Contention", stats.contention, 2, _CONTENTION)
        liked = Column("Liked", padded(stats.likes / users), text.percent)
        figures = [figure("Mean", stats.mean, 2), liked, second]
    else:
        second = figure("Breadth", stats.coverage / users, 1, _BREADTH)
        mean = _MEAN_WEIGHT.get(ratings.feedback)
        share = padded(stats.popularity / ratings.n_users)
        figures = [Column("Of users", share, lambda share: text.percent(share, 1))]
        figures += [figure(mean, stats.mean, 1), second] if mean else [second]
    columns = [Column("Title", titles, stretch=True, cell_tip=describe), popularity, *figures]
    columns.append(Column("Coverage", padded(stats.coverage), tip=COVERAGE))
    columns.append(Column("Id", catalogue.ids, optional=True))
    for name, texts in (
        ("By", catalogue.creators),
        ("Genres", [", ".join(own) for own in catalogue.genres]),
        ("Tags", [", ".join(own) for own in catalogue.tags]),
    ):
        if any(texts):
            columns.append(Column(name, texts, width=240, optional=True))
    for each in columns:
        each.prepare()
    shade = np.sqrt(stats.coverage / max(stats.coverage.max(), 1))
    return ItemColumns(catalogue, columns, popularity, second, shade)


def details_of(catalogue: Catalogue, item: int) -> str:
    """Return one line with an item's creator, genres, tags and id."""
    lists = (", ".join(catalogue.genres[item]), ", ".join(catalogue.tags[item]))
    return " · ".join(filter(None, [catalogue.creators[item], *lists, f"id {catalogue.ids[item]}"]))
