"""One class with a setting of every kind gives checks, flags and fields that agree."""

import argparse
from dataclasses import asdict, dataclass
from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from recboot_gui.cli import flags
from recboot_gui.core.errors import SettingError
from recboot_gui.core.settings import Checked, Column, Range, setting, specs
from recboot_gui.ui.setting_field import SettingsForm


@dataclass(frozen=True)
class Every(Checked):
    title: str = setting("Hello", "Title", "Shown first.", low=1, longest=12)
    loud: bool = setting(False, "Loud", "At 100%.")
    size: int = setting(3, "Size", "How many.", low=1, high=9)
    order: str = setting("new", "Order", "Which first.", choices={"new": "Newest", "old": "Oldest"})
    log: str | None = setting(None, "Log", "Where.", kind=Path, optional=True)
    key: str | int | None = setting(None, "Key", "Which.", kind=Column, optional=True)
    span: tuple | None = setting(None, "Span", "From, to.", kind=Range, optional=True)
    mark: str = setting(",", "Mark", "Between.", aliases={"tab": "\t", "comma": ","})


CHANGED = Every("Good day", True, 9, "old", "a.csv", 2, (1.0, 2.5), "\t")


@pytest.mark.parametrize(
    ("name", "value", "wanted"),
    [
        ("title", " ", "filled in"),
        ("title", "x" * 13, "at most 12 characters"),
        ("title", 5, "text"),
        ("loud", 1, "true or false"),
        ("size", 2.5, "a whole number from 1 to 9"),
        ("size", None, "a whole number"),
        ("order", "Newest", "new or old"),
        ("order", [], "new or old"),
        ("log", 3, "a path"),
        ("key", 0, "a name or 1"),
        ("span", (2, 1), "two numbers"),
    ],
)
def test_a_bad_value_is_named(name, value, wanted):
    with pytest.raises(SettingError, match=f"{name} must be {wanted}"):
        Every(**{name: value})


def test_flags_give_back_what_was_typed():
    parser = argparse.ArgumentParser()
    flags.add_flags(parser, Every, "all")
    typed = "--loud --size 9 --order old --log a.csv --key 2 --span 1 2.5 --mark tab --title"
    args = parser.parse_args([*typed.split(), " Good \n day"])
    assert Every(**flags.given(args, Every)) == CHANGED
    assert flags.given(parser.parse_args([]), Every) == {}
    assert "At 100%." in parser.format_help()


@pytest.mark.parametrize("settings", [Every(), CHANGED])
def test_a_form_gives_back_what_it_was_filled_with(qtbot, settings):
    qtbot.addWidget(form := SettingsForm.of(specs(Every), settings))
    assert form.values() == asdict(settings)


def test_a_form_shows_labels_gives_keys_and_names_a_bad_field(qtbot):
    qtbot.addWidget(form := SettingsForm.of(specs(Every), Every()))
    with qtbot.waitSignal(form.changed):
        qtbot.keyClick(form.fields["order"].editor, Qt.Key.Key_Down)
    assert (form.fields["order"].editor.currentText(), form.values()["order"]) == ("Oldest", "old")
    qtbot.keyClicks(form.fields["size"].editor, "0")
    with pytest.raises(SettingError, match="“Size” must be a whole number from 1 to 9"):
        form.values()
