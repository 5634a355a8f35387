import numpy as np
import pytest
from factories import to_dense
from page_projects import logged_pages, rated_pages

from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.branch_tastes import branch_tastes, clearest
from recboot_gui.trees.tree import ROOT


@pytest.mark.parametrize("make", [None, rated_pages, logged_pages])
def test_gaps_agree_with_plain_counting_at_every_node(project, make):
    project = make() if make else project
    analysis, checked = TreeAnalysis(project.models[0], project.data, 0), 0
    tree, table = analysis.tree, to_dense(project.data.training)
    graded = project.data.training.graded
    table = table if graded else np.isfinite(table).astype(float)
    for node in range(len(tree)):
        for taste in branch_tastes(analysis, node):
            split, own = tree.parent[taste.node], analysis.trained.users(taste.node)
            assert node == (taste.node if tree.is_leaf(node) else split)
            sides = table[own], table[np.setdiff1d(analysis.trained.users(split), own)]
            asked = {item for each in tree.lineage(split) for item in tree.items_at(each)}
            for gap in taste.titles:
                columns = [side[:, gap.item] for side in sides]
                assert [gap.own, gap.others] == pytest.approx(list(map(np.nanmean, columns)))
                assert min(np.isfinite(column).sum() for column in columns) >= 5
                assert gap.item not in asked
                checked += 1
            assert bool(taste.overall) == (graded and min(map(len, sides)) >= 5)
            if overall := taste.overall:
                assert [overall.own, overall.others] == pytest.approx(list(map(np.nanmean, sides)))
    assert checked > 10


def test_those_who_like_a_title_stand_out_by_its_genre(project):
    analysis = TreeAnalysis(project.models[0], project.data, 0)
    genre, tastes = analysis.tree.items[ROOT, 0] % 3, branch_tastes(analysis, ROOT)
    liked = tastes[0].titles
    assert liked[0].own > liked[0].others and liked[-1].own < liked[-1].others
    assert all((gap.item % 3 == genre) == (gap.own > gap.others) for gap in liked)
    assert clearest(tastes)[1].z == max(gap.z for taste in tastes for gap in taste.titles)


def test_those_who_skip_the_opening_are_given_no_taste():
    analysis = TreeAnalysis(rated_pages().model, rated_pages().data, 0)
    described = {taste.node for taste in branch_tastes(analysis, ROOT)}
    assert set(analysis.tree.children(ROOT)) - described == {analysis.tree.find("S")}
