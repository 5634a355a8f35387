// What a reload keeps. It is stored by the page's path, so that it outlasts a new export.

/** @typedef {import("./app.js").State} State @typedef {import("./visit.js").Saved} Saved */

const STORED_AS = `recboot ${location.pathname}`;
const STEPS_STORED_AS = `recboot steps ${location.pathname}`;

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
    blind: false,
    picked: [""],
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

/** @template Shape @param {string} key @param {Shape} example @returns {Shape | undefined} */
function readStored(key, example) {
  try {
    const stored = JSON.parse(sessionStorage.getItem(key) ?? "{}");
    return isShapedLike(stored, example) ? stored : undefined;
  } catch {
    return undefined; // A browser may forbid storage, above all in a frame.
  }
}

/** @param {string} key @param {object} value */
function writeStored(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Without storage, all but a reload still works.
  }
}

/** @returns {{state?: State, saved?: Saved}} */
export function restore() {
  return readStored(STORED_AS, STORED_SHAPE) ?? {};
}

/** @param {State} state @param {Saved} saved */
export function store(state, saved) {
  writeStored(STORED_AS, { state, saved });
}

/** @param {import("./steps.js").Progress} example */
export function restoreSteps(example) {
  return readStored(STEPS_STORED_AS, example);
}

/** @param {import("./steps.js").Progress} progress */
export function storeSteps(progress) {
  writeStored(STEPS_STORED_AS, progress);
}
