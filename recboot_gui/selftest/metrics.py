"""The Metrics tab's part of `recboot self-test`."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from recboot_gui.evaluation.ladder import ladder
from recboot_gui.interview.metrics import NDCG
from recboot_gui.selftest.driver import Driver
from recboot_gui.ui.metrics.results_panel import View
from recboot_gui.ui.metrics.tab import MetricsTab


def open_view(tab: MetricsTab, driver: Driver, view: View) -> None:
    bar = tab.results.tabs
    driver.click(bar, bar.tabRect(tab.results.views.index(view)).center())
    driver.check(view.isVisible(), "a click on its tab opens a view")


def tour(tab: MetricsTab, driver: Driver) -> None:
    ask_of_the_interview(tab, driver)
    headline = tab.results.headline.text()
    driver.check("whole visit beats the best fixed list" in headline, "the interview works")
    visit_further_views(tab, driver)
    ask_of_the_paper(tab, driver)


def ask_of_the_interview(tab: MetricsTab, driver: Driver) -> None:
    driver.click(tab.compare_button)
    driver.wait_idle()
    comparison = tab.comparison
    driver.check(comparison and tab.results.ladder_view.isVisible(), "one click gives the ladder")
    assert comparison
    driver.check(len(ladder(comparison, NDCG, comparison.planned)) == 4, "it has four rungs")
    driver.shot("metrics")


def visit_further_views(tab: MetricsTab, driver: Driver) -> None:
    results, comparison = tab.results, tab.comparison
    assert comparison
    open_view(tab, driver, results.questions_view)
    driver.key(results.questions, Qt.Key.Key_Left)
    fewer = f"After {max(each for each in comparison.steps if each < comparison.planned)} titles"
    driver.check(fewer in results.headline.text(), "the headline follows the view and the slider")
    driver.key(results.questions, Qt.Key.Key_Right)
    driver.shot("metrics-length")

    open_view(tab, driver, results.table_view)
    driver.click(tab.tools[tab.copy_action])
    copied = QApplication.clipboard().text().splitlines()
    driver.check(len(copied) == 1 + len(comparison.curves), "the table is copied with its headers")
    driver.click(tab.setup_button)
    driver.check(tab.setup.isVisible(), "the setup is one click away")
    driver.shot("metrics-table")
    driver.click(tab.setup_button)

    open_view(tab, driver, results.data_view)
    driver.click(results.data_view.run_button)
    driver.wait_idle()
    driver.check(
        results.chart and "training users" in results.headline.text(), "less data is tried"
    )
    driver.shot("metrics-data")


def ask_of_the_paper(tab: MetricsTab, driver: Driver) -> None:
    view = tab.results.claims_view
    driver.click(tab.paper_button)
    driver.wait_idle()
    driver.check(view.isVisible() and "claims" in tab.results.headline.text(), "claims come first")
    driver.shot("metrics-paper")
    for choice in view.choices.buttons():
        driver.key(choice, Qt.Key.Key_Space)
        shown = view.panel.has_picture and view.caption.text() == choice.text()
        driver.check(shown, "each claim has its chart")
