"""The paper's method as it is written down, on a dense table in which NaN means "not rated"."""

import numpy as np

LIKE_FROM = 4
LEAST_GROUP = 5


def branches(table, users, item):
    given = table[users, item]
    return users[given >= LIKE_FROM], users[given < LIKE_FROM], users[np.isnan(given)]


def without_bias(table, weight=7):
    counts = (~np.isnan(table)).sum(axis=1)
    return (
        table
        - ((np.nansum(table, axis=1) + weight * np.nanmean(table)) / (counts + weight))[:, None]
    )


def error(rows):
    counts = np.maximum((~np.isnan(rows)).sum(axis=0), 1)
    return np.nansum((rows - np.nansum(rows, axis=0) / counts) ** 2)


def gain(table, unbiased, users, item):
    parts = branches(table, users, item)
    return error(unbiased[users]) - sum(error(unbiased[part]) for part in parts)


def grow(table, depth, min_ratings=0):
    """Return the question at each path, None at a leaf."""
    unbiased, questions = without_bias(table), {}

    def visit(path, users, asked):
        questions[path] = None
        too_small = len(users) < LEAST_GROUP or (~np.isnan(table[users])).sum() < min_ratings
        if len(path) == depth or too_small:
            return
        unasked = [item for item in range(table.shape[1]) if item not in asked]
        unasked = [item for item in unasked if (~np.isnan(table[:, item])).sum() >= LEAST_GROUP]
        gains = {item: gain(table, unbiased, users, item) for item in unasked}
        best = max(gains.values(), default=0)
        if best <= 1e-11:
            return
        item = questions[path] = next(item for item in unasked if gains[item] >= best * (1 - 1e-9))
        for letter, part in zip("LDU", branches(table, users, item), strict=True):
            visit(path + letter, part, {*asked, item})

    visit("", np.arange(len(table)), set())
    return questions


def members(table, questions):
    """Return the users who reach each path."""
    users = {"": np.arange(len(table))}
    for path in sorted(questions, key=len):
        if questions[path] is not None:
            parts = branches(table, users[path], questions[path])
            users |= {path + letter: part for letter, part in zip("LDU", parts, strict=True)}
    return users


def counted(table, questions):
    """Return the users who count at each path: a small branch's go on with the largest."""
    real, users = members(table, questions), {"": np.arange(len(table))}
    for path in sorted(questions, key=len):
        if questions[path] is not None:
            large = [path + each for each in "LDU" if len(real[path + each]) >= LEAST_GROUP]
            users |= {path + each: users[path][:0] for each in "LDU"}
            users |= {each: real[each] for each in large}
            if large:
                largest = max(large, key=lambda each: len(real[each]))
                others = [user for each in large if each != largest for user in real[each]]
                users[largest] = np.setdiff1d(users[path], others)
    return users


def predictions(table, questions, smoothing=200, root_smoothing=5):
    """Return each path's smoothed item means."""
    predicted = {}
    for path, users in counted(table, questions).items():
        prior, weight = (
            (predicted[path[:-1]], smoothing) if path else (np.nanmean(table), root_smoothing)
        )
        counts = (~np.isnan(table[users])).sum(axis=0)
        if path and len(users):
            rated = (~np.isnan(table[users])).sum(axis=1)
            weights, residuals = rated / (1 + rated / 200), np.nanmean(table[users] - prior, axis=1)
            prior = prior + weights @ residuals / (weights.sum() + 8 * smoothing)
        means = (np.nansum(table[users], axis=0) + weight * prior) / (counts + weight)
        predicted[path] = np.where(counts >= LEAST_GROUP, means, prior) if path else means
    return predicted


def rmse(rows, predicted):
    misses = (rows - predicted)[~np.isnan(rows)]
    return np.sqrt(np.mean(misses**2)) if len(misses) and len(rows) >= LEAST_GROUP else np.nan
