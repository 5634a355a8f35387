// From answers to weights on the clusters, and a taste. It follows posterior.py, for one person.

import { addTo, apply, blend, invert, logSum, softmax, vectorOf } from "./algebra.js";

const TERMS = /** @type {const} */ ([
  "exposure",
  "verdicts",
  "item_to_item",
  "genres",
  "precision",
  "information",
]);

/** @typedef {Record<typeof TERMS[number], Vector> & {known: number}} Statistics */

/** @param {Statistics} statistics @param {number} sign @param {Statistics[]} others @returns {Statistics} */
export function summed(statistics, sign, others) {
  const sum = { ...statistics };
  for (const name of TERMS) sum[name] = statistics[name].slice();
  for (const other of others) {
    sum.known += sign * other.known;
    for (const name of TERMS) addTo(sum[name], sign, other[name]);
  }
  return sum;
}

/** @param {NonNullable<Tables["nearest"]>} nearest @returns {Neighbours} */
function neighboursIn({ items, similarities }) {
  let end = 0;
  const rows = items.map(({ length }) => {
    end += length;
    return similarities.subarray(end - length, end);
  });
  return { items, similarities: rows };
}

export class Likelihood {
  /** @param {Tables} tables */
  constructor(tables) {
    const { clusters, items, rules } = tables;
    this.tables = tables;
    this.count = clusters.sizes.length;
    this.byUsers = vectorOf(this.count, (cluster) => Math.log(clusters.sizes[cluster]));
    this.byRatings = this.byUsers.map(
      (users, cluster) => users + Math.log(clusters.activity[cluster]),
    );
    this.bestBase = items.base_scores.reduce((most, own) => Math.max(most, own));
    this.guard = rules.OBSCURITY_GUARD * this.bestBase;
    this.neighbours = tables.nearest && neighboursIn(tables.nearest);
    /** @type {Map<number, Vector>} */
    this.knownMarks = new Map();
    /** @type {Map<string, Statistics>} */
    this.knownTerms = new Map();
  }

  /** By cluster, the chance of a like or a dislike.
   * @param {number} item */
  markChances(item) {
    let chances = this.knownMarks.get(item);
    if (chances) return chances;
    const { clusters, items, calibration, rules } = this.tables;
    const least = rules.LEAST_CHANCE;
    chances = apply(clusters.features, items.exposure[item]);
    for (let cluster = 0; cluster < chances.length; cluster++) {
      const knows = 1 / (1 + Math.exp(-chances[cluster]));
      chances[cluster] = calibration.recall * knows + least * (1 - knows);
    }
    this.knownMarks.set(item, chances);
    return chances;
  }

  /** @returns {Statistics} That of no answer. */
  nothing() {
    const { items, rating_model: model } = this.tables;
    const factors = model?.precision.length ?? 0;
    return {
      known: 0,
      exposure: new Float64Array(this.count),
      verdicts: new Float64Array(this.count),
      item_to_item: new Float64Array(items.like_factors[0].length),
      genres: new Float64Array(items.genres[0].length),
      precision: new Float64Array(factors ** 2),
      information: new Float64Array(factors),
    };
  }

  /** @param {number} item @param {Answer} answer @param {number | undefined} grade */
  terms(item, answer, grade) {
    const key = `${item} ${answer} ${grade}`;
    const statistics =
      this.knownTerms.get(key) ?? this.newTerms(item, answer === 0, answer === 1, grade);
    this.knownTerms.set(key, statistics);
    return statistics;
  }

  /**
   * @private @param {number} item @param {boolean} liked @param {boolean} disliked
   * @param {number | undefined} grade
   */
  newTerms(item, liked, disliked, grade) {
    const { items, rating_model: model, scale, rules } = this.tables;
    const statistics = this.nothing();
    const known = liked || (disliked && model !== null);
    statistics.exposure = this.markChances(item).map((chance) =>
      Math.log(known ? chance : 1 - chance),
    );
    if (!known) return statistics;
    statistics.known = 1;
    let strength = liked ? 1 : rules.DISLIKE_WEIGHT;
    if (model) {
      const vector = model.vectors[item];
      statistics.verdicts = apply(model.cluster_tastes, vector).map((taste) => {
        const odds = (liked ? 1 : -1) * (model.like_odds[item] + rules.VERDICT_SLOPE * taste);
        return Math.min(odds, 0) - Math.log1p(Math.exp(-Math.abs(odds)));
      });
      let rating = model.pseudo_ratings[item][liked ? 0 : 1];
      let variance = model.pseudo_ratings[item][2];
      if (grade !== undefined) {
        rating = (grade - model.means[item]) / model.spread;
        variance = model.noise;
        if (liked && scale.high > scale.like_from) {
          const share = (grade - scale.like_from) / (scale.high - scale.like_from);
          strength = between(rules.GRADE_RANGE, share);
        }
      }
      rowsOf(statistics.precision).forEach((row, at) => {
        addTo(row, vector[at] / variance, vector);
      });
      addTo(statistics.information, rating / variance, vector);
    }
    addTo(
      statistics.item_to_item,
      strength * items.popularity_weights[item],
      items.like_factors[item],
    );
    addTo(statistics.genres, strength, items.genres[item]);
    return statistics;
  }
}

/** @param {number[]} ends @param {number} share */
function between([low, high], share) {
  return low + (high - low) * share;
}

/** @param {Vector} square */
function rowsOf(square) {
  const side = Math.sqrt(square.length);
  return Array.from({ length: side }, (_, row) => square.subarray(row * side, (row + 1) * side));
}

export class Posterior {
  /**
   * @param {Likelihood} likelihood @param {Statistics} statistics
   * @param {Vector} opening By cluster, the log-likelihood of the topics and attributes.
   * @param {number[]} likes
   */
  constructor(likelihood, statistics, opening, likes) {
    const { calibration, rating_model: model, rules } = likelihood.tables;
    const power = calibration.tempering / (1 + rules.TEMPERING_DECAY * statistics.known);
    this.likelihood = likelihood;
    this.statistics = statistics;
    this.opening = opening;
    this.likes = likes;
    const exposure = addTo(
      addTo(opening.slice(), 1, likelihood.byUsers),
      power,
      statistics.exposure,
    );
    this.weights = softmax(addTo(exposure, power, statistics.verdicts));
    if (!model) return;

    const byRatings = addTo(opening.slice(), 1, likelihood.byRatings);
    const raterWeights = softmax(addTo(byRatings, rules.TASTE_TEMPERING, statistics.exposure));
    const added = rowsOf(statistics.precision);
    const covariance = invert(added.map((row, at) => addTo(row.slice(), 1, model.precision[at])));
    const prior = blend(raterWeights, model.cluster_tastes);
    const update = apply(
      covariance,
      addTo(statistics.information.slice(), -1, apply(added, prior)),
    );
    this.taste = { raterWeights, covariance, update };
  }

  /** The log-likelihood of the answers, given the opening, over all clusters. */
  logEvidence() {
    const { exposure, verdicts } = this.statistics;
    const prior = addTo(this.opening.slice(), 1, this.likelihood.byUsers);
    return logSum(addTo(addTo(prior.slice(), 1, exposure), 1, verdicts)) - logSum(prior);
  }

  /**
   * @param {number} distinctiveness
   * @param {(item: number) => number} topicLean It is added to the logarithm of a score.
   * @param {number[]} [chosen] Without it, all items.
   */
  ranking(distinctiveness, topicLean, chosen) {
    const { statistics, taste, likelihood } = this;
    const { clusters, items, rating_model: model, calibration, rules } = likelihood.tables;
    const factors = calibration.item_to_item.map(
      (weight, at) => weight * statistics.item_to_item[at],
    );
    addTo(factors, 1, blend(this.weights, clusters.like_factors));
    const similarity = between(rules.GENRE_SIMILARITY, distinctiveness) / (1 + statistics.known);
    /** @param {Matrix} rows @param {Vector} vector */
    const each = (rows, vector) => apply(chosen ? chosen.map((item) => rows[item]) : rows, vector);
    const scores = each(items.like_factors, factors);
    this.raiseNeighbours(scores, chosen);
    const leans = each(
      items.genres,
      statistics.genres.map((share) => similarity * share),
    );
    if (model && taste) addTo(leans, rules.RATING_LEAN, each(model.vectors, taste.update));
    const { LEAST_CHANGE, MOST_LEAN } = rules;
    for (let place = 0; place < scores.length; place++) {
      const item = chosen ? chosen[place] : place;
      const base = items.base_scores[item];
      const lean = Math.min(Math.max(leans[place] + topicLean(item), -MOST_LEAN), MOST_LEAN);
      const factor = Math.exp(lean - distinctiveness * Math.log(base + likelihood.guard));
      scores[place] = Math.max(1 + scores[place], LEAST_CHANGE) * base * factor;
    }
    return scores;
  }

  /** @private @param {Vector} changes @param {number[]} [chosen] The items that they are of. */
  raiseNeighbours(changes, chosen) {
    const { neighbours, bestBase, tables } = this.likelihood;
    const share = tables.calibration.neighbour_weight / (1 + this.statistics.known);
    if (!(neighbours && share)) return;
    /** @type {Map<number, number>} */
    const raised = new Map();
    for (const like of this.likes) {
      neighbours.items[like].forEach((item, rank) => {
        const nearness = neighbours.similarities[like][rank] ** tables.rules.NEIGHBOUR_POWER;
        const change = (share * nearness * bestBase) / tables.items.base_scores[item];
        raised.set(item, (raised.get(item) ?? 0) + change);
      });
    }
    if (chosen)
      for (const [place, item] of chosen.entries()) changes[place] += raised.get(item) ?? 0;
    else for (const [item, change] of raised) changes[item] += change;
  }
}
