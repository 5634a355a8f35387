"""The server's JSON, through a client inside this process."""

import json
import random
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

import recboot_gui as rb
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.training.registry import METHODS, settings_for
from recboot_gui.training.train import train_model
from recboot_gui.web import limits
from recboot_gui.web.server import create_app

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client(project):
    return TestClient(create_app(project.model, None, "https://shop.example"))


@pytest.mark.parametrize("preset", METHODS)
def test_it_asks_recommends_and_predicts_as_the_api(project, preset):
    model = train_model(project.data, settings_for(preset, depth=3))
    client, interview = TestClient(create_app(model)), model.interview()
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
        (liking("\ud800"), 422, "answers.0"),
        (liking(7), 422, "answers.0.item: Input should be a valid string"),
        (liking(*["i1"] * (limits.MAX_ANSWERS + 1)), 422, "answers: List should have at most"),
        ({"answers": [{"item": "i1", "answer": "maybe"}]}, 422, "'like', 'dislike' or 'unknown'"),
        ({"answers": [{"item": "i1"}]}, 422, "either an answer or a rating"),
        ({"answers": [{"item": "i1", "rating": 9}]}, 422, "answers.0: A rating"),
        ({"answers": [{"item": "i1", "rating": True}]}, 422, "answers.0.rating"),
        ({"answers": [{"item": "i1", "rating": float("nan")}]}, 422, "finite"),
        ({"avoid": "Drama"}, 422, "avoid: Input should be a valid list"),
        ({"avoid": ["Drama"] * (limits.MAX_CHOICES + 1)}, 422, "avoid: List should have at most"),
        ({"count": "3"}, 422, "count: Input should be a valid integer"),
        ({"count": 101}, 422, "count: Input should be less than or equal to 100"),
        ({"answer": []}, 422, "answer: Extra inputs"),
        ([], 422, "body: Input should be a valid dictionary"),
        ('{"answers": [', 400, "not JSON"),
        pytest.param("[" * 50_000, 400, "parsing the body", id="nested"),
        pytest.param(" " * limits.MAX_BODY_BYTES + "{}", 413, "65,536 bytes", id="large"),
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
    full = "{}".ljust(limits.MAX_BODY_BYTES)
    assert client.post("/interview", content=full, headers=JSON).status_code == 200


def test_a_form_is_asked_for_json(client):
    reply = client.post("/interview", data={"answers": "none"})
    assert reply.status_code == 415
    assert "application/json" in reply.json()["detail"]


def test_titles_come_back_as_they_are(project):
    title = "</script>\"'\\ \u202eשלום\u200f"
    catalogue = project.model.catalogue
    catalogue = replace(catalogue, titles=(title, *catalogue.titles[1:]))
    client = TestClient(create_app(replace(project.model, catalogue=catalogue)))
    reply = client.get("/search", params={"q": "שלום"})
    assert reply.headers["content-type"] == "application/json"
    (found,) = reply.json()
    assert found.pop("card")["title"] == title
    plain = {"id": "i0", "title": title, "year": 1960, "creator": "", "genres": ["Comedy"]}
    assert found == plain | {"url": None}
    assert client.get("/search", params={"q": "x" * 201}).json()["detail"].startswith("q: ")


def test_it_describes_itself(client):
    assert client.get("/health").json()["status"] == "ok"
    assert client.get("/model").json()["scale"] == {"low": 1, "high": 5, "like_from": 4}
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/interview", "/search", "/model", "/health", "/picture"}


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_the_page_is_small_holds_no_model_and_is_sent_once(encoding):
    model = rb.train(rb.load_sample(), "paper", depth=1)
    client, accept = TestClient(create_app(model)), {"Accept-Encoding": encoding}
    first = client.get("/", headers=accept)
    assert len(first.content) <= 150_000 and 'id="model"' not in first.text
    again = client.get("/", headers=accept | {"If-None-Match": first.headers["etag"]})
    assert (again.status_code, again.content) == (304, b"")
    other = TestClient(create_app(model, KioskSettings(title="Film night")))
    assert other.get("/", headers=accept).headers["etag"] != first.headers["etag"]


def test_a_picture_has_an_address_of_its_own_unless_its_item_is_withdrawn(shop):
    ids = ("a/b?c&d é", *shop.catalogue.ids[1:])
    pictures = (b"<svg>0", b"1", *[b""] * (len(ids) - 2))
    ratings = replace(shop, catalogue=replace(shop.catalogue, ids=ids, pictures=pictures))
    model = rb.train(ratings, "paper", never_ask=["i1"], never_recommend=["i1"])
    client = TestClient(create_app(model))
    pictured, plain = client.post("/interview", json={"page": [ids[0], "i2"]}).json()["questions"]
    reply = client.get(pictured["card"]["picture"])
    assert (reply.content, reply.headers["content-type"]) == (b"<svg>0", "image/png")
    assert plain["card"]["picture"] is None
    assert client.get("/picture?item=i1").status_code == 404


def test_what_the_model_lacks_is_listed_and_the_rest_applies(graded_model):
    client = TestClient(create_app(graded_model))
    known = liking("i1") | {"topics": ["Drama"], "exclude": ["i2"], "predict": ["i3"]}
    stale = liking("i1", "a") | {"topics": ["Drama", "b"], "exclude": ["c", "i2"]}
    stale |= {"predict": ["i3", "d"], "avoid": ["e"], "attributes": {"f": "1", "age": "?"}}
    expected, found = (client.post("/interview", json=each).json() for each in (known, stale))
    assert (expected["ignored"], sorted(found["ignored"])) == ([], ["a", "age", *"bcdef"])
    for field in "recommendations", "predictions", "likes", "path":
        assert found[field] == expected[field]


@pytest.mark.parametrize("sign", ["asked", "version", "an id that left"])
@pytest.mark.parametrize("preset", ["pages", "latent"])
def test_a_new_model_does_not_lengthen_a_visit(shop, preset, sign):
    old = rb.train(shop, preset, depth=3)
    first, answers, said = TestClient(create_app(old)), [], {}

    def answer_a_page(client):
        reply = client.post("/interview", json=said | {"answers": answers}).json()
        flag = {"asked": True} if sign == "asked" else {}
        answers.extend({"item": each["id"], "answer": "like"} | flag for each in reply["questions"])
        return reply

    versions = {answer_a_page(first)["version"] for _ in range(2)}
    if sign == "version":
        (said["version"],) = versions
    asked = [each["item"] for each in answers]
    gone = asked[:1] if sign == "an id that left" else []
    second = TestClient(
        create_app(rb.train(shop, preset, depth=3, never_ask=asked, never_recommend=gone))
    )
    while not (reply := answer_a_page(second))["finished"]:
        assert reply["ignored"] == gone and reply["version"] not in versions
    assert len(answers) == old.settings.questions


def test_topics_filter_the_list_of_a_method_that_cannot_use_them(client, project):
    reply = client.post("/interview", json={"topics": ["Drama"]}).json()
    assert {tuple(each["genres"]) for each in reply["recommendations"]} == {("Drama",)}


@pytest.mark.parametrize(("origin", "status"), [("shop", 200), ("other", 400)])
def test_only_the_given_origin_may_call_from_a_browser(client, origin, status):
    asking = {"Origin": f"https://{origin}.example", "Access-Control-Request-Method": "POST"}
    asking["Access-Control-Request-Headers"] = "content-type"
    assert client.options("/interview", headers=asking).status_code == status
