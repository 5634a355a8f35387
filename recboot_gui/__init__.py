"""RecBoot: adaptive interviews for new users. docs/api.md lists what is public."""

from recboot_gui.api import load_model, load_sample, read_ratings, read_visits, train
from recboot_gui.api.evaluation import evaluate
from recboot_gui.core.errors import DataError
from recboot_gui.core.version import __version__

__all__ = [
    "DataError",
    "__version__",
    "evaluate",
    "load_model",
    "load_sample",
    "read_ratings",
    "read_visits",
    "train",
]
