"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
import zipfile
from pathlib import Path

import pytest

from recboot_gui.cli import main
from recboot_gui.data import sample
from recboot_gui.storage.spreadsheet import write_csv

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.fixture
def folder(ratings, tmp_path, monkeypatch):
    """The two files that examples may assume."""
    rows = [
        (user + 1, item + 1, value, time)
        for user in range(ratings.n_users)
        for item, value, time in zip(
            *(
                each[ratings.rows(user)].tolist()
                for each in (ratings.items, ratings.values, ratings.times)
            ),
            strict=True,
        )
    ]
    write_csv(tmp_path / "ratings.csv", [("userId", "movieId", "rating", "timestamp"), *rows])
    catalogue = ratings.catalogue
    titles = [(k + 1, catalogue.label(k), catalogue.genres[k][0]) for k in range(len(catalogue))]
    write_csv(tmp_path / "movies.csv", [("movieId", "title", "genres"), *titles])
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, folder):
    names = {}
    for example in blocks(page, "python"):
        exec(compile(example, page.name, "exec"), names)


BATCH_EXAMPLES = [
    line
    for page in PAGES
    for block in blocks(page, "sh")
    for line in re.findall(r"^recboot ((?:train|evaluate|export) [^#\n]*)", block, re.M)
]


@pytest.mark.parametrize("example", BATCH_EXAMPLES)
def test_command_examples_run(example, folder, ratings, monkeypatch):
    """Small ratings stand in for each file that an example names, and for the sample."""
    monkeypatch.setattr(sample, "load_sample", lambda: ratings)
    Path("books.csv").write_bytes(Path("ratings.csv").read_bytes())
    with zipfile.ZipFile("ml-1m.zip", "w") as archive:
        archive.write("ratings.csv")
    assert main(["train", "ratings.csv", "-o", "films.recboot", "--trees", "2"]) == 0
    arguments = example.split()
    assert main(arguments) == 0
    assert Path(arguments[arguments.index("-o") + 1]).stat().st_size


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_api_page_has_the_current_table_of_settings():
    script = runpy.run_path(str(ROOT / "packaging" / "settings_table.py"))
    page = (ROOT / "docs/api.md").read_text("utf-8")
    assert "| `smoothing` | none | paper |" in page
    assert script["updated"](page) == page, "Run packaging/settings_table.py"
