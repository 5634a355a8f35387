"""On the bundled sample, an interview must pay for users that training never saw."""

import pytest

import recboot_gui as rb

SEEDS = range(6)


@pytest.fixture(scope="module")
def figures():
    """Each figure after 6 and after 15 titles, pooled over several splits."""
    names = ["pages", "latent-1", "popularity", "most-asked", "none"]
    summary = rb.evaluate(rb.load_sample(), names, [6, 15], SEEDS).summary
    return summary.set_index(["strategy", "metric", "questions"]).value


@pytest.mark.parametrize(
    ("strategy", "titles", "rmse_gain", "ndcg_gain"),
    [("latent-1", 6, 0.02, 0.08), ("pages", 15, 0.035, 0.2)],
)
def test_it_beats_item_means_and_the_most_liked_list(
    figures, strategy, titles, rmse_gain, ndcg_gain
):
    ratios = figures[strategy] / figures["none"]
    assert ratios["rmse", titles] < 1 - rmse_gain
    assert ratios["ndcg@10", titles] > 1 + ndcg_gain
    assert figures[strategy, "answered", titles] > 0.2


@pytest.mark.parametrize("fixed", ["popularity", "most-asked"])
def test_the_default_interview_ranks_better_than_a_fixed_list(figures, fixed):
    assert figures["pages", "ndcg@10", 15] > figures[fixed, "ndcg@10", 15]
