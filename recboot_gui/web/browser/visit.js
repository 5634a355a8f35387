// One visitor: the page on screen, their list, and the way back. It follows kiosk/visit.py.

import { contents, LIKE, rules, topics, unpacked } from "./contents.js";
import { budget, choosingPage, evidenceOf, merged, told, withPage } from "./conversation.js";
import { picksFor } from "./listing.js";
import { bestQuestions } from "./ranking.js";
import { pathOf } from "./tree.js";

/**
 * @typedef {object} Step
 * @property {import("./conversation.js").Conversation} conversation It has heard the pages turned.
 * @property {number} limit The results come after this many questions at the latest.
 * @property {number} turned
 * @property {number[]} page
 * @property {Marks} pending Marked since, on the page or off it.
 * @property {number[]} hidden
 *
 * @typedef {{steps: Step[], only: string, distinctiveness: number}} Saved
 * @typedef {import("./listing.js").Pick & {arrived: boolean, rise: number}} Entry
 * @typedef {(tables: any, world: World) => Predictor} Method
 */

/** @param {Method} method */
export function predictorOf(method) {
  const { series, askable } = contents;
  return method(unpacked(contents.tables), { series, askable, topics, bestQuestions });
}

/** A page of fourteen shows as seven and seven, not twelve and two.
 * @param {number} count @param {number} most */
function shareOf(count, most) {
  return Math.ceil(count / Math.max(1, Math.ceil(count / most)));
}

const CARDS = shareOf(contents.pageSize, rules.MOST_CARDS);

/** @param {string[]} chosen @param {[string, string][]} attributes @param {string[]} avoided
 * @returns {import("./conversation.js").Conversation} */
function newTalk(chosen, attributes, avoided) {
  return {
    topics: chosen,
    avoided,
    attributes,
    said: [],
    shown: 0,
    unasked: 0,
    extra: 0,
    page: [],
    begun: false,
  };
}

/** A tap chooses a topic, a second turns it down, and a third clears it.
 * @param {{topics: string[], avoided: string[]}} marked @param {string} topic */
export function cycleTopic({ topics: chosen, avoided }, topic) {
  /** @param {string[]} names */
  const without = (names) => names.filter((other) => other !== topic);
  if (chosen.includes(topic)) return { topics: without(chosen), avoided: [...avoided, topic] };
  if (avoided.includes(topic)) return { topics: chosen, avoided: without(avoided) };
  return { topics: [...chosen, topic], avoided };
}

export class Visit {
  /** @param {Predictor} predictor @param {Saved} [saved] */
  constructor(predictor, saved) {
    this.predictor = predictor;
    /** The last one is now; there are none before `begin`. */
    this.steps = saved?.steps ?? [];
    /** The topic that the list keeps to, if any. */
    this.only = saved?.only ?? "";
    this.distinctiveness = saved?.distinctiveness ?? contents.distinctiveness;
    /** @type {Entry[]} */
    this.entries = [];
    if (this.steps.length) this.rank(false);
  }

  /** @returns {Saved} */
  toJSON() {
    return { steps: this.steps, only: this.only, distinctiveness: this.distinctiveness };
  }

  get now() {
    return this.steps[this.steps.length - 1];
  }

  get marks() {
    return new Map([...this.now.conversation.said, ...this.now.pending]);
  }

  get evidence() {
    return evidenceOf(this.now.conversation, this.now.pending);
  }

  /** The topics that were chosen. */
  get topics() {
    return this.now.conversation.topics;
  }

  /** The topics that were turned down. */
  get avoided() {
    return this.now.conversation.avoided;
  }

  /** The names of the branches taken so far, in English, as the tree is drawn. */
  get path() {
    return pathOf(this.evidence);
  }

  /** Whether a title or a topic has been marked. "Haven't seen" is not a mark. */
  get hasTaste() {
    return [...this.marks.values()].some(Boolean) || this.topics.length + this.avoided.length > 0;
  }

  /** How many recommendations would be missing without the answers. What the slider, the filter or
   * hiding a title brought in does not count. */
  get broughtIn() {
    const { only, distinctiveness } = this;
    const wanted = { distinctiveness, hidden: this.now.hidden, only };
    const picks = picksFor(evidenceOf(newTalk([], [], []), []), this.predictor, wanted);
    return this.entries.filter(({ item }) => !picks.some((pick) => pick.item === item)).length;
  }

  get pageCount() {
    const { conversation, limit, turned, page } = this.now;
    const later = Math.max(
      0,
      Math.min(budget(conversation), limit) - conversation.shown - page.length,
    );
    return page.length ? turned + 1 + Math.ceil(later / CARDS) : turned;
  }

  get canAskMore() {
    const { series } = contents;
    const { answers } = this.evidence;
    // A series goes on only after a like.
    const unliked = [...answers].filter(([item, answer]) => answer !== LIKE && series[item] >= 0);
    const ended = new Set(unliked.map(([item]) => series[item]));
    return contents.askable.some(
      (may, item) => may && !answers.has(item) && !ended.has(series[item]),
    );
  }

  /** @param {string[]} chosen @param {[string, string][]} attributes @param {string[]} avoided */
  begin(chosen, attributes, avoided = []) {
    const conversation = newTalk(chosen, attributes, avoided);
    const limit = contents.mostQuestions;
    this.steps = [
      this.opened({ conversation, limit, turned: 0, page: [], pending: [], hidden: [] }),
    ];
    this.only = "";
    this.rank(false);
  }

  /** Mark any rated item, or take its mark away. The page stays as it is.
   * @param {number} item @param {Mark | null} mark */
  mark(item, mark) {
    const pending = new Map(this.now.pending).set(item, mark);
    if (mark === (new Map(this.now.conversation.said).get(item) ?? null)) pending.delete(item);
    this.amend({ pending: [...pending] });
  }

  /** @param {number} item */
  hide(item) {
    this.amend({ hidden: [...this.now.hidden, item] });
  }

  turnPage() {
    const { page, pending, turned } = this.now;
    /** @type {Marks} The page comes first, so that its answers count as asked for. */
    const unmarked = page.map((item) => [item, null]);
    const conversation = told(
      this.now.conversation,
      merged([...unmarked, ...pending]),
      this.predictor,
    );
    this.advance(this.opened({ ...this.now, conversation, pending: [], turned: turned + 1 }));
  }

  /** Work toward the page that would follow now, so that turning to it takes no time.
   * @param {string[]} chosen @param {[string, string][]} attributes What `begin` would be given.
   * @param {string[]} avoided */
  *ahead(chosen, attributes, avoided = []) {
    let conversation = newTalk(chosen, attributes, avoided);
    if (this.steps.length) {
      const { marks } = this;
      /** @type {Marks} */
      const answers = this.now.page.map((item) => [item, marks.get(item) ?? null]);
      conversation = told(this.now.conversation, answers, this.predictor);
    }
    yield* choosingPage(conversation, this.predictor);
  }

  finish() {
    this.advance({ ...this.now, page: [] });
  }

  askMore() {
    let conversation = withPage(
      told(this.now.conversation, this.now.pending, this.predictor),
      this.predictor,
    );
    const limit = conversation.shown + Math.max(rules.FEWEST_MORE_QUESTIONS, CARDS);
    conversation = {
      ...conversation,
      extra: conversation.extra + Math.max(0, limit - budget(conversation)),
    };
    this.advance(this.opened({ ...this.now, conversation, pending: [], limit }));
  }

  /** Return to the page before, with its marks as they were. */
  back() {
    this.steps.pop();
    if (this.steps.length) this.rank();
  }

  /** @param {number} distinctiveness @param {string} only */
  tune(distinctiveness, only) {
    this.distinctiveness = distinctiveness;
    this.only = only;
    this.rank(false);
  }

  /** @private @param {Partial<Step>} changes */
  amend(changes) {
    this.steps[this.steps.length - 1] = { ...this.now, ...changes };
    this.rank();
  }

  /** @private @param {Step} step */
  advance(step) {
    this.steps.push(step);
    this.rank();
  }

  /** @private @param {Step} step @returns {Step} */
  opened(step) {
    const conversation = withPage(step.conversation, this.predictor);
    const page = conversation.page.slice(0, Math.max(0, step.limit - conversation.shown));
    return { ...step, conversation, page: page.slice(0, shareOf(page.length, CARDS)) };
  }

  /** @private */
  rank(moves = true) {
    const { evidence, only, distinctiveness } = this;
    const { hidden } = this.now;
    const picks = picksFor(evidence, this.predictor, { distinctiveness, hidden, only });
    const before = (moves ? this.entries : picks).map(({ item }) => item);
    this.entries = picks.map((pick, place) => {
      const was = before.indexOf(pick.item);
      return { ...pick, arrived: was < 0, rise: was < 0 ? 0 : was - place };
    });
  }
}
