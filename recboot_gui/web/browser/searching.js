// The sheet in which a visitor looks for a title that they love.

import { MARK_ICONS, poster } from "./cards.js";
import { contents } from "./contents.js";
import { el, icon, pressable, set, sheet } from "./dom.js";
import { connectionLost } from "./notices.js";
import { openAnswer, sheetHeader } from "./sheets.js";
import { markName, quoting, say, titleOf } from "./words.js";

const MOST_FOUND = 12;
const SEARCH_AGAIN_MILLISECONDS = 2000;

/** Move the focus through a grid of buttons. Up from the first row leads to `above`.
 * @param {HTMLElement} grid @param {HTMLElement} above */
function followArrows(grid, above) {
  grid.addEventListener("keydown", (event) => {
    const cells = [...grid.querySelectorAll("button")];
    const columns = cells.filter((cell) => cell.offsetTop === cells[0].offsetTop).length;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (!step) return;
    event.preventDefault();
    const place = cells.findIndex((cell) => cell.matches(":focus")) + step;
    (place < 0 ? above : cells[Math.min(place, cells.length - 1)]).focus();
  });
}

/** @param {import("./app.js").App} app */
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
  const status = set(el("p", "hint", invitation), { role: "status" });
  const dialog = sheet("search", say("Search"), sheetHeader(field), status, found);
  let [requests, retry, failed] = [0, 0, false];

  /** @param {Item} item */
  function resultOf(item) {
    const mark = app.visit.marks.get(item.id);
    const earlier = mark && el("span", `earlier ${mark}`, icon(MARK_ICONS[mark]), markName(mark));
    function choose() {
      dialog.close();
      if (mark) openAnswer(app, item);
      else if (app.mark(item, contents.marks[0])) {
        app.notices.show(quoting("Added {title}", { title: titleOf(item) }));
      }
    }
    return set(pressable("", choose, poster(item), earlier), { "data-id": item.id });
  }

  async function lookUp() {
    const [text, request] = [field.value, ++requests];
    clearTimeout(retry);
    set(found, { "aria-busy": true });
    const items = await app.source.search(text, MOST_FOUND).catch(() => null);
    if (request !== requests || !dialog.open) return;
    failed = !items;
    found.replaceChildren(...(items ?? []).map(resultOf));
    set(found, { "aria-busy": failed });
    if (!items) {
      status.replaceChildren(connectionLost());
      retry = setTimeout(lookUpAgain, SEARCH_AGAIN_MILLISECONDS);
    } else if (items.length) status.replaceChildren(invitation);
    else status.replaceChildren(...quoting("No {items} here match “{text}”.", { text }));
  }

  let latest = lookUp();
  function lookUpAgain() {
    if (failed && dialog.open) latest = lookUp();
  }
  addEventListener("online", lookUpAgain);
  dialog.addEventListener("close", () => removeEventListener("online", lookUpAgain));
  field.addEventListener("input", () => {
    latest = lookUp();
  });
  // Enter only leads to the results: on a phone it is also how the keyboard is put away.
  field.addEventListener("keydown", async (event) => {
    if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    const request = requests;
    await latest;
    if (request === requests) found.querySelector("button")?.focus();
  });
  followArrows(found, field);
  field.focus();
}
