"""The page's scripts against the kiosk's Python, on seeded visits."""

import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

import recboot_gui as rb
from recboot_gui.data.ratings import Feedback, Scale
from recboot_gui.kiosk.marks import marks_for
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.kiosk.visit import Visit
from recboot_gui.storage import files
from recboot_gui.training.registry import method_of
from recboot_gui.web.messages import SoFar
from recboot_gui.web.page import BROWSER, bundled
from recboot_gui.web.service import Service

REPLAY = """
const predictor = predictorOf(method);
return given.map((actions) => {
  const visit = new Visit(predictor);
  return actions.map(([name, ...values]) => {
    visit[name](...values);
    const { entries, pageCount, now, path } = visit;
    return [now.page, pageCount, path, entries.map((each) => [each.item, each.because, each.rise])];
  });
});
"""
SEARCH = """
const nothing = { answers: new Map(), ratings: new Map(), topics: [], avoided: [], attributes: [] };
const standing = predictorOf(method).predict(nothing).ranking(0);
return given.map((text) => search(text, 12, standing));
"""


def run(tab, model, code, given):
    """Run `code` beside the page's own scripts, on the page's own contents."""
    scripts = bundled(method_of(model.settings).script, BROWSER / "visit.js", BROWSER / "search.js")
    scripts = re.sub("^export ", "", scripts, flags=re.MULTILINE)
    # Playwright's own way with nested values is slow.
    work = f"(text) => JSON.stringify(((given) => {{ {scripts} {code} }})(JSON.parse(text)))"
    return json.loads(tab.evaluate(work, json.dumps(given)))


def request_of(model, evidence):
    """Return what a site would post to the server for this visitor."""
    ids, ratings = model.catalogue.ids, evidence.ratings
    answers = [
        {"item": ids[item]}
        | ({"rating": ratings[item]} if item in ratings else {"answer": own.word})
        for item, own in evidence.answers.items()
    ]
    opening = {"topics": list(evidence.topics), "avoid": list(evidence.avoided)}
    return SoFar(answers=answers, attributes=dict(evidence.attributes), **opening)


def path_of(model, evidence):
    interview = model.interview()
    interview._conversation.evidence = evidence
    return interview.path


def visited(prepared, seed, after_each=lambda visit: None):
    """Return one visitor's actions, and what Python shows after each."""
    chance, model = random.Random(seed), prepared.model
    visit, marks, actions, shown = Visit(prepared, KioskSettings()), marks_for(model), [], []

    def did(*action):
        actions.append(action)
        entries = [[each.pick.item, each.pick.because, each.rise] for each in visit.entries]
        shown.append([list(visit.page), visit.page_count, path_of(model, visit.evidence), entries])
        after_each(visit)

    def mark(item, given):
        visit.mark(item, given)
        did("mark", item, given and given.name.lower())

    offered = chance.sample(prepared.topics, len(prepared.topics))
    topics = offered[: chance.choice([0, 0, 1, 1, 2, 3])]
    avoided = offered[len(topics) :][: chance.choice([0, 0, 1, 2])]
    attributes = model.predictor.attributes.items()
    told = {name: chance.choice(values) for name, values in attributes if chance.random() < 0.2}
    visit.introduce(topics, told, avoided)
    did("begin", topics, list(told.items()), avoided)
    knows = chance.random() * 2.5 / len(visit.page)
    for _ in range(4):
        for item in visit.page:
            if chance.random() < knows:
                mark(item, chance.choice(marks))
        whim = chance.randrange(16)
        if whim in (0, 6):
            findable = [item for item in range(len(model.catalogue)) if model.visible[item]]
            for item in chance.sample(findable, 1 + whim):
                mark(item, marks[0])
        elif whim == 1 and visit.marks:
            mark(chance.choice(list(visit.marks)), chance.choice([None, *marks]))
        elif whim == 2 and visit.entries:
            item = visit.entries[0].pick.item
            visit.hide(item)
            did("hide", item)
        elif whim == 3 and prepared.topics:
            far, only = chance.random(), chance.choice(prepared.topics)
            visit.distinctiveness = far
            visit.keep_to([only])
            did("tune", far, only)
        elif whim == 4 and visit.can_go_back:
            visit.back()
            did("back")
        elif whim == 5 and visit.page:
            visit.finish()
            did("finish")
        step, name = (visit.turn_page, "turnPage") if visit.page else (visit.ask_more, "askMore")
        step()
        did(name)
    return actions, shown


def compare(tab, model, count):
    prepared = PreparedModel.of(model)
    actions, expected = zip(*(visited(prepared, seed) for seed in range(count)), strict=True)
    for seed, found in enumerate(run(tab, model, REPLAY, actions)):
        for step, own in enumerate(found):
            assert own == expected[seed][step], (seed, actions[seed][: step + 1])
    return [entry for shown in expected for *_, entries in shown for entry in entries]


def test_200_visits_on_ratings(opened, graded_model):
    entries = compare(opened(graded_model), graded_model, 200)
    assert {type(because) for _, because, _ in entries} == {int, str, type(None)}
    assert any(item in graded_model.catalogue.new_items for item, _, _ in entries)


def test_visits_on_a_log_whose_pages_take_two_screens(opened, log_model):
    compare(opened(log_model), log_model, 20)


def test_visits_with_one_title_on_a_page(opened, shop):
    model = rb.train(shop, preset="pages", page_size=1, depth=4)
    compare(opened(model), model, 20)


@pytest.mark.parametrize("pins", [["i50", "i51"], ["i50", "i51", "i52", "i53", "i54"]])
def test_visits_with_pins_and_bans(opened, shop, pins):
    model = rb.train(shop, attributes="age", pins=pins, never_ask=["i0", "i1"])
    compare(opened(model), model, 20)


@pytest.mark.parametrize("graded", [True, False])
def test_visits_among_volumes_and_twin_titles(opened, shop, graded):
    titles, years = list(shop.catalogue.titles), shop.catalogue.years.copy()
    titles[:36] = [f"Tale {k} (Saga {'ABCDEF'[k % 6]}, #{1 + k // 6})" for k in range(36)]
    titles[60:80], years[60:80] = titles[26:46], years[26:46]
    ratings = replace(shop, catalogue=replace(shop.catalogue, titles=tuple(titles), years=years))
    if not graded:
        ratings = replace(ratings, feedback=Feedback.LIKES, scale=Scale.of_log(shop.values))
    model = rb.train(ratings, pins=["i75"])
    assert model.originals[75] == 41
    assert (model.interviewer.relations.previous >= 0).any()
    compare(opened(model), model, 40)


def test_visits_where_likes_raise_their_neighbours(opened, graded_model):
    predictor = graded_model.predictor
    calibration = replace(predictor.calibration, neighbour_weight=3.0, devotion=0.4)
    model = replace(graded_model, predictor=replace(predictor, calibration=calibration))
    compare(opened(model), model, 30)


def test_visits_with_a_model_of_format_2(opened):
    project = files.load(Path(__file__).parents[1] / "fixtures" / "version-2.recboot")
    model = next(each for each in project.models if each.settings.preset == "pages")
    assert model.trees[0].opening
    assert not model.predictor.neighbours
    compare(opened(model), model, 30)


@pytest.mark.parametrize("name", ["graded_model", "log_model"])
def test_the_server_lists_what_a_visitor_sees(name, request):
    model = request.getfixturevalue(name)
    prepared, service, ids = PreparedModel.of(model), Service(model), model.catalogue.ids

    def check(visit):
        if not (visit.only or visit._state.hidden):
            reply = service.next(request_of(model, visit.evidence))
            causes = [each.pick.because for each in visit.entries]
            assert [each.id for each in reply.recommendations] == [
                ids[each.pick.item] for each in visit.entries
            ]
            assert [each.reason.item or each.reason.topic for each in reply.recommendations] == [
                ids[each] if isinstance(each, int) else each for each in causes
            ]
            assert reply.path == path_of(model, visit.evidence)

    for seed in range(8):
        visited(prepared, seed, check)


def test_visits_on_the_sample(opened):
    model = rb.train(rb.load_sample(), preset="pages")
    compare(opened(model), model, 10)


def test_visits_and_search_without_withdrawn_and_new_items(opened, shop):
    genres = (("Comedy", "Vaudeville"), *shop.catalogue.genres[1:])
    ratings = replace(shop, catalogue=replace(shop.catalogue, genres=genres))
    model = rb.train(ratings, never_ask=["i0", "i5"], never_recommend=["i0", "i5"])
    tab, texts = opened(model), ["", "item", "burn", "i5", "1960", "comedy"]
    compare(tab, model, 20)
    found = run(tab, model, SEARCH, texts)
    assert found == [PreparedModel.of(model).search(text, 12) for text in texts]
    assert not any({0, 5} & set(items) for items in found)


def test_search_finds_the_same(opened, graded_model):
    texts = ["", "film 1", "GALAXY", "zoe strasse", "burn", "i17", "1975", "<b>tom", "?!", "qq"]
    expected = [PreparedModel.of(graded_model).search(text, 12) for text in texts]
    assert run(opened(graded_model), graded_model, SEARCH, texts) == expected
    assert all(expected[:-1])
