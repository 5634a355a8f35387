"""The tab on a tree of pages, of ratings and of a log."""

import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from page_projects import logged_pages, rated_pages
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QTableView
from tree_user import click_node, in_view, press

from recboot_gui.data.ratings import Answer
from recboot_gui.questions.evidence import Evidence
from recboot_gui.selftest.tree import click_row, look_around, open_page
from recboot_gui.storage.tree_export import export_tree
from recboot_gui.training.train import train_model
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui.tree import wording
from recboot_gui.ui.tree.edits_page import NEVER_ASK, NEVER_RECOMMEND
from recboot_gui.ui.tree.inspector import COMPARE, EDITS, NODE, PREDICTIONS, REPLAY, SUMMARY
from recboot_gui.ui.tree.picture import save_tree_picture
from recboot_gui.ui.tree.replay_page import TASTE
from recboot_gui.ui.tree.replay_steps import OUTCOME


@pytest.fixture
def project():
    return rated_pages()


def words_on(tab):
    words = [
        each.text()
        for kind in (QLabel, QAbstractButton)
        for each in tab.findChildren(kind)
        if each.isVisible()
    ]
    for box in filter(QComboBox.isVisible, tab.findChildren(QComboBox)):
        words += map(box.itemText, range(box.count()))
    for table in filter(QTableView.isVisible, tab.findChildren(QTableView)):
        words += [f"{each.name} {each.tip}" for each in table.model().columns]
    return [*words, wording.node_tip(tab.browser.canvas.scene, tab.selection.node)]


@pytest.mark.parametrize(("make", "rated"), [(rated_pages, True), (logged_pages, False)])
def test_the_tour_passes_and_a_log_shows_no_ratings(tab, driver, workspace, make, rated, tmp_path):
    workspace.open_project(make())
    seen = []
    driver.shot = lambda name: (tab.grab(), seen.extend(words_on(tab)))
    look_around(tab, driver)
    save_tree_picture(workspace.model, 0, tmp_path / "tree.svg")
    said = " ".join([*seen, *ElementTree.parse(tmp_path / "tree.svg").getroot().itertext()])
    assert bool(re.search(r"RMSE|[Rr]at(ing|es?\b|ed)|[Dd]islike|seen\b", said)) == rated
    assert ("Likes found" in said and "often than the others do" in said) != rated
    assert "club yes" in said or "club no" in said


def test_a_log_s_lone_titles_have_no_dislike_branch(tab, driver, workspace, tmp_path):
    workspace.open_project(logged_pages())
    workspace.regrow(page_size=1)
    driver.wait_idle()
    tree = tab.selection.tree
    tab.selection.jump_to(tree.find("1"))
    for start, end in (("1", "2"), ("1L", "1U")):
        click_node(driver, tree.find(start))
        driver.key(tab.browser.canvas, Qt.Key.Key_Right)
        assert tab.selection.node == tree.find(end)
        tab.selection.jump_to(tree.find("1"))
    save_tree_picture(workspace.model, 0, tmp_path / "tree.svg")
    said = (tmp_path / "tree.svg").read_text(encoding="utf-8")
    assert "Not picked" in said and "Disliked" not in said


@pytest.mark.parametrize("path", ["1", "S"])
def test_one_title_of_a_page_is_replaced_banned_and_the_page_pinned(tab, driver, workspace, path):
    node = tab.selection.tree.find(path)
    page, asked = tab.inspector.candidates, tab.selection.tree.items_at(node)
    tab.selection.jump_to(node)
    press(driver, Action.ASK)
    driver.key(page.slot_box, Qt.Key.Key_Down)
    driver.wait_idle()
    row = int(np.flatnonzero(~np.isin(page.items, asked))[0])
    edited = (asked[0], int(page.items[row]), *asked[2:])
    click_row(driver, page.table, row)
    driver.click(page.ask_button)
    driver.wait_idle()
    assert tab.selection.tree.items_at(node) == edited
    assert f"in place of {workspace.model.catalogue.label(asked[1])}" in tab.notice.message.text()
    driver.click(tab.notice.undo_button)

    open_page(tab, driver, NODE, SUMMARY)
    press(driver, Action.BAN)
    menu = tab.edit_actions.ban_menu
    driver.click(menu, menu.actionGeometry(menu.actions()[1]).center())
    driver.wait_idle()
    assert workspace.model.edits == (Edit(Action.BAN, items=(asked[1],)),)
    assert asked[1] not in tab.selection.tree.items
    press(driver, Action.PIN)
    assert workspace.model.edits[1].items == tab.selection.tree.items_at(node)
    press(driver, Action.PRUNE)
    assert "Later pages come from the person's own answers" in tab.inspector.summary.reason.text()
    press(driver, Action.GROW)
    assert len(tab.selection.tree.items_at(node)) == len(asked)


def test_the_opening_asks_and_pins_for_everyone_and_says_what_it_cannot(tab, driver, workspace):
    page, buttons = tab.inspector.candidates, tab.inspector.buttons
    for action, why in ((Action.PRUNE, "groups"), (Action.PIN, "First"), (Action.BAN, "no titles")):
        assert not buttons[action].isEnabled() and why in buttons[action].toolTip()
    press(driver, Action.ASK)
    item = int(page.items[20])
    click_row(driver, page.table, 20)
    driver.click(page.ask_button)
    driver.wait_idle()
    assert tab.selection.tree.asks_everyone(ROOT, [item]) and tab.notice.outcome
    assert "on every first page" in tab.notice.message.text()
    open_page(tab, driver, NODE, SUMMARY)
    press(driver, Action.PIN)
    assert workspace.model.edits[-1] == Edit(Action.PIN, items=(item,))
    press(driver, Action.PIN)
    assert [each.action for each in workspace.model.edits] == [Action.ASK]
    driver.key(tab.browser.canvas, Qt.Key.Key_Down)
    assert not buttons[Action.PRUNE].isEnabled() and "everyone" in buttons[Action.PRUNE].toolTip()


def test_nine_groups_are_readable_at_once_and_one_unfolds(tab, driver, workspace):
    project, canvas = rated_pages(), tab.browser.canvas
    old = project.model.trees[0].opening
    random, size = np.random.default_rng(0), len(old.choices)
    opening = replace(old, votes=random.random((size, 3, 9)), shares=random.random((10, size, 2)))
    held = [Edit(Action.GROW, route=((opening, 0),))]
    model = train_model(project.data, project.model.settings, held)
    workspace.open_project(project.with_model(model))
    driver.wait_idle()
    groups = tab.selection.tree.children(ROOT)
    assert len(groups) == 10 and canvas.camera.zoom >= 0.75
    for node in (*groups, ROOT, groups[0]):
        assert in_view(canvas, node)
        click_node(driver, node)
        assert tab.selection.node == node
    driver.click(canvas, canvas.handle(groups[0]).center().toPoint())
    assert all(in_view(canvas, each) for each in (1, *tab.selection.tree.children(1)))
    assert canvas.camera.zoom >= 0.75 and not canvas.scene.layout.tiled
    driver.key(canvas, Qt.Key.Key_Space)
    assert all(in_view(canvas, each) for each in (ROOT, *groups))


def test_the_lists_are_filled_and_lifted_an_item_at_a_time(tab, driver, workspace):
    original, edits, picks = workspace.model, tab.inspector.edits, tab.inspector.predictions
    workspace.edit(Edit(Action.BAN, items=tuple(range(40, 50))))
    driver.wait_idle()
    open_page(tab, driver, NODE, PREDICTIONS)
    best = picks.table.model().index(0, 0).data()
    driver.click(picks.hide_button)
    driver.wait_idle()
    assert picks.table.model().index(0, 0).data() != best
    open_page(tab, driver, EDITS)
    for view, count in ((NEVER_ASK, 10), (NEVER_RECOMMEND, 1)):
        driver.click(edits.view.buttons[view])
        assert len(edits.table.shown_rows()) == count
        click_row(driver, edits.table, 0)
        driver.click(edits.lift_button)
        driver.wait_idle()
    assert workspace.model.edits == (Edit(Action.BAN, items=tuple(range(41, 50))),)
    for _ in range(4):
        workspace.undo()
    assert workspace.model is original


def test_a_visitor_is_followed_from_the_opening_screen_to_a_leaf(tab, driver, workspace):
    canvas, tree = tab.browser.canvas, tab.selection.tree
    for evidence in (Evidence(topics=("Drama",)), Evidence(avoided=("Drama",))):
        workspace.visitor_moved.emit(Evidence())
        assert canvas.scene.highlighted_path == {ROOT}
        for depth in (1, 2, 3):
            workspace.visitor_moved.emit(evidence)
            node = tab.selection.node
            assert tree.depth[node] == depth and not tree.path(node).startswith("S")
            assert canvas.scene.highlighted_path == set(tree.lineage(node))
            assert in_view(canvas, node) and canvas.camera.zoom >= 0.75
            if tree.is_leaf(node):
                break
            for item in tree.items_at(node):
                evidence = evidence.with_answer(item, Answer.LIKE)


def test_a_typed_taste_is_replayed_step_by_step(tab, driver):
    page, canvas = tab.inspector.replay, tab.browser.canvas
    open_page(tab, driver, REPLAY)
    driver.click(page.source.buttons[TASTE])
    driver.type(page.taste, "Drama, xyzzy")
    driver.wait_until(lambda: "Nothing matches “xyzzy”" in page.note.text(), "the taste")
    last = page.steps.step
    assert len(canvas.scene.highlighted_path) == 4
    assert page.steps.item(1).text() == "Chose Drama"
    ending = page.steps.currentItem().data(OUTCOME)
    assert f"1. {tab.selection.terms.catalogue.label(last.picks[0].item)}" in ending
    driver.click(page.steps, page.steps.visualItemRect(page.steps.item(0)).center())
    assert canvas.scene.highlighted_path == {ROOT} and page.steps.step.picks != last.picks
    page.topics_box.click()
    driver.wait_idle()
    assert tab.selection.tree.find("S") in canvas.scene.highlighted_path
    open_page(tab, driver, NODE)
    assert not canvas.scene.highlighted_path


def test_the_diff_is_drawn_only_while_its_page_is_open(tab, driver, workspace):
    page, canvas = tab.inspector.compare, tab.browser.canvas
    open_page(tab, driver, COMPARE)
    assert page.empty.isVisible()
    workspace.edit(Edit(Action.PRUNE, route=tab.selection.tree.route(1)))
    driver.wait_idle()
    assert canvas.scene.flagged == {1} and "compare" in canvas.scene.marks[1]
    open_page(tab, driver, NODE)
    assert not canvas.scene.flagged and not canvas.scene.highlighted_path


def test_search_the_breadcrumb_and_exports_know_pages(tab, driver, workspace, tmp_path):
    tree, terms = tab.selection.tree, tab.selection.terms
    item = next(each for each in tree.items[1:].ravel().tolist() if each >= 10)
    driver.type(tab.browser.find_box, terms.catalogue.label(item))
    driver.wait_idle()
    assert item in tree.items_at(tab.selection.node)
    tab.browser.find_box.clear()
    driver.type(tab.browser.find_box, "drama")
    driver.wait_idle()
    name = tab.browser.breadcrumb.steps[1].accessibleName()
    assert "Drama" in name and tab.selection.node in tab.browser.canvas.scene.found

    export_tree(workspace.model, 0, tmp_path / "tree.json")
    graph = json.loads((tmp_path / "tree.json").read_bytes())
    assert "Drama" in graph["nodes"][0]["choices"].split("\n")
    assert graph["nodes"][1]["item"].split("\n") == [f"i{k}" for k in tree.items_at(1)]
    assert (graph["nodes"][1]["path"], graph["nodes"][1]["slots"]) == ("1", 2)
    names = [edge["name"] for edge in graph["edges"] if edge["source"] == ROOT]
    assert names == [each.name for each in terms.branches(tree.opening)]
    export_tree(workspace.model, 0, tmp_path / "tree.graphml")
    save_tree_picture(workspace.model, 0, tmp_path / "tree.svg")
    drawn = " ".join(ElementTree.parse(tmp_path / "tree.svg").getroot().itertext())
    assert all(words in drawn for words in (name, "Skipped", "Opening screen", wording.SLOT))
    scores = workspace.model.stats[0].heldout_score[list(tree.children(ROOT))]
    assert all(f"RMSE {score:.4f} held out" in drawn for score in scores)
