"""The page's scripts against the kiosk's Python, on seeded visits."""

import json
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import recboot_gui as rb
from recboot_gui.data.ratings import Feedback, Scale
from recboot_gui.kiosk.marks import marks_for
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.kiosk.visit import Visit
from recboot_gui.storage import files
from recboot_gui.training.anonymity import anonymised
from recboot_gui.training.registry import method_of
from recboot_gui.web.messages import SoFar
from recboot_gui.web.page import BROWSER, bundled
from recboot_gui.web.service import Service

REPLAY = """
const visits = [];
for (const actions of given) {
  const visit = new Visit(source, () => {});
  const shown = [];
  for (const [name, ...values] of actions) {
    visit[name](...values);
    await visit.settle();
    if (visit.failure) throw new Error(visit.failure.detail);
    const { entries, pageCount, page, marks, canAskMore, finished, said, reply } = visit;
    const list = entries.map(({ id, reason, rise }) => [id, reason.item ?? reason.topic, rise]);
    const screen = [page.map(({ id }) => id), pageCount, finished && canAskMore, [...marks], list];
    shown.push([screen, said, visits.length < 8 ? reply : null]);
  }
  visits.push(shown);
}
return visits;
"""


def run(tab, model, given):
    """Run the visits beside the page's own scripts, on the page's own contents."""
    if tab.url.startswith("http"):
        scripts = bundled(BROWSER / "visit.js") + "const source = remoteSource;"
    else:
        offline = method_of(model.settings).script, BROWSER / "offline" / "step.js"
        scripts = bundled(*offline, BROWSER / "visit.js") + "const source = offlineSource(method);"
    code = re.sub("^export ", "", scripts, flags=re.MULTILINE) + REPLAY
    # Playwright's own way with nested values is slow.
    work = (
        f"async (text) => JSON.stringify(await (async (given) => {{ {code} }})(JSON.parse(text)))"
    )
    return json.loads(tab.evaluate(work, json.dumps(given)))


def visited(prepared, seed, settings):
    """Return one visitor's actions, and what Python shows after each."""
    chance, model, ids = random.Random(seed), prepared.model, prepared.model.catalogue.ids
    visit, marks, actions, shown = Visit(prepared, settings), marks_for(model), [], []

    def did(*action):
        actions.append(action)
        causes = (each.pick.because for each in visit.entries)
        entries = [
            [ids[each.pick.item], ids[cause] if isinstance(cause, int) else cause, each.rise]
            for each, cause in zip(visit.entries, causes, strict=True)
        ]
        given = [[ids[item], own and own.name.lower()] for item, own in visit.marks.items()]
        page, more = [ids[item] for item in visit.page], visit.finished and visit.can_ask_more
        shown.append([page, visit.page_count, more, given, entries])

    def mark(item, given):
        visit.mark(item, given)
        did("mark", ids[item], given and given.name.lower())

    def introduce():
        offered = chance.sample(prepared.topics, len(prepared.topics))
        topics = offered[: chance.choice([0, 0, 1, 1, 2, 3])]
        avoided = offered[len(topics) :][: chance.choice([0, 0, 1, 2])]
        attributes = model.predictor.attributes.items()
        told = {name: chance.choice(values) for name, values in attributes if chance.random() < 0.2}
        visit.introduce(topics, told, avoided)
        did("introduce", {"topics": topics, "attributes": told, "avoided": avoided})

    introduce()
    knows = chance.random() * 2.5 / len(visit.page)
    for _ in range(5):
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
            did("hide", ids[item])
        elif whim == 3 and prepared.topics:
            far, only = chance.random(), [chance.choice(prepared.topics)]
            visit.distinctiveness = far
            visit.keep_to(only)
            did("tune", {"distinctiveness": far, "only": only})
        elif whim in (4, 7, 8):
            for _ in range(1 + whim % 2):
                visit.back()
                did("back")
            if whim > 4 and visit.page:
                mark(chance.choice(visit.page), chance.choice(marks))
        elif whim == 5 and visit.page:
            visit.finish()
            did("finish")
        elif whim == 9:
            introduce()
        if visit.page or visit.can_ask_more:
            step, name = (
                (visit.turn_page, "turnPage") if visit.page else (visit.ask_more, "askMore")
            )
            step()
            did(name)
    return actions, shown


def compare(tab, model, count, settings=None):
    """Also post some of the page's requests to the server, which must give the same replies."""
    prepared, service = PreparedModel.of(model), Service(model)
    visits = (visited(prepared, seed, settings or KioskSettings()) for seed in range(count))
    actions, expected = zip(*visits, strict=True)
    for seed, found in enumerate(run(tab, model, actions)):
        for step, (screen, said, reply) in enumerate(found):
            assert screen == expected[seed][step], (seed, actions[seed][: step + 1])
            if reply:
                message = said | {"type": "recboot", "finished": reply["finished"]}
                served = service.next(SoFar(**message)).model_dump(mode="json")
                assert reply == alike(served, reply), (seed, said)
    return [entry for shown in expected for *_, entries in shown for entry in entries]


def alike(whole, part):
    """Return the server's reply without the fields that the page has no use for.

    A picture is an address on the server, and the image itself in an exported page.
    """
    if isinstance(part, str) and part.startswith("data:image") and whole.startswith("picture?"):
        return part
    if isinstance(part, dict):
        return {name: alike(whole[name], own) for name, own in part.items()}
    if isinstance(part, list) and len(whole) == len(part):
        return list(map(alike, whole, part))
    return whole


def test_visits_on_ratings(opened, graded_model):
    entries = compare(opened(graded_model), graded_model, 150)
    assert {because for _, because, _ in entries} > {None, "Drama", "i7"}
    assert any(int(item[1:]) >= 120 for item, _, _ in entries)


def test_visits_when_a_whole_genre_is_never_recommended(opened, graded_model):
    dramas = np.flatnonzero(graded_model.catalogue.in_topic("Drama"))
    model = graded_model.never_recommend([f"i{item}" for item in dramas])
    assert any(int(item[1:]) >= 120 for item, _, _ in compare(opened(model), model, 30))


@pytest.mark.parametrize(
    ("preset", "trees"), [("pages", 1), ("latent", 7), ("paper", 1), ("paper", 3)]
)
def test_visits_to_a_server(new_tab, served, shop, preset, trees):
    model = rb.train(shop, preset, trees=trees, depth=3)
    tab, settings = new_tab(), KioskSettings(most_questions=12)
    tab.goto(served(model, settings))
    compare(tab, model, 12, settings)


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
    compare(opened(model), anonymised(model), 30)


def test_visits_on_the_sample(opened):
    model = rb.train(rb.load_sample(), preset="pages")
    compare(opened(model), model, 10)


def test_visits_without_withdrawn_and_new_items(opened, shop):
    genres = (("Comedy", "Vaudeville"), *shop.catalogue.genres[1:])
    ratings = replace(shop, catalogue=replace(shop.catalogue, genres=genres))
    model = rb.train(ratings, never_ask=["i0", "i5"], never_recommend=["i0", "i5"])
    compare(opened(model), model, 20)
