// What the page says, in the visitor's language. It follows kiosk/wording.py.

import { contents } from "./contents.js";

/** @typedef {Record<string, string | number>} Values */

/** @type {Map<string, string>} */
let sentences = new Map();
/** @type {Map<string, string>} */
let names = new Map();
let spoken = "";

/** @param {string} code */
export function speak(code) {
  if (code === spoken) return;
  spoken = code;
  sentences = new Map(contents.languages[code].sentences);
  names = new Map(contents.languages[code].names);
  document.documentElement.lang = code.replace("_", "-");
  document.title = heading();
}

export function heading() {
  return sentences.get(contents.title) ?? contents.title;
}

/** @param {string} name */
export function named(name) {
  return names.get(name.toLowerCase()) ?? name;
}

/** A message's own words, at the even places, and what fills it in.
 * @param {string} english @param {Values} values */
function pieces(english, values) {
  /** @type {Values} */
  const all = { items: named(contents.nouns.items), verb: named(contents.nouns.verb), ...values };
  const parts = (sentences.get(english) ?? english).split(/\{(\w+)\}/);
  return parts.map((part, place) => (place % 2 ? String(all[part]) : part));
}

/** @param {string} english @param {Values} values */
export function say(english, values = {}) {
  return pieces(english, values).join("");
}

/** For users' text, whose direction marks must not turn the sentence around it.
 * @param {string} english @param {Values} values */
export function quoting(english, values) {
  return pieces(english, values).map((part, place) =>
    place % 2 ? Object.assign(document.createElement("bdi"), { textContent: part }) : part,
  );
}

/** @param {string} topic */
export function topicName(topic) {
  const { decade } = contents.topics.find(({ name }) => name === topic) ?? {};
  return decade ? say("{decade}s", { decade }) : named(topic);
}

/** One of the choices in the name of an opening's branch: a topic, or an attribute and its value.
 * @param {string} choice */
export function choiceName(choice) {
  for (const { name, values } of contents.attributes) {
    const value = values.find((own) => choice === `${name} ${own.name}`);
    if (value) return named(value.label);
  }
  return topicName(choice);
}

/** @param {Mark | null} mark */
export function markName(mark) {
  if (mark === "loved") return say("Loved");
  if (mark === "liked") return say("Liked");
  return mark ? say("Not for me") : say("Haven't {verb}");
}

/** @param {Item} item */
export function titleOf({ id, card }) {
  return card.title || say("Item {id}", { id });
}

/** @param {Item} item */
export function labelOf(item) {
  return item.card.year ? `${titleOf(item)} (${item.card.year})` : titleOf(item);
}

/** "Vol. 3" for an item of a numbered series, and otherwise nothing.
 * @param {Item} item */
export function volumeOf({ card }) {
  return card.volume ? say("Vol. {number}", { number: card.volume }) : "";
}

/** "1982 · Sci-Fi" and ", Thriller", so that a narrow card can leave the second out.
 * @param {Item} item */
export function detailsOf(item) {
  const [first, ...others] = item.card.genres.map(topicName);
  const always = [volumeOf(item), item.card.year, first].filter(Boolean).join(" · ");
  return [always, ...others.map((genre) => say(", ") + genre)];
}

/** Name the like or topic that lifted a pick. Without one, say no more than is known.
 * @param {Recommendation} pick @param {import("./visit.js").Visit} visit */
export function reasonOf(pick, { items, marks, hasTaste }) {
  const { reason, popular } = pick;
  if (reason.topic) return quoting("You chose {topic}", { topic: topicName(reason.topic) });
  const liked = reason.item !== null && items.get(reason.item);
  if (liked) {
    const title = titleOf(liked);
    return marks.get(liked.id) === "loved"
      ? quoting("You loved {title}", { title })
      : quoting("You liked {title}", { title });
  }
  if (pick.new) return [say("New in the catalogue")];
  if (hasTaste) return [popular ? say("Popular with people like you") : say("Suits your answers")];
  return [popular ? say("Popular with everyone") : say("Worth a look")];
}

/** What the answers did for the list, and what can be done next.
 * @param {import("./visit.js").Visit} visit */
export function summaryOf(visit) {
  if (!visit.hasTaste) return say("We don't know your taste yet. Search for one you love.");
  const count = visit.reply?.brought_in;
  const effect = count
    ? say("Your answers brought in {count} of these.", { count })
    : say("Your answers have brought in nothing new yet.");
  return `${effect} ${say("Already {verb} one? Tap it.")}`;
}
