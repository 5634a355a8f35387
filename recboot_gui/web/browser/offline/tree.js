// Where a person's answers lead in the drawn tree. It follows trees/tree.py and questions/opening.py.

import { DISLIKE, LIKE, model, UNKNOWN } from "./model.js";

/** The most votes win; of equals, the first.
 * @param {TreeNode} node @param {Answer[]} answers */
function branchOf({ votes }, answers) {
  const cast = answers.map((answer, place) => votes[place][answer]);
  const totals = cast.reduce((sums, own) => sums.map((sum, branch) => sum + own[branch]));
  return totals.indexOf(Math.max(...totals));
}

/** @param {Evidence} evidence @param {string | [string, string]} choice @returns {Answer} */
function markOf({ topics, avoided, attributes }, choice) {
  if (typeof choice !== "string") {
    return new Map(attributes).get(choice[0]) === choice[1] ? LIKE : UNKNOWN;
  }
  return topics.includes(choice) ? LIKE : avoided.includes(choice) ? DISLIKE : UNKNOWN;
}

/** The nodes from the root down to a leaf, or to the first page that is not fully answered.
 * @param {Evidence} evidence */
export function lineageOf(evidence) {
  const { tree, choices } = model;
  const lineage = [0];
  if (choices) {
    const marks = choices.map((choice) => markOf(evidence, choice));
    const skipped = marks.every((mark) => mark === UNKNOWN);
    lineage.push(1 + (skipped ? tree[0].branches.length - 1 : branchOf(tree[0], marks)));
  }
  for (;;) {
    const node = tree[lineage[lineage.length - 1]];
    const answers = node.items.flatMap((item) => evidence.answers.get(item) ?? []);
    if (node.firstChild < 0 || answers.length < node.items.length) return lineage;
    lineage.push(node.firstChild + branchOf(node, answers));
  }
}

/** @param {Evidence} evidence */
export function nodeOf(evidence) {
  return model.tree[lineageOf(evidence).at(-1) ?? 0];
}

/** The names of the branches taken. There are none before anything is said.
 * @param {Evidence} evidence */
export function pathOf(evidence) {
  const { answers, topics, avoided, attributes } = evidence;
  if (!(answers.size || topics.length || avoided.length || attributes.length)) return [];
  const lineage = lineageOf(evidence);
  return lineage.slice(1).map((node, step) => {
    const { branches, firstChild } = model.tree[lineage[step]];
    return branches[node - firstChild];
  });
}

/** All that is asked on the way to the person's node, at it, and anywhere below it.
 * @param {Evidence} evidence */
export function itemsAround(evidence) {
  const nodes = lineageOf(evidence).map((node) => model.tree[node]);
  for (let at = nodes.length - 1; at < nodes.length; at++) {
    const { firstChild, branches } = nodes[at];
    nodes.push(...model.tree.slice(firstChild, firstChild + branches.length));
  }
  return nodes.flatMap(({ items }) => items);
}
