// Which page comes next. It follows interview/conversation.py and policy.py.

import { contents, DISLIKE, LIKE, rules, UNKNOWN } from "./contents.js";
import { itemsAround, nodeOf } from "./tree.js";

/** Plain data that is never changed, so that going back and saving need no work.
 * @typedef {object} Conversation
 * @property {string[]} topics
 * @property {string[]} avoided
 * @property {[string, string][]} attributes
 * @property {Marks} said
 * @property {number} shown How many of those were asked for.
 * @property {number} unasked Answers off the page, since the first that was on one.
 * @property {number} extra Questions granted past the planned ones.
 * @property {number[]} page What is left of the current page; empty until it is chosen.
 * @property {boolean} begun Whether some of that page has been answered.
 */

/** @param {Marks} marks @returns {Marks} An item keeps its first place and its last mark. */
export function merged(marks) {
  return [...new Map(marks)];
}

/** @param {Conversation} conversation @param {Marks} pending @returns {Evidence} */
export function evidenceOf({ topics, avoided, attributes, said }, pending = []) {
  /** @type {Evidence} */
  const evidence = { answers: new Map(), ratings: new Map(), topics, avoided, attributes };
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

/** How many questions there will be, at most.
 * @param {Conversation} conversation */
export function budget(conversation) {
  const node = nodeOf(evidenceOf(conversation));
  const pages = node.depth + Math.sign(node.items.length);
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
  const { items, slots } = nodeOf(evidence);
  const open = items.filter((item) => !evidence.answers.has(item));
  if (slots) open.push(...predictor.slots(evidence, itemsAround(evidence), slots));
  if (open.length) return open.slice(0, Math.min(room, contents.pageSize));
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

/** An answer about anything but the current page uses up no question. It may change the page,
 * unless that has been begun and the item is new.
 * @param {Conversation} conversation @param {Marks} marks @param {Predictor} predictor @returns {Conversation} */
export function told(conversation, marks, predictor) {
  const next = { ...conversation };
  for (const [item, mark] of marks) {
    const changed = next.said.some(([other]) => other === item);
    const page = changed && next.unasked < rules.MOST_UNASKED ? [] : withPage(next, predictor).page;
    const asked = page.includes(item);
    next.said = merged([...next.said, [item, mark]]);
    next.shown += Number(asked);
    next.unasked += Number(next.shown > 0 && !asked);
    next.page =
      asked || next.begun || next.unasked > rules.MOST_UNASKED
        ? page.filter((other) => other !== item)
        : [];
    next.begun = next.page.length > 0;
  }
  return next;
}
