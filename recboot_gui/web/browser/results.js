// The closing screen, where the list can still be changed, and the end that follows it.

import { contents } from "./contents.js";
import { backButton, startOverButton } from "./controls.js";
import { button, el, headline, icon, refill, set } from "./dom.js";
import { genreFilter, pickList, rowParts } from "./picks.js";
import { openSearch } from "./searching.js";
import { downloadButton, listeningSite } from "./sharing.js";
import { openAnswers } from "./sheets.js";
import { reasonOf, say, summaryOf } from "./words.js";

/** @typedef {import("./app.js").App} App @typedef {import("./app.js").Screen} Screen */

/** @param {import("./visit.js").Visit} visit */
function tasteSlider(visit) {
  const [safe, distinct] = [say("Safe favourites"), say("Distinctive picks")];
  const range = { type: "range", min: 0, max: 1, step: 0.05 };
  const slider = set(el("input"), { ...range, "aria-label": `${safe} – ${distinct}` });
  function describe() {
    const percent = Math.round(100 * slider.valueAsNumber);
    set(slider, { "aria-valuetext": `${safe} ${100 - percent}%, ${distinct} ${percent}%` });
  }
  slider.valueAsNumber = visit.saved.distinctiveness;
  describe();
  slider.addEventListener("input", () => {
    describe();
    visit.tune({ distinctiveness: slider.valueAsNumber });
  });
  return el("div", "slider", el("span", "", safe), slider, el("span", "", distinct));
}

/** @param {App} app @returns {Screen} */
export function resultScreen(app) {
  const { visit } = app;
  const [title, hint, picks] = [headline(""), el("p", "hint"), pickList(app, "wall")];
  const everyone = contents.everyone.map((item) => {
    const note = el("span", "reason shared", icon("check"), say("On your list too"));
    return { item, note, row: el("li", "", el("div", "pick", ...rowParts(item, note))) };
  });
  const search = () => openSearch(app);
  const answers = button(say("My answers"), "edit", () => openAnswers(app), "minor");
  const find = button(say("Search"), "search", search, "minor");
  const more = button(say("Ask me more"), "plus", () => visit.askMore(), "minor");
  const leave = () => app.advance();
  const done = listeningSite
    ? button(say("Continue"), "forward", leave, "primary filled")
    : button(say("Done"), "check", leave, "primary filled");
  const node = el(
    "main",
    "results",
    el("header", "", el("div", "", title, hint), app.tools()),
    el("div", "tuning", tasteSlider(visit), genreFilter(app)),
    picks.node,
    el("footer", "", el("nav", "", backButton(app), answers, find, more, done)),
    el(
      "aside",
      "",
      el("h2", "", say("For everyone")),
      el("ol", "picks rows", ...everyone.map(({ row }) => row)),
    ),
  );

  function update() {
    const yours = visit.entries.map(({ id }) => id);
    const count = yours.length;
    refill(title, [count > 1 ? say("Your top {count}", { count }) : say("For you")]);
    // Only a reply to a finished visit says what the answers did.
    refill(hint, count && visit.reply?.finished ? [summaryOf(visit)] : []);
    picks.update();
    for (const { item, note } of everyone) note.hidden = !yours.includes(item.id);
    answers.hidden = !visit.marks.size && !visit.reply?.path.length;
    // Someone who knew none of the titles is better served by naming one than by more of them.
    find.classList.toggle("suggested", !visit.hasTaste);
    more.hidden = !visit.canAskMore;
  }
  return { node, search, update };
}

/** The list to keep, with nothing left to answer. An embedding site usually takes over here.
 * @param {App} app @returns {Screen} */
export function endScreen(app) {
  const { visit } = app;
  const [list, save] = [el("ol", "picks rows"), downloadButton(visit)];
  const title = headline(say("All done"));
  const node = el(
    "main",
    "end",
    el("header", "", el("div", "", title, el("p", "hint", say("Here is your list."))), app.tools()),
    list,
    el("footer", "", el("nav", "", backButton(app), startOverButton(app), save)),
  );
  /** @param {Recommendation} pick */
  function rowOf(pick) {
    const reason = el("span", "reason", ...reasonOf(pick, visit));
    const row = el("li", "", el("div", "pick", ...rowParts(pick, reason, true)));
    return set(row, { "data-id": pick.id });
  }
  return { node, update: () => refill(list, visit.entries.map(rowOf)) };
}
