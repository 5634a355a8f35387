"""Giving ids their numbers, a block of rows at a time."""

from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from recboot_gui.core.arrays import Ints
from recboot_gui.data.chunks import set_aside
from recboot_gui.data.reading.table import Texts, matches, no_texts

_SAVETXT_NUMBER = r"^\d\.\d{18}e\+\d\d$"


@dataclass
class Numbering:
    """Numbers ids in order of first appearance, and keeps the details given with the first."""

    ids: Texts = field(default_factory=no_texts)
    details: dict[str, list[str]] = field(default_factory=dict)
    codes: list[Ints] = field(default_factory=list)  # An int32 array per block.
    _waiting: list[tuple[Texts, dict[str, Texts]]] = field(default_factory=list)
    _waiting_rows: int = 0

    def add(self, ids: Texts, details: dict[str, Texts]) -> None:
        self._waiting.append((ids, details))
        self._waiting_rows += len(ids)
        # The known ids are hashed again each time, so wait until that is the smaller part.
        if self._waiting_rows >= 2 * len(self.ids):
            self.flush()

    def flush(self) -> None:
        if not self._waiting:
            return
        known, blocks = len(self.ids), [ids for ids, _ in self._waiting]
        coded = pa.concat_arrays([self.ids, *blocks]).dictionary_encode()
        self.ids, codes = coded.dictionary, set_aside(coded.indices.to_numpy()[known:])
        self.codes += np.split(codes, np.cumsum([len(ids) for ids in blocks[:-1]], dtype=np.intp))
        for name in self._waiting[0][1]:
            highest = np.maximum.accumulate(np.maximum(codes, known - 1))
            new = np.flatnonzero(np.diff(highest, prepend=known - 1))
            texts = pa.concat_arrays([details[name] for _, details in self._waiting])
            self.details.setdefault(name, []).extend(texts.take(new).to_pylist())
        self._waiting, self._waiting_rows = [], 0

    def finish(self) -> None:
        self.flush()
        if (
            matches(self.ids[:1], _SAVETXT_NUMBER).any()
            and matches(self.ids, _SAVETXT_NUMBER).all()
        ):
            with suppress(pa.ArrowInvalid):  # numpy.savetxt writes id 12 as 1.2000…e+01.
                self.ids = self.ids.cast(pa.float64()).cast(pa.int64()).cast(pa.string())
