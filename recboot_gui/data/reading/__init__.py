"""Reading ratings from files, folders, archives and data frames."""

import io
import zipfile
from pathlib import Path
from typing import Any

import chardet
import numpy as np
import pandas as pd

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Ratings, Scale
from recboot_gui.data.reading.display import split_genres, split_title
from recboot_gui.errors import DataError


def read_ratings(source: Any, like_from: float | None = None) -> Ratings:
    """Read a user,item,rating CSV, or MovieLens as a folder or zip."""
    path = Path(source)
    if not path.exists():
        raise DataError(f"{path} does not exist.")
    folder: Any = zipfile.Path(path) if zipfile.is_zipfile(path) else path
    if not folder.is_dir():
        folder, file = path.parent, path
    else:
        folder = next((inner for inner in folder.iterdir() if inner.is_dir()), folder)
        file = next(inner for inner in folder.iterdir() if inner.name.startswith("ratings."))
    table = _table(file).drop_duplicates([0, 1], keep="last")
    users, user_ids = pd.factorize(table[0])
    items, item_ids = pd.factorize(table[1])
    order = np.lexsort((items, users))
    values = table[2].to_numpy().astype(np.float32)[order]
    times = table[3].to_numpy().astype(np.int64)[order] if 3 in table else None
    low, high = float(values.min()), float(values.max())
    if like_from is None:
        like_from = float(values[values >= low + 0.75 * (high - low)].min())
    catalogue = Catalogue.untitled(list(item_ids))
    for name in ("movies.csv", "movies.dat"):
        if (folder / name).exists():
            rows = _table(folder / name).set_index(0).reindex(item_ids, fill_value="")
            titles, years = zip(*map(split_title, rows[1]), strict=True)
            genres = tuple(map(split_genres, rows.get(2, [""] * len(rows))))
            catalogue = Catalogue(catalogue.ids, titles, np.array(years, np.int16), genres)
    return Ratings(
        path.stem,
        catalogue,
        Scale(low, high, like_from),
        tuple(user_ids),
        np.concatenate(([0], np.cumsum(np.bincount(users)))),
        items[order].astype(np.int32),
        values,
        times if times is not None and np.ptp(times) else None,
    )


def _table(file: Any) -> pd.DataFrame:
    data = file.read_bytes()
    text = data.decode(chardet.detect(data)["encoding"] or "utf-8", "replace")
    colons = file.name.endswith(".dat")
    return pd.read_csv(
        io.StringIO(text.replace("::", "\t") if colons else text),
        sep="\t" if colons else ",",
        quoting=3 if colons else 0,
        header=None,
        skiprows=0 if colons else 1,
        dtype=str,
        keep_default_na=False,
    )
