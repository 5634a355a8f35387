// The ways in which answers leave the page: to its server, to an embedding site, as a download.

import { contents } from "./contents.js";
import { button, el, set } from "./dom.js";
import { labelOf, reasonOf, say, titleOf } from "./words.js";

/** @typedef {import("./visit.js").Visit} Visit */

/** The origin of the site around this frame, or null if that site keeps it from the page. */
function parentOrigin() {
  const origin = location.ancestorOrigins?.[0];
  if (origin) return origin === "null" ? null : origin;
  return document.referrer ? new URL(document.referrer).origin : null;
}

/** The site that hears the answers: the one that the page was made for, if it is around the page. */
export const listeningSite =
  window.parent !== window && [contents.origin, null].includes(parentOrigin())
    ? contents.origin
    : null;

/** Where the answers go, in a sentence or two. */
export function privacyNote() {
  const notes = [];
  if (contents.served) {
    notes.push(say("Your answers are sent to {site} to make your list.", { site: location.host }));
  }
  if (contents.visits?.kept && contents.visits.staged) {
    notes.push(say("Answers are saved anonymously, and shown on the presenter's screen."));
  } else if (contents.visits?.kept) notes.push(say("Answers are saved anonymously."));
  else if (contents.visits?.staged) notes.push(say("Answers are shown on the presenter's screen."));
  if (listeningSite) {
    const site = new URL(listeningSite).host;
    if (parentOrigin()) notes.push(say("Your answers are shared with {site}.", { site }));
    else notes.push(say("Your answers may be shared with {site}.", { site }));
  }
  return notes.join(" ") || say("Your answers stay on this device.");
}

let lastReported = "";

/** Tell the embedding site of a settled visit. The server takes the message as it is.
 * @param {Visit} visit @param {{finished: boolean, done: boolean}} progress */
export function report(visit, progress) {
  if (!listeningSite || !visit.reply) return;
  const { path, likes, ignored } = visit.reply;
  const recommendations = visit.entries.map((pick) => ({
    id: pick.id,
    title: titleOf(pick),
    url: pick.url,
    reason: el("span", "", ...reasonOf(pick, visit)).textContent,
  }));
  const results = { path, likes, ignored, recommendations };
  const message = { type: "recboot", ...visit.said, ...progress, ...results };
  const text = JSON.stringify(message);
  if (text !== lastReported) window.parent.postMessage(message, listeningSite);
  lastReported = text;
}

/** As storage/spreadsheet.py: an apostrophe disarms what looks like a formula.
 * @param {string | number} value */
function cell(value) {
  if (typeof value === "number") return String(value);
  const text = /^\s*[=+\-@]/.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The marked titles, as a log of likes, or as ratings that carry their scale: a few ratings are
 * too few to guess it from.
 * @param {Visit} visit @returns {(string | number)[][]} */
function answerRows({ saved, marks, items }) {
  const { ratings, scale } = contents;
  const user = `visitor-${saved.id}`;
  const marked = [...marks].flatMap(([id, mark]) => {
    const item = items.get(id);
    return mark ? [{ id, mark, title: item ? labelOf(item) : "" }] : [];
  });
  if (!ratings || !scale) {
    // A visit that began on an export with ratings may hold dislikes.
    const liked = marked.filter(({ mark }) => mark !== "disliked");
    return [["user", "item", "title"], ...liked.map(({ id, title }) => [user, id, title])];
  }
  const ends = [scale.low, scale.high, scale.like_from];
  return [
    ["user", "item", "rating", "title", "lowest", "highest", "like_from"],
    ...marked.map(({ id, mark, title }) => [user, id, ratings[mark], title, ...ends]),
  ];
}

/** @param {Visit} visit */
function download(visit) {
  const lines = answerRows(visit).map((row) => `${row.map(cell).join(",")}\r\n`);
  // Excel reads accents only after a byte-order mark.
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  set(el("a"), { href, download: "my-answers.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** It is hidden if nothing has been marked.
 * @param {Visit} visit */
export function downloadButton(visit) {
  const node = button(say("Download answers"), "download", () => download(visit), "download");
  node.hidden = ![...visit.marks.values()].some(Boolean);
  return node;
}
