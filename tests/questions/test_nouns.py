import pytest

from recboot_gui.questions.nouns import Nouns, nouns_for


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (("book",), ("book", "books", "read")),
        (("artist",), ("artist", "artists", "heard")),
        (("",), ("item", "items", "tried")),
        (("dish", "dishes", "tasted"), ("dish", "dishes", "tasted")),
    ],
)
def test_words_left_out_follow_the_kind(given, words):
    assert nouns_for(*given) == Nouns(*words)
