// Which titles to ask next. It follows `Draft` in choosing.py, for one person.

import { addTo, apply, blend, dot, vectorOf } from "./algebra.js";

/**
 * @typedef {import("./posterior.js").Posterior} Posterior
 * @typedef {{items: number[], lifts: number[]}} Pool The candidates, in item order.
 */

/** Each candidate's sum of products over a factor or a view.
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
 * @param {Posterior} person @param {Pool} pool @param {number[]} series
 * @param {number[]} asked @param {number} size @returns {Generator<void, number[]>}
 */
export function* draftPage(person, pool, series, asked, size) {
  const { population, weights } = person;
  const { types, settings, rules } = population.tables;
  const count = pool.items.length;
  /** @type {Matrix} */
  const marking = [];
  for (const item of pool.items) {
    marking.push(population.marking(item));
    yield;
  }
  const askedSeries = new Set(asked.map((item) => series[item]).filter((own) => own >= 0));
  let open = pool.items.map((item) => !asked.includes(item));

  const moves = [];
  for (const [view, mean] of blend(weights, types.outlooks).entries()) {
    const apart = vectorOf(weights.length, (at) => weights[at] * (types.outlooks[at][view] - mean));
    moves.push(apply(marking, apart));
    yield;
  }
  const chances = apply(marking, weights);
  let variances = chances.map((chance) => chance * (1 - chance) + rules.VARIANCE_RIDGE);
  const factors = chances.map((chance, place) => {
    const repeated = askedSeries.has(series[pool.items[place]]) ? rules.SERIES_ASKED : 1;
    return chance ** (2 * settings.familiar) * pool.lifts[place] * repeated;
  });
  const taste = tasteGains(person, pool.items, marking);
  const growth = 1 + rules.RANKING_GROWTH * asked.length;
  const rankingWeight = taste ? settings.ranking_weight * growth : 1;

  /** @type {Matrix} */
  const explained = [];
  const page = [];
  while (open.includes(true)) {
    const ofTaste = taste?.gains();
    const gains = columnProducts(moves, moves, count).map((moved, at) => {
      const own = (rankingWeight * moved) / variances[at] + (ofTaste?.[at] ?? 0);
      return open[at] ? (own + rules.LEAST_GAIN) * factors[at] : -1;
    });
    const bar = gains.reduce((most, gain) => Math.max(most, gain)) * (1 - rules.TIE);
    const place = gains.findIndex((gain) => gain >= bar);
    if (page.push(pool.items[place]) === size) break;
    const taken = series[pool.items[place]];
    open = open.map(
      (is, at) => is && at !== place && (taken < 0 || series[pool.items[at]] !== taken),
    );

    const knowers = weights.map((weight, type) => weight * marking[place][type]);
    const together = addTo(apply(marking, knowers), -chances[place], chances);
    for (const earlier of explained) addTo(together, -earlier[place], earlier);
    const deviation = Math.sqrt(variances[place]);
    const shared = together.map((own) => own / deviation);
    explained.push(shared);
    for (const row of moves) addTo(row, -row[place] / deviation, shared);
    variances = variances.map((own, at) => Math.max(own - shared[at] ** 2, rules.LEAST_VARIANCE));
    taste?.add(place);
    yield;
  }
  return page;
}

/** @param {Posterior} person @param {number[]} items @param {Matrix} marking */
function tasteGains({ population, weights, taste }, items, marking) {
  const { tastes, types, settings } = population.tables;
  if (!(tastes && taste)) return null;
  const byItem = items.map((item) => tastes.vectors[item]);
  const vectors = taste.covariance.map((_, factor) =>
    vectorOf(items.length, (place) => byItem[place][factor]),
  );
  const noise = items.map((item) => tastes.readings[item][2]);
  const moves = taste.covariance.map((row) => blend(row, vectors));
  const chances = apply(marking, taste.raterWeights);
  const weight = ((1 - settings.ranking_weight) * dot(weights, types.activity)) / tastes.variance;
  return {
    gains() {
      const variances = columnProducts(moves, vectors, items.length);
      return columnProducts(moves, moves, items.length).map(
        (moved, at) => (weight * chances[at] * moved) / (variances[at] + noise[at]),
      );
    },
    /** @param {number} place */
    add(place) {
      const move = vectorOf(moves.length, (factor) => moves[factor][place]);
      const along = blend(move, vectors);
      const share = chances[place] / (along[place] + noise[place]);
      moves.forEach((row, factor) => {
        addTo(row, -share * move[factor], along);
      });
    },
  };
}
