"""Each translation has every message that the code says, and its compiled file is up to date."""

import ast
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QTranslator

import recboot_gui
from recboot_gui.data.sample import load_sample
from recboot_gui.data.topics import decade_of
from recboot_gui.kiosk.settings import LANGUAGES
from recboot_gui.questions.nouns import VERBS, nouns_for
from recboot_gui.system.paths import RESOURCES

SOURCE = Path(recboot_gui.__file__).parent


@pytest.fixture(params=[code for code in LANGUAGES if code != "en"])
def file(request):
    return RESOURCES / "translations" / f"kiosk_{request.param}.ts"


def messages(file):
    return {
        context.findtext("name"): {
            each.findtext("source"): each.findtext("translation")
            for each in context.iter("message")
        }
        for context in ElementTree.parse(file).iter("context")
    }


def said():
    """The texts passed to `say`, `phrase` and a screen's `button`."""
    paths = [*SOURCE.glob("kiosk/*.py"), *SOURCE.glob("ui/interview/*.py")]
    return {
        node.args[0].value
        for path in paths
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call)
        and re.fullmatch(r".*\.say|phrase|self\.button", ast.unparse(node.func))
        and isinstance(node.args[0], ast.Constant)
        and isinstance(node.args[0].value, str)
    }


def test_it_has_exactly_the_kiosks_messages(file):
    assert set(messages(file)["Kiosk"]) == said()


def test_it_names_every_kind_of_item_and_the_samples_genres(file):
    names = {word for kind in VERBS for word in (nouns_for(kind).many, nouns_for(kind).verb)}
    names |= {topic.casefold() for topic in load_sample().catalogue.topics if not decade_of(topic)}
    assert names <= set(messages(file)["Names"])


def test_it_keeps_the_placeholders(file):
    def placeholders(words):
        return set(re.findall(r"\{(\w*)\}", words)) - {"items", "verb"}

    for own in messages(file).values():
        for english, translated in own.items():
            assert translated
            assert placeholders(translated) == placeholders(english), english


def test_the_compiled_file_is_in_step(file):
    compiled = QTranslator()
    assert compiled.load(str(file.with_suffix(".qm")))
    for context, own in messages(file).items():
        found = {english: compiled.translate(context, english) for english in own}
        assert found == own, f"Run: pyside6-lrelease {file}"
