// The recommendations, as rows or as a wall of cards.

import { linkedTitle, poster, thumbnail } from "./cards.js";
import { contents } from "./contents.js";
import { el, icon, pressable, refill, set } from "./dom.js";
import { openPick } from "./sheets.js";
import { labelOf, reasonOf, say, titleOf, topicName, volumeOf } from "./words.js";

const GLIDE = { duration: 420, easing: "cubic-bezier(.2, .8, .2, 1)" };
const LONG_ROW = 20;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** A thumbnail and a title, with a note beneath.
 * @param {Item} item @param {HTMLElement} note */
export function rowParts(item, note, linked = false) {
  const title = titleOf(item);
  const aside = item.creator || item.card.year;
  const volume = volumeOf(item);
  const name = el(
    "span",
    title.length > LONG_ROW ? "name long" : "name",
    el("bdi", "title", linked ? linkedTitle(item) : title),
    " ",
    el("bdi", "by", aside),
  );
  return [
    set(thumbnail(item), { "aria-hidden": true }),
    el("span", "lines", name, note),
    // Outside the name, which a long title fills.
    ...(volume ? [el("span", "by volume", volume)] : []),
  ];
}

/** @param {import("./visit.js").Entry} entry @returns {(Node | string)[]} */
function movement({ new: isNew, arrived, rise }) {
  if (isNew) return [say("NEW")];
  if (arrived) return [icon("arrow-up")];
  return rise > 0 ? [icon("arrow-up"), String(rise)] : [];
}

/** @param {import("./app.js").App} app @param {"rows" | "wall"} form */
export function pickList(app, form) {
  const list = el("ol", `picks ${form}`);
  const empty = el("p", "hint", say("No {items} are left to suggest here."));

  /** The button lies behind the tile, because a button may not hold the title's link.
   * @param {Recommendation} item */
  function tileOf(item) {
    const reason = el("span", "reason");
    const move = set(el("span", "move"), { "aria-hidden": !item.new });
    const parts = form === "rows" ? rowParts(item, reason) : [poster(item, true), reason];
    const opener = pressable("opener", () => {
      opener.focus(); // Safari does not, and the focus returns here when the sheet closes.
      openPick(app, item.id);
    });
    set(opener, { "aria-label": labelOf(item) });
    const node = el("li", "", opener, el("div", "pick", ...parts, move));
    return { node: set(node, { "data-id": item.id }), opener, reason, move };
  }

  /** @type {Map<string, ReturnType<typeof tileOf>>} */
  let tiles = new Map();
  return {
    node: el("div", "list", list, empty),
    update() {
      const { entries } = app.visit;
      const before = [...tiles.keys()];
      const focused = [...tiles.values()].findIndex(({ node }) => node.matches(":focus-within"));
      const kept = new Map(entries.map((item) => [item.id, tiles.get(item.id) ?? tileOf(item)]));
      for (const [id, tile] of tiles) if (!kept.has(id)) tile.node.remove();
      tiles = kept;
      [...tiles.values()].forEach(({ node, reason, move }, place) => {
        refill(reason, reasonOf(entries[place], app.visit));
        refill(move, movement(entries[place]));
        if (list.children[place] !== node) list.insertBefore(node, list.children[place] ?? null);
        const was = before.indexOf(entries[place].id);
        if (was === place || !before.length || stillness.matches) return;
        const glides = was >= 0 && form === "rows";
        const translate = `0 ${100 * (was - place)}%`;
        node.animate(glides ? { translate: [translate, "0 0"] } : { opacity: [0, 1] }, GLIDE);
      });
      empty.hidden = entries.length > 0;
      // A title that leaves the list hands the focus to the one that takes its place.
      if (focused >= 0 && !list.matches(":focus-within")) {
        const heir = [...tiles.values()][Math.min(focused, tiles.size - 1)];
        ((tiles.get(before[focused]) ?? heir)?.opener ?? document.querySelector("h1"))?.focus();
      }
    },
  };
}

/** The genre or decade that the list keeps to.
 * @param {import("./app.js").App} app */
export function genreFilter({ visit }) {
  const { topics, avoided, only } = visit.saved;
  // A topic that was turned down would leave the list empty.
  const offered = contents.topics.map(({ name }) => name).filter((name) => !avoided.includes(name));
  // Where the chosen topics filter the list, it begins with all of them at once.
  const together = contents.topicsFilter && topics.length > 1 ? [topics] : [];
  const filters = [[], ...together, ...offered.map((name) => [name])];
  const options = filters.map((names) => {
    const words = names.map(topicName).join(say(", ")) || say("All {items}");
    return new Option(words, words, false, String(names) === String(only));
  });
  const select = set(el("select", "", ...options), { "aria-label": say("In the mood for…") });
  select.addEventListener("change", () => visit.tune({ only: filters[select.selectedIndex] }));
  return offered.length > 0 && el("label", "filter", icon("filter"), select);
}
