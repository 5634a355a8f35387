// Detours that open over a screen: one recommendation up close, search, and the answers so far.

import { cardGrid, MARK_ICONS, poster } from "./cards.js";
import { contents } from "./contents.js";
import { button, el, pressable, set, sheet } from "./dom.js";
import { search } from "./search.js";
import { markName, quoting, reasonOf, say, titleOf } from "./words.js";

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
