// The page method in a browser. It follows predictor.py, and `OwnPages` in choosing.py.

import { addTo } from "./algebra.js";
import { draftPage } from "./choosing.js";
import { Devotion } from "./devotion.js";
import { Likelihood, Posterior, summed } from "./posterior.js";

/** @param {Tables} tables @param {World} world @returns {Predictor} */
export function method(tables, world) {
  const { series, askable } = world;
  const { items, settings, rules } = tables;
  const likelihood = new Likelihood(tables);
  const count = items.raters.length;
  const topicChoices = new Map(tables.topic_choices.map((choice) => [choice.name, choice]));

  /** By cluster, the log-likelihood of what was said on the opening screen.
   * @param {Evidence} evidence */
  function openingOf({ topics, avoided, attributes }) {
    const told = attributes.map(([name, value]) =>
      tables.asked_attributes
        .find((own) => own.name === name)
        ?.values.find((own) => own.name === value),
    );
    const rows = [
      ...topics.map((topic) => topicChoices.get(topic)?.log_likelihoods),
      ...told.map((choice) => choice?.log_likelihoods),
      ...avoided.map((topic) => topicChoices.get(topic)?.avoided),
    ];
    const sum = new Float64Array(likelihood.count);
    for (const row of rows) if (row) addTo(sum, 1, row);
    return sum;
  }

  /** How many chosen topics each item is in, and could be in. It has only one decade.
   * @param {Evidence} evidence */
  function chosenIn({ topics }) {
    const chosen = topics.flatMap((topic) => world.topics.get(topic) ?? []);
    const matches = new Uint16Array(count);
    for (const topic of chosen) for (const item of topic.items) if (item < count) matches[item]++;
    const genres = chosen.filter(({ decade }) => !decade).length;
    return { matches, facets: genres + Number(genres < chosen.length) };
  }

  /** @param {Evidence} evidence @param {number} item */
  function termsOf({ answers, ratings }, item) {
    return likelihood.terms(item, answers.get(item) ?? 2, ratings.get(item));
  }

  /** @param {Evidence} evidence */
  function posteriorOf(evidence) {
    const inOrder = [...evidence.answers.keys()].sort((first, second) => first - second);
    const terms = inOrder.map((item) => termsOf(evidence, item));
    const likes = inOrder.filter((item) => evidence.answers.get(item) === 0);
    const statistics = summed(likelihood.nothing(), 1, terms);
    return new Posterior(likelihood, statistics, openingOf(evidence), likes);
  }

  /** @param {Evidence} evidence @returns {Predictions} */
  function predict(evidence) {
    const [person, chosen] = [posteriorOf(evidence), chosenIn(evidence)];

    /** @param {Posterior} who @param {Map<number, Answer>} answers */
    function topicLeans(who, answers) {
      const leaning = chosen.facets ? new Devotion(who, answers, chosen).leaning : 0;
      return (/** @type {number} */ item) => leaning * chosen.matches[item];
    }

    return {
      ranking: (distinctiveness) =>
        person.ranking(distinctiveness, topicLeans(person, evidence.answers)),
      without(like, some, distinctiveness) {
        const statistics = summed(person.statistics, -1, [termsOf(evidence, like)]);
        const likes = person.likes.filter((other) => other !== like);
        const who = new Posterior(likelihood, statistics, person.opening, likes);
        const answers = new Map(evidence.answers);
        answers.delete(like);
        return who.ranking(distinctiveness, topicLeans(who, answers), some);
      },
    };
  }

  /** Titles in all the chosen topics test for devotion. Once it is refuted, any will do.
   * @type {Predictor["slots"]} */
  function slots(evidence, beside, places) {
    const [person, chosen] = [posteriorOf(evidence), chosenIn(evidence)];
    const wanted = new Devotion(person, evidence.answers, chosen).isOpen ? chosen.facets : 1;
    const scores = person.ranking(0, () => 0);
    for (let item = 0; item < count; item++) {
      const matches = Math.min(chosen.matches[item], wanted);
      scores[item] = Math.log(scores[item]) + rules.SLOT_MATCH * matches;
    }
    return world.bestQuestions(scores, evidence, beside, places);
  }

  /** How many places of their own page such titles deserve.
   * @param {Posterior} person @param {Evidence} evidence @param {number} size */
  function slotCount(person, evidence, size) {
    const { chance, isOpen } = new Devotion(person, evidence.answers, chosenIn(evidence));
    const places = size * (chance > 0.5 ? rules.SLOT_SHARES[0] : isOpen ? rules.SLOT_SHARES[1] : 0);
    // NumPy rounds a half to the even number.
    return places % 1 === 0.5 ? 2 * Math.round(places / 2) : Math.round(places);
  }

  /** @type {number[] | undefined} */
  let bestKnown;

  /** The best-known items in item order, and more of them in a long interview.
   * @param {number} asked */
  function poolOf(asked) {
    let size = settings.pool_size;
    while (size < 2 * (asked + settings.page_size)) size *= 2;
    bestKnown ??= [...items.raters.keys()]
      .filter((item) => askable[item])
      .sort((first, second) => items.raters[second] - items.raters[first]);
    return bestKnown.slice(0, size).sort((first, second) => first - second);
  }

  return {
    neighbours: likelihood.neighbours,
    predict,
    slots,
    *page(evidence, room) {
      const { answers } = evidence;
      const [person, size] = [posteriorOf(evidence), Math.min(room, settings.page_size)];
      const places = slotCount(person, evidence, size);
      const page = yield* draftPage(person, poolOf(answers.size), series, answers, size - places);
      return places ? [...page, ...slots(evidence, page, places)] : page;
    },
  };
}
