"""A damaged file gives a DataError that says why, or something that works."""

import io
import tracemalloc
import zipfile
from collections import Counter
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest
from storage.archives import MANIFEST, assert_same, encoded, pack, replaced, transcript, unpack

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.interview.metrics import RMSE
from recboot_gui.storage import files
from recboot_gui.training.editing import apply_edit
from recboot_gui.trees.edits import Action, Edit

# Model 0 is a paper ensemble, and model 1 a default tree.
ORIGINAL = Path(__file__).parents[1] / "fixtures" / "version-1.recboot"
CONTENT, MEMBERS = ORIGINAL.read_bytes(), unpack(ORIGINAL)
TREE, MOMENTS = "models/0/trees/0/", "models/1/answers/moments/"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.recboot"


def refusal(path):
    with pytest.raises(DataError) as caught:
        files.load(path)
    assert path.name in str(caught.value)
    return str(caught.value)


def put(place, value):
    def change(member):
        member = member.copy()
        member[place] = value
        return member

    return change


def with_json(place, value):
    return MEMBERS | {MANIFEST: replaced(MEMBERS[MANIFEST], place, value)}


def with_tree(question):
    question = np.array(question, np.int32)
    users = np.zeros(len(question), np.int64)
    users[[0, *range(1, len(users), 3)]] = 9
    arrays = {"question": question, "stop": (question < 0).astype(np.int8), "gain": 1.0 * users}
    arrays |= {"users": users, "ratings": users}
    arrays |= {f"stats/{name}_rmse": 1.0 * users for name in ("train", "heldout", "parent")}
    arrays |= {"stats/heldout_users": users, "stats/heldout_ratings": users}
    return MEMBERS | {f"{TREE}{name}.npy": array for name, array in arrays.items()}


def chain(items):
    """Return the questions of a tree that only ever splits its like child."""
    return [items[0], *(each for item in (*items[1:], -1) for each in (item, -1, -1))]


def test_each_kind_of_wrong_file_has_its_own_message(path):
    assert "No such file" in refusal(path) or "cannot find" in refusal(path)
    assert "not a file" in refusal(path.parent)
    middle = CONTENT.index(b"ratings/values.npy") + 500
    for content, words in (
        (b"", "is empty"),
        (b"user,item,rating\n1,2,3\n", "not a RecBoot"),
        (CONTENT[:2], "cut short"),
        (CONTENT[:middle], "cut short"),
        (CONTENT[:-1], "cut short"),
        (
            CONTENT[:middle] + b"??" + CONTENT[middle + 2 :],
            "damaged: ratings/values.npy is corrupt",
        ),
    ):
        path.write_bytes(content)
        assert words in refusal(path)
    assert "not a RecBoot" in refusal(pack({"ratings.csv": b"1,2,3"}, path))
    assert "newer RecBoot" in refusal(pack({MANIFEST: {"version": files.VERSION + 1}}, path))
    assert "corrupt" in refusal(pack({MANIFEST: b"[" * 100_000}, path))
    assert "corrupt" in refusal(pack(MEMBERS, path, zipfile.ZIP_BZIP2))


def test_a_file_unpacked_and_zipped_again_still_opens(path):
    pack(dict(sorted(MEMBERS.items())), path)
    assert_same(files.load(path), files.load(ORIGINAL))


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("ratings/items.npy", put(-1, 10**6), "out of range"),
        ("ratings/items.npy", put(0, -1), "out of range"),
        ("ratings/items.npy", put(1, MEMBERS["ratings/items.npy"][0]), "repeats an item"),
        ("ratings/items.npy", lambda array: array.astype(np.int64), "int64, not int32"),
        ("ratings/items.npy", lambda array: array.astype(">i4"), "little-endian"),
        ("ratings/items.npy", lambda array: array.astype(object), "little-endian numbers"),
        ("ratings/values.npy", put(5, np.nan), "out of range"),
        ("ratings/values.npy", put(5, 6), "off its scale"),
        ("ratings/times.npy", lambda array: array[1:], "wrong shape"),
        ("ratings/starts.npy", put(3, 0), "starts is out of order"),
        ("ratings/starts.npy", put(-1, 10**6), "starts is out of order"),
        ("ratings/starts.npy", lambda array: array[:0], "wrong shape"),
        ("ratings/user_ids.jsonl", put(0, MEMBERS["ratings/user_ids.jsonl"][1]), "an id twice"),
        ("ratings/user_ids.jsonl", put(0, 7), "more than text"),
        ("catalogue/titles.jsonl", lambda texts: texts[1:], "wrong length"),
        ("catalogue/genres.jsonl", put(0, "Drama"), "wrong type"),
        (TREE + "question.npy", put(0, 10**6), "out of range"),
        (TREE + "question.npy", put(0, -1), "not a whole tree"),
        (TREE + "stop.npy", put(0, 1), "does not match"),
        (TREE + "ratings.npy", put(1, 1), "do not add up"),
        (TREE + "stats/train_rmse.npy", put(0, np.inf), "out of range"),
        (TREE + "shifts/items.npy", put(-1, 60_000), "out of range"),
        (TREE + "shifts/starts.npy", put(2, 10**9), "out of order"),
        (MOMENTS + "loadings.npy", lambda array: 100 * array, "impossible covariance"),
        (MOMENTS + "loadings.npy", np.asfortranarray, "C order"),
        ("models/1/answers/factors/vectors.npy", put(..., 1e17), "out of range"),
        (MOMENTS + "own.npy", put((3, 0, 1), 50), "impossible covariance"),
        (MOMENTS + "cross.npy", lambda array: array[:, :, 1:].copy(), "wrong shape"),
    ],
)
def test_a_wrong_member_is_named(path, name, change, words):
    assert words in refusal(pack(MEMBERS | {name: change(MEMBERS[name])}, path))


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        (("version",), "1", "the version"),
        (("current",), 2, "current model"),
        (("current",), True, "current model"),
        (("split", "holdout"), 1, "holdout must be"),
        (("kiosk", "idle_seconds"), -1, "idle_seconds must be"),
        (("ratings", "scale", "low"), 9, "scale is out of order"),
        (("models", 0, "settings", "preset"), "latent", "lacks the predictor"),
        (("models", 1, "settings", "preset"), "paper", "lacks the predictor"),
        (("models", 1, "settings", "factors"), 7, "wrong shape"),
        (("models", 1, "settings", "trees"), 2, "does not have the trees"),
        (("models", 1, "settings", "depth"), 31, "limit of 30 questions"),
        (("models", 1, "trees"), [{}] * 201, "limit of 200 trees"),
        (("models", 1, "answers", "global_mean"), float("nan"), "out of range"),
        (("models", 1, "edits", 0, "item"), 10**6, "item that is not there"),
        (("models", 1, "edits", 0, "tree"), 1, "tree that is not there"),
        (("models", 1, "edits", 0, "action"), "fell", "unknown action"),
        (("models", 1, "edits", 1, "path"), "X", "broken route"),
        (("comparison", "meta", "curves"), 0, "comparison do not fit"),
        (("comparison", "meta", "users"), -1, "users is out of range"),
    ],
)
def test_a_wrong_value_is_named(path, place, value, words):
    assert words in refusal(pack(with_json(place, value), path))


def test_impossible_trees_are_refused(path):
    assert "twice on one path" in refusal(pack(with_tree(chain([1, 2, 3, 1])), path))
    assert "not a whole tree" in refusal(pack(with_tree([-1, 5, -1, -1]), path))
    assert "limit of 30 questions" in refusal(pack(with_tree(chain(range(31))), path))
    # The deepest tree allowed passes; only its shifts, left as they were, do not.
    assert "starts has the wrong shape" in refusal(pack(with_tree(chain(range(30))), path))


def test_a_covariance_that_rounding_left_indefinite_is_mended(path):
    stored = files.load(ORIGINAL).models[1].predictor.moments
    items = np.arange(len(stored.own))
    own = stored.own.copy()
    own[3] -= stored.noise(items)[3] + 1e-4 * np.eye(2)
    opened = files.load(pack(MEMBERS | {MOMENTS + "own.npy": own}, path))
    moments = opened.models[1].predictor.moments
    assert np.linalg.eigvalsh(moments.noise(items)).min() > 0
    assert np.flatnonzero((moments.own != own).any(axis=(1, 2))).tolist() == [3]
    assert moments.own == pytest.approx(own, abs=1e-3)


def test_a_user_without_a_rating_is_refused(path):
    members = MEMBERS | {
        "ratings/starts.npy": np.insert(MEMBERS["ratings/starts.npy"], 0, 0),
        "ratings/user_ids.jsonl": ["nobody", *MEMBERS["ratings/user_ids.jsonl"]],
    }
    assert "without a rating" in refusal(pack(members, path))


def test_a_repeated_item_is_found_wherever_the_pieces_are_cut(path, monkeypatch):
    items = MEMBERS["ratings/items.npy"]
    pack(MEMBERS | {"ratings/items.npy": put(4, items[3])(items)}, path)
    for size in range(1, 7):
        monkeypatch.setattr("recboot_gui.data.stored._ROWS_AT_ONCE", size)
        assert "repeats an item" in refusal(path)


@pytest.mark.parametrize(
    "limit", ["MAX_FILE_BYTES", "MAX_UNPACKED_BYTES", "MAX_MEMBERS", "MAX_JSON_BYTES"]
)
def test_what_is_too_large_to_open_is_not_saved_either(path, monkeypatch, limit):
    project = files.load(ORIGINAL)
    path.write_bytes(CONTENT)
    monkeypatch.setattr(limits, limit, 20)
    assert "limit of 20 " in refusal(path)
    with pytest.raises(DataError, match="limit of 20 "):
        files.save_project(project, path)
    assert path.read_bytes() == CONTENT


def test_too_many_ratings_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RATINGS", 100)
    assert "limit of 100 ratings" in refusal(ORIGINAL)


@pytest.mark.parametrize("directory_agrees", [False, True])
def test_a_header_cannot_claim_more_than_the_file_holds(path, directory_agrees):
    header, name, count = io.BytesIO(), "ratings/items.npy", 10**8
    layout = {"descr": "<i4", "fortran_order": False, "shape": (count,)}
    np.lib.format.write_array_header_1_0(header, layout)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for each, member in (MEMBERS | {name: header.getvalue()}).items():
            archive.writestr(each, encoded(member))
        archive.getinfo(name).file_size += 4 * count * directory_agrees
    tracemalloc.start()
    try:
        assert "damaged" in refusal(path)
        assert tracemalloc.get_traced_memory()[1] < count / 10
    finally:
        tracemalloc.stop()


@pytest.fixture(scope="module")
def contents(tmp_path_factory):
    """The same project with its arrays compressed, and plain."""
    plain = tmp_path_factory.mktemp("plain") / "work.recboot"
    files.save_project(files.load(ORIGINAL), plain)
    return CONTENT, plain.read_bytes()


def opened(path):
    """Return the project, or None after a refusal that names the file."""
    try:
        return files.load(path)
    except DataError as error:
        assert path.name in str(error)
        return None


def test_damaged_bytes_never_change_what_is_read(path, contents):
    original, outcomes = files.load(ORIGINAL), Counter()
    for seed in range(150):
        random = np.random.default_rng(seed)
        content = contents[random.integers(2)]
        directory = content.rindex(MANIFEST.encode()) - 50
        low, high = [(0, len(content)), (0, 200), (directory, len(content)), (-30, 0)][seed % 4]
        at, length = int(random.integers(low, high)) % len(content), random.choice([1, 1, 4, 600])
        patch = [random.bytes(length), bytes(length), b"\xff" * length, b""][random.integers(4)]
        path.write_bytes(content[:at] + patch + content[at + length * (random.random() < 0.8) :])
        if project := opened(path):
            assert_same(project, original)
        outcomes[bool(project)] += 1
    # Dates and attributes in the zip's headers carry nothing, so some damage is harmless.
    assert outcomes[True] >= 5 and outcomes[False] >= 75


def use(project):
    """Absurd but finite numbers may overflow; what they must not do is raise, crash or hang."""
    with np.errstate(all="ignore"):
        if project.comparison:
            project.comparison.why_stale(project)
            project.comparison.curves[0].estimate(RMSE)
        for index, model in enumerate(project.models):
            project.model_name(index)
            seen = transcript(model)
            assert len(set(seen["questions"])) == len(seen["questions"])
            assert len(set(seen["recommended"])) == len(seen["recommended"])
            interview = model.interview()
            interview.reasons(interview.recommend(3))
            ban = Edit(Action.BAN, items=model.trees[-1].items_at(0) or (0,))
            with suppress(DataError):
                apply_edit(model, project.data_under(model.split), ban)


def altered(array, random):
    flat = array.ravel().copy()
    if random.random() < 0.2 or not flat.size:
        reshaped = [flat[1:], flat[:0], flat[None], np.tile(flat, 2), array.T, array.astype("f2")]
        return reshaped[random.integers(len(reshaped))]
    if array.dtype.kind == "f":
        values = [np.nan, np.inf, 1e30, -1e17, 1e17, 1e-40, 0, -1, 1, 3.3, 1000]
    else:
        values = [-2, -1, 0, 1, 5, 30, 2**15 - 1, 2**31 - 1, 2**62, int(flat.max()) + 1]
    places = slice(None) if random.random() < 0.2 else random.integers(flat.size)
    flat[places] = np.array(random.choice([*values, random.choice(flat)])).astype(array.dtype)
    return flat.reshape(array.shape)


def places_in(value, place=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*place, key)
            yield from places_in(value[key], (*place, key))


ARRAYS = [name for name in MEMBERS if name.endswith(".npy")]
PLACES = list(places_in(MEMBERS[MANIFEST]))
ODD_VALUES = [..., None, True, "", "LU", [], [0], {}, -1, 0, 1, 2, 30, 0.9, 1e-9, 1e9, 10**400]
ODD_VALUES += [float("nan"), float("inf")]


def test_an_altered_array_is_refused_if_its_form_is_wrong_and_works_if_it_opens(path):
    outcomes = Counter()
    for seed in range(150):
        random = np.random.default_rng(seed)
        name = ARRAYS[random.integers(len(ARRAYS))]
        before = MEMBERS[name]
        with np.errstate(all="ignore"):
            array = altered(before, random)
        if project := opened(pack(MEMBERS | {name: array}, path)):
            assert (array.dtype, array.ndim) == (before.dtype, before.ndim), name
            assert not np.isinf(array).any(), name
            use(project)
        outcomes[bool(project)] += 1
    assert min(outcomes[True], outcomes[False]) >= 20


def test_an_altered_value_is_refused_if_it_is_no_finite_number_and_works_if_it_opens(path):
    outcomes = Counter()
    for seed in range(150):
        random = np.random.default_rng(seed)
        place, value = (each[random.integers(len(each))] for each in (PLACES, ODD_VALUES))
        if project := opened(pack(with_json(place, value), path)):
            was_number = type(reduce(getitem, place, MEMBERS[MANIFEST])) is float
            if place[2:3] == ("settings",):  # Format 1 holds the other method's settings too.
                was_number = was_number and hasattr(project.models[place[1]].settings, place[-1])
            assert not (was_number and value in ("LU", [0], *ODD_VALUES[-2:])), place
            use(project)
        outcomes[bool(project)] += 1
    assert min(outcomes[True], outcomes[False]) >= 15
