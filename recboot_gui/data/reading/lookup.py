"""Joining a table of items or users to the ids that occur in the ratings."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.reading.cells import Texts, find_ids, is_empty
from recboot_gui.data.reading.cleaning import NEXT_ROW
from recboot_gui.data.reading.rejected_rows import COMMENT, starting_with
from recboot_gui.data.reading.table import Block, Scan, Table

Details = dict[str, list[str]]  # By column, a text per item or user.


@dataclass
class Lookup:
    """What a table says about the given ids, followed by what it says about the new ones."""

    details: Details = field(default_factory=dict)
    new_ids: list[str] = field(default_factory=list)  # They are in the table, but were not given.
    n_found: int = 0  # Of the given ids.
    joins_lines: bool = False  # Some quoted cell goes on in the next line.
    notes: dict[str, str] = field(default_factory=dict)  # For the report: the first of each kind.


def look_up(
    ids: Texts,
    table: Table,
    header_line: int,
    key: int,
    columns: Callable[[Block], dict[str, Texts]],
    scan: Scan,
    monitor: Monitor,
    most_new: int = 0,
) -> Lookup:
    """Return, for each id and column, the first text in the rows that have the id at `key`.
    Of genres and tags, the texts of all those rows are kept.

    Rows that are not needed are dropped block by block, so the table may be far larger than memory.
    """
    found, new, kept = Lookup(), ids[:0], []
    with closing(table.read(monitor, scan)) as blocks:
        for block in blocks:
            details, keys = columns(block), block.text(key)
            wanted = (block.lines > header_line) & ~starting_with(block.column(0), COMMENT)
            if scan.width and (ragged := wanted & block.overflowing(scan.width)).any():
                wanted &= ~ragged
                found.notes.setdefault(
                    "ragged",
                    f"Rows of {block.file} with too many cells, such as line "
                    f"{block.lines[ragged.argmax()]:,}, were left out: a text that holds the "
                    "separator needs quotes.",
                )
            if block.repaired:
                found.notes.setdefault("repaired", block.repair_note())
            found.joins_lines |= block.joins_lines
            wanted &= ~is_empty(keys) & ~np.all([is_empty(own) for own in details.values()], axis=0)
            positions = find_ids(keys, ids)
            new = pa.concat_arrays([new, keys.filter(wanted & (positions < 0))]).unique()
            if len(new) > most_new:
                found.notes["new"] = f"Only the first {most_new:,} unrated items were kept."
                new = new[:most_new]
            new_positions = pc.add(pc.index_in(keys, new), len(ids)).fill_null(-1).to_numpy()
            positions = np.where(positions < 0, new_positions, positions)
            rows = pa.table([positions, *details.values()], ["", *details])
            kept.append(rows.filter(wanted & (positions >= 0)))
    rows, found.new_ids = pa.concat_tables(kept), new.to_pylist()
    found.n_found = int(np.isin(np.arange(len(ids)), rows[0]).sum())
    for name in rows.column_names[1:]:
        filled = rows.filter(pc.not_equal(rows[name], ""))
        firsts = pc.index_in(np.arange(len(ids) + len(new)), filled[0])
        found.details[name] = filled[name].take(firsts).fill_null("").to_pylist()
        if name in ("genres", "tags") and len(filled) > len(firsts) - firsts.null_count:
            add_entries(found.details[name], distinct_entries(filled[0], filled[name]))
    return found


def distinct_entries(positions: Ints, texts: Texts) -> pa.Table:
    return _distinct(pa.table({"position": positions, "text": texts}))


def add_entries(first: list[str], entries: pa.Table) -> None:
    """Append to each item's first text its other ones, as where it has a row for each category."""
    more: dict[int, list[str]] = defaultdict(list)
    for position, text in zip(*_distinct(entries).to_pydict().values(), strict=True):
        if text != first[position]:
            more[position].append(text)
    for position, texts in more.items():
        first[position] = NEXT_ROW.join([first[position], *texts])


def _distinct(entries: pa.Table) -> pa.Table:
    return entries.group_by(entries.column_names, use_threads=False).aggregate([])
