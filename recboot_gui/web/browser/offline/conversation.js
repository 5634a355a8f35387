// Which page comes next. It follows interview/conversation.py and policy.py.

import { LIKE, model } from "./model.js";
import { itemsAround, nodeOf } from "./tree.js";

/** @typedef {{evidence: Evidence, shown: number, extra: number}} Conversation */

/** @param {Evidence} evidence @param {Answer} answer */
export function itemsWith(evidence, answer) {
  return [...evidence.answers].filter(([, given]) => given === answer).map(([item]) => item);
}

/** How many questions there will be, at most.
 * @param {Conversation} conversation */
export function budget({ evidence, extra }) {
  const node = nodeOf(evidence);
  const pages = node.depth + Math.sign(node.items.length);
  return extra + model.pageSize * Math.max(model.depth, pages);
}

/** @param {Evidence} evidence */
export function canExtend(evidence) {
  const { series, askable } = model;
  const { answers } = evidence;
  if (nodeOf(evidence).items.length) return true;
  // A series goes on only after a like.
  const unliked = [...answers].filter(([item, answer]) => answer !== LIKE && series[item] >= 0);
  const ended = new Set(unliked.map(([item]) => series[item]));
  return askable.some((may, item) => may && !answers.has(item) && !ended.has(series[item]));
}

/** The predictor's latest page, which may be half done.
 * @type {{key: string, steps: Generator<void, number[]>, page?: number[]} | undefined} */
let draft;

/** Choose the page in short steps. Another call for the same answers goes on where this one stopped.
 * @param {Conversation} conversation @param {Predictor} predictor @returns {Generator<void, number[]>} */
export function* choosingPage(conversation, predictor) {
  const { evidence, shown } = conversation;
  const room = Math.min(budget(conversation) - shown, model.pageSize);
  if (room <= 0) return [];
  const { items, slots } = nodeOf(evidence);
  const open = items.filter((item) => !evidence.answers.has(item));
  if (slots) open.push(...predictor.slots(evidence, itemsAround(evidence), slots));
  if (open.length) return open.slice(0, room);
  const { answers, ratings, ...opening } = evidence;
  const key = JSON.stringify([room, opening, [...answers].sort(), [...ratings].sort()]);
  if (draft?.key !== key) draft = { key, steps: predictor.page(evidence, room) };
  const own = draft;
  while (!own.page) {
    own.page = own.steps.next().value ?? undefined;
    yield;
  }
  return own.page;
}
