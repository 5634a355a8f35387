// The page method in a browser. It follows predictor.py, and `OwnPages` in choosing.py.

import { addTo } from "./algebra.js";
import { draftPage } from "./choosing.js";
import { Likelihood, Posterior, summed } from "./posterior.js";

/** @param {Tables} tables @param {World} world @returns {Predictor} */
export function method(tables, { series, askable, topics: catalogueTopics }) {
  const { items, settings, rules } = tables;
  const likelihood = new Likelihood(tables);
  const count = items.raters.length;
  const topicChoices = new Map(tables.topic_choices.map((choice) => [choice.name, choice]));
  /** @param {string} topic */
  const membersOf = (topic) => catalogueTopics.get(topic)?.items ?? [];

  /** @param {string[]} topics @param {[string, string][]} attributes */
  function logLikelihoodsOf(topics, attributes) {
    const told = attributes.map(([name, value]) =>
      tables.asked_attributes
        .find((own) => own.name === name)
        ?.values.find((own) => own.name === value),
    );
    const sum = new Float64Array(likelihood.count);
    for (const choice of [...topics.map((topic) => topicChoices.get(topic)), ...told]) {
      if (choice) addTo(sum, 1, choice.log_likelihoods);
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
      const lift = topicChoices.get(topic)?.lift ?? 1;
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
    return likelihood.terms(item, answers.get(item) ?? 2, ratings.get(item));
  }

  /** @param {Evidence} evidence */
  function posteriorOf(evidence) {
    const inOrder = [...evidence.answers.keys()].sort((first, second) => first - second);
    const terms = inOrder.map((item) => termsOf(evidence, item));
    const opening = logLikelihoodsOf(evidence.topics, evidence.attributes);
    return new Posterior(likelihood, summed(likelihood.nothing(), 1, terms), opening);
  }

  /** @param {Evidence} evidence @returns {Predictions} */
  function predict(evidence) {
    const { answers, topics, attributes } = evidence;
    const [person, lifts] = [posteriorOf(evidence), liftsOf(topics)];

    /** Topics count in full until dislikes, or likes outside them, show a wider taste.
     * @param {Posterior} who @param {Cause | null} unsaid
     * @param {number} distinctiveness @param {number[]} [some] */
    function scoresOf(who, unsaid, distinctiveness, some) {
      const scores = who.ranking(distinctiveness, some);
      const chosen = topics.filter((topic) => topic !== unsaid);
      if (!chosen.length) return scores;
      let borneOut = 1;
      for (const [item, answer] of answers) {
        if (item === unsaid || !termsOf(evidence, item).known) continue;
        const inside = chosen.filter((topic) => membersOf(topic).includes(item));
        borneOut += (rules.TOPIC_CREDIT[answer] * inside.length) / chosen.length;
      }
      const power = (borneOut / (1 + who.statistics.known)) ** 2;
      const own = chosen.length === topics.length ? lifts : liftsOf(chosen);
      for (let place = 0; place < scores.length; place++) {
        const lift = own[some ? some[place] : place];
        if (lift !== 1) scores[place] *= lift ** power;
      }
      return scores;
    }

    return {
      ranking: (distinctiveness) => scoresOf(person, null, distinctiveness),
      without(cause, some, distinctiveness) {
        const terms = typeof cause === "number" ? [termsOf(evidence, cause)] : [];
        const others = topics.filter((topic) => topic !== cause);
        const statistics = summed(person.statistics, -1, terms);
        const who = new Posterior(likelihood, statistics, logLikelihoodsOf(others, attributes));
        return scoresOf(who, cause, distinctiveness, some);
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
      const popularity = lifts.map((lift, item) => lift * items.raters[item]);
      const allowed = [...popularity.keys()].filter((item) => askable[item]);
      const best = allowed
        .sort((first, second) => popularity[second] - popularity[first])
        .slice(0, size);
      best.sort((first, second) => first - second);
      pools.set(key, {
        items: best,
        lifts: best.map((item) => lifts[item] ** rules.TOPIC_STEERING),
      });
    }
    return pools.get(key);
  }

  return {
    predict,
    page(evidence, room) {
      const asked = [...evidence.answers.keys()];
      const pool = poolOf(evidence.topics, asked.length);
      return draftPage(
        posteriorOf(evidence),
        pool,
        series,
        asked,
        Math.min(room, settings.page_size),
      );
    },
  };
}
