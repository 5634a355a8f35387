// Finding a title. It follows `Catalogue.search` and kiosk/prepared_model.py.

import { contents } from "./contents.js";

/** As near to Python's casefold as a browser comes.
 * @param {string} text */
function folded(text) {
  return text.toUpperCase().toLowerCase().replaceAll("ς", "σ");
}

/** @param {string} text @returns {string[]} Without a leading article. */
function wordsIn(text) {
  const words = folded(text).match(/[\p{L}\p{N}_]+/gu) ?? [];
  return words.length > 1 && ["the", "a", "an"].includes(words[0] ?? "") ? words.slice(1) : words;
}

/** Whole titles first, then matching starts of words, then the rest; each by `standing`.
 * @param {string} text @param {number} count @param {Vector} standing */
export function search(text, count, standing) {
  const { ids, searched, titles, creators } = contents.items;
  const plain = folded(text)
    .normalize("NFKD")
    .replace(/[^\p{L}\p{N}\s]/gu, "");
  const words = plain.split(/\s+/).filter(Boolean);
  const id = text.trim();
  const matching = contents.topics.filter(
    (topic) => !topic.decade && words.every((word) => topic.words.includes(word)),
  );
  const byTopic = new Set(words.length ? matching.flatMap((topic) => topic.items) : []);
  const found = [];
  for (let item = 0; item < contents.rated; item++) {
    if (!ids[item]) continue; // It was withdrawn.
    const inLabel = words.every((word) => searched[item].includes(word));
    if (inLabel || ids[item] === id || byTopic.has(item)) found.push(item);
  }
  found.sort((first, second) => standing[second] - standing[first]);

  const typed = wordsIn(text);
  if (!typed.length) return found.slice(0, count);
  /** @type {number[][]} */
  const [whole, begun, rest] = [[], [], []];
  for (const item of found) {
    const title = wordsIn(titles[item] || `Item ${ids[item]}`);
    const own = creators[item] ? [...title, ...wordsIn(creators[item])] : title;
    if (title.join(" ") === typed.join(" ")) whole.push(item);
    else if (typed.every((part) => own.some((word) => word.startsWith(part)))) begun.push(item);
    else rest.push(item);
  }
  return [...whole, ...begun, ...rest].slice(0, count);
}
