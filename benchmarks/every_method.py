"""Print the manual's table of every method and baseline, for each dataset given."""

import argparse
from pathlib import Path

import pandas as pd

import recboot_gui as rb
from recboot_gui.evaluation.report import markdown
from recboot_gui.evaluation.strategies import known_strategies
from recboot_gui.evaluation.strategy import Kind

TITLES = [5, 15, 30]
METRICS = {"found": "Likes found", "ndcg@10": "NDCG@10", "rmse": "RMSE"}


def table(summary: pd.DataFrame, gaps: pd.DataFrame, metric: str) -> str:
    """Each value has its interval, and a mark where it differs from the first beyond noise."""
    rows = summary[summary.metric == metric].set_index(["strategy", "questions"])
    calls = gaps[gaps.metric == metric].set_index(["strategy", "questions"]).reading
    names, known = list(rows.index.unique("strategy")), known_strategies()
    columns = [[METRICS[metric], *(f"{known[name].label} (`{name}`)" for name in names)]]
    for titles in TITLES:
        columns.append([f"{titles} titles"])
        for name in names:
            row = rows.loc[name, titles]
            mark = {"better": " ▲", "worse": " ▽"}.get(calls.get((name, titles)), "")
            columns[-1].append(f"{row.value:.4f} ({row.low:.3f}–{row.high:.3f}){mark}")
    return markdown(columns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+", help="such as ml-1m.zip lastfm-2k.zip")
    for path in parser.parse_args().data:
        ratings = rb.read_ratings(path)
        known = known_strategies()
        suited = (each for each in known.values() if ratings.graded or not each.needs_ratings)
        names = [each.name for each in suited if not each.is_way_of_answering]
        result = rb.evaluate(ratings, names, questions=TITLES)
        gaps = result.differences[result.differences.reference == names[0]]
        print(f"### {ratings.name}\n\n{' '.join(result.notes)}")
        print(f"▲ is better than `{names[0]}` beyond noise, on the same users, and ▽ worse.\n")
        for metric in filter(set(result.summary.metric).__contains__, METRICS):
            print(table(result.summary, gaps, metric), end="\n\n")
        rivals = [name for name in names if known[name].kind is not Kind.CEILING]
        wins = gaps[
            gaps.strategy.isin(rivals) & gaps.metric.isin(METRICS) & (gaps.reading == "better")
        ]
        print(wins.drop(columns="reading").round(4).to_string(index=False), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
