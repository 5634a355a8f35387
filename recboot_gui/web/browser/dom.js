// Making elements. Text only ever becomes text nodes; nothing here parses HTML.

import { contents } from "./contents.js";

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {(click: MouseEvent) => unknown} Press */

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} classes @param {...Child} children */
export function el(tag, classes = "", ...children) {
  const node = document.createElement(tag);
  if (classes) node.className = classes;
  for (const child of children) if (child) node.append(child);
  return node;
}

/** @template {Element} Made
 * @param {Made} node @param {Record<string, string | number | boolean>} attributes */
export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  return node;
}

/** Give a node these children, unless it reads so already: laying text out again is slow.
 * @param {Element} node @param {(Node | string)[]} children */
export function refill(node, children) {
  const text = children.map((child) => (typeof child === "string" ? child : child.textContent));
  const same = node.childNodes.length === children.length && node.textContent === text.join("");
  if (!same) node.replaceChildren(...children);
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
export function shape(tag, attributes) {
  return set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
}

/** @param {string} classes @param {number} side @param {...Element} shapes */
export function drawing(classes, side, ...shapes) {
  const svg = shape("svg", { class: classes, viewBox: `0 0 ${side} ${side}` });
  svg.append(...shapes);
  return set(svg, { "aria-hidden": true });
}

/** @param {string} name */
export function icon(name) {
  return drawing("icon", 24, shape("path", { d: contents.outlines.icons[name] }));
}

/** @param {string} classes @param {Press} press @param {...Child} children */
export function pressable(classes, press, ...children) {
  const node = set(el("button", classes, ...children), { type: "button" });
  node.addEventListener("click", press);
  return node;
}

/** @param {string} words @param {string} iconName @param {Press} press */
export function button(words, iconName, press, classes = "") {
  return pressable(`button ${classes}`, press, icon(iconName), el("span", "", words));
}

/** Focus goes to it when its screen opens, so that a screen reader begins there.
 * @param {string} words */
export function headline(words) {
  return set(el("h1", "", words), { tabindex: -1 });
}

/** The sheet that was opened last, if any is open. */
export function topSheet() {
  return [...document.querySelectorAll("dialog")].filter(({ open }) => open).at(-1);
}

/** Open a modal sheet, which is removed when it closes.
 * @param {string} classes @param {string} label @param {...Child} children */
export function sheet(classes, label, ...children) {
  const dialog = set(el("dialog", classes, el("div", "", ...children)), { "aria-label": label });
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
