"""A short name for a model as visitors meet it."""

from hashlib import sha256

import numpy as np

from recboot_gui.interview.model import Model


def version_of(model: Model) -> str:
    """Return a name that changes with the data, the settings, the trees and the lists.

    It is the same for a project, its exports and its server.
    """
    ids = np.array(model.catalogue.ids, object)
    listed = (sorted(ids[each]) for each in (model.visible, model.interviewer.recommendable))
    asked = ([ids[item] for _, each in tree.asked for item in each.items] for tree in model.trees)
    sizes = int(model.trees[0].ratings[0]), model.predictor.global_mean
    return sha256(repr((model.settings, sizes, *listed, *asked)).encode()).hexdigest()[:12]
