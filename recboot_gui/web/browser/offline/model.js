// The model and the catalogue, read from the exported page itself.

import { embedded } from "../contents.js";

export const LIKE = 0;
export const DISLIKE = 1;
export const UNKNOWN = 2;

/** @type {Model} */
export const model = embedded("model");
export const { rules } = model;
export const topics = new Map(model.topics.map((topic) => [topic.name, topic]));

/** @type {Map<string, Set<number>>} */
const memberSets = new Map();

/** @param {string} topic @param {number} item */
export function inTopic(topic, item) {
  const members = memberSets.get(topic) ?? new Set(topics.get(topic)?.items);
  memberSets.set(topic, members);
  return members.has(item);
}

/** @param {string} topic */
export function decadeOf(topic) {
  return topics.get(topic)?.decade ?? null;
}

/** @param {string} name A field of `Item`, or one of its card as "card.title".
 * @param {number} item @returns {any} */
export function fieldOf(name, item) {
  const { values, codes } = model.items[name];
  return values[codes ? codes[item] : item];
}

/** As web/cards.py describes it.
 * @param {number} item @returns {Item} */
export function described(item) {
  /** @type {any} */
  const fields = { card: {} };
  for (const name of Object.keys(model.items)) {
    const [outer, inner] = name.split(".");
    if (inner) fields.card[inner] = fieldOf(name, item);
    else fields[outer] = fieldOf(name, item);
  }
  fields.card.title ??= fields.title;
  // A browser tells the real format from the bytes.
  if (model.pictures[item]) fields.card.picture = `data:image/png;base64,${model.pictures[item]}`;
  return fields;
}

/** Turn what web/packing.py made of arrays back into vectors, and lists of them.
 * @param {any} value @returns {any} */
export function unpacked(value) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return typeof value[0] === "object" ? value.map(unpacked) : value;
  if (!("base64" in value)) {
    return Object.fromEntries(Object.entries(value).map(([name, own]) => [name, unpacked(own)]));
  }
  const flat = decoded(value.base64, value.bytes);
  const [rows, columns] = value.shape;
  if (columns === undefined) return flat;
  return Array.from({ length: rows }, (_, row) =>
    flat.subarray(row * columns, (row + 1) * columns),
  );
}

const HALF_UNITS = Float64Array.from(
  { length: 64 },
  (_, top) => (top < 32 ? 1 : -1) * 2 ** (Math.max(top & 31, 1) - 25),
);

/** @param {string} base64 @param {number} width Bytes in each float. */
function decoded(base64, width) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  if (width === 8) return new Float64Array(bytes.buffer);
  if (width === 4) return new Float64Array(new Float32Array(bytes.buffer));
  const halves = new Uint16Array(bytes.buffer);
  const values = new Float64Array(halves.length);
  for (let at = 0; at < halves.length; at++) {
    const bits = halves[at];
    values[at] = HALF_UNITS[bits >> 10] * ((bits & 1023) + (bits & 0x7c00 ? 1024 : 0));
  }
  return values;
}
