"""Taking .recboot files apart and putting them together, without the product's own code."""

import io
import json
import zipfile
from dataclasses import fields, is_dataclass

import numpy as np

MANIFEST = "recboot.json"


def unpack(path):
    """Return each member by name: an array, a list of texts, or the manifest."""
    members = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            content = archive.read(name)
            if name.endswith(".npy"):
                members[name] = np.load(io.BytesIO(content), allow_pickle=False)
            elif name.endswith(".jsonl"):
                members[name] = [text for line in content.splitlines() for text in json.loads(line)]
            else:
                members[name] = json.loads(content)
    return members


def pack(members, path, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, member in members.items():
            archive.writestr(name, encoded(member))
    return path


def encoded(member):
    if isinstance(member, np.ndarray):
        buffer = io.BytesIO()
        np.save(buffer, member)
        return buffer.getvalue()
    return member if isinstance(member, bytes) else json.dumps(member).encode()


def replaced(value, place, new):
    """Return a copy of a JSON value with `new` at a path of keys; `...` removes the entry."""
    copy = value.copy()
    if len(place) > 1:
        copy[place[0]] = replaced(value[place[0]], place[1:], new)
    elif new is ...:
        del copy[place[0]]
    else:
        copy[place[0]] = new
    return copy


def assert_same(found, expected, where="the root"):
    """Compare every field, so one that the format forgets fails here."""
    if is_dataclass(expected):
        assert type(found) is type(expected), where
        for field in fields(expected):
            name = field.name
            assert_same(getattr(found, name), getattr(expected, name), f"{where}.{name}")
    elif isinstance(expected, np.ndarray):
        np.testing.assert_array_equal(found, expected, err_msg=where, strict=True)
    elif isinstance(expected, dict):
        assert list(found) == list(expected), where
        assert_same(tuple(found.values()), tuple(expected.values()), where)
    elif isinstance(expected, tuple):
        assert isinstance(found, tuple) and len(found) == len(expected), where
        for place, pair in enumerate(zip(found, expected, strict=True)):
            assert_same(*pair, f"{where}[{place}]")
    else:
        assert found == expected or (found != found and expected != expected), where


def started(model, marks):
    """Each mark is a method of the interview with its arguments, such as ("avoid", "Drama")."""
    interview = model.interview()
    for method, *arguments in marks:
        getattr(interview, method)(*arguments)
    return interview


def transcript(model, answers=("like", "unknown", "dislike", "like", "like"), marks=()):
    """Answer a whole interview in a fixed rhythm; return all that a visitor would see."""
    interview, asked = started(model, marks), []
    if model.policy.follow_up:
        interview.extend(2)
    while interview.questions:
        asked.append(interview.questions[0])
        interview.answer(asked[-1], answers[len(asked) % len(answers)])
        assert len(asked) <= len(model.catalogue), "the interview does not end"
    return {
        "questions": asked,
        "recommended": interview.recommend(5),
        "predicted": interview.predict(model.catalogue.ids).tolist(),
    }
