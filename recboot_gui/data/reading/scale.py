"""The rating scale and the like threshold, from the options or from the ratings."""

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.data.ratings import Scale
from recboot_gui.data.reading.options import ReadOptions, named

_LIKE_SHARE_OF_SCALE = 0.75
_USUAL_SCALES = ((1, 5), (1, 10), (0, 100))
_FEWEST_GRADES = 3
_MARKERS = (99, 255, 999, 9999, 32767, 32768, 65535, 99999)


def find_scale(values: Floats, options: ReadOptions) -> Scale:
    """Unless the options say, likes start at the lowest rating three quarters of the way up."""
    low, high = map(float, options.scale or usual_range(values))
    if values.min() == values.max():
        raise DataError(
            f"Every rating is {values[0]:g}, so likes cannot be told from dislikes. Check "
            f"{named('rating')}, or if each row is a like, set {named('feedback')} to likes."
        )
    if options.like_from is not None:
        if not low < options.like_from <= high:
            raise SettingError(
                f"{named('like_from')} must be above {low:g} and at most {high:g}, the ends of "
                f"the scale, not {options.like_from:g}."
            )
        return Scale(low, high, float(options.like_from))
    mark = np.float32(like_mark(low, high))
    lowest = values.min(where=values >= mark, initial=np.inf)
    return Scale(low, high, as_written(lowest if np.isfinite(lowest) else mark))


def usual_range(values: Floats) -> tuple[float, float]:
    """Return the ends of the usual scale that the ratings fit, or else their own.

    Nobody has to give one star, or five, for the scale to have them. But ratings from 0 to 4 are a
    scale of their own, and so are those from 1 to 3, of which none would be a like.
    """
    low, high = as_written(values.min()), as_written(values.max())
    has_halves = np.unique(sample_of(values) % 1).tolist() == [0, 0.5]
    for first, last in _USUAL_SCALES:
        if low >= 0.5 and like_mark(first, last) <= high <= last:
            return min(low, 0.5 if has_halves and last == 5 else first), last
    return low, high


def like_mark(low: float, high: float) -> float:
    return low + _LIKE_SHARE_OF_SCALE * (high - low)


def check_no_outlier(values: Floats, largest: float, where: str) -> None:
    """Refuse a 45 among ratings of 1 to 5, which would make every other rating a dislike."""
    usual = np.quantile(np.abs(sample_of(values)), 0.95, method="lower")
    if abs(largest) > max(3 * usual, 10):
        raise DataError(
            f"{where} has the rating {largest:g}, but nearly all ratings are within {usual:g}. "
            f"Set {named('scale')} to skip or to accept such rows, or {named('not_rated')}. If "
            f"they are counts, set {named('feedback')}."
        )


def check_markers(values: Floats) -> list[str]:
    """Return a warning if a few values stand apart from the ratings, or refuse a well-known one.

    Surveys write markers such as 99 or 255 for no answer, often in too many rows to count as
    outliers. They show as up to three distinct values beyond the widest gap.
    """
    distinct = np.unique([*np.unique(sample_of(values)), values.min(), values.max()])
    gaps = np.diff(distinct)
    if len(gaps) < _FEWEST_GRADES:
        return []
    cut = int(gaps.argmax()) + 1
    outer, inner = sorted((distinct[cut:], distinct[:cut]), key=len)
    gap, span = gaps.max(), np.ptp(inner)
    apart = gap >= 3 * np.sort(gaps)[-2] and gap >= span / 5
    if not apart or len(outer) > min(3, len(inner) - 1) or 0 <= outer[0] < inner[0]:
        return []
    marks = ", ".join(f"{value:g}" for value in outer)
    words = (
        f"The ratings run from {inner[0]:g} to {inner[-1]:g}, apart from {marks}. If that means "
        f"unrated, set {named('not_rated')}. {named('scale')} skips or accepts such rows."
    )
    if gap > span and np.isin(np.abs(outer), _MARKERS).any():
        raise DataError(words)
    return [words]


def sample_of(values: Floats) -> Floats:
    return values[:: len(values) // 100_000 + 1]


def as_written(value: float | np.floating) -> float:
    """Return 3.7 for the float32 nearest to 3.7."""
    return float(str(np.float32(value)))
