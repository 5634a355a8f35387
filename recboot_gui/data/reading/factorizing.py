"""Turning a column of ids into dense indices, a block of rows at a time."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Ints
from recboot_gui.data.chunks import mapped_copy
from recboot_gui.data.reading.cells import Texts, find_ids, is_empty, mask, matches
from recboot_gui.data.reading.lookup import add_entries, distinct_entries

_SAVETXT_NUMBER = r"^\d\.\d{18}e\+\d\d$"  # numpy.savetxt writes the id 12 as 1.2000…e+01.


class Factorizer:
    """Numbers ids in order of first appearance, and keeps each id's first text in each detail.

    Of the genres it keeps every text. The attributes are complete only after `finish`.
    """

    def __init__(self) -> None:
        self.ids: Texts = pa.array([], pa.string())
        self.details: dict[str, list[str]] = {}  # By column, a text per id.
        self.codes: list[Ints] = []  # Each row's index into `ids`, an int32 array per block.
        self._texts: dict[str, Texts] = {}  # The details so far.
        self._more_genres: list[pa.Table] = []  # Codes, with texts other than their first.
        self._waiting: list[pa.Table] = []  # By block, the first row of each run of equal rows,
        self._run_lengths: list[Ints] = []  # and the lengths of those runs.

    def add(self, ids: Texts, details: dict[str, Texts]) -> None:
        # Most files are ordered by user or by item, so a run of one id is hashed only once.
        changes = [mask(pc.not_equal(own[1:], own[:-1])) for own in (ids, *details.values())]
        firsts = np.flatnonzero(np.append(True, np.any(changes, axis=0)))
        self._waiting.append(pa.table([ids, *details.values()], ["id", *details]).take(firsts))
        self._run_lengths.append(np.diff(firsts, append=len(ids)))
        # Encoding hashes the known ids again, so rows wait until those are the smaller part.
        if sum(map(len, self._waiting)) >= 4 * len(self.ids):
            self._encode()

    def finish(self) -> None:
        if self._waiting:
            self._encode()
        self.details = {name: texts.to_pylist() for name, texts in self._texts.items()}
        if self._more_genres:
            add_entries(self.details["genres"], pa.concat_tables(self._more_genres))
        if (
            matches(self.ids[:1], _SAVETXT_NUMBER).any()
            and matches(self.ids, _SAVETXT_NUMBER).all()
        ):
            with suppress(pa.ArrowInvalid):
                self.ids = self.ids.cast(pa.float64()).cast(pa.int64()).cast(pa.string())

    def respell(self, ids: Sequence[str]) -> None:
        """After `finish`, write ids as those do. pandas writes 12 as 12.0 if a cell is empty."""
        known = pa.array(ids, pa.string())
        places = find_ids(self.ids, known)
        respelled = pc.coalesce(known.take(pa.array(places, mask=places < 0)), self.ids)
        if len(respelled.unique()) == len(respelled):
            self.ids = respelled

    def put_first(self, ids: Sequence[str]) -> Ints:
        """After `finish`, number these ids from 0. Return the new code of each former one."""
        coded = pa.concat_arrays([pa.array(ids, pa.string()), self.ids]).dictionary_encode()
        self.ids, codes = coded.dictionary, coded.indices.to_numpy()[len(ids) :]
        for name, texts in self.details.items():
            moved = np.full(len(self.ids), "", object)
            moved[codes] = texts
            self.details[name] = moved.tolist()
        return np.asarray(codes)

    def _encode(self) -> None:
        rows, known, self._waiting = pa.concat_tables(self._waiting), len(self.ids), []
        coded = pa.concat_arrays([self.ids, *rows["id"].chunks]).dictionary_encode()
        self.ids, codes = coded.dictionary, coded.indices.to_numpy()[known:]
        ends = np.cumsum([len(lengths) for lengths in self._run_lengths])
        for block in np.split(codes, ends[:-1]):
            self.codes.append(mapped_copy(np.repeat(block, self._run_lengths.pop(0))))
        for name in rows.column_names[1:]:
            self._add_texts(name, codes, rows[name].combine_chunks())

    def _add_texts(self, name: str, codes: Ints, texts: Texts) -> None:
        earlier = self._texts.get(name, texts[:0])
        known = pa.concat_arrays([earlier, pa.repeat("", len(self.ids) - len(earlier))])
        filled = ~is_empty(texts)
        rows = np.flatnonzero(filled & is_empty(known)[codes])
        wanting, firsts = np.unique(codes[rows], return_index=True)
        places = np.arange(len(known))
        places[wanting] = len(known) + np.arange(len(wanting))
        self._texts[name] = known = pa.concat_arrays([known, texts.take(rows[firsts])]).take(places)
        if name == "genres":
            other = filled & mask(pc.not_equal(texts, known.take(codes)))
            self._more_genres.append(distinct_entries(codes[other], texts.filter(other)))
