// Which page comes next. It follows interview/conversation.py and policy.py.

import { contents } from "./contents.js";

export const LIKE = 0;
export const DISLIKE = 1;
export const UNKNOWN = 2;

/** Plain data that is never changed, so that going back and saving need no work.
 * @typedef {object} Conversation
 * @property {string[]} topics
 * @property {[string, string][]} attributes
 * @property {Marks} said
 * @property {number} shown How many of those were asked for.
 * @property {number} extra Questions granted past the planned ones.
 * @property {number[]} page What is left of a page that was begun.
 */

/** @param {Marks} marks @returns {Marks} An item keeps its first place and its last mark. */
export function merged(marks) {
  return [...new Map(marks)];
}

/** @param {Conversation} conversation @param {Marks} pending @returns {Evidence} */
export function evidenceOf({ topics, attributes, said }, pending = []) {
  /** @type {Evidence} */
  const evidence = { answers: new Map(), ratings: new Map(), topics, attributes };
  for (const [item, mark] of merged([...said, ...pending])) {
    evidence.answers.set(item, mark === null ? UNKNOWN : mark === "disliked" ? DISLIKE : LIKE);
    if (mark === "loved" && contents.ratings) evidence.ratings.set(item, contents.ratings.loved);
  }
  return evidence;
}

/** @param {Evidence} evidence @param {Answer} answer */
export function itemsWith(evidence, answer) {
  return [...evidence.answers].filter(([, given]) => given === answer).map(([item]) => item);
}

/** The person's node; none, once they have left the tree.
 * @param {Evidence} evidence */
function reached({ answers, topics, attributes }) {
  if (topics.length || attributes.length) return null;
  let node = contents.tree[0];
  while (node.items.length && node.items.every((item) => answers.has(item))) {
    const cast = node.items.map((item, place) => node.votes[place][answers.get(item) ?? UNKNOWN]);
    const totals = cast.reduce((sums, votes) => sums.map((sum, branch) => sum + votes[branch]));
    node = contents.tree[node.firstChild + totals.indexOf(Math.max(...totals))];
  }
  return node;
}

/** How many questions there will be, at most.
 * @param {Conversation} conversation */
export function budget(conversation) {
  const node = reached(evidenceOf(conversation));
  const pages = node ? node.depth + Math.sign(node.items.length) : 0;
  return conversation.extra + contents.pageSize * Math.max(contents.depth, pages);
}

/** The predictor's latest page, which may be half done.
 * @type {{key: string, steps: Generator<void, number[]>, page?: number[]} | undefined} */
let draft;

/** Choose the page in short steps. Another call for the same conversation goes on where this one stopped.
 * @param {Conversation} conversation @param {Predictor} predictor @returns {Generator<void, number[]>} */
export function* choosingPage(conversation, predictor) {
  const room = budget(conversation) - conversation.shown;
  if (conversation.page.length || room <= 0) return conversation.page;
  const evidence = evidenceOf(conversation);
  const open = reached(evidence)?.items.filter((item) => !evidence.answers.has(item)) ?? [];
  if (open.length) return open.slice(0, room);
  const key = JSON.stringify(conversation);
  if (draft?.key !== key) draft = { key, steps: predictor.page(evidence, room) };
  const own = draft;
  while (!own.page) {
    own.page = own.steps.next().value ?? undefined;
    yield;
  }
  return own.page;
}

/** @param {Conversation} conversation @param {Predictor} predictor @returns {Conversation} With its page chosen. */
export function withPage(conversation, predictor) {
  const steps = choosingPage(conversation, predictor);
  for (;;) {
    const { done, value } = steps.next();
    if (done) return { ...conversation, page: value };
  }
}

/** @param {Conversation} conversation @param {Marks} marks @param {Predictor} predictor @returns {Conversation} */
export function told(conversation, marks, predictor) {
  const next = { ...conversation };
  for (const [item, mark] of marks) {
    const changed = next.said.some(([other]) => other === item);
    const page = changed ? [] : withPage(next, predictor).page;
    const asked = page.includes(item);
    next.said = merged([...next.said, [item, mark]]);
    next.shown += Number(asked);
    next.page = asked ? page.filter((other) => other !== item) : [];
  }
  return next;
}
