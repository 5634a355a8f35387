"""Made-up ratings as a file, for tests of the commands and the window."""

from recboot_gui.storage.spreadsheet import write_csv


def write_ratings(ratings, path, header=("user", "item", "rating", "title")):
    ids, titles = ratings.catalogue.ids, ratings.catalogue.titles
    rows = [
        (name, ids[item], int(value), titles[item])
        for user, name in enumerate(ratings.user_ids)
        for item, value in zip(
            ratings.items[ratings.rows(user)], ratings.values[ratings.rows(user)], strict=True
        )
    ]
    write_csv(path, [header, *rows])
    return path
