"""The bundled MovieLens sample, which packaging/make_sample.py writes."""

import json

import numpy as np

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Ratings, Scale
from recboot_gui.system.paths import RESOURCES

SAMPLE_FILE = RESOURCES / "sample.npz"
SAMPLE_NOTICE = RESOURCES / "sample-NOTICE.txt"


def load_sample() -> Ratings:
    with np.load(SAMPLE_FILE, allow_pickle=False) as arrays:
        text = json.loads(arrays["text"].tobytes())
        return Ratings(
            name="MovieLens sample",
            catalogue=Catalogue(
                ids=tuple(text["item_ids"]),
                titles=tuple(text["titles"]),
                years=arrays["years"],
                genres=tuple(map(tuple, text["genres"])),
                kind="film",
            ),
            scale=Scale(**text["scale"]),
            user_ids=tuple(text["user_ids"]),
            starts=arrays["starts"],
            items=arrays["items"].astype(np.int32),
            values=arrays["values"].astype(np.float32),
            times=arrays["times"].astype(np.int64),
        )
