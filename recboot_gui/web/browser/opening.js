// The screens before the first page: the welcome, the topics, and each attribute.

import { painted, poster } from "./cards.js";
import { contents, decadeOf } from "./contents.js";
import { button, el, headline, icon, pressable, refill, set } from "./dom.js";
import { listener } from "./sharing.js";
import { heading, named, say, topicName } from "./words.js";

/** @typedef {import("./app.js").App} App @typedef {import("./app.js").Screen} Screen */

/** @typedef {{node: HTMLElement, isChosen: () => boolean, isAvoided?: () => boolean}} Choice */

const FAN = 5;

/** @param {App} app @returns {Screen} */
export function welcomeScreen(app) {
  /** @type {Map<string, number>} The best of each colour, so that neighbours differ. */
  const byColour = new Map();
  for (const item of contents.favourites) {
    const { bright } = contents.looks[contents.items.looks[item]];
    if (!byColour.has(bright)) byColour.set(bright, item);
  }
  const posters = [...byColour.values()].slice(0, FAN).map(poster);
  posters.forEach((own, place) => {
    own.style.setProperty("--offset", String(place - (posters.length - 1) / 2));
  });
  const invitation =
    contents.marks.length > 1
      ? say("Tell us what you think of a few {items}, and get a list of your own.")
      : say("Pick a few {items} that you like, and get a list of your own.");
  const privacy = listener
    ? say("Your answers are shared with {site}.", { site: new URL(listener).host })
    : say("Your answers stay on this device.");
  const next = () => app.openAt(0);
  const node = el(
    "main",
    "welcome",
    app.tools(),
    set(headline(heading()), { dir: "auto" }),
    el("p", "hint", invitation),
    set(el("div", "fan", ...posters), { "aria-hidden": true }),
    button(say("Start"), "play", next, "primary filled"),
    el("p", "footnote", privacy),
  );
  return { node, next };
}

/** A button whose words depend on whether anything has been chosen.
 * @param {() => void} press */
export function nextButton(press) {
  // The second half of a double click would skip a page unseen.
  const node = button("", "forward", ({ detail }) => detail > 1 || press(), "primary");
  return {
    node,
    /** @param {string} words @param {boolean} filled */
    show(words, filled) {
      node.classList.toggle("filled", filled);
      refill(node.children[1], [words]);
    },
  };
}

/**
 * @param {App} app @param {string} title @param {string} hint
 * @param {Choice[]} choices
 * @param {...HTMLElement} groups @returns {Screen}
 */
function choosing(app, title, hint, choices, ...groups) {
  const next = () => app.openAt(app.state.opening + 1);
  const onward = nextButton(next);
  const node = el(
    "main",
    "opening",
    el("header", "", el("div", "", headline(title), el("p", "hint", hint)), app.tools()),
    el("div", "choices", ...groups),
    el("footer", "", el("nav", "", ...app.waysBack(), onward.node)),
  );
  function update() {
    for (const { node: choice, isChosen, isAvoided } of choices) {
      set(choice, { "aria-pressed": isChosen() }).classList.toggle("avoided", !!isAvoided?.());
    }
    const any = choices.some(({ isChosen, isAvoided }) => isChosen() || isAvoided?.());
    onward.show(any ? say("Next") : say("Skip"), any);
  }
  return { node, next, update };
}

/** @param {App} app @returns {Screen} */
export function topicScreen(app) {
  const [tiles, decades] = [el("div", "tiles"), el("div", "chips")];
  const inOrder = [...contents.offered].sort(
    ([one], [other]) => (decadeOf(one) ?? 0) - (decadeOf(other) ?? 0),
  );
  /** @type {Choice[]} */
  const choices = inOrder.map(([topic, look]) => {
    const name = topicName(topic);
    const tap = () => app.tapTopic(topic);
    const words = el("span", "words", el("bdi", "title", name));
    const art = painted(look, [...name][0].toUpperCase(), words);
    const choice = decadeOf(topic)
      ? button(name, "check", tap)
      : pressable("tile", tap, art, el("span", "badge", icon("check")));
    const sign = el("span", decadeOf(topic) ? "unseen" : "", say("Not for me"));
    choice.append(el("span", "refusal", icon("ban"), sign));
    (decadeOf(topic) ? decades : tiles).append(choice);
    return {
      node: choice,
      isChosen: () => app.state.topics.includes(topic),
      isAvoided: () => app.state.avoided.includes(topic),
    };
  });
  const hint = say("Tap once to choose, twice to turn down, again to clear.");
  return choosing(app, say("What do you enjoy?"), hint, choices, tiles, decades);
}

/** @param {App} app @param {[string, [string, string][]]} attribute @returns {Screen} */
export function attributeScreen(app, [name, values]) {
  /** @type {Choice[]} */
  const choices = values.map(([value, english]) => ({
    node: button(named(english), "check", () => app.toggleAttribute(name, value)),
    isChosen: () => new Map(app.state.attributes).get(name) === value,
  }));
  const title = say("About you: {name}", { name: named(name) });
  const chips = el("div", "chips large", ...choices.map(({ node }) => node));
  return choosing(app, title, say("You don't have to say."), choices, chips);
}
