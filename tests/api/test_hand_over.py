import runpy
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "hand_over_to_implicit.py"


@pytest.mark.filterwarnings("ignore:.*BLAS:RuntimeWarning")  # implicit's advice on threads.
def test_implicit_recommends_from_the_likes_in_the_reply(monkeypatch, capsys):
    pytest.importorskip("implicit")  # It has no wheels for the newest Pythons.
    monkeypatch.setattr(sys, "argv", [EXAMPLE.name])
    made = runpy.run_path(str(EXAMPLE))
    liked = [each["item"] for each in made["answers"] if each["answer"] == "like"]
    assert liked and sorted(made["reply"]["likes"]) == sorted(liked)
    assert made["reply"]["path"][0] in capsys.readouterr().out

    assert len(made["recommended"]) == 10 and not set(made["recommended"]) & set(liked)
    # The list is the visitor's own: it is nearer to their likes than the average item is.
    factors, column_of = made["als"].item_factors, made["column_of"]
    nearness = factors @ factors[[column_of[item] for item in liked]].mean(axis=0)
    assert nearness[made["columns"]].min() > nearness.mean()
