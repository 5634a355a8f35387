"""The answer log's layout: a CSV row for each topic and each answer of a visit."""

from collections.abc import Iterator

from recboot_gui.data.visits.visit import Visit

# The oldest logs end before "rating". Only exports have the scale.
SCALE_COLUMNS = ("lowest", "highest", "like_from")
COLUMNS = ("visit", "date", "order", "item", "title", "answer", "asked", "finished", "rating")
HEADER = (*COLUMNS, *SCALE_COLUMNS)


def logged_name(visit: str) -> str:
    """The letter keeps a spreadsheet from reading an id such as 12e345 as a number."""
    return visit if visit.startswith("v") else f"v{visit}"


def log_rows(visit: Visit) -> Iterator[tuple[object, ...]]:
    start, finished = (logged_name(visit.id), visit.day), _yes_or_no(visit.finished)
    own = visit.scale
    scale = [_plain(each) for each in ((own.low, own.high, own.like_from) if own else [None] * 3)]
    for word, topics in (("prefer", visit.topics), ("avoid", visit.avoided)):
        for topic in topics:
            yield (*start, 0, "", topic, word, "yes", finished, None, *scale)
    for order, given in enumerate(visit.answers, 1):
        said = given.item, visit.titles.get(given.item, ""), given.answer, _yes_or_no(given.asked)
        yield (*start, order, *said, finished, _plain(given.rating), *scale)


def _plain(number: float | None) -> float | None:
    """Make 5.0 read "5". It stays a number, since text that starts with a minus gets disarmed."""
    return int(number) if number is not None and float(number).is_integer() else number


def _yes_or_no(fact: bool) -> str:
    return "yes" if fact else "no"
