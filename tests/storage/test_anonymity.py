"""Nothing that is passed on tells of one person: by grouping items or by subtracting nodes."""

import base64
import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from fastapi.testclient import TestClient
from planted import COMMON, DIVISIVE, FIRST, RARE, planted_ratings
from storage.archives import assert_same, unpack

import recboot_gui as rb
from recboot_gui.api.model import TrainedModel
from recboot_gui.data.split import SplitRatings
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.project.project import Project
from recboot_gui.storage import files
from recboot_gui.storage.tree_export import export_tree
from recboot_gui.training.anonymity import anonymised
from recboot_gui.training.registry import METHODS
from recboot_gui.web.page import page_of
from recboot_gui.web.server import create_app

OLD = Path(__file__).parents[1] / "fixtures" / "version-2-planted.recboot"
SOURCES = [(preset, age) for preset in METHODS for age in ("new", "old")]
pytestmark = pytest.mark.filterwarnings("ignore:Kept")


@cache
def project_of(preset, age):
    if age == "old":
        project = files.load(OLD)
        presets = [each.settings.preset for each in project.models]
        return replace(project, current=presets.index(preset))
    ratings = rb.read_ratings(planted_ratings())
    model = rb.train(ratings, preset, depth=4, holdout=0, pins=[FIRST])
    return Project(SplitRatings(ratings, model.split), (model,), 0)


def written(output, preset, age, folder):
    project, path = project_of(preset, age), folder / "out.recboot"
    if output == "model":
        TrainedModel.of(project.model).save(path)
    elif output == "kiosk":
        files.export_for_kiosk(project.model, path, KioskSettings())
    else:
        files.save_project(project, path)
    return path


def tables_that_group(tables, ids):
    """Return the names of the tables in which items that were rated alike have different rows."""
    rare, found = [ids.index(each) for each in RARE], []
    for name, table in tables.items():
        for axis in np.flatnonzero(np.array(table.shape) == len(ids)):
            rows = table.take(rare, axis).swapaxes(0, axis)
            if "originals" not in name and (rows != rows[0]).any():
                found.append(name)
    return found


FILES = [(output, *source) for output in ("model", "kiosk") for source in SOURCES]
FILES += [("project", preset, "new") for preset in METHODS]


@pytest.mark.parametrize(("output", "preset", "age"), FILES)
def test_no_table_in_a_file_groups_rare_items_by_their_rater(output, preset, age, tmp_path):
    members = unpack(written(output, preset, age, tmp_path))
    ids = members["catalogue/ids.jsonl"]
    tables = {k: v for k, v in members.items() if k.startswith("models/") and "/trees/" not in k}
    assert tables and not tables_that_group(tables, ids)
    assert ids == sorted(ids, key=lambda each: (len(each), each))  # Not user by user.
    for name, items in members.items():
        if name.endswith("shifts/items.npy"):
            assert not {ids[item] for item in items} & set(RARE)


@pytest.mark.parametrize("age", ["new", "old"])
def test_no_table_in_the_page_groups_rare_items_by_their_rater(age):
    page = page_of(project_of("pages", age).model, KioskSettings()).decode()
    tables = []

    def decoded(value):
        if "base64" in value:
            flat = np.frombuffer(base64.b64decode(value["base64"]), f"<f{value['bytes']}")
            tables.append(flat.reshape(value["shape"]))
        return value

    contents = json.loads(re.search('id="model">(.*?)</script>', page)[1], object_hook=decoded)
    ids = contents["items"]["id"]["values"]
    assert len(tables) > 10
    assert not tables_that_group({str(k): each for k, each in enumerate(tables)}, ids)
    assert [each for each in ids if each in RARE] == RARE
    assert not {node["users"] for node in contents["tree"]} & {1, 2, 3, 4}


@pytest.mark.parametrize("age", ["new", "old"])
def test_an_item_s_only_liker_leaves_no_vector(age):
    for preset, rows in (
        ("pages", lambda own: own.items.like_factors),
        ("latent", lambda own: np.hstack((own.like_vectors.T, own.moments.loadings[:, 0]))),
    ):
        model = anonymised(project_of(preset, age).model)
        table = rows(model.predictor)
        assert not table[[model.catalogue.index(each) for each in DIVISIVE]].any()
        assert table[model.catalogue.index(FIRST)].any()


@pytest.mark.parametrize(("preset", "age"), SOURCES)
def test_the_server_neither_groups_rare_items_nor_shows_a_lone_user(preset, age, tmp_path):
    client = TestClient(create_app(rb.load_model(written("project", preset, age, tmp_path))))

    def predicted(items, **answers):
        said = [{"item": item, "answer": answer} for item, answer in answers.items()]
        reply = client.post("/interview", json={"answers": said, "predict": items}).json()
        return np.array(list(reply["predictions"].values()))

    for answer in "like", "dislike", "unknown":
        assert np.ptp(predicted(RARE, **dict.fromkeys([FIRST, *COMMON], answer))) < 1e-6
    assert len({tuple(predicted(COMMON, **{item: "like"}).round(5)) for item in RARE}) == 1
    if preset == "paper":
        assert (predicted(COMMON, **{FIRST: "dislike"}) == predicted(COMMON)).all()


@pytest.mark.parametrize("age", ["new", "old"])
def test_a_parent_less_its_other_branches_is_not_the_lone_user(age, tmp_path):
    """Whoever knows the other users' counts can turn each node's means back into sums."""
    model, table = rb.load_model(written("model", "paper", age, tmp_path)), planted_ratings()
    likers = table.user[(table.item == FIRST) & (table.rating == 5)]
    groups = {"like": table.user.isin(likers), "unknown": ~table.user.isin([*likers, "u0"])}
    parent = model.interview().predict(COMMON)
    rest = table.groupby("item").rating.sum()[COMMON].to_numpy()
    for answer, members in groups.items():
        interview, counts = model.interview(), table[members].groupby("item").size()[COMMON]
        interview.answer(FIRST, answer)
        rest = rest - (interview.predict(COMMON) * (counts.to_numpy() + 200) - 200 * parent)
    assert np.mean(np.abs(rest - 5) < 0.5) < 0.25  # The lone user gave five stars to all of them.


@pytest.mark.parametrize(("preset", "age"), SOURCES)
def test_a_small_group_has_no_figure_and_no_question(preset, age, tmp_path):
    model = rb.load_model(written("model", preset, age, tmp_path))
    (tree,), (stats,) = model.trees, model.stats
    small = tree.users < 5
    assert not (tree.users[small].any() or tree.ratings[small].any() or tree.gain[small].any())
    assert np.isnan(stats.train_score[small]).all() and (tree.first_child[small] < 0).all()
    for node in tree.splits:
        assert tree.users[tree.children(node)].sum() in (0, tree.users[node])
    export_tree(project_of(preset, age).model, 0, tmp_path / "tree.json")
    nodes = json.loads((tmp_path / "tree.json").read_text("utf-8"))["nodes"]
    assert [each["users"] for each in nodes] == tree.users.tolist()


@pytest.mark.parametrize("preset", METHODS)
def test_a_new_model_is_saved_as_it_is_and_an_old_one_is_made_safe_once(preset):
    new, old = (project_of(preset, age).model for age in ("new", "old"))
    assert anonymised(new) is new
    safe = anonymised(old)
    assert safe is not old and anonymised(safe) is safe


@pytest.mark.parametrize("preset", METHODS)
def test_putting_an_old_catalogue_in_order_changes_no_prediction(preset, tmp_path):
    old = project_of(preset, "old").model
    old = replace(old, predictor=replace(old.predictor, anonymised=True))
    TrainedModel.of(old).save(tmp_path / "out.recboot")
    new = rb.load_model(tmp_path / "out.recboot")
    assert new.catalogue.ids != old.catalogue.ids
    assert_same(new.edits, anonymised(old).edits)
    before, after = old.interview(), new.interview()
    for answer in "like", "unknown":
        assert before.questions == after.questions
        for item in before.questions:
            before.answer(item, answer), after.answer(item, answer)
        assert before.predict(COMMON + RARE) == pytest.approx(
            after.predict(COMMON + RARE), abs=1e-5
        )
        assert before.recommend(5, RARE) == after.recommend(5, RARE)  # Those tie.
