// Why an item is in the list: the like, or the chosen topic, that raised it. It follows interview/reasons.py.

import { itemsWith } from "./conversation.js";
import { inTopic, LIKE, model, rules, topics } from "./model.js";

/**
 * Name the nearest of the likes that raised an item, or else the narrowest chosen topic that it has.
 * @param {number[]} items @param {Evidence} evidence @param {Vector} scores
 * @param {Neighbours | null} neighbours
 * @param {(like: number, items: number[]) => Vector} without Their scores, had that not been said.
 * @returns {(Cause | null)[]}
 */
export function reasonsFor(items, evidence, scores, neighbours, without) {
  /** @param {string} topic */
  const size = (topic) => topics.get(topic)?.items.filter((own) => own < model.rated).length ?? 0;
  const narrowestFirst = [...evidence.topics].sort((one, two) => size(two) - size(one)).reverse();
  /** @type {(Cause | null)[]} */
  const reasons = items.map((item) => narrowestFirst.find((own) => inTopic(own, item)) ?? null);
  const likes = itemsWith(evidence, LIKE).slice(-rules.MOST_LIKES);
  if (!likes.length) return reasons;

  const liftsBy = lifting(items, scores, without);
  /** @param {number} like @returns {number[]} How good a reason it is for each item; 0 is none. */
  function strengthsOf(like) {
    if (!neighbours) return liftsBy(like);
    const ranks = items.map((item) => neighbours.items[like].indexOf(item));
    const lifts = ranks.some((rank) => rank >= rules.NEAREST) ? liftsBy(like) : [];
    // The nearest are given a place in the list, whatever the like did for their scores.
    return ranks.map((rank, place) =>
      rank >= 0 && (rank < rules.NEAREST || lifts[place]) ? neighbours.similarities[like][rank] : 0,
    );
  }
  const strongest = items.map(() => 0);
  for (const like of likes) {
    strengthsOf(like).forEach((strength, place) => {
      if (strength > strongest[place]) [strongest[place], reasons[place]] = [strength, like];
    });
  }
  return reasons;
}

/**
 * @param {number[]} items @param {Vector} scores
 * @param {(like: number, items: number[]) => Vector} without
 * @returns {(like: number) => number[]} What each score would lose without a like, or 0 if little.
 */
function lifting(items, scores, without) {
  const both = [...items, ...rivalsIn(scores)];
  const asIs = both.map((item) => scores[item]);
  let total = 0;
  for (let item = 0; item < scores.length; item++) total += scores[item];
  /** @param {ArrayLike<number>} row @param {number} place */
  const rivalsAbove = (row, place) =>
    both.filter((item, at) => at >= items.length && item !== items[place] && row[at] > row[place])
      .length;
  return (like) => {
    const otherwise = without(like, both);
    return items.map((item, place) => {
      const lift = scores[item] - otherwise[place];
      const raised = lift > rules.LEAST_LIFT * Math.abs(scores[item] - total / scores.length);
      return raised && rivalsAbove(otherwise, place) >= rivalsAbove(asIs, place) ? lift : 0;
    });
  };
}

/** The best items of all, listed or not.
 * @param {Vector} scores */
function rivalsIn(scores) {
  /** @type {number[]} */
  const rivals = [];
  for (let item = 0, bar = -Infinity; item < scores.length; item++) {
    if (scores[item] <= bar) continue;
    let place = Math.min(rivals.length, rules.RIVALS - 1);
    for (; place > 0 && scores[rivals[place - 1]] < scores[item]; place--) {
      rivals[place] = rivals[place - 1];
    }
    rivals[place] = item;
    if (rivals.length === rules.RIVALS) bar = scores[rivals[rules.RIVALS - 1]];
  }
  return rivals;
}
