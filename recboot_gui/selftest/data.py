"""The Data tab's part of `recboot self-test`."""

from PySide6.QtCore import Qt

from recboot_gui.selftest.driver import Driver
from recboot_gui.selftest.tree import click_row
from recboot_gui.ui.data.tab import DataTab


def tour(tab: DataTab, driver: Driver) -> None:
    driver.wait_until(lambda: tab.summary, "the Data tab to measure the ratings")
    driver.check(tab.figures["ratings"].text() == "100,004", "the sample's ratings are counted")
    items = tab.items
    everything = items.table.shown_rows()
    driver.type(items.search, "matrix")
    found = items.table.shown_rows()
    driver.check(0 < len(found) < len(everything), "a search narrows the table")
    click_row(driver, items.table, found[0])
    driver.check(items.scatter.selected_row() == found[0], "the plot marks the row that is clicked")
    items.search.selectAll()
    driver.key(items.search, Qt.Key.Key_Delete)
    driver.check(items.table.shown_rows() == everything, "an empty search shows every row")
    driver.shot("data")
