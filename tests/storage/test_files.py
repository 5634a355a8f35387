import json
import re
import zipfile
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from factories import fan_ratings, from_dense
from storage.archives import MANIFEST, assert_same, pack, replaced, started, transcript, unpack

import recboot_gui as rb
from recboot_gui.api.model import TrainedModel
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Cancelled, Monitor
from recboot_gui.core.settings import setting
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Scale
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.evaluation.comparing import compare
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.project.project import Project
from recboot_gui.storage import container, files
from recboot_gui.training.editing import apply_edit
from recboot_gui.training.registry import METHODS, settings_for
from recboot_gui.training.train import train_model
from recboot_gui.trees.edits import Action, Edit

FIXTURES = Path(__file__).parents[1] / "fixtures"
KIOSK = KioskSettings(title="Soirée <b>ciné</b>", noun="book", idle_seconds=5)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.recboot"


def reopened(project, path):
    files.save_project(project, path)
    return files.load(path)


def edited(model, data):
    """Make one edit of every kind, in the last tree."""
    last = len(model.trees) - 1

    def at(action, path, *items):
        tree = model.trees[last]
        return apply_edit(model, data, Edit(action, last, tree.route(tree.find(path)), items))

    model = apply_edit(model, data, Edit(Action.BAN, items=model.trees[0].items_at(0)[:1]))
    model = apply_edit(model, data, Edit(Action.HIDE, items=(3, 4)))
    model = at(Action.ASK, "U", 59)
    model = at(Action.PIN, "", *model.trees[last].items_at(0))
    model = at(Action.PRUNE, "UU")
    model = at(Action.PRUNE, "L")
    return at(Action.GROW, "L")


def arrays_in(value):
    if is_dataclass(value):
        value = tuple(getattr(value, field.name) for field in fields(value))
    if isinstance(value, tuple):
        return [array for part in value for array in arrays_in(part)]
    return [value] if isinstance(value, np.ndarray) else []


def test_a_project_comes_back_field_for_field(project, path):
    models = tuple(edited(model, project.data) for model in project.models)
    assert {edit.action for edit in models[0].edits} == set(Action)
    project = replace(project, models=models, kiosk=KIOSK, report={"kept": 3, "notes": ["é"]})
    again = reopened(project, path)
    assert_same(again, project)
    for found, expected in zip(again.models, models, strict=True):
        assert transcript(found) == transcript(expected)
        assert found.fingerprint == expected.fingerprint
        assert found.catalogue is again.ratings.catalogue


@pytest.mark.parametrize("index", range(4))
def test_editing_a_reopened_project_equals_editing_the_original(project, path, index):
    again = reopened(project, path)
    found = edited(again.models[index], again.data)
    assert_same(found, edited(project.models[index], project.data))


def test_a_comparison_comes_back_and_is_not_stale(project, path):
    comparison = compare(project, ["current", "popularity"])
    again = reopened(replace(project, comparison=comparison), path)
    assert_same(again.comparison, comparison)
    assert again.comparison.why_stale(again) is None


def test_loaded_arrays_suit_the_compiled_kernels(project, path):
    arrays = arrays_in(reopened(project, path))
    assert len(arrays) > 100
    for array in arrays:
        assert array.flags.c_contiguous and array.flags.writeable and array.flags.aligned
        assert array.dtype.byteorder in "=|"


def test_pieces_of_any_size_give_the_same_project(project, path, monkeypatch):
    monkeypatch.setattr(container, "_CHUNK_BYTES", 1001)
    monkeypatch.setattr(container, "_TEXTS_PER_LINE", 7)
    monkeypatch.setattr("recboot_gui.data.stored._ROWS_AT_ONCE", 97)
    assert_same(reopened(project, path), project)


def test_odd_text_and_no_times_or_model(path):
    ids = ("007", "7", "NA", "", " a\nb\u2028", '"\\', "映画🎬", "\0")
    years = np.array([0, -500, 1999, 0, 0, 0, 0, 0], np.int16)
    catalogue = Catalogue(ids, ids[::-1], years, ((), ("a|b", ""), *[("é",)] * 6))
    table = np.tile([0.1, 3.7, -2.3, 0, 1, 1, 1, 1], (8, 1))
    ratings = replace(from_dense(table, Scale(-2.3, 3.7, 0.1), catalogue), user_ids=ids, name="é")
    project = Project(SplitRatings(ratings, Split(0.5, 9)))
    assert_same(reopened(project, path), project)
    with pytest.raises(DataError, match="no model yet"):
        files.load_model(path)


@pytest.mark.parametrize("preset", ["paper", "latent"])
@pytest.mark.parametrize(
    "table",
    [
        np.array([[1.0], [5.0]]),
        np.array([[1.0, np.nan], [np.nan, 5.0]]),
        np.tile([5.0, 5.0, 4.0], (30, 1)),
        np.random.default_rng(0).integers(1, 6, (3000, 4)).astype(float),
        np.where(np.arange(2**16 + 1) % 4096 == 0, [[1.0], [5.0], [4.0]], np.nan),
    ],
    ids=["one item", "no overlap", "all alike", "dense", "wide"],
)
def test_models_of_extreme_data_pass_the_checks(path, preset, table):
    project = Project(SplitRatings(from_dense(table), Split(holdout=0)))
    own = {"skip_share": 0, "min_users": 2, "patterns": 8, "factors": 2}
    settings = settings_for(preset, depth=30, **(own if preset == "latent" else {}))
    project = project.with_model(train_model(project.data, settings))
    assert_same(reopened(project, path), project)


@pytest.mark.parametrize("index", range(4))
def test_a_model_saved_alone_is_the_same_model(project, path, index):
    model = TrainedModel.of(project.models[index])
    model.save(str(path))
    assert_same(rb.load_model(str(path)), model)
    assert files.load(path).kiosk == KioskSettings()


def test_the_current_model_opens_without_the_ratings(project, path):
    files.save_project(replace(project, kiosk=KIOSK), path)
    needed = ("recboot", "catalogue/", "models/2/")
    pack({name: each for name, each in unpack(path).items() if name.startswith(needed)}, path)
    assert_same(files.load_for_kiosk(path), files.ModelFile(project.model, KIOSK))


@pytest.mark.parametrize("preset", ["paper", "latent"])
def test_a_kiosk_export_holds_no_user_id_or_rating_row(path, preset):
    ratings = fan_ratings(users=211)
    ratings = replace(ratings, user_ids=tuple(f"visitor-{k}" for k in range(211)), name="secret")
    project = Project.of(ratings)
    project = project.with_model(train_model(project.data, settings_for(preset, trees=2)))
    user = ratings.rows(int(ratings.user_counts.argmax()))
    rows = (ratings.values[user], ratings.times[user], ratings.starts[:5])
    telltales = [b"visitor-", b"secret", *(row.tobytes() for row in rows)]

    def found():
        with zipfile.ZipFile(path) as archive:
            content = path.read_bytes() + b"".join(map(archive.read, archive.namelist()))
        return [telltale in content for telltale in telltales]

    files.save_project(project, path)
    assert all(found())
    path.unlink()
    files.export_for_kiosk(project.model, path, KIOSK)
    assert not any(found())
    per_user = {ratings.n_users, project.data.training.n_users, ratings.n_ratings}
    answers = [array for name, array in unpack(path).items() if "/answers/" in name]
    assert not any(per_user & set(array.shape) for array in answers)
    assert_same(files.load(path), files.ModelFile(project.model, KIOSK))


@pytest.mark.parametrize("source", [None, FIXTURES / "version-1.recboot"])
def test_a_model_is_not_saved_over_a_project(project, path, source):
    path.write_bytes(source.read_bytes()) if source else files.save_project(project, path)
    before, model = path.read_bytes(), rb.load_model(path)
    with pytest.raises(DataError, match="is a project"):
        model.never_recommend(model.catalogue.ids[:1]).save(path)
    with pytest.raises(DataError, match="is a project"):
        files.export_for_kiosk(model, path, KIOSK)
    assert path.read_bytes() == before


def test_missing_settings_take_defaults_and_unknown_ones_are_passed_over(project, path):
    files.save_model(project.model, path, KIOSK)
    members = unpack(path)
    settings = ("models", 0, "settings")
    members[MANIFEST] = replaced(members[MANIFEST], (*settings, "depth"), ...) | {"kiosk": {}}
    members[MANIFEST] = replaced(members[MANIFEST], (*settings, "from_the_future"), 1)
    opened = files.load(pack(members, path))
    assert opened.model.settings == replace(
        project.model.settings, depth=settings_for("latent").depth
    )
    assert opened.kiosk == KioskSettings()


def test_an_older_version_goes_through_each_migration(project, path, monkeypatch):
    files.save_model(project.model, path)
    monkeypatch.setattr(files, "VERSION", files.VERSION + 2)
    steps = {
        files.VERSION - 2: lambda manifest, archive: manifest | {"heading": "Moved"},
        files.VERSION - 1: lambda manifest, archive: (
            manifest | {"kiosk": {"title": manifest["heading"]}}
        ),
    }
    monkeypatch.setattr(files, "MIGRATIONS", steps)
    assert files.load(path).kiosk.title == "Moved"


def test_progress_rises_to_the_end_and_cancel_stops(project, path):
    for work in (lambda m: files.save_project(project, path, m), lambda m: files.load(path, m)):
        shares = []
        work(Monitor(lambda stage, done, shares=shares: shares.append(done)))
        assert shares == sorted(shares) and shares[0] < 0.1 and 0.9 < shares[-1] <= 1
        before = path.read_bytes()
        monitor = Monitor(lambda stage, done: done > 0.5 and monitor.cancelled.set())  # noqa: B023
        with pytest.raises(Cancelled):
            work(monitor)
        assert list(path.parent.iterdir()) == [path] and path.read_bytes() == before


def test_files_are_known_by_name_or_by_content(project, tmp_path):
    files.save_model(project.model, tmp_path / "renamed.zip")
    pack({"ratings.csv": b"user,item,rating\n" * 20}, tmp_path / "ratings.zip")
    (tmp_path / "empty.csv").touch()
    (tmp_path / "folder.recboot").mkdir()
    for name in ("renamed.zip", "ABSENT.RECBOOT"):
        assert files.is_recboot_file(tmp_path / name)
    for name in ("ratings.zip", "empty.csv", "folder.recboot", "absent.csv"):
        assert not files.is_recboot_file(tmp_path / name)


def test_version_1_files_still_open_and_answer_alike():
    expected = json.loads((FIXTURES / "version-1.json").read_text(encoding="utf-8"))
    project = files.load(FIXTURES / "version-1.recboot")
    exported = files.load(FIXTURES / "version-1-kiosk.recboot")
    assert {model.settings.preset for model in project.models} == {"paper", "latent"}
    assert all(model.edits for model in project.models)
    assert project.comparison.curve("none") and project.report["kept"] == project.ratings.n_ratings
    assert exported.kiosk.title == project.kiosk.title == "Film night"
    for model, wanted in zip((*project.models, exported.model), expected, strict=True):
        found = transcript(model)
        assert found.pop("predicted") == pytest.approx(wanted.pop("predicted"), abs=1e-4)
        assert found == wanted


@pytest.mark.parametrize("name", sorted(each.name for each in FIXTURES.glob("version-?.recboot")))
def test_a_new_setting_leaves_a_saved_comparison_current(monkeypatch, name):
    before = files.load(FIXTURES / name)
    for method in METHODS.values():

        @dataclass(frozen=True)
        class Longer(method.settings):
            novelty: float = setting(0.5, "Novelty", "Added by a later release.")

        monkeypatch.setattr(method, "settings", Longer)
    project = files.load(FIXTURES / name)
    assert project.model.settings.novelty == 0.5
    assert project.model.fingerprint != before.model.fingerprint
    assert project.comparison.why_stale(project) is None
    hidden = replace(project.model, edits=(Edit(Action.HIDE, items=(0,)),))
    assert project.comparison.why_stale(project.with_current(hidden))


def test_a_version_2_file_still_opens_and_answers_alike():
    expected = json.loads((FIXTURES / "version-2.json").read_text(encoding="utf-8"))
    project = files.load(FIXTURES / "version-2.recboot")
    catalogue, model = project.ratings.catalogue, project.model
    assert (catalogue.n_new, catalogue.creators[1], catalogue.pictures[2]) == (
        1,
        "Studio 1",
        b"art",
    )
    assert (model.name, model.interview().attributes) == ("Edited", {"age": ["young", "old"]})
    assert {edit.action for edit in model.edits} == set(Action) - {Action.GROW}
    assert project.comparison.curve("none") and project.kiosk.title == "Film night"
    for model, wanted in zip(project.models, expected, strict=True):
        found = transcript(model)
        assert found.pop("predicted") == pytest.approx(wanted.pop("predicted"), abs=1e-4)
        assert found == wanted


def test_a_comparison_that_was_saved_stale_stays_stale(project, path):
    comparison = compare(project, ["current", "popularity"])
    project = replace(project, comparison=comparison).with_current(
        edited(project.model, project.data)
    )
    again = reopened(project, path)
    assert again.comparison.why_stale(again)


def test_edits_from_version_1_count_as_made_under_their_models_split():
    for model in files.load(FIXTURES / "version-1.recboot").models:
        assert model.seen == (model.split,)


def test_the_manual_names_every_member(project, path):
    manual = (Path(__file__).parents[2] / "docs" / "project-format.md").read_text(encoding="utf-8")
    files.save_project(project, path)
    stems = {Path(name).stem for name in unpack(path) if name != MANIFEST}
    assert stems - set(re.findall(r"`(\w+)`", manual)) == set()


def test_a_version_3_file_still_opens_and_answers_alike():
    expected = json.loads((FIXTURES / "version-3.json").read_text(encoding="utf-8"))
    project = files.load(FIXTURES / "version-3.recboot")
    model = project.model
    assert {edit.action for edit in model.edits} == set(Action)
    assert model.trees[0].slots.any() and model.predictor.neighbours
    assert (model.originals != np.arange(len(model.originals))).sum() == 1
    for wanted in expected:
        interview = started(model, wanted["marks"])
        for item, answer in wanted["answers"].items():
            interview.answer(item, answer)
        assert interview.path[0] == wanted["group"] and len(interview.path) == 3
        assert interview.predict(model.catalogue.ids) == pytest.approx(
            wanted["predicted"], abs=1e-4
        )
