// The buttons at the foot of several screens.

import { button, refill } from "./dom.js";
import { say } from "./words.js";

/** @param {import("./app.js").App} app */
export function backButton(app) {
  return button(say("Back"), "back", () => app.back(), "minor");
}

/** @param {import("./app.js").App} app */
export function startOverButton(app) {
  return button(say("Start over"), "restart", () => app.startOver(), "minor");
}

/** A button whose words depend on whether anything has been chosen.
 * @param {() => void} press */
export function nextButton(press) {
  const node = button("", "forward", press, "primary");
  return {
    node,
    /** @param {string} words @param {boolean} filled */
    show(words, filled) {
      node.classList.toggle("filled", filled);
      refill(node.children[1], [words]);
    },
  };
}
