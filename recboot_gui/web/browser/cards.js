// An item's card, and the grid of cards that a visitor marks.

import { contents, rules } from "./contents.js";
import { button, drawing, el, icon, pressable, set, shape } from "./dom.js";
import { detailsOf, labelOf, markName, titleOf } from "./words.js";

/** @type {Record<Mark, string>} */
export const MARK_ICONS = { loved: "heart", liked: "like", disliked: "dislike" };
/** @type {(Mark | null)[]} */
const CYCLE = [null, "liked", "loved", "disliked"];
const LONG_TITLE = 34;
const LONG_WORD = /\S{11}/;

/** @param {Look} look @param {string} initial @param {...import("./dom.js").Child} children */
export function painted(look, initial, ...children) {
  const { backdrops, motifs } = contents.outlines;
  const letter = shape("text", { x: 50, y: 86 });
  letter.textContent = initial;
  const art = drawing(
    "art",
    100,
    shape("path", { d: backdrops[look.backdrop], opacity: rules.BACKDROP_OPACITY }),
    look.motif ? shape("path", { d: motifs[look.motif] }) : letter,
  );
  const node = el("span", look.serif ? "poster serif" : "poster", art, ...children);
  for (const colour of /** @type {const} */ (["deep", "bright", "glow"])) {
    node.style.setProperty(`--${colour}`, look[colour]);
  }
  return node;
}

/** Its picture, or else its drawn art.
 * @param {number} item @param {...import("./dom.js").Child} children */
export function thumbnail(item, ...children) {
  const { looks, initials, pictures } = contents.items;
  const node = painted(contents.looks[looks[item]], initials[item], ...children);
  if (pictures[item]) {
    const picture = set(el("img"), { alt: "" });
    picture.addEventListener("load", () => node.firstChild?.after(picture));
    // A browser tells the real format from the bytes.
    picture.src = `data:image/png;base64,${pictures[item]}`;
  }
  return node;
}

/** @param {number} item */
export function poster(item) {
  const title = titleOf(item);
  const long = title.length > LONG_TITLE || LONG_WORD.test(title);
  const creator = contents.items.creators[item];
  const words = el(
    "span",
    "words",
    el("bdi", long ? "title long" : "title", title),
    creator && el("bdi", "creator", creator),
    el("span", "details", ...detailsOf(item).map((part) => el("bdi", "", part))),
  );
  return thumbnail(item, words);
}

/** A tap on a mark sets it or takes it away. One on the card itself is a like.
 * @param {number[]} items @param {import("./app.js").App} app */
export function cardGrid(items, app) {
  const graded = contents.marks.length > 1;
  /** @param {number} item */
  const markOf = (item) => app.visit.marks.get(item) ?? null;
  /** @param {number} item @param {Mark} mark */
  const toggle = (item, mark) => app.mark(item, markOf(item) === mark ? null : mark);

  const cards = items.map((item) => {
    const badge = el("span", "badge");
    const tap = () => toggle(item, markOf(item) ?? "liked");
    const face = pressable("face", tap, poster(item), badge);
    const buttons = graded
      ? contents.marks.map((mark) =>
          button(markName(mark), MARK_ICONS[mark], () => toggle(item, mark), mark),
        )
      : [face];
    const node = el("div", "card", face, graded && el("div", "marks", ...buttons));
    set(node, { "data-id": contents.items.ids[item] });
    // With marks to choose from, the face only repeats one of them.
    if (graded) set(face, { tabindex: -1 });
    if (graded) set(node, { role: "group", "aria-label": labelOf(item) });
    return { item, node, badge, buttons };
  });

  const size = items.length > 6 ? "many" : "few";
  const node = el("div", `cards ${size} ${graded ? "graded" : "plain"}`);
  node.style.setProperty("--columns", String(Math.ceil(items.length / (size === "many" ? 2 : 1))));
  node.append(...cards.map((card) => card.node));
  return {
    node,
    update() {
      for (const { item, node, badge, buttons } of cards) {
        const mark = markOf(item);
        if (node.dataset.mark === (mark ?? "")) continue;
        node.dataset.mark = mark ?? "";
        badge.replaceChildren(mark ? icon(MARK_ICONS[mark]) : "");
        buttons.forEach((own, place) => {
          set(own, { "aria-pressed": contents.marks[place] === mark });
        });
      }
    },
    /** @param {number} place */
    cycle(place) {
      if (place >= items.length) return;
      const marks = CYCLE.filter((mark) => mark === null || contents.marks.includes(mark));
      const next = marks[(marks.indexOf(markOf(items[place])) + 1) % marks.length];
      app.mark(items[place], next);
      app.announce(`${titleOf(items[place])}: ${markName(next)}`);
    },
  };
}
