"""The page's scripts against the kiosk's Python, on seeded visits."""

import json
import random
import re

import recboot_gui as rb
from recboot_gui.kiosk.marks import marks_for
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.kiosk.visit import Visit
from recboot_gui.training.registry import method_of
from recboot_gui.web.page import BROWSER, bundled

REPLAY = """
const predictor = predictorOf(method);
return given.map((actions) => {
  const visit = new Visit(predictor);
  return actions.map(([name, ...values]) => {
    visit[name](...values);
    const { entries, pageCount, now } = visit;
    return [now.page, pageCount, entries.map((each) => [each.item, each.because, each.rise])];
  });
});
"""
SEARCH = """
const nothing = { answers: new Map(), ratings: new Map(), topics: [], attributes: [] };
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


def visited(prepared, seed):
    """Return one visitor's actions, and what Python shows after each."""
    chance, model = random.Random(seed), prepared.model
    visit, marks, actions, shown = Visit(prepared, KioskSettings()), marks_for(model), [], []

    def did(*action):
        actions.append(action)
        entries = [[each.pick.item, each.pick.because, each.rise] for each in visit.entries]
        shown.append([list(visit.page), visit.page_count, entries])

    def mark(item, given):
        visit.mark(item, given)
        did("mark", item, given and given.name.lower())

    topics = chance.sample(prepared.topics, chance.choice([0, 0, 0, 1, 2, 3]))
    attributes = model.predictor.attributes.items()
    told = {name: chance.choice(values) for name, values in attributes if chance.random() < 0.2}
    visit.introduce(topics, told)
    did("begin", topics, list(told.items()))
    knows = chance.random() * 2.5 / len(visit.page)
    for _ in range(4):
        for item in visit.page:
            if chance.random() < knows:
                mark(item, chance.choice(marks))
        whim = chance.randrange(16)
        if whim == 0:
            mark(chance.randrange(len(model.catalogue)), marks[0])
        elif whim == 1 and visit.marks:
            mark(chance.choice(list(visit.marks)), chance.choice([None, *marks]))
        elif whim == 2 and visit.entries:
            item = visit.entries[0].pick.item
            visit.hide(item)
            did("hide", item)
        elif whim == 3:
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
    return [entry for shown in expected for _, _, entries in shown for entry in entries]


def test_200_visits_on_ratings(opened, graded_model):
    entries = compare(opened(graded_model), graded_model, 200)
    assert {type(because) for _, because, _ in entries} == {int, str, type(None)}
    assert any(item in graded_model.catalogue.new_items for item, _, _ in entries)


def test_visits_on_a_log_whose_pages_take_two_screens(opened, log_model):
    compare(opened(log_model), log_model, 20)


def test_visits_with_one_title_on_a_page(opened, shop):
    model = rb.train(shop, preset="pages", page_size=1, depth=4)
    compare(opened(model), model, 20)


def test_visits_on_the_sample(opened):
    model = rb.train(rb.load_sample(), preset="pages")
    compare(opened(model), model, 10)


def test_search_finds_the_same(opened, graded_model):
    texts = ["", "film 1", "GALAXY", "zoe strasse", "burn", "i17", "1975", "<b>tom", "?!", "qq"]
    expected = [PreparedModel.of(graded_model).search(text, 12) for text in texts]
    assert run(opened(graded_model), graded_model, SEARCH, texts) == expected
    assert all(expected[:-1])
