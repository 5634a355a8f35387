"""The Metrics tab, used with clicks and keys."""

import csv
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from factories import fan_log, fan_ratings, to_dense, with_attributes
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractButton, QApplication, QGraphicsPathItem, QLabel

from recboot_gui.cli import main
from recboot_gui.data.item_stats import item_means
from recboot_gui.data.ratings import Scale
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.evaluation import comparing
from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.options import Options
from recboot_gui.interview.metrics import NDCG, RMSE
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.project.project import Project
from recboot_gui.selftest.driver import Driver
from recboot_gui.selftest.metrics import (
    ask_of_the_interview,
    ask_of_the_paper,
    open_view,
    visit_further_views,
)
from recboot_gui.storage.files import load, save_project
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.ui import dialogs
from recboot_gui.ui.metrics.tab import MetricsTab
from recboot_gui.ui.workspace import Workspace

MANY = ("current", "latent-1", "paper-1", "none", "popularity", "greedy", "var", "ceiling")


@pytest.fixture(scope="module")
def compared(project):
    return replace(project, comparison=compare(project, MANY, Options(cross_validate=False)))


@pytest.fixture
def tab(qtbot, workspace):
    tab = MetricsTab(workspace)
    list(tab.assemble())
    qtbot.addWidget(tab)
    tab.resize(1280, 620)
    tab.show()
    return tab


@pytest.fixture
def driver(tab, jobs):
    driver = Driver(tab, jobs, timeout=60)
    jobs.failed.connect(lambda title, error: driver.errors.append(repr(error)))
    return driver


@pytest.fixture
def held(monkeypatch):
    """Keeps a comparison waiting until it is cancelled."""

    def wait(strategy, cache, people, steps, options, monitor):
        monitor.cancelled.wait(60)
        monitor.check()

    monkeypatch.setattr(comparing, "evaluate_strategy", wait)


def tick(tab, driver, name):
    if not tab.setup.isVisible():
        driver.click(tab.setup_button)
    tab.setup.strategies.setCurrentItem(tab.setup.item(name))
    driver.key(tab.setup.strategies, Qt.Key.Key_Space)


def tick_only(tab, driver, *names):
    for name in set(names) ^ set(tab.setup.names()):
        tick(tab, driver, name)


def drawn(panel):
    return [line.curve.name for line in panel.chart.figure.lines]


def shown_words(tab):
    widgets = (*tab.findChildren(QLabel), *tab.findChildren(QAbstractButton))
    return [each.text() for each in widgets if each.isVisible()]


def assert_every_view_shows_numbers_or_a_reason(tab, driver):
    for view in tab.results.views:
        open_view(tab, driver, view)
        cells = []
        if view is tab.results.table_view:
            model = view.table.model()
            cells = [c.shown(row) for c in model.columns for row in range(model.rowCount())]
            assert cells or view.empty.isVisible()
        elif hasattr(view, "panel"):
            cells.append(view.panel.chart.hover_text(3, 0))
            if view.panel.has_picture:
                lines = view.panel.chart.figure.lines
                assert lines and all(len(e.y) and np.isfinite(e.y).all() for e in lines)
            else:
                assert view.panel.empty.sentence.text()
        assert "nan" not in " ".join(cells + shown_words(tab))


def test_the_tour(tab, driver, workspace):
    workspace.open_project(Project.of(fan_ratings(120, 30)))
    assert not tab.setup.isVisible()
    ask_of_the_interview(tab, driver)
    rungs = {"No interview", "A fixed list", "The opening screen", "Adaptive pages"}
    assert rungs <= {*shown_words(tab)} and not tab.results.metric_box.isVisible()
    assert "120 users, each held out once" in tab.results.detail.text()
    visit_further_views(tab, driver)
    assert workspace.project.comparison.sweep("data")
    ask_of_the_paper(tab, driver)
    assert tab.results.views == [tab.results.claims_view, tab.results.table_view]
    assert tab.results.claims_view.panel.chart.figure.x_label == "Training users"
    assert tab.results.metric_box.findText("NDCG@10") < 0


def test_the_headline_speaks_of_the_view_that_is_showing(tab, driver, workspace, compared):
    workspace.open_project(compared)
    results = tab.results
    for view, words in (
        (results.questions_view, "After 4 titles, the interview"),
        (results.table_view, "has the best NDCG@10 after 4 titles"),
        (results.data_view, "How many training users"),
        (results.ladder_view, "The whole visit"),
    ):
        open_view(tab, driver, view)
        assert words in results.headline.text()
    assert [results.metric_box.itemText(index) for index in (0, 1)] == ["NDCG@10", "RMSE"]


def test_a_paper_model_is_led_to_the_papers_claims(tab, driver, workspace):
    assert tab.compare_button.property("role") == "primary"
    bare = Project.of(fan_ratings(120, 30))
    workspace.open_project(bare.with_model(train_model(bare.data, settings_for("paper"))))
    assert tab.paper_button.property("role") == "primary"
    assert "Does the paper hold?" in tab.invitation.sentence.text()
    driver.click(tab.compare_button)
    driver.wait_idle()
    assert "Does the paper hold?" in tab.notice.message.text()
    assert "Adaptive pages, after 15 titles" in tab.results.detail.text()
    open_view(tab, driver, tab.results.questions_view)
    assert tab.comparison.curves[0].label not in tab.results.headline.text()


@pytest.mark.parametrize("version", [1, 2, 3])
def test_saved_comparisons_show_in_every_view(tab, driver, workspace, version):
    project = load(Path(__file__).parents[2] / "fixtures" / f"version-{version}.recboot")
    workspace.open_project(project)
    assert tab.results.ladder_view.isVisible()
    assert (tab.results.trees_view in tab.results.views) == bool(project.comparison.sweep("trees"))
    assert_every_view_shows_numbers_or_a_reason(tab, driver)


def test_the_tab_and_the_command_write_the_same_file(tab, driver, workspace, tmp_path, monkeypatch):
    tick_only(tab, driver, "current", "model-1", "paper-1", "none", "greedy", "ceiling")
    driver.key(tab.setup.form.fields["scoring"].editor, Qt.Key.Key_Down)
    driver.key(tab.setup.form.fields["k"].editor, Qt.Key.Key_Up)
    driver.key(tab.setup.form.fields["cross_validate"].editor, Qt.Key.Key_Space)
    driver.click(tab.compare_button)
    driver.wait_idle()
    monkeypatch.setattr(dialogs, "pick_save_path", lambda *_: tmp_path / "tab.csv")
    driver.click(tab.tools[tab.export_action])
    driver.wait_idle()

    save_project(workspace.project, tmp_path / "films.recboot")
    names = "current,model-1,paper-1,none,greedy,ceiling"
    flags = ["--strategies", names, "--scoring", "latest", "--k", "11", "--every", "5"]
    flags.append("--no-cross-validate")
    main(["evaluate", str(tmp_path / "films.recboot"), *flags, "-o", str(tmp_path / "command.csv")])
    assert (tmp_path / "tab.csv").read_bytes() == (tmp_path / "command.csv").read_bytes()
    # Both would agree as well if both ignored the options.
    with (tmp_path / "tab.csv").open(newline="", encoding="utf-8-sig") as file:
        found = {tuple(row[:3]): row[3] for row in csv.reader(file)}
    data = workspace.project.data
    errors = to_dense(data.held_out(latest=True).scored) - item_means(data.training, 5)[1]
    assert float(found["none", "0", "mse"]) == pytest.approx(np.nanmean(errors**2), rel=1e-4)
    assert ("none", "0", "ndcg@11") in found
    assert workspace.unsaved


def test_the_chart_follows_its_legend(tab, driver, workspace, compared):
    workspace.open_project(compared)
    open_view(tab, driver, tab.results.questions_view)
    panel = tab.results.questions_view.panel
    assert 3 <= len(drawn(panel)) <= 6 < len(panel.entries)
    driver.click(panel.entries["ceiling"])
    value = compared.comparison.curve("ceiling").value(NDCG)[12]
    assert f"Told everything: {value:.4f} (" in panel.chart.hover_text(12.2, 0)

    for name in drawn(panel):
        driver.click(panel.entries[name])
    assert "Every line is hidden" in panel.empty.sentence.text()
    assert not tab.picture_action.isEnabled()
    driver.click(panel.entries["var"])
    assert drawn(panel) == ["var"] and tab.picture_action.isEnabled()


def test_the_table_sorts_and_copies(tab, driver, workspace, compared):
    workspace.open_project(compared)
    results, table = tab.results, tab.results.table_view.table
    open_view(tab, driver, results.table_view)
    driver.type(results.reference_box, "Greedy")
    header = table.horizontalHeader()
    driver.click(header, header.rect().topLeft() + QPointF(30, 10).toPoint())
    driver.click(tab.tools[tab.copy_action])
    heads, *rows = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    assert heads[:2] == ["Strategy", "NDCG@10"]
    assert [row[0] for row in rows] == sorted((row[0] for row in rows), key=str.lower)
    paper, greedy = (compared.comparison.curve(n).value(NDCG)[4] for n in ("paper-1", "greedy"))
    place = [row[0] for row in rows].index("Paper, 1 tree")
    assert float(rows[place][heads.index("Difference")]) == pytest.approx(paper - greedy)


def test_intervals_are_paired_and_drawn_as_bands(tab, driver, workspace, compared):
    workspace.open_project(compared)
    open_view(tab, driver, tab.results.questions_view)
    chart, curve = tab.results.questions_view.panel.chart, compared.comparison.curve
    driver.type(tab.results.reference_box, "Paper")
    driver.type(tab.results.metric_box, "RMSE")
    lines = {line.curve.name: line for line in chart.figure.lines}
    difference = curve("latent-1").minus(curve("paper-1"), RMSE)
    low, high = lines["latent-1"].band - curve("paper-1").value(RMSE)
    assert (low, high) == (pytest.approx(difference.low), pytest.approx(difference.high))
    assert lines["paper-1"].band is None and "“Paper, 1 tree”" in chart.figure.key
    bands = sum(isinstance(item, QGraphicsPathItem) for item in chart.plot.items)
    assert bands == len(lines.keys() - {"paper-1", "none"}) > 1


def test_charts_are_saved_with_their_legend(
    tab, driver, workspace, compared, tmp_path, monkeypatch
):
    workspace.open_project(compared)
    open_view(tab, driver, tab.results.questions_view)
    ended = []
    workspace.status_message.connect(ended.append)
    workspace.jobs.failed.disconnect()
    workspace.jobs.failed.connect(lambda _, error: ended.append(str(error)))
    for name in ("chart.png", "chart.svg", "chart.doc"):
        monkeypatch.setattr(dialogs, "pick_save_path", lambda *_, name=name: tmp_path / name)
        tab.tools[tab.picture_action].click()
        assert not (tmp_path / name).exists()  # The window has moved on.
        driver.wait_until(lambda name=name: ended and name in ended[-1], name)
    assert QImage(str(tmp_path / "chart.png")).width() == 2000
    words = "".join(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())
    assert "Titles shown" in words and "Paper, 1 tree" in words and "Told" not in words
    assert compared.comparison.origin.data_hash in words and "must end in" in ended[-1]


@pytest.mark.parametrize("questions", [0, 6])
def test_no_metric_shows_nan_or_an_empty_chart(tab, driver, workspace, compared, questions):
    workspace.open_project(compared)
    tab.results.questions.setValue(questions)
    for index in (1, *range(6, tab.results.metric_box.count())):
        tab.results.metric_box.setCurrentIndex(index)
        assert_every_view_shows_numbers_or_a_reason(tab, driver)


def test_no_likes_and_no_times_are_explained(tab, driver, workspace):
    scoring = tab.setup.form.fields["scoring"]
    scoring.set_value("latest")
    ratings = replace(fan_ratings(48), scale=Scale(1.0, 6.0, 6.0), times=None)
    workspace.open_project(Project.of(ratings))
    assert tab.setup.options().scoring == "random" and not scoring.isEnabled()
    assert "no usable timestamps" in scoring.editor.toolTip()
    driver.click(tab.compare_button)
    driver.wait_idle()
    open_view(tab, driver, tab.results.questions_view)
    driver.type(tab.results.metric_box, "NDCG")
    assert "with a liked item" in tab.results.questions_view.panel.empty.sentence.text()
    assert_every_view_shows_numbers_or_a_reason(tab, driver)


def test_too_few_users_are_explained(tab, driver, workspace):
    workspace.open_project(Project.of(fan_ratings(12)))
    driver.click(tab.compare_button)
    driver.wait_idle()
    assert tab.invitation.isVisible() and "Too few users" in tab.invitation.sentence.text()


def test_with_nobody_held_out_it_offers_to_train(qtbot, tab, driver, workspace):
    workspace.open_project(Project(SplitRatings(fan_ratings(50), Split(holdout=0))))
    assert not tab.invitation.button.isVisible()
    driver.click(tab.compare_button)
    driver.wait_idle()
    assert "No users are held out" in tab.invitation.sentence.text()
    with qtbot.waitSignal(tab.train_requested):
        driver.click(tab.invitation.button)


def test_results_are_marked_stale_until_the_edit_is_undone(tab, driver, workspace, compared):
    workspace.open_project(compared)
    assert not tab.notice.isVisible()
    root = workspace.model.trees[0].items_at(0)
    workspace.edit(Edit(Action.BAN, items=root, seen=Split()))
    driver.wait_idle()
    assert tab.notice.isVisible() and "Out of date" in tab.notice.message.text()
    workspace.undo()
    assert not tab.notice.isVisible()
    workspace.redo()
    tick_only(tab, driver, "current", "none")
    driver.click(tab.compare_button)
    driver.wait_idle()
    assert "only the unseen half" in tab.notice.message.text()


def test_a_model_refitted_on_everyone_cannot_be_ticked(tab, driver, workspace):
    workspace.refit_on_everyone()
    driver.wait_idle()
    workspace.select_model(0)
    tick(tab, driver, "model-5")
    assert "model-5" not in tab.setup.names()
    assert "trained on all users" in tab.setup.item("model-5").toolTip(0)


def test_cancel_keeps_the_last_results(compared, held, tab, driver, workspace):
    workspace.open_project(compared)
    driver.click(tab.compare_button)
    assert not tab.paper_button.isEnabled()
    driver.click(tab.cancel_button)
    driver.wait_idle()
    assert tab.results.comparison is compared.comparison and not tab.cancel_button.isVisible()


def test_other_data_ends_the_run(held, tab, driver, workspace):
    driver.click(tab.compare_button)
    workspace.open_project(Project.of(fan_ratings(50)))
    assert not workspace.jobs.busy()
    assert tab.comparison is None and tab.invitation.isVisible()
    assert not tab.export_action.isEnabled()


def test_without_ratings_it_asks_for_some(qtbot, jobs, project):
    workspace = Workspace(jobs)
    tab = MetricsTab(workspace)
    list(tab.assemble())
    qtbot.addWidget(tab)
    tab.show()
    with qtbot.waitSignal(tab.open_requested):
        Driver(tab, jobs).click(tab.no_ratings.button)
    workspace.open_model(project.model, KioskSettings())
    assert "holds no ratings" in tab.no_ratings.sentence.text()
    assert not any(action.isEnabled() for each in tab.menu_actions.values() for action in each)


def test_a_value_out_of_range_is_named(tab, driver):
    tab.setup.form.fields["k"].set_value(None)
    driver.click(tab.compare_button)
    assert "“List length” must be" in tab.invitation.sentence.text()


def test_a_log_shows_no_rating_error_anywhere(tab, driver, workspace):
    tick(tab, driver, "paper-1")
    workspace.open_project(Project.of(fan_log(150, 30)))
    driver.click(tab.compare_button)
    driver.wait_idle()
    results = tab.results
    assert "Likes found" in results.headline.text() and tab.setup.item("paper-1").isHidden()
    assert not tab.paper_button.isVisible() and not tab.paper_action.isEnabled()
    words = [results.metric_box.itemText(index) for index in range(results.metric_box.count())]
    for view in results.views:
        open_view(tab, driver, view)
        words += shown_words(tab)
    assert not [each for each in words if "MSE" in each or "ating" in each]


def test_attributes_are_measured_on_request(tab, driver, workspace):
    view = tab.results.attributes_view
    workspace.open_project(Project.of(with_attributes(fan_ratings(400, 30))))
    tick_only(tab, driver, "pages")
    driver.click(tab.compare_button)
    driver.wait_idle()
    open_view(tab, driver, view)
    driver.click(view.run_button)
    driver.wait_idle()
    assert view.table.isVisible() and view.table.model().rowCount() == 8
    assert "Asking for “club” can" in tab.results.headline.text()
