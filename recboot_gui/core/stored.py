"""Schemas for saving objects in a .recboot file, and for validating them when they are read.

A field's name is its path, such as "models/0/trees/2/question". Arrays and lists of texts become
zip members of that name. Everything else goes into the JSON manifest, nested the same way.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor

T = TypeVar("T")
Member = NDArray[Any] | Sequence[Any]
Members = dict[str, Member]
Sizes = dict[str, int]  # The length of each named axis, fixed by the first field that has it.

LARGEST = 1e18  # Its square still fits a float32.
_CHUNK = 2**21


class Damaged(DataError):
    """A file's content is invalid. `open_archive` adds the file's name to the message."""


class PastLimit(DataError):
    """A file exceeds a size limit. The message is the limit, such as "200 trees"."""


def require(condition: object, problem: str) -> None:
    """Raise `Damaged` with the message `problem` unless `condition` holds."""
    if not condition:
        raise Damaged(problem)


def within(amount: int, most: int, unit: str) -> None:
    """Raise `PastLimit` if `amount` is above `most`."""
    if amount > most:
        raise PastLimit(f"{most:,} {unit}")


class Archive(Protocol):
    """The reading side of an open file. `storage.container.Archive` implements it."""

    monitor: Monitor

    def texts(self, name: str) -> Iterator[list[Any]]:
        """Yield a list's values, a few thousand at a time."""

    def layout(self, name: str) -> tuple[np.dtype[Any], tuple[int, ...]]:
        """Return an array's type and shape without reading it."""

    def array(self, name: str) -> NDArray[Any]: ...


class Field(Protocol):
    """How one value is written to a file, and read back and validated."""

    def write(self, value: Any, name: str, members: Members) -> Any:
        """Add the value's members, and return its part of the manifest (None: it has none)."""

    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes, /) -> Any:
        """Return the value, given its part of the manifest."""


def typed(stored: Any, kind: type[T], name: str) -> T:
    """Return a JSON value if it has exactly this type, or raise `Damaged`. A bool is not an int."""
    if type(stored) is not kind:
        raise Damaged(f"{name} is missing or of the wrong type")
    return stored


@dataclass(frozen=True)
class Number:
    """A number in the manifest, from `low` to `high`."""

    low: float = -LARGEST
    high: float = LARGEST
    kind: type = float

    def write(self, value: Any, name: str, members: Members) -> Any:
        return self.kind(value)

    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes) -> Any:
        require(type(stored) in (int, self.kind), f"{name} is missing or of the wrong type")
        require(self.low <= stored <= self.high, f"{name} is out of range")
        return self.kind(stored)


class Flag:
    """True or false, in the manifest."""

    def write(self, value: Any, name: str, members: Members) -> Any:
        return bool(value)

    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes) -> Any:
        return typed(stored, bool, name)


class Text:
    """A string in the manifest."""

    def write(self, value: Any, name: str, members: Members) -> Any:
        return value

    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes) -> Any:
        return typed(stored, str, name)


@dataclass(frozen=True)
class Texts:
    """A list with one string, or with `nested` a tuple of strings, per position along `axis`."""

    axis: str
    unique: bool = False
    nested: bool = False

    def write(self, value: Any, name: str, members: Members) -> None:
        members[f"{name}.jsonl"] = value

    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes) -> Any:
        values: list[Any] = []
        hashes = np.empty(sizes[self.axis], np.int64)
        for part in archive.texts(f"{name}.jsonl"):
            if self.nested:
                part = [tuple(typed(own, list, f"an entry of {name}")) for own in part]
            texts = [text for own in part for text in own] if self.nested else part
            require(set(map(type, texts)) <= {str}, f"{name} holds more than text")
            values += part
            require(len(values) <= sizes[self.axis], f"{name} has the wrong length")
            if self.unique:
                hashes[len(values) - len(part) : len(values)] = list(map(hash, part))
        require(len(values) == sizes[self.axis], f"{name} has the wrong length")
        if self.unique:  # Compare hashes: building one set of all ids would hold the GIL too long.
            ordered = np.sort(hashes)
            clashes = ordered[1:][ordered[1:] == ordered[:-1]]
            suspects = [values[place] for place in np.flatnonzero(np.isin(hashes, clashes))]
            require(len(set(suspects)) == len(suspects), f"{name} holds an id twice")
        return tuple(values)


@dataclass(frozen=True)
class Array:
    """A NumPy array, stored as a .npy member.

    `axes` gives its shape as lengths and axis names, such as "items 2 rank". All arrays that share
    an axis name must agree on its length, and "nodes+1" is one longer than "nodes".

    Values must lie from `low` to `high`. With `indexes`, the upper bound is instead the last index
    of that axis.
    """

    dtype: str
    axes: str
    low: float = -LARGEST
    high: float = LARGEST
    indexes: str | None = None
    gaps: bool = False  # NaN is allowed.

    def write(self, value: Any, name: str, members: Members) -> None:
        members[f"{name}.npy"] = value.astype(self.dtype, copy=False)

    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes) -> Any:
        dtype, shape = archive.layout(f"{name}.npy")
        require(dtype.name == self.dtype, f"{name} holds {dtype.name}, not {self.dtype}")
        self._check_shape(shape, name, sizes)
        array = archive.array(f"{name}.npy")
        high = sizes[self.indexes] - 1 if self.indexes else self.high
        least, most = (np.fmin, np.fmax) if self.gaps else (np.minimum, np.maximum)
        for first in range(0, array.size, _CHUNK):
            archive.monitor.check()
            part = array.reshape(-1)[first : first + _CHUNK]
            with np.errstate(invalid="ignore"):
                ends = least.reduce(part).item(), most.reduce(part).item()
            inside = self.low <= ends[0] and ends[1] <= high
            only_gaps = self.gaps and np.isnan(part).all()
            require(inside or only_gaps, f"{name} holds a value out of range")
        return array

    def reordered(self, value: Any, axis: str, order: NDArray[Any]) -> Any:
        """Return the array with place k along an axis holding what was at `order[k]`."""
        if axis in (axes := self.axes.split()):
            value = value.take(order, axes.index(axis))
        if self.indexes == axis:
            value = np.where(value < 0, value, np.argsort(order).astype(value.dtype)[value])
        return value

    def _check_shape(self, shape: tuple[int, ...], name: str, sizes: Sizes) -> None:
        axes, wrong = self.axes.split(), f"{name} has the wrong shape"
        require(len(shape) == len(axes), wrong)
        for axis, length in zip(axes, shape, strict=True):
            if axis.endswith("+1"):
                axis, length = axis.removesuffix("+1"), length - 1
            if axis == "ratings":
                within(length, limits.MAX_RATINGS, "ratings")
            expected = int(axis) if axis.isdigit() else sizes.setdefault(axis, length)
            require(length == expected >= 0, wrong)


@dataclass(frozen=True)
class Maybe:
    """A field that may be None or empty, or that older files lack. It then reads as `default`."""

    field: Field
    default: Any = None

    def write(self, value: Any, name: str, members: Members) -> Any:
        if value is None or (isinstance(value, tuple) and not value):
            return None
        written = self.field.write(value, name, members)
        return True if written is None else written

    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes) -> Any:
        absent = stored is None or stored is False
        return self.default if absent else self.field.read(stored, name, archive, sizes)


@dataclass(frozen=True)
class Named:
    """In a Record, a field that is stored under `key` instead of its attribute's name."""

    key: str
    field: Field


@dataclass(frozen=True)
class Each:
    """A tuple of up to `most` values of one kind.

    Axes whose length is not already known may differ in length from one value to the next.
    """

    field: Field
    most: int = limits.MAX_MEMBERS

    def write(self, value: Any, name: str, members: Members) -> Any:
        return [self.field.write(own, f"{name}/{k}", members) for k, own in enumerate(value)]

    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes) -> Any:
        within(len(typed(stored, list, name)), self.most, name.rpartition("/")[2])
        return tuple(
            self.field.read(own, f"{name}/{k}", archive, dict(sizes))
            for k, own in enumerate(stored)
        )


@dataclass(frozen=True)
class Options(Generic[T]):
    """A dataclass of settings. Missing ones take their defaults, and unknown ones are ignored."""

    kind: type[T]

    def write(self, value: Any, name: str, members: Members) -> Any:
        return asdict(value)

    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes) -> T:
        stored, given = typed(stored, dict, name), {}
        for field in fields(self.kind):  # type: ignore[arg-type]
            if field.name in stored:
                value = given[field.name] = stored[field.name]
                if "spec" not in field.metadata:  # A spec checks the type itself.
                    typed(value, type(field.default), f"{name}/{field.name}")
        try:
            return self.kind(**given)
        except DataError as error:
            raise Damaged(f"in {name}, {str(error)[:200]}") from error


class Record(Generic[T]):
    """A dataclass, stored field by field as `table` describes, and read in that order.

    After reading, the optional `check` validates the object as a whole.
    """

    def __init__(
        self,
        kind: type[T],
        check: Callable[[T, str, Archive, Sizes], None] | None = None,
        /,
        **table: Field | Named,
    ) -> None:
        self._kind, self._check = kind, check
        self._table = {
            attribute: each if isinstance(each, Named) else Named(attribute, each)
            for attribute, each in table.items()
        }

    def write(self, value: T, name: str, members: Members) -> dict[str, Any]:
        written = {
            own.key: own.field.write(getattr(value, attribute), f"{name}/{own.key}", members)
            for attribute, own in self._table.items()
        }
        return {key: part for key, part in written.items() if part is not None}

    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes, /, **given: Any) -> T:
        """Read the object. `given` supplies attributes that are stored elsewhere in the file."""
        stored = typed(stored, dict, name)
        for attribute, own in self._table.items():
            place = f"{name}/{own.key}"
            given[attribute] = own.field.read(stored.get(own.key), place, archive, sizes)
        value = self._kind(**given)
        if self._check:
            self._check(value, name, archive, sizes)
        return value

    def reordered(self, value: T, axis: str, order: NDArray[Any]) -> T:
        """Return the object with an axis reordered in its arrays, and in its records' arrays."""
        changes = {}
        for attribute, own in self._table.items():
            field = own.field.field if isinstance(own.field, Maybe) else own.field
            if isinstance(field, Array | Record) and getattr(value, attribute) is not None:
                changes[attribute] = field.reordered(getattr(value, attribute), axis, order)
        return replace(value, **changes)  # type: ignore[type-var]
