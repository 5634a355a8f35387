// The top of a ranking under the list's rules. It follows interview/ranking.py and slots.py.

import { inTopic, model, rules } from "./model.js";

/**
 * @typedef {object} Wishes What must have a place in the first block.
 * @property {string[]} topics
 * @property {number[][]} neighbours Of each like, the nearest first.
 * @property {number} reach A like is served by one of this many of its nearest neighbours.
 * @property {number} places How many the first block has.
 *
 * @typedef {object} Limits
 * @property {(item: number) => boolean} mayList
 * @property {number} cap The most titles of one series in a block; 0 is any number.
 */

/**
 * The best items. Of equal scores the earlier item comes first, and −Infinity is never listed.
 * A title whose series has filled its cap waits for the next block.
 * @param {Vector} scores @param {Limits} limits @param {number} count @param {Wishes} [wishes]
 */
export function topItems(scores, limits, count, wishes) {
  const open = new Float32Array(scores); // Python compares them this coarsely too.
  for (let item = 0; item < open.length; item++) {
    if (!limits.mayList(item)) open[item] = -Infinity;
  }
  // A short list is the start of a whole block, so that asking for more changes no place.
  const length = Math.max(count, rules.BLOCK);
  /** @type {number[]} */
  const top = [];
  for (let size = wishes?.places ?? rules.BLOCK; top.length < length; size = rules.BLOCK) {
    /** @type {number[]} */
    const block = [];
    while (block.length < Math.min(size, length - top.length)) {
      const best = bestOf(open, (item) => mayJoin(item, block, limits.cap));
      if (best < 0) break;
      block.push(best);
    }
    if (!block.length) break;
    if (wishes && !top.length && block.length === size) grant(wishes, open, limits, block);
    for (const item of block) open[item] = -Infinity;
    top.push(...block);
  }
  return top.slice(0, count);
}

/** @param {Float32Array} scores @param {(item: number) => boolean} wanted @returns {number} Or -1. */
function bestOf(scores, wanted) {
  let best = -1;
  for (let item = 0, bar = -Infinity; item < scores.length; item++) {
    if (scores[item] > bar && wanted(item)) [best, bar] = [item, scores[item]];
  }
  return best;
}

/** @param {number} item @param {number[]} block @param {number} cap */
function mayJoin(item, block, cap) {
  const { series } = model;
  if (block.includes(item)) return false;
  if (!cap || series[item] < 0) return true;
  return block.filter((other) => series[other] === series[item]).length < cap;
}

/**
 * Give each unserved topic and like a place at the end of a full block.
 * Likes with no neighbour at all in the list come first, as each stands for a neglected taste.
 * @param {Wishes} wishes @param {Float32Array} scores @param {Limits} limits @param {number[]} block
 */
function grant(wishes, scores, { mayList, cap }, block) {
  /** The items that serve a wish, and the first. */
  const needed = new Set([block[0]]);
  /** @param {(item: number) => boolean} wanted */
  function isServed(wanted) {
    const serving = block.find(wanted);
    if (serving !== undefined) needed.add(serving);
    return serving !== undefined;
  }
  /** Drop the last item that no wish needs, and add this one at the end, if both exist.
   * @param {number} item */
  function insert(item) {
    const last = block.map((other) => needed.has(other)).lastIndexOf(false);
    if (item < 0 || last < 0) return false;
    block.splice(last, 1);
    block.push(item);
    needed.add(item);
    return true;
  }

  for (const topic of wishes.topics) {
    if (isServed((item) => inTopic(topic, item))) continue;
    insert(bestOf(scores, (item) => inTopic(topic, item) && mayJoin(item, block, cap)));
  }
  let granted = 0;
  for (const reach of [Infinity, wishes.reach]) {
    for (const neighbours of wishes.neighbours) {
      const near = neighbours.filter(mayList).slice(0, reach);
      if (granted >= rules.MOST_LIKE_PLACES || isServed((item) => near.includes(item))) continue;
      granted += Number(insert(near.find((item) => mayJoin(item, block, cap)) ?? -1));
    }
  }
}

/**
 * The best-scored items to ask, one of a series at most. None is, or shares a series with, an
 * answered item or one of `beside`.
 * @param {Vector} scores @param {Evidence} evidence @param {number[]} beside @param {number} count
 */
export function bestQuestions(scores, evidence, beside, count) {
  const { series, askable } = model;
  const taken = new Set([...evidence.answers.keys(), ...beside]);
  const barred = new Set([...taken].map((item) => series[item]).filter((own) => own >= 0));
  /** @param {number} item */
  const mayList = (item) => askable[item] === 1 && !taken.has(item) && !barred.has(series[item]);
  return topItems(scores, { mayList, cap: 1 }, count);
}
