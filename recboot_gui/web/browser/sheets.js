// Detours that open over a screen: one recommendation up close, search, and the answers so far.

import { cardGrid, MARK_ICONS, poster } from "./cards.js";
import { contents } from "./contents.js";
import { button, el, icon, pressable, set, sheet } from "./dom.js";
import { search } from "./search.js";
import { lineageOf } from "./tree.js";
import { markName, quoting, reasonOf, say, titleOf, topicName } from "./words.js";

/** @typedef {import("./app.js").App} App */

const MOST_FOUND = 12;

/** @param {...Node} children */
function sheetHeader(...children) {
  const back = button(say("Back"), "back", () => back.closest("dialog")?.close(), "terse");
  return el("header", "", back, ...children);
}

/** @param {App} app @param {number} item */
export function openPick(app, item) {
  const { visit } = app;
  const place = visit.entries.findIndex((entry) => entry.item === item);
  const label = say("Number {number} on your list", { number: place + 1 });
  /** @param {() => void} act */
  const closing = (act) => () => {
    dialog.close();
    app.change(act);
  };
  // A new item has no interactions from which a mark on it could tell anything.
  const marks = (item < contents.rated ? contents.marks : []).map((mark) => {
    const give = closing(() => visit.mark(item, mark));
    return button(markName(mark), MARK_ICONS[mark], give, mark);
  });
  const hide = closing(() => visit.hide(item));
  const about = el(
    "div",
    "about",
    el("p", "why", ...reasonOf(visit.entries[place], visit)),
    el("h3", "", say("Already {verb} it?")),
    el("div", "verdicts", ...marks, button(say("Just hide it"), "seen", hide)),
  );
  const header = sheetHeader(el("h2", "", label));
  const dialog = sheet("up-close", label, header, el("div", "halves", poster(item), about));
}

/** @param {App} app */
export function openSearch(app) {
  const invitation = say("Search {items}, then tap one you love");
  const field = set(el("input"), {
    type: "search",
    maxlength: 200,
    placeholder: say("Search"),
    "aria-label": invitation,
    autocomplete: "off",
    enterkeyhint: "search",
    dir: "auto",
  });
  const found = el("div", "found");
  const status = set(el("p", "hint"), { role: "status" });
  const dialog = sheet("search", say("Search"), sheetHeader(field), status, found);

  /** @param {number} item */
  function add(item) {
    dialog.close();
    app.mark(item, contents.marks[0]);
    app.notify(quoting("Added {title}", { title: titleOf(item) }));
  }

  function show() {
    const text = field.value;
    const items = search(text, MOST_FOUND, app.standing);
    found.replaceChildren(...items.map((item) => pressable("", () => add(item), poster(item))));
    if (items.length) status.replaceChildren(invitation);
    else status.replaceChildren(...quoting("No {items} here match “{text}”.", { text }));
  }

  field.addEventListener("input", show);
  field.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "ArrowDown" && !isComposing) found.querySelector("button")?.focus();
  });
  show();
  field.focus();
}

/** A row for each screen on the way down the tree, with how many training users went the same way.
 * @param {App} app */
export function openPath({ visit }) {
  const { tree, choices } = contents;
  const { marks } = visit;
  const lineage = lineageOf(visit.evidence);
  /** The page is not told the size of a very small branch.
   * @param {number} node */
  const usersAt = (node) => (tree[node].users ? tree[node].users.toLocaleString("en") : say("few"));
  /** @param {number} item */
  function answered(item) {
    const mark = marks.get(item);
    const said = mark && el("span", "unseen", markName(mark));
    return el(
      "span",
      mark ?? "",
      mark && icon(MARK_ICONS[mark]),
      el("bdi", "", titleOf(item)),
      said,
    );
  }
  /** @param {number} node */
  function group(node) {
    if (node === tree[0].branches.length) return [say("Your group: those who skipped this")];
    const topics = visit.path[0].split(", ").map(topicName).join(say(", "));
    return quoting("Closest group: {topics}", { topics });
  }
  const rows = lineage.slice(1).map((node, step) => {
    const asked =
      choices && step === 0
        ? el("h3", "", ...group(node))
        : el("p", "asked", ...tree[lineage[step]].items.map(answered));
    const track = el("span", "track");
    track.style.setProperty("--done", String(tree[node].users / (tree[0].users || 1)));
    const alike = say("{count} like you", { count: usersAt(node) });
    return el("li", "", asked, el("p", "progress", track, alike));
  });
  const summary = say("Of these {everyone} people, {alike} went your way.", {
    everyone: usersAt(0),
    alike: usersAt(lineage[rows.length]),
  });
  const label = say("Your path");
  sheet(
    "path",
    label,
    sheetHeader(el("h2", "", label)),
    el("ol", "", ...rows),
    el("p", "hint", summary),
  );
}

/** Marked titles come first. They keep their places while marks change.
 * @param {App} app */
export function openAnswers(app) {
  const marks = [...app.visit.marks].sort(([, one], [, other]) => Number(!one) - Number(!other));
  const items = marks.map(([item]) => item);
  const grid = cardGrid(app);
  const label = say("Change any answer");
  grid.show(items);
  grid.node.addEventListener("click", () => grid.show(items));
  sheet("answers", label, sheetHeader(el("h2", "", label)), grid.node);
}
