// The blind test: one shelf, mixed from two lists, with nothing that tells them apart.

import { poster } from "./cards.js";
import { backButton, nextButton, startOverButton } from "./controls.js";
import { el, headline, icon, pressable, set } from "./dom.js";
import { say, titleOf } from "./words.js";

/** @param {import("./app.js").App} app @returns {import("./app.js").Screen} */
export function shelfScreen(app) {
  const { visit } = app;
  const grid = el("div", "cards plain");
  const next = () => visit.endBlindTest();
  const onward = nextButton(next);
  const title = headline(say("Which of these would you try?"));
  const hint = el("p", "hint", say("Pick any, or none. Your list comes next."));
  const node = el(
    "main",
    "blind",
    el("header", "", el("div", "", title, hint), app.tools()),
    grid,
    el("footer", "", el("nav", "", backButton(app), startOverButton(app), onward.node)),
  );
  /** @type {Item[] | null} */
  let shown = null;
  /** @type {ReturnType<typeof cardOf>[]} */
  let cards = [];
  /** @param {string} id */
  const isPicked = (id) => visit.saved.picked.includes(id);

  /** @param {Item} item */
  function cardOf(item) {
    const badge = el("span", "badge");
    const face = pressable("face", () => visit.togglePick(item.id), poster(item), badge);
    return { item, face, badge, card: set(el("div", "card", face), { "data-id": item.id }) };
  }

  function update() {
    const shelf = visit.settled ? visit.shelf : null;
    if (shelf !== shown) {
      [shown, cards] = [shelf, (shelf ?? []).map(cardOf)];
      grid.replaceChildren(...cards.map(({ card }) => card));
    }
    for (const { item, face, badge, card } of cards) {
      const picked = isPicked(item.id);
      card.dataset.mark = picked ? "picked" : "";
      set(face, { "aria-pressed": picked });
      badge.replaceChildren(...(picked ? [icon("check")] : []));
    }
    const any = cards.some(({ item }) => isPicked(item.id));
    const words = any ? say("See my list") : say("None of these");
    onward.show(shelf ? words : say("One moment…"), any);
    onward.node.inert = !shelf;
  }

  /** @param {number} place */
  function cycle(place) {
    const item = cards[place]?.item;
    if (!item) return;
    visit.togglePick(item.id);
    app.notices.speak(`${titleOf(item)}: ${isPicked(item.id) ? say("Chosen") : say("Not chosen")}`);
  }
  return { node, next, cycle, update };
}
