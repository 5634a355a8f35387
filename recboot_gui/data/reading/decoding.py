"""Reading a file as text, for the formats that are text: delimited tables and JSON."""

import io
from collections.abc import Generator
from contextlib import suppress

import chardet

from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.files import File, check_unpacked
from recboot_gui.data.reading.options import named

_SAMPLE_BYTES = 1 << 22


def encoding_of(file: File) -> str:
    with file.open() as (stream, _):
        sample = stream.read(_SAMPLE_BYTES)
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(sample, encoding_era=era, max_bytes=_SAMPLE_BYTES)["encoding"]
    if found is None:
        raise DataError(f"{file.name} is not a table of text, a workbook or a Parquet file.")
    return "utf-8" if found == "ascii" else found.lower()  # The sample may not be all of it.


def text_parts(
    file: File, encoding: str, size: int, option: str = "encoding"
) -> Generator[tuple[str, float, bool], None, None]:
    """Yield `size` characters at a time, the share of the file read, and whether that was all.

    Every line end becomes "\\n". `option` is what a message tells the user to set.
    """
    unpacked, final = 0, False
    with file.open() as (stream, done):
        reader = io.TextIOWrapper(stream, encoding)
        while not final:
            try:
                text = reader.read(size)
            except UnicodeError as error:
                raise DataError(
                    f"{file.name}, line {_first_bad_line(file, encoding):,}, is not {encoding} "
                    f"text. Set {named(option)}."
                ) from error
            unpacked, final = unpacked + len(text), len(text) < size
            check_unpacked(file.name, unpacked)
            # Files that were joined have a byte-order mark at each seam.
            yield text.replace("\ufeff", ""), done(), final


def _first_bad_line(file: File, encoding: str) -> int:
    with file.open() as (stream, _), suppress(UnicodeError):  # UTF-16 without its byte-order mark
        for number, line in enumerate(io.TextIOWrapper(stream, encoding, "replace"), 1):
            if "\ufffd" in line:
                return number
    return 1
