// An exported page's source: it works out each reply itself. It follows web/service.py and
// kiosk/step.py.

import { contents } from "../contents.js";
import { budget, canExtend, choosingPage, itemsWith } from "./conversation.js";
import { picksFor } from "./listing.js";
import { DISLIKE, described, fieldOf, LIKE, model, topics, UNKNOWN, unpacked } from "./model.js";
import { bestQuestions } from "./ranking.js";
import { search } from "./search.js";
import { lineageOf, pathOf } from "./tree.js";

const SLICE_MILLISECONDS = 8;
/** @type {Record<Word, Answer>} */
const ANSWERS = { like: LIKE, dislike: DISLIKE, unknown: UNKNOWN };
/** @type {Evidence} */
const NOTHING = { answers: new Map(), ratings: new Map(), topics: [], avoided: [], attributes: [] };
const indexOfId = new Map(model.series.map((_, item) => [fieldOf("id", item), item]));
indexOfId.delete("");

/** @param {number} item @returns {string} */
const idOf = (item) => fieldOf("id", item);

/** @param {string[]} ids @param {Set<string>} ignored @param {number} below */
function indicesOf(ids, ignored, below = model.rated) {
  return ids.flatMap((id) => {
    const item = indexOfId.get(id) ?? Infinity;
    if (item >= below) ignored.add(id);
    return item < below ? [item] : [];
  });
}

/** @param {string[]} names @param {Set<string>} ignored */
function knownAmong(names, ignored) {
  for (const name of names) if (!model.knownTopics.includes(name)) ignored.add(name);
  return names.filter((name) => model.knownTopics.includes(name));
}

/** @param {Said} said @param {Set<string>} ignored @returns {import("./conversation.js").Conversation} */
function replayed(said, ignored) {
  const [chosen, avoided] = [knownAmong(said.topics, ignored), knownAmong(said.avoid, ignored)];
  const attributes = Object.entries(said.attributes).filter(([name, value]) => {
    const { values = [] } = contents.attributes.find((own) => own.name === name) ?? {};
    return values.some((own) => own.name === value) || !ignored.add(name);
  });
  /** @type {Evidence} */
  const evidence = { answers: new Map(), ratings: new Map(), topics: chosen, avoided, attributes };
  for (const { item: id, answer = "like", rating } of said.answers) {
    for (const item of indicesOf([id], ignored)) {
      evidence.answers.set(item, ANSWERS[answer]); // The page rates only what is loved.
      if (rating !== undefined) evidence.ratings.set(item, rating);
    }
  }
  return { evidence, shown: said.answers.filter(({ asked }) => asked).length, extra: said.extra };
}

/** @param {Generator<void, number[]>} steps */
function lastOf(steps) {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

/** @param {Said} said @param {Predictor} predictor @returns {Reply} */
function replyTo(said, predictor) {
  /** @type {Set<string>} */
  const ignored = new Set();
  const conversation = replayed(said, ignored);
  const { evidence } = conversation;
  const only = knownAmong(said.only, ignored);
  const hidden = indicesOf(said.exclude, ignored, Infinity);
  const wanted = { distinctiveness: said.distinctiveness, hidden, only };
  const page = said.page
    ? indicesOf(said.page, ignored)
    : lastOf(choosingPage(conversation, predictor));
  const finished = !(page.length || said.page?.length);
  const picks = picksFor(evidence, predictor, wanted);
  const otherwise = finished ? picksFor(NOTHING, predictor, wanted).map(({ item }) => item) : [];
  const [path, lineage] = [pathOf(evidence), lineageOf(evidence).map((node) => model.tree[node])];
  return {
    version: contents.version,
    questions: page.map(described),
    finished,
    planned: budget(conversation),
    can_ask_more: finished ? canExtend(evidence) : null,
    path,
    branches: path.map((_, step) => ({
      items: lineage[step].items.map(idOf),
      users: lineage[step + 1].users,
      everyone: lineage[0].users,
    })),
    answered: [...evidence.answers.keys()].map(described),
    likes: itemsWith(evidence, LIKE).map(idOf),
    recommendations: picks.map(({ item, because }) => ({
      ...described(item),
      reason: {
        item: typeof because === "number" ? idOf(because) : null,
        topic: typeof because === "string" ? because : null,
      },
      new: item >= model.rated,
      popular: model.popular.includes(item),
    })),
    brought_in: finished ? picks.filter(({ item }) => !otherwise.includes(item)).length : null,
    ignored: [...ignored],
  };
}

/** @param {(tables: any, world: World) => Predictor} method @returns {Source} */
export function offlineSource(method) {
  const { series, askable } = model;
  const predictor = method(unpacked(model.tables), { series, askable, topics, bestQuestions });
  /** @type {Vector | undefined} Each item's score when nothing is known about a person. */
  let standing;
  let preparing = 0;
  return {
    async step(said) {
      clearTimeout(preparing);
      return replyTo(said, predictor);
    },
    async search(text, count) {
      standing ??= predictor.predict(NOTHING).ranking(0);
      return search(text, count, standing).map(described);
    },
    /** The work comes in slices, so that no tap has to wait for it. */
    prepare(said) {
      const steps = choosingPage(replayed(said, new Set()), predictor);
      const work = () => {
        const until = performance.now() + SLICE_MILLISECONDS;
        while (performance.now() < until) if (steps.next().done) return;
        preparing = setTimeout(work);
      };
      clearTimeout(preparing);
      preparing = setTimeout(work, 50);
    },
  };
}
