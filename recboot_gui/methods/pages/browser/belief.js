// The page method in a browser. It follows belief.py, and `OwnPages` in choosing.py.

import { addTo } from "./algebra.js";
import { draftPage } from "./choosing.js";
import { Population, Posterior, summed } from "./posterior.js";

/** @param {Tables} tables @param {World} world @returns {Predictor} */
export function method(tables, { series, askable, topics: catalogueTopics }) {
  const { items, settings, rules } = tables;
  const population = new Population(tables);
  const count = items.raters.length;
  const topicClues = new Map(tables.topic_clues.map((clue) => [clue.name, clue]));
  /** @param {string} topic */
  const membersOf = (topic) => catalogueTopics.get(topic)?.items ?? [];

  /** @param {string[]} topics @param {[string, string][]} attributes */
  function cluesOf(topics, attributes) {
    const told = attributes.map(([name, value]) =>
      tables.asked_attributes
        .find((own) => own.name === name)
        ?.values.find((own) => own.name === value),
    );
    const sum = new Float64Array(population.count);
    for (const clue of [...topics.map((topic) => topicClues.get(topic)), ...told]) {
      if (clue) addTo(sum, 1, clue.weights);
    }
    return sum;
  }

  /** The factor on each score. Genres are alternatives, and so are decades.
   * @param {string[]} topics */
  function liftsOf(topics) {
    const [byGenre, byDecade] = [0, 1].map(() => new Float64Array(count).fill(1));
    const matches = new Uint16Array(count);
    for (const topic of topics) {
      const best = catalogueTopics.get(topic)?.decade ? byDecade : byGenre;
      const lift = topicClues.get(topic)?.lift ?? 1;
      for (const item of membersOf(topic)) {
        if (item >= count) break;
        best[item] = Math.max(best[item], lift);
        matches[item] += 1;
      }
    }
    for (let item = 0; item < count; item++) {
      byGenre[item] *= byDecade[item];
      if (matches[item] < 2) continue;
      byGenre[item] *= rules.FURTHER_MATCH ** Math.min(matches[item] - 1, rules.MOST_FURTHER);
    }
    return byGenre;
  }

  /** @param {Evidence} evidence @param {number} item */
  function termsOf({ answers, ratings }, item) {
    return population.terms(item, answers.get(item) ?? 2, ratings.get(item));
  }

  /** @param {Evidence} evidence */
  function believed(evidence) {
    const inOrder = [...evidence.answers.keys()].sort((first, second) => first - second);
    const terms = inOrder.map((item) => termsOf(evidence, item));
    const clues = cluesOf(evidence.topics, evidence.attributes);
    return new Posterior(population, summed(population.nothing(), 1, terms), clues);
  }

  /** @param {Evidence} evidence @returns {Forecast} */
  function forecast(evidence) {
    const { answers, topics, attributes } = evidence;
    const [person, lifts] = [believed(evidence), liftsOf(topics)];

    /** Topics count in full until dislikes, or likes outside them, show a wider taste.
     * @param {Posterior} who @param {Cause | null} unsaid
     * @param {number} far @param {number[]} [some] */
    function scoresOf(who, unsaid, far, some) {
      const scores = who.ranking(far, some);
      const chosen = topics.filter((topic) => topic !== unsaid);
      if (!chosen.length) return scores;
      let borneOut = rules.TOPIC_PATIENCE;
      for (const [item, answer] of answers) {
        if (item === unsaid || !termsOf(evidence, item).known) continue;
        const inside = chosen.filter((topic) => membersOf(topic).includes(item));
        borneOut += (rules.TOPIC_CREDIT[answer] * inside.length) / chosen.length;
      }
      const power = (borneOut / (rules.TOPIC_PATIENCE + who.tally.known)) ** 2;
      const own = chosen.length === topics.length ? lifts : liftsOf(chosen);
      for (let place = 0; place < scores.length; place++) {
        const lift = own[some ? some[place] : place];
        if (lift !== 1) scores[place] *= lift ** power;
      }
      return scores;
    }

    return {
      ranking: (far) => scoresOf(person, null, far),
      without(cause, some, far) {
        const terms = typeof cause === "number" ? [termsOf(evidence, cause)] : [];
        const others = topics.filter((topic) => topic !== cause);
        const tally = summed(person.tally, -1, terms);
        const who = new Posterior(population, tally, cluesOf(others, attributes));
        return scoresOf(who, cause, far, some);
      },
    };
  }

  const pools = new Map();

  /** The best known items, and more of them in a long interview.
   * @param {string[]} topics @param {number} asked @returns {import("./choosing.js").Pool} */
  function poolOf(topics, asked) {
    let size = settings.pool_size;
    while (size < 2 * (asked + settings.page_size)) size *= 2;
    const key = JSON.stringify([size, topics]);
    if (!pools.has(key)) {
      const lifts = liftsOf(topics);
      const fame = lifts.map((lift, item) => lift * items.raters[item]);
      const allowed = [...fame.keys()].filter((item) => askable[item]);
      const best = allowed.sort((first, second) => fame[second] - fame[first]).slice(0, size);
      best.sort((first, second) => first - second);
      pools.set(key, { items: best, lifts: best.map((item) => lifts[item] ** rules.STEERING) });
    }
    return pools.get(key);
  }

  return {
    forecast,
    page(evidence, room) {
      const asked = [...evidence.answers.keys()];
      const pool = poolOf(evidence.topics, asked.length);
      return draftPage(believed(evidence), pool, series, asked, Math.min(room, settings.page_size));
    },
  };
}
