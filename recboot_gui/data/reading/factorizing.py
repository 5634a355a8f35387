"""Turning a column of ids into dense indices, a block of rows at a time."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Ints
from recboot_gui.data.chunks import mapped_copy
from recboot_gui.data.reading.cells import Texts, mask, matches

_SAVETXT_NUMBER = r"^\d\.\d{18}e\+\d\d$"  # numpy.savetxt writes the id 12 as 1.2000…e+01.


class Factorizer:
    """Numbers ids in order of first appearance, and keeps the details in each id's first row.

    The attributes are complete only after `finish`.
    """

    def __init__(self) -> None:
        self.ids: Texts = pa.array([], pa.string())
        self.details: dict[str, list[str]] = {}  # By column, a text per id.
        self.codes: list[Ints] = []  # Each row's index into `ids`, an int32 array per block.
        self._waiting: list[pa.Table] = []  # By block, the first row of each run of one id,
        self._run_lengths: list[Ints] = []  # and the lengths of those runs.

    def add(self, ids: Texts, details: dict[str, Texts]) -> None:
        # Most files are ordered by user or by item, so a run of one id is hashed only once.
        firsts = np.flatnonzero(np.append(True, mask(pc.not_equal(ids[1:], ids[:-1]))))
        self._waiting.append(pa.table([ids, *details.values()], ["id", *details]).take(firsts))
        self._run_lengths.append(np.diff(firsts, append=len(ids)))
        # Encoding hashes the known ids again, so rows wait until those are the smaller part.
        if sum(map(len, self._waiting)) >= 2 * len(self.ids):
            self._encode()

    def finish(self) -> None:
        if self._waiting:
            self._encode()
        if (
            matches(self.ids[:1], _SAVETXT_NUMBER).any()
            and matches(self.ids, _SAVETXT_NUMBER).all()
        ):
            with suppress(pa.ArrowInvalid):
                self.ids = self.ids.cast(pa.float64()).cast(pa.int64()).cast(pa.string())

    def _encode(self) -> None:
        rows, known, self._waiting = pa.concat_tables(self._waiting), len(self.ids), []
        coded = pa.concat_arrays([self.ids, *rows["id"].chunks]).dictionary_encode()
        self.ids, codes = coded.dictionary, coded.indices.to_numpy()[known:]
        ends = np.cumsum([len(lengths) for lengths in self._run_lengths])
        for block in np.split(codes, ends[:-1]):
            self.codes.append(mapped_copy(np.repeat(block, self._run_lengths.pop(0))))
        for name in rows.column_names[1:]:
            firsts = np.searchsorted(np.maximum.accumulate(codes), np.arange(known, len(self.ids)))
            self.details.setdefault(name, []).extend(rows[name].take(firsts).to_pylist())
