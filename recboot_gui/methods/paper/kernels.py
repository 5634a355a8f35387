"""Kernels of the exhaustive split search. They call each other, so they share a file.

With d a rating's deviation from its item's mean in the node, asking item i gains

    Σ_j  L_j² / l_j  +  D_j² / d_j  +  (L_j + D_j)² / (n_j − l_j − d_j)

where L_j and l_j are the sum and count of d over those who like i and rated j, D_j and d_j the
same for dislikes, and the last term is the unknown branch, by subtraction.

Estimates add int32 words that hold a rounded d above COUNT_BITS and a 1 below, so one addition
updates both sum and count. Unsigned indices spare numba's check for negative ones.
"""

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.system.parallel import kernel

COUNT_BITS = 7
BATCH = 2**COUNT_BITS - 1  # Words that can be added before the count overflows.
LARGEST_STEP = 2 ** (31 - 2 * COUNT_BITS) - 1  # BATCH of these fit above the count.


@kernel
def tally(
    starts: Ints, items: Ints, values: Floats, like_from: np.float32, bias: Floats, users: Ints,
    counts: Ints, sums: Floats, work: Ints, signatures: Ints,
) -> tuple[float, float]:  # fmt: skip
    """Fill the zeroed per-item arrays; return Σ x² and the largest |x|, x = rating − bias.

    counts (2 · items): likes and dislikes. work: the ratings of the item's raters.
    signatures (uint64): a hash of who gave which answer, equal for items that split alike.
    """
    squares, largest = 0.0, 0.0
    for place in range(len(users)):
        user = users[place]
        like_key, dislike_key = _scramble(2 * place), _scramble(2 * place + 1)
        own = starts[user + 1] - starts[user]
        for row in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
            item, disliked = np.uint32(items[row]), values[row] < like_from
            x = values[row] - bias[user]
            counts[np.uint32(2 * item + disliked)] += 1
            sums[item] += x
            work[item] += own
            signatures[item] += dislike_key if disliked else like_key
            squares += x * x
            largest = max(largest, abs(x))
    return squares, largest


@kernel
def _scramble(number: int) -> np.uint64:
    """The SplitMix64 hash."""
    bits = np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def pack(
    starts: Ints, items: Ints, values: Floats, like_from: np.float32, bias: Floats, users: Ints,
    means: Floats, step: float, column_of: Ints, rater_starts: Ints,
    head: Ints, tail_starts: Ints, tail_columns: Ints, tail_words: Ints, raters: Ints,
) -> None:  # fmt: skip
    """Fill a node's table, with users numbered by their place in `users`.

    head (users, columns + 1): words of the first columns, dense; the spare one takes the rest.
    tail: the other columns, as compressed rows. raters: the users behind each answer column.
    Every entry is written to both, and kept where it belongs, to avoid unpredictable branches.
    """
    next_rater = rater_starts.copy()
    dense = np.uint32(head.shape[1] - 1)
    filled = np.uint64(0)
    for place in range(len(users)):
        user = users[place]
        for row in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
            item = np.uint32(items[row])
            answer = np.uint32(2 * item + (values[row] < like_from))
            raters[np.uint64(next_rater[answer])] = place
            next_rater[answer] += 1
            steps = np.int32(np.rint((values[row] - bias[user] - means[item]) / step))
            word, column = (steps << COUNT_BITS) + 1, np.uint32(column_of[item])
            head[place, min(column, dense)] = word
            tail_columns[filled], tail_words[filled] = column, word
            filled += np.uint64(column >= dense)
        tail_starts[place + 1] = filled


@kernel
def estimate_gains(
    head: Ints, tail_starts: Ints, tail_columns: Ints, tail_words: Ints,
    raters: Ints, rater_starts: Ints, totals: Floats, candidates: Ints, abreast: int, block: int,
) -> Floats:  # fmt: skip
    """Return each candidate's gain, in squared steps. totals (columns): n_j, as float32.

    `abreast` candidates pass through the users together, a `block` at a time, so that a row
    fetched for one is still in cache for the others. Neither number changes the result.
    """
    shape = (2 * abreast, len(totals))
    words = np.zeros((shape[0], shape[1] + 1), np.int32)  # A spare column: items rated only once.
    sums, counts = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    added = np.empty(shape[0], np.int64)
    gains = np.empty(len(candidates))
    for first in range(0, len(candidates), abreast):
        group = candidates[first : first + abreast]
        added[:] = 0
        for below in range(block, len(head) + block, block):
            for k in range(2 * len(group)):
                answer = 2 * group[k // 2] + k % 2
                users = raters[rater_starts[answer] : rater_starts[answer + 1]]
                while added[k] < len(users) and users[added[k]] < below:
                    if added[k] and added[k] % BATCH == 0:
                        _spill(words[k], sums[k], counts[k])
                    batch = users[added[k] :][: BATCH - added[k] % BATCH]
                    batch = batch[: np.searchsorted(batch, below)]
                    _add_head(head, batch, words[k])
                    _add_tail(tail_starts, tail_columns, tail_words, batch, words[k])
                    added[k] += len(batch)
        for place in range(len(group)):
            a, b = 2 * place, 2 * place + 1
            if max(added[a], added[b]) > BATCH:
                _spill(words[a], sums[a], counts[a])
                _spill(words[b], sums[b], counts[b])
                gains[first + place] = _drain_sums(sums[a], counts[a], sums[b], counts[b], totals)
            else:
                gains[first + place] = _drain_words(words[a], words[b], totals)
    return gains


@kernel
def _add_head(head: Ints, users: Ints, words: Ints) -> None:
    dense, whole = head.shape[1] - 1, len(users) - len(users) % 4
    for k in range(0, whole, 4):  # Four rows a pass: fewer stores, more loads in flight.
        a, b, c, d = users[k], users[k + 1], users[k + 2], users[k + 3]
        for j in range(dense):
            words[j] += head[a, j] + head[b, j] + head[c, j] + head[d, j]
    for k in range(whole, len(users)):
        a = users[k]
        for j in range(dense):
            words[j] += head[a, j]


@kernel
def _add_tail(starts: Ints, columns: Ints, tail_words: Ints, users: Ints, words: Ints) -> None:
    for user in users:
        for entry in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
            words[columns[entry]] += tail_words[entry]


@kernel
def _unpack(word: int) -> tuple[np.float32, np.float32]:
    return np.float32(np.int32(word >> COUNT_BITS)), np.float32(np.int32(word & BATCH))


@kernel
def _spill(words: Ints, sums: Floats, counts: Floats) -> None:
    for j in range(len(sums)):
        total, count = _unpack(words[j])
        sums[j] += total
        counts[j] += count
        words[j] = 0


@kernel
def _column_gain(
    liked: np.float32, likes: np.float32, disliked: np.float32, dislikes: np.float32,
    total: np.float32,
) -> np.float32:  # fmt: skip
    """One term of the sum at the top of this file, over a common denominator."""
    one = np.float32(1)
    a, b, c = max(likes, one), max(dislikes, one), max(total - likes - dislikes, one)
    rest = liked + disliked if total > likes + dislikes else np.float32(0)
    return ((liked * liked * b + disliked * disliked * a) * c + rest * rest * a * b) / (a * b * c)


@kernel
def _drain_words(like_words: Ints, dislike_words: Ints, totals: Floats) -> np.float32:
    gain = np.float32(0)
    for j in range(len(totals)):
        liked, likes = _unpack(like_words[j])
        disliked, dislikes = _unpack(dislike_words[j])
        gain += _column_gain(liked, likes, disliked, dislikes, totals[j])
        like_words[j] = dislike_words[j] = 0
    return gain


@kernel
def _drain_sums(
    liked: Floats, likes: Floats, disliked: Floats, dislikes: Floats, totals: Floats
) -> np.float32:
    gain = np.float32(0)
    for j in range(len(totals)):
        gain += _column_gain(liked[j], likes[j], disliked[j], dislikes[j], totals[j])
        liked[j] = likes[j] = disliked[j] = dislikes[j] = 0
    return gain


@kernel
def exact_gain(
    starts: Ints, items: Ints, values: Floats, bias: Floats, users: Ints,
    means: Floats, totals: Ints, raters: Ints, rater_starts: Ints, candidate: int,
) -> float:  # fmt: skip
    """Return one candidate's gain in float64, from the ratings themselves. totals (items): n_j."""
    sums, counts = np.zeros((2, len(means))), np.zeros((2, len(means)))
    for branch in range(2):
        answer = 2 * candidate + branch
        for place in raters[rater_starts[answer] : rater_starts[answer + 1]]:
            user = users[place]
            for row in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
                item = np.uint32(items[row])
                sums[branch, item] += values[row] - bias[user] - means[item]
                counts[branch, item] += 1
    gain = 0.0
    for j in range(len(means)):
        unknowns = totals[j] - counts[0, j] - counts[1, j]
        gain += sums[0, j] ** 2 / max(counts[0, j], 1) + sums[1, j] ** 2 / max(counts[1, j], 1)
        gain += (sums[0, j] + sums[1, j]) ** 2 / max(unknowns, 1)
    return gain
