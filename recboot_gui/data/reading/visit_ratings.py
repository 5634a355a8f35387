"""A file of visits, or an answer log, as a table of ratings.

The table is laid out like downloaded answers, so each row states its scale. Every mark is placed on
that scale, which is why a like cannot read as a dislike. Topics and "haven't seen" are left out.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pandas as pd

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Feedback, Scale
from recboot_gui.data.reading.answer_logs import logged_visits
from recboot_gui.data.reading.arrow_tables import frame_table
from recboot_gui.data.reading.downloads import described
from recboot_gui.data.reading.options import ReadOptions, named
from recboot_gui.data.reading.table import HEAD_ROWS, Blocks, Scan, Table
from recboot_gui.data.reading.visit_files import stored_visits
from recboot_gui.data.visits.answer_log import SCALE_COLUMNS
from recboot_gui.data.visits.records import GivenAnswer
from recboot_gui.data.visits.store import reading
from recboot_gui.data.visits.visit import LIKES_ONLY, Visit, scale_of

_BLOCK_ROWS = 1 << 14
_USUAL_TOP = 5.0
_ADVICE = f"{named('scale')} and {named('like_from')}"


def stored_ratings(path: Path, options: ReadOptions) -> Table:
    with reading(path) as reader:
        scales = set(map(scale_of, reader.models.values()))
    scale = _chosen_scale(path.name, scales or {LIKES_ONLY}, options)
    return _table(path.name, lambda: stored_visits(path), scale)


def logged_ratings(log: Table, options: ReadOptions, monitor: Monitor) -> Table:
    visits = logged_visits(log, monitor)
    scales = {visit.scale for visit in visits if visit.scale}
    unscaled = [given for visit in visits if not visit.scale for given in visit.answers]
    # An old log has a rating only for a title that was loved, and it is the top of the scale.
    tops = {given.rating for given in unscaled if given.rating is not None}
    graded = tops or any(given.answer == "dislike" for given in unscaled)
    assumed = bool(graded and not scales)
    others = tops - {scale.high for scale in scales}
    scales |= {_usual_scale(top) for top in others or [_USUAL_TOP] * assumed}
    scale = _chosen_scale(log.name, scales or {LIKES_ONLY}, options)
    shares = [(visit, count / len(visits)) for count, visit in enumerate(visits, 1)]
    table = replace(_table(log.name, lambda: shares, scale), sheet=log.sheet)
    if not assumed or scale == LIKES_ONLY or (options.scale and options.like_from is not None):
        return table
    note = (
        f"{log.name} is an answer log that does not name its model's scale. Its likes and dislikes "
        f"were placed on {described(scale)}. If the model had another, set {_ADVICE}."
    )
    return replace(table, guesses=(note,))


def _usual_scale(top: float) -> Scale:
    """Return 1 to `top` with likes three quarters of the way up, or else two grades."""
    low = min(1.0, top - 1)
    return Scale(low, top, min(top, float(math.ceil(low + 0.75 * (top - low)))))


def _chosen_scale(name: str, scales: Collection[Scale], options: ReadOptions) -> Scale:
    """Return the models' one scale, changed as the options say."""
    if options.feedback == Feedback.LIKES:
        return LIKES_ONLY
    if len(scales) > 1 and not (options.scale and options.like_from is not None):
        kinds = sorted("likes only" if own == LIKES_ONLY else described(own) for own in scales)
        raise DataError(
            f"{name} holds answers to models with different scales: {kinds[0]}, and {kinds[1]}. "
            f"To put them all on one, set {_ADVICE}."
        )
    found = next(iter(scales))
    if not options.scale and (options.like_from is None or found == LIKES_ONLY):
        return found
    low, high = map(float, options.scale or (found.low, found.high))
    if options.like_from is not None:
        like_from = float(options.like_from)
    else:
        same = (low, high) == (found.low, found.high) and found != LIKES_ONLY
        like_from = found.like_from if same else low + 0.75 * (high - low)
    scale = Scale(low, high, like_from)
    if not low < like_from <= high:
        raise DataError(f"{name} cannot have the scale {described(scale)}. Check {_ADVICE}.")
    return scale


def _table(name: str, visits: Callable[[], Iterable[tuple[Visit, float]]], scale: Scale) -> Table:
    """`visits` gives each visit with the share that has been read. Only a block is held at once."""
    graded = scale != LIKES_ONLY
    names = ["user", "item", "title", *(["rating", *SCALE_COLUMNS] if graded else [])]
    stated = scale.low, scale.high, scale.like_from

    def rows() -> Iterator[tuple[tuple[object, ...], float]]:
        for visit, done in visits():
            for given in visit.answers:
                row = visit.id, given.item, visit.titles.get(given.item, "")
                if graded and given.answer != "unknown":
                    yield (*row, _rating(given, visit.scale, scale), *stated), done
                elif given.answer == "like":
                    yield row, done

    def blocks(scan: Scan) -> Blocks:
        remaining, before = rows(), 0
        while batch := list(islice(remaining, HEAD_ROWS if scan.head_only else _BLOCK_ROWS)):
            frame = pd.DataFrame([row for row, _ in batch], columns=names)
            for block in frame_table(frame, name).blocks(Scan()):
                yield replace(block, lines=block.lines + before, done=batch[-1][1])
            before += len(batch)

    table = Table(name, blocks, names)
    if not table.head:
        raise DataError(f"{name} holds no ratings: no visitor has liked a title yet.")
    return table


def _rating(given: GivenAnswer, given_on: Scale | None, scale: Scale) -> float:
    marks, liked, rating = scale.mark_ratings, given.answer == "like", given.rating
    if rating is None:
        return marks["liked" if liked else "disliked"]
    if given_on == scale and liked == (rating >= scale.like_from):
        return rating
    if not liked:
        return marks["disliked"]
    return marks["liked" if given_on and rating < given_on.high else "loved"]
