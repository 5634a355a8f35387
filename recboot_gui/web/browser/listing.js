// From scores to the list and its reasons. It follows interview/listing.py, reasons.py and cold_items.py.

import { contents, decadeOf, inTopic, rules } from "./contents.js";
import { DISLIKE, itemsWith, LIKE } from "./conversation.js";

/** @typedef {{item: number, because: Cause | null}} Pick */

/**
 * @param {Evidence} evidence @param {Predictions} predictions @param {number} distinctiveness
 * @param {(item: number) => boolean} wanted @returns {Pick[]}
 */
export function picksFor(evidence, predictions, distinctiveness, wanted) {
  const { series, recommendable, rated } = contents;
  const scores = predictions.ranking(distinctiveness);
  const disliked = itemsWith(evidence, DISLIKE);
  const known = new Set([...itemsWith(evidence, LIKE), ...disliked]);
  const barredSeries = new Set(disliked.map((item) => series[item]).filter((own) => own >= 0));
  /** @param {number} item */
  const allowed = (item) => recommendable[item] === 1 && !known.has(item) && wanted(item);

  const open = new Float32Array(scores); // Python compares them this coarsely too.
  for (let item = 0; item < rated; item++) {
    if (!allowed(item) || barredSeries.has(series[item])) open[item] = -Infinity;
  }
  const list = topItems(open);
  matchingColdItems(evidence, allowed)
    .slice(0, rules.LIST_LENGTH)
    .forEach((item, block) => {
      list.splice((block + 1) * rules.BLOCK - 1, 0, item);
    });
  const listed = list.slice(0, rules.LIST_LENGTH);
  const items = listed.filter((item) => item < rated);
  const reasons = reasonsFor(items, evidence, predictions, distinctiveness, scores);
  return listed.map((item) => ({
    item,
    because: item < rated ? reasons[items.indexOf(item)] : coldItemReason(evidence, item),
  }));
}

/** A title whose series has filled its share of a block waits for the next block.
 * @param {Float32Array} scores They are used up. */
function topItems(scores) {
  const { series, variety } = contents;
  /** @type {number[]} */
  const top = [];
  /** @type {Map<number, number>} */
  const ofSeries = new Map();
  while (top.length < rules.LIST_LENGTH) {
    let best = -1;
    for (let item = 0, bar = -Infinity; item < scores.length; item++) {
      if (scores[item] > bar && (series[item] < 0 || (ofSeries.get(series[item]) ?? 0) < variety)) {
        best = item;
        bar = scores[item];
      }
    }
    if (best >= 0) {
      top.push(best);
      scores[best] = -Infinity;
      ofSeries.set(series[best], (ofSeries.get(series[best]) ?? 0) + 1);
    } else if (ofSeries.size) ofSeries.clear();
    else break;
  }
  return top;
}

/**
 * @param {number[]} items @param {Evidence} evidence @param {Predictions} predictions
 * @param {number} distinctiveness @param {Vector} scores @returns {(Cause | null)[]}
 */
function reasonsFor(items, evidence, predictions, distinctiveness, scores) {
  const likes = itemsWith(evidence, LIKE).slice(-rules.MOST_LIKES);
  const causes = [...likes, ...evidence.topics];
  if (!causes.length) return items.map(() => null);
  const both = [...items, ...rivalsIn(scores)];
  const asIs = both.map((item) => scores[item]);
  const otherwise = causes.map((cause) => predictions.without(cause, both, distinctiveness));
  /** @param {ArrayLike<number>} row @param {number} place */
  const rivalsAbove = (row, place) =>
    both.filter((item, at) => at >= items.length && item !== items[place] && row[at] > row[place])
      .length;
  let total = 0;
  for (let item = 0; item < scores.length; item++) total += scores[item];
  const uses = causes.map(() => 0);
  return items.map((item, place) => {
    const least = rules.LEAST_LIFT * Math.abs(scores[item] - total / scores.length);
    const above = rivalsAbove(asIs, place);
    const lifts = causes.map((cause, row) => {
      const effect = scores[item] - otherwise[row][place];
      const raised = effect > least && rivalsAbove(otherwise[row], place) >= above;
      return raised && (typeof cause === "number" || inTopic(cause, item)) ? effect : 0;
    });
    if (!lifts.some(Boolean)) return null;
    // Likes and topics are scaled apart, since a topic would dwarf any like.
    const penalised = [lifts.slice(0, likes.length), lifts.slice(likes.length)]
      .flatMap((kind) => kind.map((lift) => lift && lift / Math.max(...kind)))
      .map((share, row) =>
        share < rules.LEAST_OF_BEST ? 0 : share * rules.REUSE_PENALTY ** uses[row],
      );
    const best = penalised.indexOf(Math.max(...penalised));
    uses[best] += 1;
    return causes[best];
  });
}

/** The best items of all, listed or not.
 * @param {Vector} scores */
function rivalsIn(scores) {
  const coarse = new Float32Array(scores);
  /** @type {number[]} */
  const rivals = [];
  for (let item = 0, bar = -Infinity; item < coarse.length; item++) {
    if (coarse[item] <= bar) continue;
    let place = Math.min(rivals.length, rules.RIVALS - 1);
    for (; place > 0 && coarse[rivals[place - 1]] < coarse[item]; place--) {
      rivals[place] = rivals[place - 1];
    }
    rivals[place] = item;
    if (rivals.length === rules.RIVALS) bar = coarse[rivals[rules.RIVALS - 1]];
  }
  return rivals;
}

const offeredTopics = contents.offered.map(([name]) => name);

/** The genres that were chosen, or that stand out among the likes.
 * @param {Evidence} evidence */
function wantedTopics(evidence) {
  const liked = itemsWith(evidence, LIKE);
  return offeredTopics.filter((topic, place) => {
    const share = liked.filter((item) => inTopic(topic, item)).length / liked.length;
    const bar = Math.max(rules.STANDS_OUT * (contents.coldItems?.usual[place] ?? 1), 0.5);
    const standsOut = liked.length >= rules.FEWEST_LIKES && share >= bar;
    return !decadeOf(topic) && (standsOut || evidence.topics.includes(topic));
  });
}

/** @param {Evidence} evidence @param {(item: number) => boolean} allowed */
function matchingColdItems(evidence, allowed) {
  if (!contents.coldItems) return [];
  const wanted = wantedTopics(evidence);
  const decades = evidence.topics.filter(decadeOf);
  const genres = offeredTopics.filter((topic) => !decadeOf(topic));
  /** @param {string[]} names @param {number} item */
  const among = (names, item) => names.filter((topic) => inTopic(topic, item)).length;
  return contents.coldItems.items
    .filter((item) => among(wanted, item) && allowed(item))
    .filter((item) => !decades.length || among(decades, item))
    .map((item) => ({ item, fit: among(wanted, item) ** 2 / among(genres, item) }))
    .sort((first, second) => second.fit - first.fit)
    .map(({ item }) => item);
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
