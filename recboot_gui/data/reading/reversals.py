"""What is left of a user's events on one item, once refunds and dislikes have taken theirs back."""

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.reading.feedback import DISLIKE
from recboot_gui.system.parallel import kernel


def net_weights(values: Floats, firsts: Ints, times: Ints | None, purchase: float) -> Floats:
    """Return each pair's total. `firsts` starts each pair's run of events, which is in time order.

    An event that reverses another has the negative of its weight. A purchase weighs `purchase`.
    """
    pairs = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(values)))
    # Where times do not tell, as in a file with the newest row first, a reversal comes last.
    reverses = (values < 0) & (values > DISLIKE)
    order = np.lexsort((reverses, pairs) if times is None else (reverses, times, pairs))
    return _net(values[order], pairs, len(firsts), np.float32(purchase))


@kernel
def _net(values: Floats, pairs: Ints, n_pairs: int, purchase: np.float32) -> Floats:
    """The refund of a last purchase also takes back the views and carts that led to it."""
    bought, lesser = np.zeros(n_pairs), np.zeros(n_pairs)
    for row in range(len(values)):
        pair, value = pairs[row], values[row]
        if value >= purchase:
            bought[pair] += value
        elif value > -purchase:
            lesser[pair] = max(lesser[pair] + value, 0.0)
        else:
            bought[pair] += value
            if bought[pair] < purchase / 2:  # None is left, but for rounding.
                bought[pair] = lesser[pair] = 0.0
    return bought + lesser
