import pytest


@pytest.fixture
def write(tmp_path):
    """Write a file below tmp_path and return its path."""

    def write(content, name="table.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def rows_of():
    """List a Ratings as (user id, item id, rating, time or None), in stored order."""

    def rows_of(ratings):
        return [
            (
                user_id,
                ratings.catalogue.ids[ratings.items[row]],
                float(ratings.values[row]),
                None if ratings.times is None else int(ratings.times[row]),
            )
            for user, user_id in enumerate(ratings.user_ids)
            for row in range(ratings.starts[user], ratings.starts[user + 1])
        ]

    return rows_of
