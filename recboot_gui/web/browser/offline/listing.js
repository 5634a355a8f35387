// From scores to the list. It follows interview/listing.py and cold_items.py.

import { contents } from "../contents.js";
import { itemsWith } from "./conversation.js";
import { DISLIKE, decadeOf, inTopic, LIKE, model, rules, topics, UNKNOWN } from "./model.js";
import { topItems } from "./ranking.js";
import { reasonsFor } from "./reasons.js";

/**
 * @typedef {{item: number, because: Cause | null}} Listed
 * @typedef {{distinctiveness: number, hidden: number[], only: string[]}} Wanted
 */

// What is known of an item. A volume is passed once it was read, so that the next one is due.
const LISTABLE = 1;
const PASSED = 2;

/** @param {Evidence} evidence @param {Predictor} predictor @param {Wanted} wanted @returns {Listed[]} */
export function picksFor(evidence, predictor, wanted) {
  const { distinctiveness } = wanted;
  const predictions = predictor.predict(evidence);
  const scores = predictions.ranking(distinctiveness);
  const limits = { mayList: listable(evidence, wanted), cap: model.variety };
  const cold = topItems(coldScores(evidence), limits, rules.LIST_LENGTH);
  const list = topItems(scores, limits, rules.LIST_LENGTH, {
    topics: [...topics.keys()].filter((topic) => evidence.topics.includes(topic)),
    neighbours: neighboursOfLikes(evidence, predictor.neighbours),
    reach: Math.max(evidence.answers.size - rules.FEW_ANSWERS + 1, 1),
    places: rules.BLOCK - Math.sign(cold.length),
  });
  cold.forEach((item, block) => {
    list.splice((block + 1) * rules.BLOCK - 1, 0, item);
  });
  const listed = list.slice(0, rules.LIST_LENGTH);
  const rated = listed.filter((item) => item < model.rated);
  const reasons = reasonsFor(rated, evidence, scores, predictor.neighbours, (like, items) =>
    predictions.without(like, items, distinctiveness),
  );
  return listed.map((item) => ({
    item,
    because: item < model.rated ? reasons[rated.indexOf(item)] : coldItemReason(evidence, item),
  }));
}

/** @param {Evidence} evidence @param {Wanted} wanted @returns {(item: number) => boolean} */
function listable(evidence, { hidden, only }) {
  const { series, original, previous } = model;
  const [liked, disliked] = [itemsWith(evidence, LIKE), itemsWith(evidence, DISLIKE)];
  const states = Uint8Array.from(model.recommendable);
  for (const topic of evidence.avoided) {
    // A like within a topic that was turned down says otherwise.
    if (liked.some((item) => inTopic(topic, item))) continue;
    for (const item of topics.get(topic)?.items ?? []) states[item] = 0;
  }
  for (const item of hidden) states[original[item] ?? item] = PASSED;
  // A log's page says "Pick the ones you like", so what was left there is not wanted.
  for (const item of itemsWith(evidence, UNKNOWN)) {
    states[original[item] ?? item] &= contents.ratings ? LISTABLE : 0;
  }
  for (const item of [...liked, ...disliked]) {
    states[original[item] ?? item] = PASSED;
    for (let earlier = previous[item]; earlier !== undefined; earlier = previous[earlier]) {
      states[original[earlier] ?? earlier] &= PASSED;
    }
  }
  const groups = [only.filter(decadeOf), only.filter((topic) => !decadeOf(topic))];
  /** One of the decades, if any is given, and one of the genres. @param {number} item */
  const passes = (item) =>
    groups.every((group) => !group.length || group.some((topic) => inTopic(topic, item)));
  const barred = new Set(disliked.map((item) => series[item]));
  return (item) => {
    if (!(states[item] & LISTABLE) || !passes(item)) return false;
    const before = previous[item];
    if (before !== undefined && !(states[original[before] ?? before] & PASSED)) return false;
    return series[item] < 0 || !barred.has(series[item]);
  };
}

/** The like with the nearest neighbour comes first. A neighbour must share the like's chosen topics.
 * @param {Evidence} evidence @param {Neighbours | null} neighbours */
function neighboursOfLikes(evidence, neighbours) {
  if (!neighbours) return [];
  /** @param {number} like */
  const nearest = (like) => neighbours.similarities[like][0] ?? 0;
  return itemsWith(evidence, LIKE)
    .sort((first, second) => nearest(second) - nearest(first) || first - second)
    .map((like) => {
      const shared = evidence.topics.filter((topic) => inTopic(topic, like));
      return neighbours.items[like].filter((item) => shared.every((topic) => inTopic(topic, item)));
    });
}

/** The genres that were chosen, or that stand out among the likes.
 * @param {Evidence} evidence */
function wantedTopics(evidence) {
  const liked = itemsWith(evidence, LIKE);
  const { topics: known = [], usual = [] } = model.coldItems ?? {};
  return known.filter((topic, place) => {
    const share = liked.filter((item) => inTopic(topic, item)).length / liked.length;
    const bar = Math.max(rules.STANDS_OUT * usual[place], 0.5);
    const standsOut = liked.length >= rules.FEWEST_LIKES && share >= bar;
    return !decadeOf(topic) && (standsOut || evidence.topics.includes(topic));
  });
}

/** How closely each new item fits the wanted genres. It is −Infinity for every other id.
 * @param {Evidence} evidence */
function coldScores(evidence) {
  if (!model.coldItems) return new Float64Array();
  const wanted = wantedTopics(evidence);
  const decades = evidence.topics.filter(decadeOf);
  const genres = model.coldItems.topics.filter((topic) => !decadeOf(topic));
  /** @param {string[]} names @param {number} item */
  const among = (names, item) => names.filter((topic) => inTopic(topic, item)).length;
  const scores = new Float64Array(model.series.length).fill(-Infinity);
  for (const item of model.coldItems.items) {
    if (among(wanted, item) && (!decades.length || among(decades, item))) {
      scores[item] = among(wanted, item) ** 2 / among(genres, item);
    }
  }
  return scores;
}

/** @param {Evidence} evidence @param {number} item */
function coldItemReason(evidence, item) {
  const shared = wantedTopics(evidence).filter((topic) => inTopic(topic, item));
  return (
    shared.find((topic) => evidence.topics.includes(topic)) ??
    itemsWith(evidence, LIKE).find((liked) => shared.some((topic) => inTopic(topic, liked))) ??
    null
  );
}
