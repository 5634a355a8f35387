"""A comparison in a project file, old and new, and as LaTeX."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from storage.archives import MANIFEST, assert_same, pack, unpack

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT
from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.report import report
from recboot_gui.evaluation.sweeps import sweep_data
from recboot_gui.interview import metrics
from recboot_gui.interview.metrics import NDCG, RMSE, Metric
from recboot_gui.storage import files
from recboot_gui.storage.latex import escaped, latex_table

OLD = Path(__file__).parents[1] / "fixtures" / "version-1.recboot"
NAME = r"50% of R&D_{x} #1 \input ~^$"


@pytest.fixture(scope="module")
def compared(project):
    named = project.with_current(replace(project.model, name=NAME))
    options = Options(questions=6, most_users=60)
    result = compare(named, ["current", "none", "popularity", "ceiling"], options)
    return replace(named, comparison=result.with_sweep(sweep_data(named, result, SILENT)))


def rewritten(source, target, change):
    members = unpack(source)
    change(members[MANIFEST]["comparison"])
    return pack(members, target)


def test_it_comes_back_whole_and_holds_no_wording(compared, tmp_path):
    files.save_project(compared, tmp_path / "a.recboot")
    assert_same(files.load(tmp_path / "a.recboot").comparison, compared.comparison)
    stored = zipfile.ZipFile(tmp_path / "a.recboot").read("recboot.json").decode()
    shown = [*compared.comparison.remarks, "Best known", "No interview", "RMSE"]
    assert len(shown) == 4 and not [words for words in shown if words in stored]


def test_adding_a_metric_leaves_saved_comparisons_whole(compared, tmp_path, request):
    files.save_project(compared, tmp_path / "a.recboot")
    paths = (OLD, tmp_path / "a.recboot")
    before = [files.load(path).comparison.rows() for path in paths]
    added = Metric("hits", "Hits", "", lambda own: (own.hits.sum(axis=2), own.counts**0), 1)
    metrics.SCORED.insert(0, added)
    request.addfinalizer(lambda: metrics.SCORED.remove(added))
    for path, rows in zip(paths, before, strict=True):
        again = files.load(path).comparison
        assert again.rows() == rows and "did not measure Hits" in again.why_undefined(added)
    (curve,) = compare(compared, ["none"], Options(questions=1)).curves
    assert curve.estimate(added).defined.all()


def test_a_format_1_comparison_keeps_its_figures_when_saved_again(tmp_path):
    project = files.load(OLD)
    with np.load(OLD) as old:
        value, unit, spread = (
            old[f"comparison/questions_{part}"][0, 1, 0]
            for part in ("values", "units", "deviations")
        )
    ends = value + np.sort(spread * unit)[[24, -25]]
    assert project.comparison.curve("none").estimate(RMSE).at(0) == pytest.approx((value, *ends))
    files.save_project(project, tmp_path / "a.recboot")
    assert_same(files.load(tmp_path / "a.recboot").comparison, project.comparison)
    assert "nan" not in report(project.comparison, [6])


def test_format_1_notes_become_facts(tmp_path):
    notes = [
        "Model 2 is left out: it was trained on all users.",
        "Model 3 is trained again, with its settings, for each other split.",
        "A random 3,000 of the 4,138 users were drawn, and 1,690 of those had a rating to score.",
    ]
    path = rewritten(OLD, tmp_path / "a.recboot", lambda own: own["meta"].update(notes=notes))
    assert files.load(path).comparison.remarks == notes


@pytest.mark.parametrize(
    "change",
    [
        lambda own: own.update(curves=[]),
        lambda own: own.update(users=None),
        lambda own: own.update(models=[[0]]),
        lambda own: own["origin"].update(folds="4"),
        lambda own: own["options"].update(questions=7),
        lambda own: own["curves"][0]["keys"].pop(),
        lambda own: own["curves"][0].pop("reach"),
        lambda own: own["curves"][0]["who"].update(name="none"),
        lambda own: own["curves"][0]["who"].update(kind=[]),
        lambda own: own["sweeps"][0]["sizes"].pop(),
    ],
)
def test_a_damaged_one_is_refused(compared, tmp_path, change):
    files.save_project(compared, tmp_path / "a.recboot")
    with pytest.raises(DataError, match=r"damaged: .*comparison"):
        files.load(rewritten(tmp_path / "a.recboot", tmp_path / "b.recboot", change))


def test_latex_marks_the_best_interview_and_escapes_names(compared):
    comparison = compared.comparison
    table = latex_table(comparison, [2, 6])
    rows = [line.split(" & ") for line in table.splitlines() if "scriptsize" in line]
    assert rows[0][0] == (
        r"50\% of R\&D\_\{x\} \#1 \textbackslash{}input \textasciitilde{}\textasciicircum{}\$"
    )
    for block, metric in ((rows[:4], NDCG), (rows[4:], RMSE)):
        figures = [curve.estimate(metric).at(6) for curve in comparison.curves]
        printed = [list(map(float, re.findall(r"\d\.\d{4}", row[2]))) for row in block]
        assert np.array(printed) == pytest.approx(np.array(figures), abs=5.1e-5)
        best = np.argmax([metric.better * each[0] for each in figures[:3]])
        assert [place for place, row in enumerate(block) if "textbf" in row[2]] == [best]
    assert comparison.origin.data_hash in table and "seeds: 0" in table
    assert escaped("[a]\n<b>") == r"{[}a{]} \textless{}b\textgreater{}"
