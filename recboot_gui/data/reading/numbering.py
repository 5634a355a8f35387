"""Giving ids their numbers, a block of rows at a time."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Ints
from recboot_gui.data.chunks import set_aside
from recboot_gui.data.reading.table import Texts, matches, no_texts

_SAVETXT_NUMBER = r"^\d\.\d{18}e\+\d\d$"


class _Runs(NamedTuple):
    """A block, by the first row of each run of one id. Most files are ordered by user or item."""

    ids: Texts
    details: dict[str, Texts]
    lengths: Ints


@dataclass
class Numbering:
    """Numbers ids in order of first appearance, and keeps the details given with the first."""

    ids: Texts = field(default_factory=no_texts)
    details: dict[str, list[str]] = field(default_factory=dict)
    codes: list[Ints] = field(default_factory=list)  # An int32 array per block.
    _waiting: list[_Runs] = field(default_factory=list)
    _waiting_runs: int = 0

    def add(self, ids: Texts, details: dict[str, Texts]) -> None:
        changes = pc.not_equal(ids[1:], ids[:-1]).to_numpy(zero_copy_only=False)
        firsts = np.flatnonzero(np.append(True, changes))
        details = {name: texts.take(firsts) for name, texts in details.items()}
        self._waiting.append(_Runs(ids.take(firsts), details, np.diff(firsts, append=len(ids))))
        self._waiting_runs += len(firsts)
        # The known ids are hashed again each time, so wait until that is the smaller part.
        if self._waiting_runs >= 2 * len(self.ids):
            self.flush()

    def flush(self) -> None:
        if not self._waiting:
            return
        known, blocks = len(self.ids), [runs.ids for runs in self._waiting]
        coded = pa.concat_arrays([self.ids, *blocks]).dictionary_encode()
        self.ids, codes = coded.dictionary, coded.indices.to_numpy()[known:]
        parts = np.split(codes, np.cumsum([len(ids) for ids in blocks[:-1]], dtype=np.intp))
        for part, runs in zip(parts, self._waiting, strict=True):
            self.codes.append(set_aside(np.repeat(part, runs.lengths)))
        for name in self._waiting[0].details:
            highest = np.maximum.accumulate(np.maximum(codes, known - 1))
            new = np.flatnonzero(np.diff(highest, prepend=known - 1))
            texts = pa.concat_arrays([runs.details[name] for runs in self._waiting])
            self.details.setdefault(name, []).extend(texts.take(new).to_pylist())
        self._waiting, self._waiting_runs = [], 0

    def finish(self) -> None:
        self.flush()
        if (
            matches(self.ids[:1], _SAVETXT_NUMBER).any()
            and matches(self.ids, _SAVETXT_NUMBER).all()
        ):
            with suppress(pa.ArrowInvalid):  # numpy.savetxt writes id 12 as 1.2000…e+01.
                self.ids = self.ids.cast(pa.float64()).cast(pa.int64()).cast(pa.string())
