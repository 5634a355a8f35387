// What the screens need to know, read from the page itself.

/** @param {string} id */
export function embedded(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "");
}

/** @type {Contents} */
export const contents = embedded("contents");
