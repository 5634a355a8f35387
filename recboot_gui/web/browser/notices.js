// What the page says beside its screens: notices, a lost connection, and words for screen readers.

import { button, el, refill, set } from "./dom.js";
import { say } from "./words.js";

const NOTICE_MILLISECONDS = 3500;
const UNDO_MILLISECONDS = 12_000;
const SPOKEN_KEPT = 4;

export function connectionLost() {
  return say("No connection. Your answers are kept, and we are trying again.");
}

export class Notices {
  constructor() {
    this.spoken = set(el("div", "unseen"), { role: "log" });
    this.notice = set(el("div", "notice"), { role: "status" });
    this.failure = set(el("p", "failure"), { role: "alert" });
    this.timer = 0;
    /** @type {(() => void) | undefined} Takes back what the notice tells of. */
    this.undo = undefined;
    document.body.append(this.notice, this.failure, this.spoken);
  }

  /** For screen readers alone. Words are added, so that they do not cut off those before.
   * @param {string} words */
  speak(words) {
    this.spoken.append(el("p", "", words));
    if (this.spoken.children.length > SPOKEN_KEPT) this.spoken.firstChild?.remove();
  }

  /** @param {(Node | string)[]} words @param {() => void} [undo] */
  show(words, undo) {
    this.dismiss();
    this.notice.append(el("p", "", ...words));
    if (undo) {
      this.undo = () => {
        this.dismiss();
        undo();
      };
      this.notice.append(button(say("Undo"), "undo", this.undo));
    }
    this.timer = setTimeout(() => this.dismiss(), undo ? UNDO_MILLISECONDS : NOTICE_MILLISECONDS);
  }

  dismiss() {
    clearTimeout(this.timer);
    if (this.notice.contains(document.activeElement)) {
      document.querySelector("h1")?.focus({ preventScroll: true });
    }
    this.notice.replaceChildren();
    this.undo = undefined;
  }

  /** @param {import("./visit.js").Visit["failure"]} failure */
  showFailure(failure) {
    if (!failure) refill(this.failure, []);
    else if (failure.lost) refill(this.failure, [connectionLost()]);
    else refill(this.failure, [say("Something went wrong: {detail}", { detail: failure.detail })]);
  }
}
