// Which screen shows, what a reload keeps, and the keys.

import { contents } from "./contents.js";
import { button, el, set } from "./dom.js";
import { attributeScreen, topicScreen, welcomeScreen } from "./opening.js";
import { pageScreen, resultScreen } from "./screens.js";
import { report } from "./sharing.js";
import { openSearch } from "./sheets.js";
import { cycleTopic, predictorOf, Visit } from "./visit.js";
import { say, speak, titleOf, topicName } from "./words.js";

/**
 * @typedef {object} Screen
 * @property {HTMLElement} node
 * @property {() => void} [update] Show what has changed, and leave the focus where it is.
 * @property {() => void} [next]
 * @property {(place: number) => void} [cycle]
 *
 * @typedef {object} State
 * @property {string} language
 * @property {boolean | null} dark Null follows the device.
 * @property {number} opening The place among the opening screens.
 * @property {string[]} topics
 * @property {string[]} avoided The topics that were turned down.
 * @property {[string, string][]} attributes
 */

const WELCOME = -1;
const UNMARKED = { topics: [], avoided: [], attributes: [] };
const STORED_AS = `recboot-${contents.key}`;
const NOTICE_MILLISECONDS = 3500;
const IDLE_MILLISECONDS = 8;
const deviceIsDark = matchMedia("(prefers-color-scheme: dark)");
/** Null stands for the topics. */
const OPENINGS = [...(contents.askTopics ? [null] : []), ...contents.attributes];

/** @returns {{state?: State, visit?: import("./visit.js").Saved}} */
function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(STORED_AS) ?? "{}");
  } catch {
    return {}; // A browser may forbid storage, above all in a frame.
  }
}

export class App {
  /** @param {import("./visit.js").Method} method */
  constructor(method) {
    const { state, visit } = stored();
    const { language } = contents;
    this.predictor = predictorOf(method);
    /** @type {State} */
    this.state = state ?? { language, dark: null, opening: WELCOME, ...UNMARKED };
    this.visit = new Visit(this.predictor, visit);
    /** Each item's score when nothing is known about a person. */
    this.standing = this.predictor
      .predict({ answers: new Map(), ratings: new Map(), ...UNMARKED })
      .ranking(0);
    /** @type {Screen} */
    this.screen = { node: document.querySelector("main") ?? el("main") };
    this.spoken = set(el("p", "unseen"), { role: "status" });
    this.notice = set(el("p", "notice"), { role: "status" });
    this.noticeTimer = 0;
    this.preparing = 0;
    document.body.append(this.spoken, this.notice);
    document.addEventListener("keydown", (event) => this.press(event));
    deviceIsDark.addEventListener("change", () => this.draw());
    this.draw();
  }

  /** Do something that leads to another screen, or another page.
   * @param {() => void} act */
  go(act) {
    const wasAsking = this.asking;
    act();
    scrollTo(0, 0);
    if (wasAsking && this.asking) this.refresh();
    else this.draw();
    const heading = this.screen.node.querySelector("h1");
    if (heading === document.activeElement) this.announce(heading?.textContent ?? "");
    else heading?.focus({ preventScroll: true });
  }

  /** Do something that stays on this screen.
   * @param {() => void} act */
  change(act) {
    const before = this.visit.entries[0]?.item;
    act();
    this.refresh();
    const first = this.visit.entries[0]?.item;
    if (first !== before && first !== undefined) {
      this.announce(`${say("For you")}: ${titleOf(first)}`);
    }
    // What had the focus may have left the list.
    if (document.activeElement === document.body) {
      this.screen.node.querySelector("h1")?.focus({ preventScroll: true });
    }
  }

  /** @param {number} item @param {Mark | null} mark */
  mark(item, mark) {
    this.change(() => this.visit.mark(item, mark));
  }

  /** @param {string} topic */
  tapTopic(topic) {
    this.change(() => Object.assign(this.state, cycleTopic(this.state, topic)));
    if (this.state.avoided.includes(topic))
      this.announce(`${topicName(topic)}: ${say("Not for me")}`);
    else this.announce("");
  }

  /** @param {string} name @param {string} value */
  toggleAttribute(name, value) {
    const told = new Map(this.state.attributes);
    if (told.get(name) === value) told.delete(name);
    else told.set(name, value);
    this.change(() => Object.assign(this.state, { attributes: [...told] }));
  }

  /** @param {number} opening Past the last one, the pages begin. */
  openAt(opening) {
    this.go(() => {
      this.state.opening = opening;
      const { topics, attributes, avoided } = this.state;
      if (opening === OPENINGS.length) this.visit.begin(topics, attributes, avoided);
    });
  }

  back() {
    if (this.visit.steps.length > 1) this.go(() => this.visit.back());
    else if (this.state.opening !== WELCOME) {
      this.visit.back();
      this.openAt(this.state.opening - 1);
    }
  }

  waysBack() {
    const startOver = () => {
      this.visit = new Visit(this.predictor);
      Object.assign(this.state, UNMARKED);
      this.openAt(WELCOME);
    };
    return [
      button(say("Back"), "back", () => this.back(), "terse"),
      button(say("Start over"), "restart", startOver, "terse"),
    ];
  }

  /** The buttons for the other language and the other look. */
  tools() {
    const codes = Object.keys(contents.languages);
    const language = codes[(codes.indexOf(this.state.language) + 1) % codes.length];
    /** @param {Partial<State>} changes @param {number} place */
    const switching = (changes, place) => () => {
      Object.assign(this.state, changes);
      this.draw();
      this.screen.node.querySelector(".tools")?.querySelectorAll("button")[place].focus();
    };
    const words = button(contents.languages[language].name, "globe", switching({ language }, 0));
    const look = this.dark ? say("Light") : say("Dark");
    return el(
      "div",
      "tools",
      set(words, { lang: language.replace("_", "-") }),
      button(look, this.dark ? "sun" : "moon", switching({ dark: !this.dark }, 1), "mute"),
    );
  }

  /** For screen readers alone.
   * @param {string} words */
  announce(words) {
    this.spoken.textContent = words;
  }

  /** @param {(Node | string)[]} words */
  notify(words) {
    this.notice.replaceChildren(...words);
    clearTimeout(this.noticeTimer);
    this.noticeTimer = setTimeout(() => this.notice.replaceChildren(), NOTICE_MILLISECONDS);
  }

  /** @private */
  get asking() {
    return this.visit.steps.length > 0 && this.visit.now.page.length > 0;
  }

  /** @private */
  get dark() {
    return this.state.dark ?? deviceIsDark.matches;
  }

  /** @private */
  draw() {
    speak(this.state.language);
    document.documentElement.classList.toggle("dark", this.dark);
    const { node } = this.screen;
    this.screen = this.newScreen();
    this.refresh();
    node.replaceWith(this.screen.node);
  }

  /** @private */
  newScreen() {
    if (this.visit.steps.length) return this.asking ? pageScreen(this) : resultScreen(this);
    if (this.state.opening === WELCOME) return welcomeScreen(this);
    const attribute = OPENINGS[this.state.opening];
    return attribute ? attributeScreen(this, attribute) : topicScreen(this);
  }

  /** @private */
  refresh() {
    this.screen.update?.();
    report(this.visit);
    this.prepare();
    try {
      sessionStorage.setItem(STORED_AS, JSON.stringify({ state: this.state, visit: this.visit }));
    } catch {
      // Without storage, all but a reload still works.
    }
  }

  /** Use the time in which a visitor reads, in slices that no tap has to wait for.
   * @private */
  prepare() {
    const steps = this.visit.ahead(this.state.topics, this.state.attributes, this.state.avoided);
    const work = () => {
      const until = performance.now() + IDLE_MILLISECONDS;
      while (performance.now() < until) if (steps.next().done) return;
      this.preparing = setTimeout(work);
    };
    clearTimeout(this.preparing);
    this.preparing = setTimeout(work, 50);
  }

  /** Keys count by their place, so that they work on any layout.
   * @private @param {KeyboardEvent} event */
  press(event) {
    const { code, key, target } = event;
    const busy = target instanceof Element && target.closest("dialog, select");
    if (busy || event.ctrlKey || event.metaKey || event.altKey) return;
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(code);
    if (key === "Enter" && target instanceof HTMLButtonElement) return;
    if (event.repeat && (digit || key === "Enter" || key === "Backspace")) event.preventDefault();
    else if (digit) this.screen.cycle?.((Number(digit[1]) + 9) % 10);
    else if (key === "Enter") this.screen.next?.();
    else if (key === "Backspace") this.back();
    else if (key === "/" && this.visit.steps.length) openSearch(this);
    else return;
    event.preventDefault();
  }
}
