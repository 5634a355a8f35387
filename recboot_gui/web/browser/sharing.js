// The two ways in which answers leave the page: to the embedding site, and as a download.

import { contents } from "./contents.js";
import { el, set } from "./dom.js";
import { labelOf, reasonOf, titleOf } from "./words.js";

/** @typedef {import("./visit.js").Visit} Visit */

/** The site that hears the answers, if this page sits in a frame and was exported for one. */
export const listener = window.parent === window ? null : contents.origin;

/** `topics`, `avoid`, `attributes` and `answers` are as the server takes them.
 * @param {Visit} visit */
export function report(visit) {
  if (!listener) return;
  const { ids } = contents.items;
  const begun = visit.steps.length > 0;
  const evidence = begun ? visit.evidence : null;
  const answers = [...(evidence?.answers ?? [])].map(([item, answer]) => {
    const rating = evidence?.ratings.get(item);
    const word = ["like", "dislike", "unknown"][answer];
    return { item: ids[item], ...(rating === undefined ? { answer: word } : { rating }) };
  });
  const message = {
    type: "recboot",
    finished: begun && !visit.now.page.length,
    topics: evidence?.topics ?? [],
    avoid: evidence?.avoided ?? [],
    attributes: Object.fromEntries(evidence?.attributes ?? []),
    answers,
    recommendations: (begun ? visit.entries : []).map((pick) => ({
      id: ids[pick.item],
      title: titleOf(pick.item),
      reason: el("span", "", ...reasonOf(pick, visit)).textContent,
    })),
  };
  window.parent.postMessage(message, listener);
}

/** As storage/spreadsheet.py: an apostrophe disarms what looks like a formula.
 * @param {string | number} value */
function cell(value) {
  if (typeof value === "number") return String(value);
  const text = /^\s*[=+\-@]/.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The marked titles, as a ratings file or a log of likes.
 * @param {Visit} visit */
export function download(visit) {
  const { ratings, items } = contents;
  const [random] = crypto.getRandomValues(new Uint32Array(1));
  const user = `visitor-${random.toString(16)}`;
  /** @type {(string | number)[][]} */
  const rows = [["user", "item", ...(ratings ? ["rating"] : []), "title"]];
  for (const [item, mark] of visit.marks) {
    if (mark)
      rows.push([user, items.ids[item], ...(ratings ? [ratings[mark]] : []), labelOf(item)]);
  }
  const text = rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
  // Excel reads accents only after a byte-order mark.
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  set(el("a"), { href, download: "my-answers.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
