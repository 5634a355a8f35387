from recboot_gui.data.split import Split
from recboot_gui.training.registry import settings_for
from recboot_gui.trees.edits import Action, Edit


def settle(qtbot, workspace):
    qtbot.waitUntil(lambda: not workspace.busy, timeout=120_000)


def test_training_shows_each_level_and_adds_a_model(qtbot, workspace):
    levels = []
    workspace.growing.connect(lambda partial: levels.append(partial and partial.tree.depth[-1]))
    workspace.train(settings_for("latent", depth=2), Split())
    settle(qtbot, workspace)
    assert levels == [1, 2, 2, None]
    assert workspace.project.current == 4
    assert workspace.unsaved


def test_cancel_and_failure_keep_the_model(qtbot, workspace):
    before = workspace.model
    workspace.train(settings_for("latent", trees=50), Split())
    workspace.jobs.cancel()
    with qtbot.waitSignal(workspace.jobs.failed, timeout=120_000) as failure:
        workspace.train(settings_for("latent", year_from=2900), Split())
    assert "year range" in str(failure.args[1])
    assert workspace.model is before
    assert not workspace.unsaved


def test_retraining_keeps_bans_and_drops_prunes(qtbot, workspace):
    ban = Edit(Action.BAN, items=workspace.model.trees[0].items_at(0))
    for edit in (ban, Edit(Action.PRUNE)):
        workspace.edit(edit)
        settle(qtbot, workspace)
    workspace.refit_on_everyone()
    settle(qtbot, workspace)
    assert (len(workspace.model.trees[0]), workspace.model.split.holdout) == (1, 0)
    workspace.train(settings_for("latent", depth=2), Split())
    settle(qtbot, workspace)
    assert workspace.model.edits == (ban,)
    assert ban.items[0] not in workspace.model.trees[0].items[:, 0]
