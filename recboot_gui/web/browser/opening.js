// The screens before the first page: the welcome, the topics, and each attribute.

import { painted, poster } from "./cards.js";
import { contents } from "./contents.js";
import { backButton, nextButton, startOverButton } from "./controls.js";
import { button, el, headline, icon, pressable, set } from "./dom.js";
import { privacyNote } from "./sharing.js";
import { heading, named, say, topicName } from "./words.js";

/** @typedef {import("./app.js").App} App @typedef {import("./app.js").Screen} Screen */

/** @typedef {{node: HTMLElement, isChosen: () => boolean, isAvoided?: () => boolean}} Choice */

/** @param {App} app @returns {Screen} */
export function welcomeScreen(app) {
  const posters = contents.fan.map((item) => poster(item));
  posters.forEach((own, place) => {
    own.style.setProperty("--offset", String(place - (posters.length - 1) / 2));
  });
  const invitation =
    contents.marks.length > 1
      ? say("Tell us what you think of a few {items}, and get a list of your own.")
      : say("Pick a few {items} that you like, and get a list of your own.");
  const next = () => app.advance();
  const node = el(
    "main",
    "welcome",
    app.tools(),
    set(headline(heading()), { dir: "auto" }),
    el("p", "hint", invitation),
    set(el("div", "fan", ...posters), { "aria-hidden": true }),
    button(say("Start"), "play", next, "primary filled"),
    el("p", "footnote", privacyNote()),
  );
  return { node, next };
}

/**
 * @param {App} app @param {string} title @param {string} hint
 * @param {Choice[]} choices
 * @param {...HTMLElement} groups @returns {Screen}
 */
function choosing(app, title, hint, choices, ...groups) {
  const next = () => app.advance();
  const onward = nextButton(next);
  const node = el(
    "main",
    "opening",
    el("header", "", el("div", "", headline(title), el("p", "hint", hint)), app.tools()),
    el("div", "choices", ...groups),
    el("footer", "", el("nav", "", backButton(app), startOverButton(app), onward.node)),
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
  const { visit } = app;
  const inOrder = [...contents.topics].sort(
    (one, other) => (one.decade ?? 0) - (other.decade ?? 0),
  );
  /** @type {Choice[]} */
  const choices = inOrder.map(({ name: topic, decade, look }) => {
    const name = topicName(topic);
    const isAvoided = () => visit.saved.avoided.includes(topic);
    function tap() {
      visit.cycleTopic(topic);
      if (isAvoided()) app.notices.speak(`${name}: ${say("Not for me")}`);
    }
    const words = el("span", "words", el("bdi", "title", name));
    const art = painted(look, words, [...name][0].toUpperCase());
    const choice = decade
      ? button(name, "check", tap, "cycles")
      : pressable("tile cycles", tap, art, el("span", "badge", icon("check")));
    const sign = el("span", decade ? "unseen" : "", say("Not for me"));
    choice.append(el("span", "refusal", icon("ban"), sign));
    (decade ? decades : tiles).append(choice);
    return { node: choice, isChosen: () => visit.saved.topics.includes(topic), isAvoided };
  });
  const hint = say("Tap once to choose, twice to turn down, again to clear.");
  return choosing(app, say("What do you enjoy?"), hint, choices, tiles, decades);
}

/** @param {App} app @param {Contents["attributes"][number]} attribute @returns {Screen} */
export function attributeScreen(app, { name, label, values }) {
  const { visit } = app;
  /** @type {Choice[]} */
  const choices = values.map((value) => ({
    node: button(named(value.label), "check", () => visit.toggleAttribute(name, value.name)),
    isChosen: () => visit.saved.attributes[name] === value.name,
  }));
  const title = say("About you: {name}", { name: named(label) });
  const chips = el("div", "chips large", ...choices.map(({ node }) => node));
  return choosing(app, title, say("You don't have to say."), choices, chips);
}
