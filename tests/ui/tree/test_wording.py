import pytest

from recboot_gui.inspection.differences import Difference
from recboot_gui.ui.tree import wording


@pytest.mark.parametrize(
    ("change", "margin", "words"),
    [
        (-0.012, 0.008, "−0.012 (95%: −0.020 to −0.004)"),
        (-0.0012, 0.0002, "−0.0012 (95%: −0.0014 to −0.0010)"),
        (-0.00003, 0.00001, "−0.00003 (95%: −0.00004 to −0.00002)"),
        (0.25, float("nan"), "+0.250"),
    ],
)
def test_a_change_has_the_digits_that_its_verdict_rests_on(change, margin, words):
    difference = Difference(99, 999, 1, 1 + change, change - margin, change + margin)
    assert wording.change(difference) == words
