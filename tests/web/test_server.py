"""The server's JSON, through a client inside this process."""

import json
import random
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

from recboot_gui.training.registry import METHODS, settings_for
from recboot_gui.training.train import train_model
from recboot_gui.web import messages
from recboot_gui.web.server import create_app

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client(project):
    return TestClient(create_app(project.model, b"<p>page", "https://shop.example"))


@pytest.mark.parametrize("preset", METHODS)
def test_it_asks_recommends_and_predicts_as_the_api(project, preset):
    model = train_model(project.data, settings_for(preset, depth=3))
    client, interview = TestClient(create_app(model, b"")), model.interview()
    chance, answers = random.Random(0), [{"item": "i40", "rating": 5}]
    topics, avoid = interview.topics[:1], interview.topics[1:2]
    for chosen, avoided in zip(topics, avoid, strict=True):
        interview.prefer(chosen)
        interview.avoid(avoided)
    interview.rate("i40", 5)
    while True:
        said = {"answers": answers, "topics": topics, "exclude": ["i1"], "predict": ["i7", "i9"]}
        reply = client.post("/interview", json=said | {"avoid": avoid}).json()
        top, listed = interview.recommend(10, ["i1"]), reply["recommendations"]
        assert [each["id"] for each in reply["questions"]] == interview.questions
        assert reply["path"] == interview.path
        assert [each["id"] for each in listed] == top
        assert [each["reason"]["text"] for each in listed] == list(map(str, interview.reasons(top)))
        assert [each["rating"] for each in listed] == interview.predict(top).tolist()
        assert list(reply["predictions"].values()) == interview.predict(["i7", "i9"]).tolist()
        if reply["finished"]:
            break
        for item in interview.questions:
            answers.append({"item": item, "answer": chance.choice(["like", "dislike", "unknown"])})
            interview.answer(**answers[-1])
    assert len(answers) > 1
    assert not interview.questions


def test_extra_asks_on_past_the_end(client):
    answers = []
    while page := client.post("/interview", json={"answers": answers}).json()["questions"]:
        answers += [{"item": each["id"], "answer": "like"} for each in page]
    assert client.post("/interview", json={"answers": answers, "extra": 1}).json()["questions"]


def liking(*items):
    return {"answers": [{"item": item, "answer": "like"} for item in items]}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (liking("i1", "nope"), 422, "answers.1: No rated item has the id 'nope'"),
        (liking("\ud800"), 422, "answers.0"),
        (liking(7), 422, "answers.0.item: Input should be a valid string"),
        (liking(*["i1"] * (messages.MAX_ANSWERS + 1)), 422, "answers: List should have at most"),
        ({"answers": [{"item": "i1", "answer": "maybe"}]}, 422, "'like', 'dislike' or 'unknown'"),
        ({"answers": [{"item": "i1"}]}, 422, "either an answer or a rating"),
        ({"answers": [{"item": "i1", "rating": 9}]}, 422, "answers.0: A rating"),
        ({"answers": [{"item": "i1", "rating": True}]}, 422, "answers.0.rating"),
        ({"answers": [{"item": "i1", "rating": float("nan")}]}, 422, "finite"),
        ({"exclude": ["nope"]}, 422, "exclude: No rated item"),
        ({"predict": ["nope"]}, 422, "predict: No rated item"),
        ({"topics": ["Opera"]}, 422, "no topic called 'Opera'"),
        ({"avoid": ["Opera"]}, 422, "avoid: There is no topic called 'Opera'"),
        ({"avoid": "Drama"}, 422, "avoid: Input should be a valid list"),
        ({"avoid": ["Drama"] * (messages.MAX_CHOICES + 1)}, 422, "avoid: List should have at most"),
        ({"attributes": {"age": "9"}}, 422, "no attribute called 'age'"),
        ({"count": "3"}, 422, "count: Input should be a valid integer"),
        ({"count": 101}, 422, "count: Input should be less than or equal to 100"),
        ({"answer": []}, 422, "answer: Extra inputs"),
        ([], 422, "body: Input should be a valid dictionary"),
        ('{"answers": [', 400, "not JSON"),
        pytest.param("[" * 50_000, 400, "parsing the body", id="nested"),
        pytest.param(" " * messages.MAX_BODY_BYTES + "{}", 413, "65,536 bytes", id="large"),
    ],
)
def test_a_bad_request_is_told_its_cause(client, body, status, cause):
    text = body if isinstance(body, str) else json.dumps(body)
    reply = client.post("/interview", content=text, headers=JSON)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [
        *({field: ["\ud800"]} for field in ("topics", "avoid", "exclude", "predict")),
        {"attributes": {"\ud800": "old"}},
        {"attributes": {"age": "\ud800"}},
        {"answers": [{"item": "i1", "answer": "\ud800"}]},
        {"answers": [{"item": "i1", "\ud800": 1}]},
        {"answers": [{"item": "i1", "rating": 10**400}]},
        {"count": "\ud800"},
        {"\ud800": 1},
        "\ud800",
    ],
    ids=lambda body: ascii(body)[:60],
)
def test_a_value_that_cannot_be_encoded_is_refused(client, body):
    assert client.post("/interview", content=json.dumps(body), headers=JSON).status_code == 422


def test_broken_text_is_no_server_error_on_any_route(client):
    surrogate = "%ED%A0%80"
    assert client.get(f"/search?q={surrogate}").status_code == 200
    assert client.get(f"/search?q=a&count={surrogate}").status_code == 422
    assert client.get(f"/{surrogate}").status_code == 404
    for text, status in ((b"\xed\xa0\x80", 422), (b"\xff", 400)):
        body = b'{"topics": ["%b"]}' % text
        assert client.post("/interview", content=body, headers=JSON).status_code == status


def test_the_limit_holds_for_a_body_of_unstated_length(client):
    chunks = (b" " * 1024 for _ in range(65))
    assert client.post("/interview", content=chunks, headers=JSON).status_code == 413
    full = "{}".ljust(messages.MAX_BODY_BYTES)
    assert client.post("/interview", content=full, headers=JSON).status_code == 200


def test_a_form_is_asked_for_json(client):
    reply = client.post("/interview", data={"answers": "none"})
    assert reply.status_code == 415
    assert "application/json" in reply.json()["detail"]


def test_titles_come_back_as_they_are(project):
    title = "</script>\"'\\ \u202eשלום\u200f"
    catalogue = project.model.catalogue
    catalogue = replace(catalogue, titles=(title, *catalogue.titles[1:]))
    client = TestClient(create_app(replace(project.model, catalogue=catalogue), b""))
    reply = client.get("/search", params={"q": "שלום"})
    assert reply.headers["content-type"] == "application/json"
    assert reply.json() == [
        {"id": "i0", "title": title, "year": 1960, "creator": "", "genres": ["Comedy"]}
    ]
    assert client.get("/search", params={"q": "x" * 201}).json()["detail"].startswith("q: ")


def test_it_describes_itself(client):
    assert client.get("/health").json()["status"] == "ok"
    assert client.get("/model").json()["scale"] == {"low": 1, "high": 5, "like_from": 4}
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/interview", "/search", "/model", "/health"}
    for encoding in ("gzip", "identity"):
        assert client.get("/", headers={"Accept-Encoding": encoding}).text == "<p>page"


@pytest.mark.parametrize(("origin", "status"), [("shop", 200), ("other", 400)])
def test_only_the_given_origin_may_call_from_a_browser(client, origin, status):
    asking = {"Origin": f"https://{origin}.example", "Access-Control-Request-Method": "POST"}
    asking["Access-Control-Request-Headers"] = "content-type"
    assert client.options("/interview", headers=asking).status_code == status
