// An item's card, and the grid of cards that a visitor marks.

import { contents } from "./contents.js";
import { button, drawing, el, icon, pressable, set, shape } from "./dom.js";
import { detailsOf, labelOf, markName, titleOf } from "./words.js";

/** @type {Record<Mark, string>} */
export const MARK_ICONS = { loved: "heart", liked: "like", disliked: "dislike" };
/** @type {(Mark | null)[]} */
const CYCLE = [null, "liked", "loved", "disliked"];
const BACKDROP = { class: "backdrop", opacity: contents.backdropOpacity };
const LETTER = { x: 50, y: 86 };
const MOST_IN_A_ROW = 6;
const LONG_TITLE = 34;
const WORD = /[\p{LC}\p{N}'’.,:!?]+/gu; // Scripts without case may break anywhere.

/** A thumbnail has no `words`, and is too small to show a backdrop.
 * @param {Look} look @param {HTMLElement} [words] @param {string} [initial] of a topic */
export function painted(look, words, initial = "") {
  const { backdrops, motifs } = contents.outlines;
  const motif = look.motif ? shape("path", { d: motifs[look.motif] }) : shape("text", LETTER);
  if (!look.motif) motif.textContent = initial;
  const art = drawing("art", 100, motif);
  if (words) art.prepend(shape("path", { d: backdrops[look.backdrop], ...BACKDROP }));
  const node = el("span", look.serif ? "poster serif" : "poster", art, words);
  for (const colour of /** @type {const} */ (["deep", "bright", "glow"])) {
    node.style.setProperty(`--${colour}`, look[colour]);
  }
  return node;
}

/** Its picture, or else its drawn art.
 * @param {Item} item @param {HTMLElement} [words] */
export function thumbnail({ card }, words) {
  const node = painted(card.look, words);
  if (card.picture) {
    const picture = set(el("img"), { alt: "", loading: "lazy", src: card.picture });
    picture.addEventListener("load", () => picture.classList.add("loaded"));
    picture.addEventListener("error", () => picture.remove());
    node.firstChild?.after(picture);
  }
  return node;
}

/** Its title, as a link if it has a web address.
 * @param {Item} item */
export function linkedTitle(item) {
  if (!item.url || !/^https?:\/\//i.test(item.url)) return titleOf(item);
  return set(el("a", "", titleOf(item)), { href: item.url, target: "_blank", rel: "noopener" });
}

/** A poster inside a button cannot be `linked`.
 * @param {Item} item */
export function poster(item, linked = false) {
  const [title, { creator }, details] = [titleOf(item), item, detailsOf(item)];
  const words = el(
    "span",
    "words",
    el(
      "bdi",
      title.length > LONG_TITLE ? "title long" : "title",
      linked ? linkedTitle(item) : title,
    ),
    creator && el("bdi", "creator", creator),
    details[0] && el("span", "details", ...details.map((part) => el("bdi", "", part))),
  );
  const letters = (title.match(WORD) ?? []).map((word) => word.length);
  words.style.setProperty("--letters", String(Math.max(1, ...letters)));
  return thumbnail(item, words);
}

/** A tap on a mark sets it or takes it away. One on the card itself is a like.
 * @param {import("./app.js").App} app @param {Item} item */
function markCard(app, item) {
  const graded = contents.marks.length > 1;
  const markOf = () => app.visit.marks.get(item.id) ?? null;
  /** @param {Mark} mark */
  const toggle = (mark) => app.mark(item, markOf() === mark ? null : mark);
  const badge = el("span", "badge");
  const face = pressable("face", () => toggle(markOf() ?? "liked"));
  const buttons = graded
    ? contents.marks.map((mark) =>
        button(markName(mark), MARK_ICONS[mark], () => toggle(mark), mark),
      )
    : [face];
  const node = el("div", "card", face, graded && el("div", "marks", ...buttons));
  // With marks to choose from, the face only repeats one of them.
  if (graded) set(face, { tabindex: -1 });
  return {
    node,
    /** @param {Item} shown */
    show(shown) {
      if (shown.id !== node.dataset.id) {
        item = shown;
        face.replaceChildren(poster(item), badge);
        node.dataset.id = item.id;
        if (graded) set(node, { role: "group", "aria-label": labelOf(item) });
      }
      const mark = markOf();
      if (node.dataset.mark === (mark ?? "")) return;
      node.dataset.mark = mark ?? "";
      badge.replaceChildren(...(mark ? [icon(MARK_ICONS[mark])] : []));
      buttons.forEach((own, place) => {
        set(own, { "aria-pressed": contents.marks[place] === mark });
      });
    },
    cycle() {
      const marks = CYCLE.filter((mark) => mark === null || contents.marks.includes(mark));
      const next = marks[(marks.indexOf(markOf()) + 1) % marks.length];
      if (app.mark(item, next)) app.notices.speak(`${titleOf(item)}: ${markName(next)}`);
    },
  };
}

/** The next page takes over the cards of the last, which is quicker than making them again.
 * @param {import("./app.js").App} app */
export function cardGrid(app) {
  const node = el("div", `cards ${contents.marks.length > 1 ? "graded" : "plain"}`);
  /** @type {ReturnType<typeof markCard>[]} */
  let cards = [];
  return {
    node,
    /** @param {Item[]} items */
    show(items) {
      if (items.length !== cards.length) {
        const many = items.length > MOST_IN_A_ROW;
        node.classList.toggle("many", many);
        node.classList.toggle("few", !many);
        node.classList.toggle("lone", items.length === 1);
        node.style.setProperty("--columns", String(Math.ceil(items.length / (many ? 2 : 1))));
        cards = items.map((item) => markCard(app, item));
        node.replaceChildren(...cards.map((card) => card.node));
      }
      for (const [place, card] of cards.entries()) card.show(items[place]);
    },
    /** @param {number} place */
    cycle: (place) => cards[place]?.cycle(),
  };
}
