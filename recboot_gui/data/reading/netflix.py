"""The Netflix Prize's layout: a line such as "123:" names the film of the rows below it."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.data.reading.cells import Texts, is_empty, mask
from recboot_gui.data.reading.files import File
from recboot_gui.data.reading.table import Block, Blocks, Scan, Table, concatenated
from recboot_gui.data.reading.text import text_table

FILE_NAMES = (r"combined_data_\d+\.txt", r"mv_\d+\.txt")


def starts_with_film(table: Table) -> bool:
    return any(re.fullmatch(r"\d+:", "".join(row.cells)) for row in table.head[:1])


def netflix_table(first: Table, files: list[File]) -> Table:
    """Join the files into one table of user, item, rating and date. `first` is the first file's."""

    def read(file: File, scan: Scan) -> Blocks:
        films = pa.array([""])
        for block in text_table(file, first.separator, first.encoding).blocks(scan):
            users = block.text(0)
            names_film = mask(pc.ends_with(users, ":"))
            # The block starts with the last film of the block before.
            films = pa.concat_arrays([films[-1:], pc.utf8_rtrim(users.filter(names_film), ":")])
            blank = names_film | (is_empty(users) & is_empty(block.column(1)))
            items = pc.if_else(blank, "", films.take(np.cumsum(names_film)))
            column = partial(_column, block, pc.if_else(blank, "", users), items)
            yield replace(block, widths=block.widths + 1, column=column)

    return concatenated(replace(first, names=["user", "item", "rating", "date"]), files, read)


def _column(block: Block, users: Texts, items: Texts, position: int) -> Texts:
    return (users, items)[position] if position < 2 else block.column(position - 1)
