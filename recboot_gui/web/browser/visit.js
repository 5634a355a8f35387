// One visitor's answers, and a position among the pages that they were given. It follows
// kiosk/visit.py, but pages and lists come from a source that may be slow or away.

import { contents } from "./contents.js";
import { fetchShelf, Refusal, retryMilliseconds } from "./remote.js";

/**
 * @typedef {object} Page A page that the model chose. A long one takes several screens.
 * @property {string[]} items
 * @property {string} basis The opening and the earlier pages' marks when it was chosen.
 *
 * @typedef {object} Saved All that a visitor has done. It is plain data, and is never changed.
 * @property {string} id
 * @property {string[]} topics
 * @property {string[]} avoided The topics that were turned down.
 * @property {Record<string, string>} attributes
 * @property {[string, Mark][]} marked
 * @property {string[]} passed The titles on the screens that were turned.
 * @property {string[]} hidden
 * @property {string[]} only The topics that the list keeps to.
 * @property {number} distinctiveness
 * @property {Page[]} pages
 * @property {string[]} replaced Answered on pages that were chosen anew.
 * @property {number} place The position among the pages,
 * @property {number} screen and within that one.
 * @property {boolean} arriving Whether the page at that place has yet to be checked or chosen.
 * @property {boolean} finished
 * @property {number} extra
 * @property {number} limit The results come after this many questions at the latest.
 * @property {boolean} blind Whether a blind test is still to be taken.
 * @property {string[]} picked From its shelf. A pick is not a mark.
 *
 * @typedef {Recommendation & {arrived: boolean, rise: number}} Entry
 */

/** @returns {Saved} */
function newVisit() {
  const random = crypto.getRandomValues(new Uint8Array(12));
  return {
    id: Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join(""),
    topics: [],
    avoided: [],
    attributes: {},
    marked: [],
    passed: [],
    hidden: [],
    only: [],
    distinctiveness: contents.distinctiveness,
    pages: [],
    replaced: [],
    place: 0,
    screen: 0,
    arriving: true,
    finished: false,
    extra: 0,
    limit: contents.mostQuestions,
    blind: Boolean(contents.visits?.blindTest),
    picked: [],
  };
}

/** @param {string[]} names @param {string} name */
function besides(names, name) {
  return names.filter((other) => other !== name);
}

/** An action changes `saved` at once, and the rest follows when the source has answered. The
 * listener is called after each of the two. */
export class Visit {
  /** @param {Source} source @param {() => void} listener @param {Saved} [saved] */
  constructor(source, listener, saved = newVisit()) {
    this.source = source;
    this.listener = listener;
    this.saved = saved;
    /** The latest reply and its request. They lag behind `saved` until the visit is `settled`.
     * @type {Reply | null} */
    this.reply = null;
    /** @type {Said | null} */
    this.said = null;
    /** The list. It is empty while the visit is `blind`, so that nothing can give it away.
     * @type {Entry[]} */
    this.entries = [];
    /** The blind test's titles for `said`, once they have come.
     * @type {Item[] | null} */
    this.shelf = null;
    /** Every item that a reply has described.
     * @type {Map<string, Item>} */
    this.items = new Map();
    /** Why there is no reply: a lost connection, which is tried again, or the server's refusal.
     * @type {{lost: boolean, detail: string} | null} */
    this.failure = null;
    /** @private @type {Set<string>} The ids that this model does not know. */
    this.gone = new Set();
    /** @private @type {Saved | null} What `reply` is for. */
    this.answered = null;
    /** @private @type {Promise<void> | null} */
    this.work = null;
    /** @private */
    this.moves = false;
    /** @private @type {() => void} */
    this.wake = () => {};
    this.settle();
  }

  get settled() {
    return this.answered === this.saved && !(this.blind && this.finished && !this.shelf);
  }

  get blind() {
    return this.saved.blind && Boolean(contents.visits?.blindTest);
  }

  /** Whether the next screen is not known yet. Until it is, only `back` moves the position. */
  get waiting() {
    return this.saved.arriving || !this.reply || this.ids.some((id) => !this.items.has(id));
  }

  get finished() {
    return this.saved.finished;
  }

  /** The titles on screen; none at the results, or while waiting. */
  get page() {
    return this.waiting ? [] : this.ids.flatMap((id) => this.items.get(id) ?? []);
  }

  /** How many screens come before the position. */
  get turned() {
    return this.screensBefore(this.saved.place) + this.saved.screen;
  }

  /** How many screens there will be, as far as can be told now. */
  get pageCount() {
    const { finished, limit, place } = this.saved;
    if (finished) return this.turned;
    const planned = Math.min(this.reply?.planned ?? 0, limit);
    const later = Math.max(0, planned - this.itemsBefore(place + 1).length);
    return this.screensBefore(place + 1) + Math.ceil(later / contents.screenSize);
  }

  /** Every answer that applies, by id. Null is a title left unmarked on a page that was turned. */
  get marks() {
    return new Map([...this.allMarks].filter(([id]) => !this.gone.has(id)));
  }

  /** Whether a title or a topic has been marked. "Haven't seen" is not a mark. */
  get hasTaste() {
    const { topics, avoided } = this.saved;
    const chosen = topics.length > 0 && !contents.topicsFilter;
    return [...this.marks.values()].some(Boolean) || chosen || avoided.length > 0;
  }

  get canGoBack() {
    return this.turned > 0 || this.finishedEarly;
  }

  get canAskMore() {
    const room = this.allMarks.size + this.moreQuestions <= contents.mostAnswers;
    return this.finishedEarly || (room && Boolean(this.reply?.can_ask_more));
  }

  /** Answer the opening questions, and go to the first page.
   * @param {Partial<Pick<Saved, "topics" | "avoided" | "attributes">>} opening */
  introduce(opening = {}) {
    const only = contents.topicsFilter ? (opening.topics ?? this.saved.topics) : [];
    this.update({ ...opening, only, place: 0, screen: 0, arriving: true, finished: false }, false);
  }

  /** Choose a topic, turn down one that is chosen, or clear one that is turned down.
   * @param {string} topic */
  cycleTopic(topic) {
    const [topics, avoided] = [
      besides(this.saved.topics, topic),
      besides(this.saved.avoided, topic),
    ];
    if (this.saved.topics.includes(topic)) avoided.push(topic);
    else if (!this.saved.avoided.includes(topic)) topics.push(topic);
    this.introduce({ topics, avoided });
  }

  /** @param {string} name @param {string} value */
  toggleAttribute(name, value) {
    const told = new Map(Object.entries(this.saved.attributes));
    const same = told.get(name) === value;
    told.delete(name);
    this.introduce({ attributes: Object.fromEntries(same ? told : told.set(name, value)) });
  }

  /** Mark any rated item, or take its mark away. The page stays as it is.
   * @param {string} id @param {Mark | null} mark
   * @returns {boolean} False if the visit holds as many answers as the server takes. */
  mark(id, mark) {
    const planned = new Set([...this.allMarks.keys(), ...this.itemsBefore(Infinity), id]);
    if (mark && planned.size > contents.mostAnswers) return false;
    const marked = new Map(this.saved.marked);
    if (mark) marked.set(id, mark);
    else marked.delete(id);
    this.update({ marked: [...marked] });
    return true;
  }

  /** @param {string} id */
  hide(id) {
    this.update({ hidden: [...besides(this.saved.hidden, id), id] });
  }

  /** @param {string} id */
  unhide(id) {
    this.update({ hidden: besides(this.saved.hidden, id) });
  }

  turnPage() {
    if (this.waiting || this.finished) return;
    const { place, screen } = this.saved;
    const passed = [...new Set([...this.saved.passed, ...this.ids])];
    if (screen + 1 < this.screens(place).length) this.update({ passed, screen: screen + 1 });
    else this.update({ passed, place: place + 1, screen: 0, arriving: true });
  }

  finish() {
    if (!this.waiting) this.update({ finished: true });
  }

  /** Pick a title from the blind test's shelf, or put it back.
   * @param {string} id */
  togglePick(id) {
    if (!this.settled) return;
    const { picked } = this.saved;
    this.amend({ picked: picked.includes(id) ? besides(picked, id) : [...picked, id] });
    this.listener();
  }

  endBlindTest() {
    if (!this.settled) return;
    this.revealList();
    this.listener();
  }

  /** Go on from the results: where the visitor stopped, or with a few more questions. */
  askMore() {
    if (!this.finished) return;
    const limit = this.itemsBefore(this.saved.place).length + this.moreQuestions;
    const extra = this.saved.extra + Math.max(0, limit - (this.reply?.planned ?? limit));
    const more = { limit, extra: Math.min(extra, contents.mostAnswers), arriving: true };
    this.update({ ...(this.finishedEarly ? {} : more), finished: false });
  }

  /** Return to the screen before. */
  back() {
    if (!this.canGoBack) return;
    let { place, screen } = this.saved;
    if (!this.finishedEarly) {
      while (!screen) screen = this.screens(--place).length;
      screen--;
    }
    this.update({ place, screen, arriving: false, finished: false });
  }

  /** @param {Partial<Pick<Saved, "distinctiveness" | "only">>} wishes */
  tune(wishes) {
    this.update(wishes, false);
  }

  /** Ask the source until the reply is for the latest state. After a lost connection, this tries
   * again at once. */
  settle() {
    this.wake();
    this.work ??= this.catchUp().finally(() => {
      this.work = null;
    });
    return this.work;
  }

  /** Stop asking and listening, when another visit takes this one's place. */
  close() {
    this.listener = () => {};
    [this.answered, this.shelf] = [this.saved, []];
  }

  /** @private */
  get ids() {
    const { finished, arriving, place, screen } = this.saved;
    return finished || arriving ? [] : (this.screens(place)[screen] ?? []);
  }

  /** @private @returns {Map<string, Mark | null>} */
  get allMarks() {
    /** @type {[string, null][]} */
    const passed = this.saved.passed.map((id) => [id, null]);
    return new Map([...passed, ...this.saved.marked]);
  }

  /** @private */
  get finishedEarly() {
    return this.finished && this.screens(this.saved.place).length > 0;
  }

  /** @private */
  get moreQuestions() {
    return Math.max(contents.fewestMoreQuestions, contents.screenSize);
  }

  /** A page of fourteen shows as seven and seven, not twelve and two.
   * @private @param {number} place */
  screens(place) {
    const ids = (this.saved.pages[place]?.items ?? []).filter((id) => !this.gone.has(id));
    const size = Math.ceil(ids.length / Math.ceil(ids.length / contents.screenSize)) || 1;
    const length = Math.ceil(ids.length / size);
    return Array.from({ length }, (_, at) => ids.slice(at * size, (at + 1) * size));
  }

  /** @private @param {number} place */
  screensBefore(place) {
    return this.saved.pages.slice(0, place).flatMap((_, at) => this.screens(at)).length;
  }

  /** @private @param {number} place */
  itemsBefore(place) {
    return this.saved.pages.slice(0, place).flatMap((page) => page.items);
  }

  /** @private @param {number} place */
  basis(place) {
    const { topics, avoided, attributes } = this.saved;
    const marked = new Map(this.saved.marked);
    const marks = this.itemsBefore(place).map((id) => [id, marked.get(id)]);
    const opening = [topics, avoided, Object.entries(attributes)].map((own) => [...own].sort());
    return JSON.stringify([opening, marks]);
  }

  /** @private @param {Partial<Saved>} changes @param {boolean} moves Whether ranks are compared. */
  update(changes, moves = true) {
    this.saved = { ...this.saved, ...changes };
    this.moves = moves;
    this.settle();
    this.listener();
  }

  /** Change what the latest reply does not depend on, so that it still holds.
   * @private @param {Partial<Saved>} changes */
  amend(changes) {
    this.saved = { ...this.saved, ...changes };
    this.answered = this.saved;
  }

  /** @private */
  revealList() {
    this.amend({ blind: false });
    const picks = this.reply?.recommendations ?? [];
    this.entries = picks.map((pick) => ({ ...pick, arrived: false, rise: 0 }));
  }

  /** @private @param {Map<string, Mark | null>} marks @param {string[]} asked @returns {Said} */
  request(marks, asked) {
    const { topics, avoided, attributes, extra, hidden, only, distinctiveness } = this.saved;
    const { ratings, version } = contents;
    const answers = [...marks].map(([item, mark]) => {
      /** @type {{rating: number} | {answer: Word}} */
      const given =
        mark === "loved" && ratings
          ? { rating: ratings.loved }
          : { answer: mark === "disliked" ? "dislike" : mark ? "like" : "unknown" };
      return { item, ...given, asked: asked.includes(item) };
    });
    const list = { exclude: hidden, only, distinctiveness };
    return { version, topics, avoid: avoided, attributes, answers, extra, ...list };
  }

  /** Choose a page as if it were reached for the first time: later answers have no say.
   * @private @param {number} place */
  requestForPage(place) {
    const earlier = this.itemsBefore(place);
    const marks = this.allMarks;
    for (const id of [...this.saved.replaced, ...this.itemsBefore(Infinity)]) {
      if (!earlier.includes(id)) marks.delete(id);
    }
    for (const id of earlier) if (!marks.has(id)) marks.set(id, null);
    return this.request(marks, earlier);
  }

  /** @private */
  async catchUp() {
    await Promise.resolve(); // Actions in one go share a request.
    for (let failures = 0; !this.settled; ) {
      const { saved } = this;
      try {
        if (saved.arriving) await this.arrive();
        else await (saved === this.answered ? this.fillShelf() : this.list());
        [this.failure, failures] = [null, 0];
      } catch (error) {
        const lost = contents.served && !(error instanceof Refusal);
        this.failure = { lost, detail: error instanceof Error ? error.message : "" };
        if (!lost && saved === this.saved) return this.listener();
      }
      this.listener();
      if (this.failure?.lost) await this.pause(failures++);
    }
    this.lookAhead();
  }

  /** @private @param {number} failures */
  pause(failures) {
    return new Promise((resume) => {
      this.wake = () => resume(null);
      setTimeout(resume, retryMilliseconds(failures));
    });
  }

  /** Keep the page at the position if nothing before it has changed, and else choose it anew.
   * @private */
  async arrive() {
    const { saved } = this;
    const { pages, place, limit } = saved;
    const basis = this.basis(place);
    if (pages[place]?.basis === basis) {
      const hasTitles = this.screens(place).length > 0;
      this.saved = { ...saved, arriving: !hasTitles, place: place + Number(!hasTitles) };
      return;
    }
    const said = this.requestForPage(place);
    const reply = await this.ask(said);
    if (saved !== this.saved) return;
    const earlier = this.itemsBefore(place).length;
    const room = Math.min(limit - earlier, contents.mostAnswers - this.allMarks.size);
    const items = reply.questions.slice(0, Math.max(0, room)).map(({ id }) => id);
    const stop = items.length ? place + 1 : pages.length;
    const { marks } = this;
    const old = pages.slice(place, stop).flatMap((page) => page.items);
    this.saved = {
      ...saved,
      pages: [
        ...pages.slice(0, place),
        ...(items.length ? [{ items, basis }] : []),
        ...pages.slice(stop),
      ],
      replaced: [...new Set([...saved.replaced, ...old.filter((id) => marks.has(id))])],
      arriving: false,
      finished: !items.length,
    };
    // Mostly the list is that of the same answers, which saves a second request.
    const whole = this.request(this.allMarks, this.itemsBefore(Infinity));
    if (
      JSON.stringify(whole) === JSON.stringify(said) &&
      reply.finished === this.finished &&
      !(this.blind && this.finished)
    ) {
      const page = this.ids;
      const questions = reply.questions.filter(({ id }) => page.includes(id));
      this.adopt({ ...whole, page }, { ...reply, questions });
    }
  }

  /** @private */
  async list() {
    const { saved, ids } = this;
    const said = { ...this.request(this.allMarks, this.itemsBefore(Infinity)), page: ids };
    const reply = await this.ask(said);
    if (saved !== this.saved) return;
    if (ids.some((id) => this.gone.has(id))) {
      // A new export lacks titles of this screen, so the page is laid out again.
      const screens = this.screens(saved.place).length;
      const screen = Math.max(0, Math.min(saved.screen, screens - 1));
      this.saved = { ...saved, screen, arriving: !screens };
    } else this.adopt(said, reply);
  }

  /** An empty shelf skips the blind test.
   * @private */
  async fillShelf() {
    const { saved } = this;
    const shelf = await fetchShelf(saved.id, this.said);
    if (saved !== this.saved) return;
    if (shelf.length) this.shelf = shelf;
    else this.revealList();
  }

  /** @private @param {Said} said */
  async ask(said) {
    // Before a blind test no list shows, and making one is most of the server's work.
    const unlisted = this.blind && said.page?.length !== 0;
    const reply = await this.source.step(unlisted ? { ...said, count: 0 } : said);
    for (const item of [...reply.questions, ...reply.answered, ...reply.recommendations]) {
      this.items.set(item.id, item);
    }
    const named = [...said.answers.map(({ item }) => item), ...(said.page ?? [])];
    for (const id of named) if (reply.ignored.includes(id)) this.gone.add(id);
    return reply;
  }

  /** @private @param {Said} said @param {Reply} reply */
  adopt(said, reply) {
    const before = (this.moves ? this.entries : reply.recommendations).map(({ id }) => id);
    this.entries = (this.blind ? [] : reply.recommendations).map((pick, place) => {
      const was = before.indexOf(pick.id);
      return { ...pick, arrived: was < 0, rise: was < 0 ? 0 : was - place };
    });
    [this.said, this.reply, this.answered, this.shelf] = [said, reply, this.saved, null];
  }

  /** Let the source use the time in which a visitor reads, for the page that would follow now.
   * @private */
  lookAhead() {
    if (!this.finished) this.source.prepare?.(this.requestForPage(this.saved.place + 1));
  }
}
