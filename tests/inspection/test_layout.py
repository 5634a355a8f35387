import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from page_projects import rated_pages

from recboot_gui.inspection.layout import (
    descendants,
    expand_to_fit,
    is_opening,
    lay_out,
    nearest,
    spans,
    transfer_flags,
)
from recboot_gui.questions.opening import Opening
from recboot_gui.questions.question_set import Title
from recboot_gui.trees.tree import ROOT, Tree


@st.composite
def trees(draw):
    wishes, question, waiting = draw(st.lists(st.booleans(), max_size=60)), [], 1
    if groups := draw(st.sampled_from([0, 0, 1, 2, 4, 6, 9])):
        question.append(Opening(("a",), np.zeros((1, 3, groups)), np.zeros((groups + 1, 1, 2)), 0))
        waiting += groups + 1
    while len(question) < waiting:
        splits = len(question) < len(wishes) and (wishes[len(question)] or not question)
        question.append(Title(len(question)) if splits else None)
        waiting += 3 * splits
    zeros, users = np.zeros(waiting), np.arange(waiting, 0, -1)
    return Tree(tuple(question), zeros, zeros.astype(np.int8), users, users)


@given(trees(), st.integers(0, 99))
def test_layout_is_tidy(tree, seed):
    expanded = np.random.default_rng(seed).random(len(tree)) < 0.85
    layout = lay_out(tree, expanded)
    visible = [n for n in range(len(tree)) if expanded[tree.lineage(n)[:-1]].all()]
    assert layout.nodes.tolist() == visible
    assert layout.columns.min() == 0
    assert (np.diff(layout.columns)[np.diff(layout.rows) == 0] >= 1 - 1e-9).all()
    for node in filter(layout.is_expanded, visible):
        below = list(tree.children(node))
        if is_opening(tree, node):
            below = list(filter(layout.is_expanded, below)) or below
        columns = layout.columns[layout.index_of[below]]
        middle = (columns.min() + columns.max()) / 2
        assert layout.columns[layout.index_of[node]] == pytest.approx(middle)


@given(trees())
def test_descendants_are_counted(tree):
    naive = [
        sum(node in tree.lineage(other)[:-1] for other in range(len(tree)))
        for node in range(len(tree))
    ]
    assert descendants(tree).tolist() == naive


@given(trees(), trees())
def test_marks_follow_paths_into_another_tree(old, new):
    marks = np.arange(len(old)) % 2 == 0
    marked = {old.path(node) for node in np.flatnonzero(marks)}
    assert transfer_flags(marks, old, new).tolist() == [
        new.path(node) in marked for node in range(len(new))
    ]
    assert all(path.startswith(new.path(nearest(new, path))) for path in marked)


def test_the_busiest_nodes_unfold_first_and_the_top_always(project):
    tree = project.model.trees[0]
    busiest = max(tree.children(ROOT), key=tree.users.__getitem__)
    roomy = expand_to_fit(tree, ROOT, lambda layout: len(layout.nodes) <= 7)
    assert np.flatnonzero(roomy).tolist() == [ROOT, busiest]
    assert np.flatnonzero(expand_to_fit(tree, ROOT, lambda layout: False)).tolist() == [ROOT]


def test_children_share_out_their_parent_s_span_by_users():
    tree = rated_pages().model.trees[0]
    starts, ends = spans(tree)
    assert np.allclose((ends - starts) * tree.users[ROOT], tree.users)
    for node in tree.splits:
        children = list(tree.children(node))
        assert np.allclose([*starts[children], ends[node]], [starts[node], *ends[children]])
