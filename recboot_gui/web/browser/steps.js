// Tells the server of each step of a visit, in order. The visitor never waits for this.

import { contents } from "./contents.js";
import { retryMilliseconds, sendStep } from "./remote.js";
import { restoreSteps, storeSteps } from "./storage.js";

/**
 * @typedef {object} Progress It outlasts a reload.
 * @property {number} number Of the next step. It rises through all the visits in this tab.
 * @property {{visit: string, screen: string, text: string, time: number}} last
 * @property {string[]} unsent Bodies of `POST /visit`, the oldest first.
 */

export class Steps {
  constructor() {
    const last = { visit: "", screen: "", text: "", time: 0 };
    /** @private @type {Progress} */
    this.progress = restoreSteps({ number: 0, last, unsent: [""] }) ?? {
      number: 0,
      last,
      unsent: [],
    };
    /** @private */
    this.sending = false;
    if (contents.visits) this.send();
  }

  /** Take a settled visit as a step, unless nothing has changed since the last.
   * @param {import("./visit.js").Visit} visit @param {string} screen */
  record(visit, screen) {
    const { progress } = this;
    const [{ last }, { id, picked }] = [progress, visit.saved];
    const listInView = screen !== "topics" && screen !== "attribute";
    const step = {
      visit: id,
      said: visit.said,
      screen,
      page_number: screen === "page" ? visit.turned + 1 : 0,
      listed: listInView ? visit.entries.map((pick) => pick.id) : [],
    };
    const [text, time] = [JSON.stringify(step), Date.now()];
    if (text === last.text) return;
    const goesOn = id === last.visit;
    const seconds = goesOn ? Math.max(0, time - last.time) / 1000 : 0;
    const endsTest = goesOn && last.screen === "blind test" && screen === "list";
    const body = { ...step, number: progress.number++, seconds, picked: endsTest ? picked : null };
    progress.unsent.push(JSON.stringify(body));
    progress.last = { visit: id, screen, text, time };
    storeSteps(progress);
    this.send();
  }

  /** @private */
  async send() {
    if (this.sending) return;
    this.sending = true;
    const { unsent } = this.progress;
    for (let failures = 0; unsent.length; ) {
      if (await sendStep(unsent[0])) {
        unsent.shift();
        storeSteps(this.progress);
        failures = 0;
      } else await new Promise((resume) => setTimeout(resume, retryMilliseconds(failures++)));
    }
    this.sending = false;
  }
}
