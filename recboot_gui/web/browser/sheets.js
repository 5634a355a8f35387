// Detours that open over a screen: one recommendation up close, the answers so far, and the path.

import { cardGrid, MARK_ICONS, poster } from "./cards.js";
import { contents } from "./contents.js";
import { button, el, icon, sheet } from "./dom.js";
import { downloadButton } from "./sharing.js";
import { choiceName, markName, quoting, reasonOf, say, titleOf } from "./words.js";

/** @typedef {import("./app.js").App} App */

/** The name that questions/opening.py gives to the branch of those who chose nothing. */
const SKIPPED_BRANCH = "skipped";

/** @param {...Node} children */
export function sheetHeader(...children) {
  const back = button(say("Back"), "back", () => back.closest("dialog")?.close(), "minor");
  return el("header", "", back, ...children);
}

/** @param {App} app @param {string} id */
export function openPick(app, id) {
  const { visit } = app;
  const place = visit.entries.findIndex((entry) => entry.id === id);
  const pick = visit.entries[place];
  const label = say("Number {number} on your list", { number: place + 1 });
  /** @param {() => void} act */
  const closing = (act) => () => {
    dialog.close();
    act();
  };
  // A new item has no interactions from which a mark on it could tell anything.
  const marks = (pick.new ? [] : contents.marks).map((mark) => {
    const give = closing(() => {
      if (app.mark(pick, mark)) app.notices.speak(`${titleOf(pick)}: ${markName(mark)}`);
    });
    return button(markName(mark), MARK_ICONS[mark], give, mark);
  });
  const hide = closing(() => app.hide(pick));
  const about = el(
    "div",
    "about",
    el("p", "why", ...reasonOf(pick, visit)),
    el("h3", "", say("Already {verb} it?")),
    el("div", "verdicts", ...marks, button(say("Just hide it"), "seen", hide)),
  );
  const halves = el("div", "halves", poster(pick, true), about);
  const dialog = sheet("up-close", label, sheetHeader(el("h2", "", label)), halves);
}

/** A row for each screen on the way down the tree, with how many training users went the same way.
 * @param {import("./visit.js").Visit} visit */
function openPath({ marks, items, reply }) {
  const { path = [], branches = [] } = reply ?? {};
  /** The page is not told the size of a very small branch.
   * @param {number} users */
  const counted = (users) => (users ? users.toLocaleString("en") : say("few"));
  /** @param {string} id */
  function answered(id) {
    const [item, mark] = [items.get(id), marks.get(id)];
    const said = mark && el("span", "unseen", markName(mark));
    const sign = mark && icon(MARK_ICONS[mark]);
    return item && el("span", mark ?? "", sign, el("bdi", "", titleOf(item)), said);
  }
  /** @param {string} name */
  function group(name) {
    if (name === SKIPPED_BRANCH) return [say("Your group: those who skipped this")];
    const topics = name.split(", ").map(choiceName).join(say(", "));
    return quoting("Closest group: {topics}", { topics });
  }
  const rows = branches.map((branch, step) => {
    const asked = branch.items.length
      ? el("p", "asked", ...branch.items.map(answered))
      : el("h3", "", ...group(path[step]));
    const track = el("span", "track");
    track.style.setProperty("--done", String(branch.users / (branch.everyone || 1)));
    const alike = say("{count} like you", { count: counted(branch.users) });
    return el("li", "", asked, el("p", "progress", track, alike));
  });
  const { everyone = 0, users = 0 } = branches.at(-1) ?? {};
  const summary = say("Of these {everyone} people, {alike} went your way.", {
    everyone: counted(everyone),
    alike: counted(users),
  });
  const label = say("Your path");
  const header = sheetHeader(el("h2", "", label));
  sheet("path", label, header, el("ol", "", ...rows), el("p", "hint", summary));
}

/** Cards that keep their places while their marks change.
 * @param {App} app @param {Item[]} items */
function answerCards(app, items) {
  const grid = cardGrid(app);
  grid.show(items);
  grid.node.addEventListener("click", () => grid.show(items));
  return grid.node;
}

/** @param {App} app @param {Item} item */
export function openAnswer(app, item) {
  const label = say("You have marked this one");
  sheet("answers one", label, sheetHeader(el("h2", "", label)), answerCards(app, [item]));
}

/** Marked titles come first.
 * @param {App} app */
export function openAnswers(app) {
  const { visit } = app;
  const marks = [...visit.marks].sort(([, one], [, other]) => Number(!one) - Number(!other));
  const items = marks.flatMap(([id]) => visit.items.get(id) ?? []);
  const label = say("Change any answer");
  const path = button(say("My path"), "path", () => openPath(visit));
  path.hidden = !visit.reply?.branches.length;
  const extras = el("div", "extras", path, downloadButton(visit));
  sheet("answers", label, sheetHeader(el("h2", "", label), extras), answerCards(app, items));
}
