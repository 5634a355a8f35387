"""RecBoot: adaptive interviews for the cold-start problem. Only the names here are public."""

from recboot_gui.api import load_model, read_ratings, train
from recboot_gui.core.errors import DataError
from recboot_gui.core.version import __version__

__all__ = ["DataError", "__version__", "load_model", "read_ratings", "train"]
