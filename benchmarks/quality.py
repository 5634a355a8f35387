"""Print docs/method.md's tables of lists, series and attributes, for the datasets given."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import recboot_gui as rb
from recboot_gui.core.progress import SILENT
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import SplitRatings
from recboot_gui.evaluation.attribute_ablation import attribute_effects
from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.sweeps import sweep_attributes
from recboot_gui.interview.metrics import NDCG
from recboot_gui.interview.simulator import simulate
from recboot_gui.project.project import Project
from recboot_gui.system.parallel import Workers


def lists(ratings: Ratings) -> Iterator[str]:
    """NDCG@10 after 15 titles, for each way of answering."""
    names = ["none", "titles", "topics", "pages", "kiosk", "graded"]
    summary = rb.evaluate(ratings, names, questions=[15]).summary
    for row in summary[summary.metric == "ndcg@10"].itertuples():
        yield f"| {ratings.name} | `{row.strategy}` | {row.value:.4f} |"


def series_order(ratings: Ratings) -> Iterator[str]:
    """NDCG@10 of the whole visit, as it is and with each series listed in order of year."""
    model, workers = rb.train(ratings), Workers()
    people, interviewer = SplitRatings(ratings, model.split).held_out(), model.interviewer
    order = np.lexsort((model.catalogue.years[: ratings.n_items], model.series))
    series, previous = model.series[order], interviewer.relations.previous.copy()
    follows = (series[1:] == series[:-1]) & (series[1:] >= 0)
    previous[order[1:][follows]] = order[:-1][follows]
    ordered = replace(interviewer, relations=interviewer.relations._replace(previous=previous))
    done = simulate(interviewer, people.answering, workers)
    parts = (
        NDCG.measure(each, people, done, done.page_ends[:, -1:], workers)
        for each in (interviewer, ordered)
    )
    values = (f"{sums.sum() / counts.sum():.4f}" for sums, counts in parts)
    yield f"| {ratings.name} | {' | '.join(values)} |"


def attributes(ratings: Ratings) -> Iterator[str]:
    """The change in NDCG@10 from telling an attribute, with its 95% interval."""
    if not (told := tuple(a for a in ratings.attributes if a.name in ("gender", "age"))):
        return
    project = Project.of(replace(ratings, attributes=told))
    sweep = sweep_attributes(project, compare(project, ["pages"], Options(questions=15)), SILENT)
    for row in attribute_effects(sweep, NDCG):
        change = "{:+.4f} ({:+.4f} to {:+.4f})".format(*row.change)
        yield f"| {row.attribute} | {row.users:,} | {row.titles} | {row.without:.4f} | {change} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+", help="such as ml-1m.zip")
    datasets = [rb.read_ratings(path) for path in parser.parse_args().data]
    for table in lists, series_order, attributes:
        print(f"\n{table.__doc__}\n")
        for ratings in datasets:
            print(*table(ratings), sep="\n", flush=True)


if __name__ == "__main__":
    main()
