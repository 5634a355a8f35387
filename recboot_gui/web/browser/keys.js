// The keys that work on every screen.

import { topSheet } from "./dom.js";

/** @param {import("./app.js").App} app */
export function listenToKeys(app) {
  let tabbed = true;

  /** Enter presses the control that has the focus, but not a choice that was just clicked.
   * @param {Element} target */
  const takesEnter = (target) =>
    target.closest("a, button") && (tabbed || !target.closest(".card, .choices"));

  /** @param {KeyboardEvent} event @returns {(() => void) | undefined} */
  function actionFor(event) {
    const { code, key, target, ctrlKey, metaKey, altKey } = event;
    if (topSheet() || !(target instanceof Element) || target.closest("select")) return;
    if ((ctrlKey || metaKey) && key === "z") return app.notices.undo;
    if ((ctrlKey || metaKey || altKey) && !event.getModifierState("AltGraph")) return;
    // Before the digits, since many layouts have the slash on Shift+7.
    if (key === "/") return app.screen.search;
    if (key === "Backspace") return () => app.back();
    if (key === "Enter") return takesEnter(target) ? undefined : app.screen.next;
    // Digits count by their place, so that they work on any layout.
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(code);
    return digit ? () => app.screen.cycle?.((Number(digit[1]) + 9) % 10) : undefined;
  }

  addEventListener("pointerdown", () => {
    tabbed = false;
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Tab") tabbed = true;
    const action = actionFor(event);
    // A held Enter would press whatever gets the focus next.
    if (action || (event.repeat && event.key === "Enter")) event.preventDefault();
    if (!event.repeat) action?.();
  });
}
