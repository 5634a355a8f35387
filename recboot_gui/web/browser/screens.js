// A page of cards beside the list that follows each mark, and the closing screen.

import { cardGrid } from "./cards.js";
import { contents } from "./contents.js";
import { button, el, headline, icon, refill, set } from "./dom.js";
import { nextButton } from "./opening.js";
import { genreFilter, pickList, rowParts } from "./picks.js";
import { download } from "./sharing.js";
import { openAnswers, openPath, openSearch } from "./sheets.js";
import { reasonOf, say, summaryOf } from "./words.js";

/** @typedef {import("./app.js").App} App @typedef {import("./app.js").Screen} Screen */

/** @param {number} cards */
function instructions(cards) {
  if (contents.marks.length === 1) {
    return [say("Pick the ones you like"), say("Tap as many as you want.")];
  }
  if (cards === 1) return [say("Have you {verb} this one?"), say("Say what you thought of it.")];
  return [say("Mark the ones you know"), say("Leave the ones you haven't {verb}.")];
}

/** @param {App} app @returns {Screen} */
export function pageScreen(app) {
  const { visit } = app;
  const [track, place, title] = [el("span", "track"), el("span"), el("span")];
  const hint = el("p", "hint");
  const grid = cardGrid(app);
  const picks = pickList(app, "rows");
  const next = () => app.go(() => visit.turnPage());
  const onward = nextButton(next);
  // On a phone the list is below the cards, so its first title stays in view down here.
  const peek = set(el("div", "peek"), { "aria-hidden": true });
  peek.addEventListener("click", () => picks.node.scrollIntoView({ block: "center" }));
  const top = headline("");
  top.append(el("span", "progress", track, place), " ", title);
  const buttons = el(
    "nav",
    "",
    ...app.waysBack(),
    button(say("Search"), "search", () => openSearch(app), "terse"),
    button(say("Finish"), "check", () => app.go(() => visit.finish()), "terse"),
    onward.node,
  );
  const node = el(
    "main",
    "asking",
    el("header", "", el("div", "", top, hint), app.tools()),
    grid.node,
    el("footer", "", peek, buttons),
    el("aside", "", el("header", "", el("h2", "", say("For you")), genreFilter(app)), picks.node),
  );

  function update() {
    const { page, turned } = visit.now;
    const [number, count] = [turned + 1, visit.pageCount];
    const [heading, advice] = instructions(page.length);
    track.style.setProperty("--done", String(number / count));
    refill(place, [say("Page {number} of {count}", { number, count })]);
    refill(title, [heading]);
    refill(hint, [advice]);
    grid.show(page);
    picks.update();
    const [first] = visit.entries;
    const why = first && el("span", "reason", ...reasonOf(first, visit));
    refill(peek, why ? [el("b", "", say("For you")), ...rowParts(first.item, why)] : []);
    const { marks } = visit;
    if (page.some((item) => marks.get(item))) {
      onward.show(number === count ? say("See my list") : say("Next"), true);
    } else {
      const lone = page.length === 1 && contents.marks.length > 1;
      onward.show(lone ? say("Haven't {verb} it") : say("None of these"), false);
    }
  }
  return { node, next, update, cycle: grid.cycle };
}

/** @param {App} app */
function tasteSlider(app) {
  const { visit } = app;
  const [safe, distinct] = [say("Safe favourites"), say("Distinctive picks")];
  const slider = set(el("input"), { type: "range", min: 0, max: 1, step: 0.05 });
  slider.valueAsNumber = visit.distinctiveness;
  slider.addEventListener("input", () =>
    app.change(() => visit.tune(slider.valueAsNumber, visit.only)),
  );
  return el("label", "slider", el("span", "", safe), slider, el("span", "", distinct));
}

/** @param {App} app @returns {Screen} */
export function resultScreen(app) {
  const { visit } = app;
  const [title, hint, picks] = [headline(""), el("p", "hint"), pickList(app, "wall")];
  const everyone = contents.everyone.map((item) => {
    const note = el("span", "reason shared", icon("check"), say("On your list too"));
    return { item, note, row: el("li", "", el("div", "pick", ...rowParts(item, note))) };
  });
  const answers = button(say("My answers"), "edit", () => openAnswers(app));
  const path = button(say("My path"), "path", () => openPath(app));
  const save = button(say("Download answers"), "download", () => download(visit));
  const more = button(say("Ask me more"), "plus", () => app.go(() => visit.askMore()));
  const search = button(say("Search"), "search", () => openSearch(app));
  const node = el(
    "main",
    "results",
    el("header", "", el("div", "", title, hint), app.tools()),
    el("div", "tuning", tasteSlider(app), genreFilter(app)),
    picks.node,
    el("div", "keeping", answers, path, save),
    el("footer", "", el("nav", "", ...app.waysBack(), search, more)),
    el(
      "aside",
      "",
      el("h2", "", say("For everyone")),
      el("ol", "picks rows", ...everyone.map(({ row }) => row)),
    ),
  );

  function update() {
    const yours = visit.entries.map(({ item }) => item);
    const several = yours.length > 1;
    title.textContent = several ? say("Your top {count}", { count: yours.length }) : say("For you");
    hint.textContent = yours.length ? summaryOf(visit) : "";
    picks.update();
    for (const { item, note } of everyone) note.hidden = !yours.includes(item);
    answers.disabled = !visit.marks.size;
    save.disabled = ![...visit.marks.values()].some(Boolean);
    path.disabled = visit.path.length === 0;
    // Someone who knew none of the titles is better served by naming one than by more of them.
    const [main, other] = visit.hasTaste ? [more, search] : [search, more];
    main.className = "button primary filled";
    other.className = "button terse";
    more.hidden = !visit.canAskMore;
  }
  return { node, update };
}
