// What a reload keeps. It is stored by the page's path, so that it outlasts a new export.

/** @typedef {import("./app.js").State} State @typedef {import("./visit.js").Saved} Saved */

const STORED_AS = `recboot ${location.pathname}`;

/** Another version of the page may have stored something else. Only what is like this is used.
 * @type {{state: State, saved: Saved}} */
const STORED_SHAPE = {
  state: { language: "", look: "", stage: "" },
  saved: {
    id: "",
    topics: [""],
    avoided: [""],
    attributes: {},
    marked: [["", "liked"]],
    passed: [""],
    hidden: [""],
    only: [""],
    distinctiveness: 0,
    pages: [{ items: [""], basis: "" }],
    replaced: [""],
    place: 0,
    screen: 0,
    arriving: false,
    finished: false,
    extra: 0,
    limit: 0,
  },
};

/** @param {any} value @param {any} example @returns {boolean} */
function isShapedLike(value, example) {
  if (Array.isArray(example)) {
    return Array.isArray(value) && value.every((each) => isShapedLike(each, example[0]));
  }
  if (value === null || typeof value !== typeof example) return false;
  const fields = typeof example === "object" ? Object.keys(example) : [];
  return fields.every((field) => isShapedLike(value[field], example[field]));
}

/** @returns {{state?: State, saved?: Saved}} */
export function restore() {
  try {
    const stored = JSON.parse(sessionStorage.getItem(STORED_AS) ?? "{}");
    return isShapedLike(stored, STORED_SHAPE) ? stored : {};
  } catch {
    return {}; // A browser may forbid storage, above all in a frame.
  }
}

/** @param {State} state @param {Saved} saved */
export function store(state, saved) {
  try {
    sessionStorage.setItem(STORED_AS, JSON.stringify({ state, saved }));
  } catch {
    // Without storage, all but a reload still works.
  }
}
