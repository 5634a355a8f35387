import subprocess
import sys

import pytest
from PySide6.QtWidgets import QWidget

from recboot_gui.ui import theme
from recboot_gui.ui.preferences import preferences

START = """
from recboot_gui.ui import theme
from recboot_gui.ui.shell.app import start
app = start()
print(theme.text_size())
"""


def test_keys_resize_all_text_and_bring_it_back(user):
    tab = user.window.tabs.by_name["Data"]
    user.window.tabs.show_tab("Data")
    user.wait_until(lambda: tab.summary, "the Data tab")
    table = tab.items.table
    parts = [each for each in user.window.findChildren(QWidget) if each.isVisible()]
    sizes, row = [each.font().pointSizeF() for each in parts], table.rowHeight(0)

    user.press("Plus")
    user.press("Equal")
    theme.set_mode(theme.Mode.DARK)  # A new style sheet must not undo it.
    assert [each.font().pointSizeF() for each in parts] == pytest.approx([1.3 * s for s in sizes])
    assert table.rowHeight(0) > row

    for _ in range(3):  # One more than there are steps down.
        user.press("Minus")
    assert [each.font().pointSizeF() for each in parts] == pytest.approx(sizes)
    assert table.rowHeight(0) == row


def test_the_size_is_remembered(user):
    def size_at_next_start():
        preferences().sync()
        return int(subprocess.check_output([sys.executable, "-c", START]))

    user.choose("View", "Larger text")
    assert size_at_next_start() == 115
    preferences().setValue("text_size", "huge")
    assert size_at_next_start() == 100
