// Which titles to ask next. It follows choosing.py and information.py, for one person.

import { addTo, apply, blend, dot, vectorOf } from "./algebra.js";

/** @typedef {import("./posterior.js").Posterior} Posterior */

/** Each candidate's sum of products over a factor or an axis.
 * @param {Matrix} first @param {Matrix} second @param {number} count */
function columnProducts(first, second, count) {
  const sums = new Float64Array(count);
  first.forEach((row, at) => {
    const other = second[at];
    for (let place = 0; place < count; place++) sums[place] += row[place] * other[place];
  });
  return sums;
}

/**
 * @param {Posterior} person @param {number[]} pool The candidates, in item order.
 * @param {number[]} series @param {Map<number, Answer>} answers @param {number} size @returns {Generator<void, number[]>}
 */
export function* draftPage(person, pool, series, answers, size) {
  if (!size) return [];
  const { likelihood, weights } = person;
  const { clusters, settings, rules } = likelihood.tables;
  const count = pool.length;
  /** @type {Matrix} */
  const marks = [];
  for (const item of pool) {
    marks.push(likelihood.markChances(item));
    yield;
  }
  // A series goes on only after a like.
  const ended = new Set([...answers].flatMap(([item, answer]) => (answer ? series[item] : [])));
  let open = pool.map(
    (item) => !answers.has(item) && (series[item] < 0 || !ended.has(series[item])),
  );

  const covariances = [];
  for (const [axis, mean] of blend(weights, clusters.embedding).entries()) {
    const apart = vectorOf(
      weights.length,
      (at) => weights[at] * (clusters.embedding[at][axis] - mean),
    );
    covariances.push(apply(marks, apart));
    yield;
  }
  const chances = apply(marks, weights);
  let variances = chances.map((chance) => Math.max(chance * (1 - chance), rules.LEAST_VARIANCE));
  const factors = chances.map((chance) => chance ** (2 * settings.familiar));
  const taste = tasteGains(person, pool, marks);
  const growth = 1 + rules.RANKING_GROWTH * answers.size;
  const rankingWeight = taste ? settings.ranking_weight * growth : 1;

  /** @type {Matrix} */
  const explained = [];
  const page = [];
  while (open.includes(true)) {
    const ofTaste = taste?.gains();
    const gains = columnProducts(covariances, covariances, count).map((moved, at) => {
      const own = (rankingWeight * moved) / variances[at] + (ofTaste?.[at] ?? 0);
      return open[at] ? (own + rules.LEAST_GAIN) * factors[at] : -1;
    });
    const bar = gains.reduce((most, gain) => Math.max(most, gain)) * (1 - rules.TIE);
    const place = gains.findIndex((gain) => gain >= bar);
    if (page.push(pool[place]) === size) break;
    const taken = series[pool[place]];
    open = open.map((is, at) => is && at !== place && (taken < 0 || series[pool[at]] !== taken));

    const knowers = weights.map((weight, cluster) => weight * marks[place][cluster]);
    const together = addTo(apply(marks, knowers), -chances[place], chances);
    for (const earlier of explained) addTo(together, -earlier[place], earlier);
    const deviation = Math.sqrt(variances[place]);
    const shared = together.map((own) => own / deviation);
    explained.push(shared);
    for (const row of covariances) addTo(row, -row[place] / deviation, shared);
    variances = variances.map((own, at) => Math.max(own - shared[at] ** 2, rules.LEAST_VARIANCE));
    taste?.add(place);
    yield;
  }
  return page;
}

/** @param {Posterior} person @param {number[]} items @param {Matrix} marks */
function tasteGains({ likelihood, weights, taste }, items, marks) {
  const { rating_model: model, clusters, settings } = likelihood.tables;
  if (!(model && taste)) return null;
  const byItem = items.map((item) => model.vectors[item]);
  const vectors = taste.covariance.map((_, factor) =>
    vectorOf(items.length, (place) => byItem[place][factor]),
  );
  const noise = items.map((item) => model.pseudo_ratings[item][2]);
  const covariances = taste.covariance.map((row) => blend(row, vectors));
  const chances = apply(marks, taste.raterWeights);
  const weight = ((1 - settings.ranking_weight) * dot(weights, clusters.activity)) / model.variance;
  return {
    gains() {
      const variances = columnProducts(covariances, vectors, items.length);
      return columnProducts(covariances, covariances, items.length).map(
        (moved, at) => (weight * chances[at] * moved) / (variances[at] + noise[at]),
      );
    },
    /** @param {number} place */
    add(place) {
      const move = vectorOf(covariances.length, (factor) => covariances[factor][place]);
      const along = blend(move, vectors);
      const share = chances[place] / (along[place] + noise[place]);
      covariances.forEach((row, factor) => {
        addTo(row, -share * move[factor], along);
      });
    },
  };
}
