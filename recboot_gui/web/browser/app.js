// Which screen shows, and what follows each change to the visit.

import { contents } from "./contents.js";
import { button, el, set, topSheet } from "./dom.js";
import { BackButton } from "./history.js";
import { listenToKeys } from "./keys.js";
import { Notices } from "./notices.js";
import { attributeScreen, topicScreen, welcomeScreen } from "./opening.js";
import { pageScreen } from "./questions.js";
import { endScreen, resultScreen } from "./results.js";
import { report } from "./sharing.js";
import { shelfScreen } from "./shelf.js";
import { Steps } from "./steps.js";
import { restore, store } from "./storage.js";
import { ignoreDoubleTaps } from "./taps.js";
import { Visit } from "./visit.js";
import { quoting, say, speak, titleOf } from "./words.js";

/**
 * @typedef {object} Screen
 * @property {HTMLElement} node
 * @property {() => void} [update] Show what has changed, and leave the focus where it is.
 * @property {() => void} [next]
 * @property {() => void} [search]
 * @property {(place: number) => void} [cycle]
 *
 * @typedef {object} State
 * @property {string} language
 * @property {string} look "light", "dark", or empty to follow the device.
 * @property {string} stage A key of `STAGES`. It is a name, since a new export may have others.
 */

const TITLES_ANNOUNCED = 3;
const deviceIsDark = matchMedia("(prefers-color-scheme: dark)");

/** The stages in order. Each gives the maker of the screen that it shows.
 * @type {Map<string, (visit: Visit) => (app: App) => Screen>} */
const STAGES = new Map([["welcome", () => welcomeScreen]]);
if (contents.askTopics) STAGES.set("topics", () => topicScreen);
for (const attribute of contents.attributes) {
  const screen = (/** @type {App} */ app) => attributeScreen(app, attribute);
  STAGES.set(`attribute ${attribute.name}`, () => screen);
}
STAGES.set("interview", (visit) => {
  if (!visit.finished || visit.waiting) return pageScreen;
  return visit.blind ? shelfScreen : resultScreen;
});
STAGES.set("end", () => endScreen);

/** What the server calls each screen. All the others ask for an attribute. */
const SCREEN_NAMES = new Map([
  [topicScreen, "topics"],
  [pageScreen, "page"],
  [shelfScreen, "blind test"],
  [resultScreen, "list"],
  [endScreen, "done"],
]);

export class App {
  /** @param {Source} source */
  constructor(source) {
    const { state, saved } = restore();
    this.source = source;
    /** @type {State} */
    this.state = { language: contents.language, look: "", stage: "welcome", ...state };
    if (!STAGES.has(this.state.stage) || !saved) this.state.stage = "welcome";
    if (!(this.state.language in contents.languages)) this.state.language = contents.language;
    this.visit = new Visit(source, () => this.refresh(), saved);
    /** @type {Screen} */
    this.screen = { node: document.querySelector("main") ?? el("main") };
    /** @private @type {((app: App) => Screen) | undefined} What made the screen. */
    this.maker = undefined;
    /** @private Where the visitor was, and the top of their list, when last announced. */
    this.announced = { position: "", top: "" };
    this.steps = new Steps();
    this.notices = new Notices();
    this.backButton = new BackButton(
      () => this.state.stage !== "welcome",
      () => this.back(),
    );
    ignoreDoubleTaps();
    listenToKeys(this);
    addEventListener("online", () => this.visit.settle());
    deviceIsDark.addEventListener("change", () => this.refresh(true));
    this.refresh();
  }

  /** @param {Item} item @param {Mark | null} mark @returns {boolean} Whether it was taken. */
  mark(item, mark) {
    this.visit.items.set(item.id, item); // No reply has described a title found by search yet.
    const taken = this.visit.mark(item.id, mark);
    if (!taken) this.notices.show([say("There is no room for more answers.")]);
    return taken;
  }

  /** @param {Item} item */
  hide(item) {
    this.visit.hide(item.id);
    const words = quoting("Hid {title}.", { title: titleOf(item) });
    this.notices.show(words, () => this.visit.unhide(item.id));
  }

  /** Go to the next stage, or with -1 to the one before. */
  advance(steps = 1) {
    const names = [...STAGES.keys()];
    this.state.stage = names[names.indexOf(this.state.stage) + steps] ?? this.state.stage;
    this.refresh();
  }

  /** Close a sheet, or else return to the screen before. */
  back() {
    const open = topSheet();
    if (open) open.close();
    else if (this.state.stage === "interview" && this.visit.canGoBack) this.visit.back();
    else this.advance(-1);
  }

  startOver() {
    const [{ stage }, { saved }] = [this.state, this.visit];
    this.replaceVisit("welcome");
    this.notices.show([say("Started over.")], () => this.replaceVisit(stage, saved));
  }

  /** The buttons for the other language and the other look. */
  tools() {
    const codes = Object.keys(contents.languages);
    const language = codes[(codes.indexOf(this.state.language) + 1) % codes.length];
    /** @param {Partial<State>} changes @param {number} place */
    const switching = (changes, place) => () => {
      Object.assign(this.state, changes);
      this.refresh(true);
      this.screen.node.querySelector(".tools")?.querySelectorAll("button")[place].focus();
    };
    const words = button(contents.languages[language].name, "globe", switching({ language }, 0));
    const look = this.dark
      ? button(say("Light"), "sun", switching({ look: "light" }, 1), "mute")
      : button(say("Dark"), "moon", switching({ look: "dark" }, 1), "mute");
    return el("div", "tools", set(words, { lang: language.replace("_", "-") }), look);
  }

  /** @private */
  get dark() {
    return this.state.look ? this.state.look === "dark" : deviceIsDark.matches;
  }

  /** @private @param {string} stage @param {import("./visit.js").Saved} [saved] */
  replaceVisit(stage, saved) {
    this.visit.close();
    this.visit = new Visit(this.source, () => this.refresh(), saved);
    this.state.stage = stage;
    this.refresh(true);
  }

  /** @private @param {boolean} anew Whether to make the screen again even if it is the same one. */
  refresh(anew = false) {
    const { visit, state } = this;
    const maker = STAGES.get(state.stage)?.(visit) ?? welcomeScreen;
    const { node } = this.screen;
    if (anew || maker !== this.maker) {
      speak(state.language);
      document.documentElement.classList.toggle("dark", this.dark);
      [this.maker, this.screen] = [maker, maker(this)];
      node.replaceWith(this.screen.node);
    }
    this.screen.update?.();
    set(this.screen.node, { "aria-busy": !visit.settled });
    this.notices.showFailure(visit.failure);
    this.announce();
    this.backButton.arm();
    store(state, visit.saved);
    const done = state.stage === "end";
    if (!visit.settled) return;
    report(visit, { finished: done || maker === resultScreen, done });
    if (contents.visits && maker !== welcomeScreen) {
      this.steps.record(visit, SCREEN_NAMES.get(maker) ?? "attribute");
    }
  }

  /** Begin a new screen at its heading, and on the same screen say how the list has changed.
   * @private */
  announce() {
    const { visit, state, announced } = this;
    const interviewing = state.stage === "interview";
    if (interviewing && visit.waiting) return;
    const position = interviewing
      ? `${visit.turned} ${visit.finished} ${visit.blind}`
      : state.stage;
    const titles = visit.entries.slice(0, TITLES_ANNOUNCED).map(titleOf);
    const top = visit.settled ? titles.join(say(", ")) : "";
    const moved = position !== announced.position;
    this.announced = { position, top: moved ? top : top || announced.top };
    // Taking the focus on loading would scroll an embedding site to the frame.
    if (moved && announced.position) {
      const heading = this.screen.node.querySelector("h1");
      this.notices.dismiss();
      scrollTo(0, 0);
      if (heading === document.activeElement) this.notices.speak(heading?.textContent ?? "");
      else heading?.focus({ preventScroll: true });
    } else if (interviewing && top && announced.top && top !== announced.top) {
      this.notices.speak(`${say("For you")}: ${top}`);
    }
  }
}
