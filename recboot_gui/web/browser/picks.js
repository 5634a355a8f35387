// The recommendations, as rows or as a wall of cards.

import { poster, thumbnail } from "./cards.js";
import { contents } from "./contents.js";
import { el, icon, pressable, refill, set } from "./dom.js";
import { openPick } from "./sheets.js";
import { reasonOf, say, titleOf, topicName, volumeOf } from "./words.js";

const GLIDE = { duration: 420, easing: "cubic-bezier(.2, .8, .2, 1)" };
const LONG_ROW = 20;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** A thumbnail and a title, with a note beneath.
 * @param {number} item @param {HTMLElement} note */
export function rowParts(item, note) {
  const title = titleOf(item);
  const aside = contents.items.creators[item] || contents.items.years[item];
  const volume = volumeOf(item);
  const name = el(
    "span",
    title.length > LONG_ROW ? "name long" : "name",
    el("bdi", "title", title),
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
function movement({ item, arrived, rise }) {
  if (item >= contents.rated) return [say("NEW")];
  if (arrived) return [icon("arrow-up")];
  return rise > 0 ? [icon("arrow-up"), String(rise)] : [];
}

/** @param {import("./app.js").App} app @param {"rows" | "wall"} form */
export function pickList(app, form) {
  const list = el("ol", `picks ${form}`);
  const empty = el("p", "hint", say("No {items} are left to suggest here."));

  /** @param {number} item */
  function tileOf(item) {
    const reason = el("span", "reason");
    const move = set(el("span", "move"), { "aria-hidden": item < contents.rated });
    const parts = form === "rows" ? rowParts(item, reason) : [poster(item), reason];
    const face = pressable("pick", () => openPick(app, item), ...parts, move);
    return { node: set(el("li", "", face), { "data-id": contents.items.ids[item] }), reason, move };
  }

  /** @type {Map<number, ReturnType<typeof tileOf>>} */
  let tiles = new Map();
  return {
    node: el("div", "list", list, empty),
    update() {
      const { entries } = app.visit;
      const before = [...tiles.keys()];
      const kept = new Map(entries.map(({ item }) => [item, tiles.get(item) ?? tileOf(item)]));
      for (const [item, tile] of tiles) if (!kept.has(item)) tile.node.remove();
      tiles = kept;
      [...tiles.values()].forEach(({ node, reason, move }, place) => {
        refill(reason, reasonOf(entries[place], app.visit));
        refill(move, movement(entries[place]));
        if (list.children[place] !== node) list.insertBefore(node, list.children[place] ?? null);
        const was = before.indexOf(entries[place].item);
        if (was === place || !before.length || stillness.matches) return;
        const glides = was >= 0 && form === "rows";
        const translate = `0 ${100 * (was - place)}%`;
        node.animate(glides ? { translate: [translate, "0 0"] } : { opacity: [0, 1] }, GLIDE);
      });
      empty.hidden = entries.length > 0;
    },
  };
}

/** The genre or decade that the list keeps to.
 * @param {import("./app.js").App} app */
export function genreFilter(app) {
  const { visit } = app;
  // A topic that was turned down would leave the list empty.
  const offered = contents.offered.filter(([topic]) => !visit.avoided.includes(topic));
  const options = offered.map(([topic]) => new Option(topicName(topic), topic));
  const select = el("select", "", new Option(say("All {items}"), ""), ...options);
  select.value = visit.only;
  select.addEventListener("change", () =>
    app.change(() => visit.tune(visit.distinctiveness, select.value)),
  );
  set(select, { "aria-label": say("In the mood for…") });
  return options.length > 0 && el("label", "filter", icon("filter"), select);
}
