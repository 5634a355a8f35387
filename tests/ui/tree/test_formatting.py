import pytest

from recboot_gui.inspection.differences import Difference
from recboot_gui.interview.metrics import NDCG, RMSE
from recboot_gui.ui.tree import formatting


@pytest.mark.parametrize(
    ("metric", "change", "margin", "words", "verdict"),
    [
        (RMSE, -0.012, 0.008, "−0.0120 better (95%: −0.0200 to −0.0040)", "better"),
        (NDCG, -0.012, 0.008, "−0.0120 worse (95%: −0.0200 to −0.0040)", "worse"),
        (NDCG, 0.002, 0.003, "+0.0020 better (95%: −0.0010 to +0.0050)", "within chance"),
        (RMSE, 0.25, float("nan"), "+0.2500 worse", "too few to tell"),
        (RMSE, -0.00001, float("nan"), "0.0000", "too few to tell"),
    ],
)
def test_a_change_is_after_minus_before_and_says_which_way(metric, change, margin, words, verdict):
    difference = Difference(metric, 99, 1, 1 + change, change - margin, change + margin)
    assert (formatting.with_interval(difference), formatting.verdict(difference)) == (
        words,
        verdict,
    )
