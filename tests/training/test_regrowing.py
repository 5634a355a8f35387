import numpy as np
import pytest

from recboot_gui.training.registry import METHODS, settings_for
from recboot_gui.training.train import regrown, train_model
from recboot_gui.trees.growing import Grower


@pytest.mark.parametrize(("preset", "trees"), [("latent", 2), *((name, 1) for name in METHODS)])
@pytest.mark.parametrize("depth", [1, 3])
def test_another_depth_gives_the_trees_of_a_full_training(project, preset, trees, depth):
    model = train_model(project.data, settings_for(preset, depth=2, trees=trees))
    full = train_model(project.data, settings_for(preset, depth=depth, trees=trees))
    for tree, wanted in zip(
        regrown(model, project.data, depth=depth).trees, full.trees, strict=True
    ):
        assert tree.questions == wanted.questions
        assert np.array_equal(tree.stop, wanted.stop) and np.array_equal(tree.gain, wanted.gain)


def test_only_the_new_level_is_searched(project, monkeypatch):
    depths, searched = set(), Grower._searched

    def spy(self, groups):
        depths.update(len(group.route) for group in groups)
        return searched(self, groups)

    monkeypatch.setattr(Grower, "_searched", spy)
    regrown(project.models[0], project.data, depth=5)
    assert depths == {4}
