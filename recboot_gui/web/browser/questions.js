// A page of cards, beside the list that follows each mark. Before a blind test there is no list.

import { cardGrid, thumbnail } from "./cards.js";
import { contents } from "./contents.js";
import { backButton, nextButton, startOverButton } from "./controls.js";
import { button, el, headline, refill, set } from "./dom.js";
import { genreFilter, pickList } from "./picks.js";
import { openSearch } from "./searching.js";
import { say, titleOf } from "./words.js";

const TITLES_IN_PEEK = 3;

/** @param {number} cards */
function instructions(cards) {
  if (contents.marks.length === 1) {
    return [say("Pick the ones you like"), say("Tap as many as you want.")];
  }
  if (cards === 1) return [say("Have you {verb} this one?"), say("Say what you thought of it.")];
  return [say("Mark the ones you know"), say("Leave the ones you haven't {verb}.")];
}

/** On a phone the list is below the cards, so its first titles stay in view above the buttons.
 * @param {HTMLElement} list */
function listPeek(list) {
  const titles = el("div");
  const node = set(el("div", "peek", el("b", "", say("For you")), titles), { "aria-hidden": true });
  node.addEventListener("click", () => list.scrollIntoView({ block: "center" }));
  /** @param {Item} item */
  const cellOf = (item) => el("span", "", thumbnail(item), el("bdi", "title", titleOf(item)));
  return {
    node,
    /** @param {Item[]} items */
    show: (items) => refill(titles, items.slice(0, TITLES_IN_PEEK).map(cellOf)),
  };
}

/** @param {import("./app.js").App} app @returns {import("./app.js").Screen} */
export function pageScreen(app) {
  const { visit } = app;
  const [track, place, hint] = [el("span", "track"), el("span"), el("p", "hint")];
  const title = el("span", "", say("One moment…"));
  const [grid, picks] = [cardGrid(app), pickList(app, "rows")];
  const { blind } = visit;
  const peek = listPeek(picks.node);
  const next = () => visit.turnPage();
  const search = () => visit.waiting || openSearch(app);
  const cycle = (/** @type {number} */ card) => visit.waiting || grid.cycle(card);
  const onward = nextButton(next);
  onward.show(say("Next"), false);
  const forward = [
    button(say("Search"), "search", search, "minor"),
    button(say("Finish"), "check", () => visit.finish(), "minor"),
    onward.node,
  ];
  const top = headline("");
  top.append(el("span", "progress", track, place), " ", title);
  const nav = el("nav", "", backButton(app), startOverButton(app), ...forward);
  const listHeader = el("header", "", el("h2", "", say("For you")), genreFilter(app));
  const node = el(
    "main",
    blind ? "asking unlisted" : "asking",
    el("header", "", el("div", "", top, hint), app.tools()),
    grid.node,
    el("footer", "", !blind && peek.node, nav),
    !blind && el("aside", "", listHeader, picks.node),
  );

  function update() {
    const { page, marks, waiting } = visit;
    // The last page stays in view until the next has come, but takes no more answers.
    for (const part of [grid.node, picks.node, ...forward]) part.inert = waiting;
    if (waiting) return;
    const [number, count] = [visit.turned + 1, visit.pageCount];
    const [heading, advice] = instructions(page.length);
    track.style.setProperty("--done", String(number / count));
    refill(place, [say("Page {number} of {count}", { number, count })]);
    refill(title, [heading]);
    refill(hint, [advice]);
    grid.show(page);
    picks.update();
    peek.show(visit.entries);
    if (page.some(({ id }) => marks.get(id))) {
      onward.show(number === count && !blind ? say("See my list") : say("Next"), true);
    } else {
      const lone = page.length === 1 && contents.marks.length > 1;
      onward.show(lone ? say("Haven't {verb} it") : say("None of these"), false);
    }
  }
  return { node, next, search, cycle, update };
}
