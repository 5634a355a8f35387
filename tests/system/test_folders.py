import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import recboot_gui
from recboot_gui.data.download import DATASETS, cached_path
from recboot_gui.system import folders
from recboot_gui.system.error_log import ErrorLog
from recboot_gui.system.notices import notices


def test_one_variable_moves_every_folder_whatever_the_system_s_own_say(monkeypatch, tmp_path):
    monkeypatch.setenv("RECBOOT_HOME", str(tmp_path))
    code = "from recboot_gui.ui.preferences import preferences; print(preferences().fileName())"
    settings = Path(subprocess.check_output([sys.executable, "-c", code], text=True).strip())
    for path in (settings, cached_path(DATASETS[0]), ErrorLog().path, folders.state()):
        assert path.is_relative_to(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="names the folders of Linux")
def test_without_it_the_folders_are_the_usual_ones(monkeypatch, user_home):
    monkeypatch.delenv("RECBOOT_HOME")
    found = [each().relative_to(user_home) for each in (folders.cache, folders.state, folders.logs)]
    assert list(map(str, found)) == ["cache/recboot", "state/recboot", "state/recboot/log"]
    assert folders.settings() is None


def test_no_other_module_finds_a_user_folder_for_itself():
    sources = Path(recboot_gui.__file__).parent.rglob("*.py")
    words = ("platformdirs", "QStandardPaths")
    found = [each.name for each in sources if any(map(each.read_text("utf-8").count, words))]
    assert found == ["folders.py"]


def test_a_folder_that_refuses_files_is_given_up_at_once(monkeypatch, tmp_path):
    """Windows' refusal takes the same turn in tempfile as a name that is taken."""
    tries = []

    def refuse(*arguments):
        tries.append(arguments)
        assert len(tries) <= 100
        raise FileExistsError

    monkeypatch.setattr(tempfile, "TMP_MAX", 2**31 - 1)
    folders.bound_tempfile()
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(os, "open", refuse)
        tempfile.mkstemp(dir=tmp_path)
    assert tries


def test_the_notices_hold_qt_s_licences_and_those_of_indirect_needs():
    texts = {name.split()[0]: words for name, words in notices().items()}
    assert "GNU LESSER GENERAL" in texts["LGPL-3.0"] and "GNU GENERAL" in texts["GPL-3.0"]
    assert "NumPy Developers" in texts["numpy"] and "LLVM" in texts["llvmlite"]
    assert "pytest" not in texts and "LGPL" in texts["PySide6_Essentials"]
