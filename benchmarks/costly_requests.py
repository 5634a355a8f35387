"""The costliest requests that the server accepts: every limit at once, in processor time."""

import json
import random
import tempfile
import time
from collections import defaultdict
from itertools import cycle, islice, product
from pathlib import Path

import numpy as np
from fastapi.testclient import TestClient
from measuring import Row
from threadpoolctl import threadpool_limits

import recboot_gui as rb
from recboot_gui.web import limits
from recboot_gui.web.server import create_app

MOST_SECONDS, ROUNDS = 0.1, 3
MODELS = {
    "pages": {"preset": "pages"},
    "latent": {"preset": "latent"},
    "latent, 5 trees": {"preset": "latent", "trees": 5},
    "paper": {"preset": "paper"},
    "paper, 5 trees": {"preset": "paper", "trees": 5},
}
# How many of the answers are about the page asked. The rest are about other well-known titles.
FOLLOWED = {"following the pages": limits.MAX_ANSWERS, "leaving the pages": 10, "unasked": 0}
SEARCHES = ["", "e", "e " * 100, "t " * 100, " ".join("etaoinsrhl" * 10), "\ufdfa" * 200]


def run(ratings) -> list[Row]:
    rows = []
    for name, settings in MODELS.items():
        with tempfile.TemporaryDirectory() as folder:
            rb.train(ratings, **settings).save(file := Path(folder, "model.recboot"))
            costs = costliest(file)
        rows += [
            (f"Server, {name}: {kind}", f"{cost:.3f} s", f"{MOST_SECONDS} s", cost <= MOST_SECONDS)
            for kind, cost in costs.items()
        ]
    return rows


def costliest(file: Path) -> dict[str, float]:
    """Return the most seconds that a request of each kind takes, as the median of some rounds.

    The requests are worked out on a second copy of the model, so the server's remembers none.
    """
    model, times = rb.load_model(file), defaultdict(list)
    with threadpool_limits(1), TestClient(create_app(rb.load_model(file))) as client:
        for seed in range(ROUNDS):
            for case, body in bodies(model, random.Random(seed)):
                content, headers = json.dumps(body), {"Content-Type": "application/json"}
                cost = cpu_seconds(client.post, "/interview", content=content, headers=headers)
                times[case].append(cost)
            for text in SEARCHES:
                query = {"q": text, "count": limits.MAX_LISTED}
                times["search", text].append(cpu_seconds(client.get, "/search", params=query))
    costs = defaultdict(float)
    for (kind, *_), own in times.items():
        costs[kind] = max(costs[kind], float(np.median(own)))
    return costs


def cpu_seconds(send, *arguments, **options) -> float:
    began = time.process_time()
    send(*arguments, **options).raise_for_status()
    return time.process_time() - began


def bodies(model, chance: random.Random):
    """Yield each case, which begins with its kind, and its request."""
    rated = model.catalogue.ids[: len(model.catalogue)]
    topics, endless = model.interview().topics, model.interviewer.policy.endless
    openings = [([], [])]
    if topics:  # One topic keeps the slots at work.
        most = list(islice(cycle(topics), limits.MAX_CHOICES))
        openings += [(topics[:1], list(islice(cycle(topics[1:]), len(most)))), (most, most[:3])]
    extras = [0, limits.MAX_ANSWERS // 2, limits.MAX_ANSWERS] if endless else [0]
    for kind, opening, extra, likes in product(FOLLOWED, range(len(openings)), extras, (1, 0)):
        chosen, avoided = openings[opening]
        body = {"topics": chosen, "avoid": avoided, "extra": extra, "count": limits.MAX_LISTED}
        body["answers"] = answers(model, body, FOLLOWED[kind], likes, chance)
        for field in ("exclude", "predict"):
            body[field] = chance.sample(rated, limits.MAX_IDS)
        yield (kind, opening, extra, likes), body


def answers(model, body: dict, followed: int, likes: bool, chance: random.Random) -> list[dict]:
    interview, given = model.interview(), {}
    for topic in body["topics"]:
        interview.prefer(topic)
    for topic in body["avoid"]:
        interview.avoid(topic)
    if body["extra"]:
        interview.extend(body["extra"])
    best = model.interview().recommend(2 * limits.MAX_ANSWERS, distinctiveness=0, variety=0)
    known = [item for item in best if model.catalogue.find(item) is not None]
    while len(given) < limits.MAX_ANSWERS:
        page = interview.questions
        others = [item for item in known if item not in given and item not in page]
        item = page[0] if page and len(given) < followed else chance.choice(others)
        given[item] = "like" if likes else chance.choice(["like", "dislike", "unknown"])
        interview.answer(item, given[item])
    return [{"item": item, "answer": answer} for item, answer in given.items()]
