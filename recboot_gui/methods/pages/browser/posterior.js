// From answers to weights on the types, and a taste. It follows posterior.py, for one person.

import { addTo, apply, blend, dot, invert, softmax, vectorOf } from "./algebra.js";

const TERMS = /** @type {const} */ (["knowing", "verdicts", "echo", "genres", "precision", "pull"]);

/** @typedef {Record<typeof TERMS[number], Vector> & {known: number}} Tally */

/** @param {Tally} tally @param {number} sign @param {Tally[]} others @returns {Tally} */
export function summed(tally, sign, others) {
  const sum = { ...tally };
  for (const name of TERMS) sum[name] = tally[name].slice();
  for (const other of others) {
    sum.known += sign * other.known;
    for (const name of TERMS) addTo(sum[name], sign, other[name]);
  }
  return sum;
}

export class Population {
  /** @param {Tables} tables */
  constructor(tables) {
    const { types, items, rules } = tables;
    this.tables = tables;
    this.count = types.sizes.length;
    this.byUsers = vectorOf(this.count, (type) => Math.log(types.sizes[type]));
    this.byRatings = this.byUsers.map((users, type) => users + Math.log(types.activity[type]));
    this.guard = rules.OBSCURITY_GUARD * items.usual.reduce((most, own) => Math.max(most, own));
    /** @type {Map<number, Vector>} */
    this.markings = new Map();
    /** @type {Map<string, Tally>} */
    this.tallies = new Map();
  }

  /** By type, the chance of a like or a dislike.
   * @param {number} item */
  marking(item) {
    let chances = this.markings.get(item);
    if (chances) return chances;
    const { types, items, trust, rules } = this.tables;
    const least = rules.LEAST_CHANCE;
    chances = apply(types.traits, items.knowing[item]);
    for (let type = 0; type < chances.length; type++) {
      const knows = 1 / (1 + Math.exp(-chances[type]));
      chances[type] = trust.recall * knows + least * (1 - knows);
    }
    this.markings.set(item, chances);
    return chances;
  }

  /** @returns {Tally} That of no answer. */
  nothing() {
    const { items, tastes } = this.tables;
    const factors = tastes?.precision.length ?? 0;
    return {
      known: 0,
      knowing: new Float64Array(this.count),
      verdicts: new Float64Array(this.count),
      echo: new Float64Array(items.patterns[0].length),
      genres: new Float64Array(items.genres[0].length),
      precision: new Float64Array(factors ** 2),
      pull: new Float64Array(factors),
    };
  }

  /** @param {number} item @param {Answer} answer @param {number | undefined} grade */
  terms(item, answer, grade) {
    const key = `${item} ${answer} ${grade}`;
    const tally = this.tallies.get(key) ?? this.newTerms(item, answer === 0, answer === 1, grade);
    this.tallies.set(key, tally);
    return tally;
  }

  /**
   * @private @param {number} item @param {boolean} liked @param {boolean} disliked
   * @param {number | undefined} grade
   */
  newTerms(item, liked, disliked, grade) {
    const { items, tastes, trust, scale, rules } = this.tables;
    const tally = this.nothing();
    const known = liked || (disliked && tastes !== null);
    tally.knowing = this.marking(item).map((chance) => Math.log(known ? chance : 1 - chance));
    if (!known) return tally;
    tally.known = 1;
    let strength = liked ? 1 : trust.dislike;
    if (tastes) {
      const vector = tastes.vectors[item];
      tally.verdicts = apply(tastes.of_types, vector).map((taste) => {
        const odds = (liked ? 1 : -1) * (tastes.like_odds[item] + trust.verdict * taste);
        return Math.min(odds, 0) - Math.log1p(Math.exp(-Math.abs(odds)));
      });
      let reading = tastes.readings[item][liked ? 0 : 1];
      let variance = tastes.readings[item][2];
      if (grade !== undefined) {
        reading = (grade - tastes.means[item]) / tastes.spread;
        variance = tastes.noise;
        if (liked && scale.high > scale.like_from) {
          const share = (grade - scale.like_from) / (scale.high - scale.like_from);
          strength = rules.FAINTEST_LIKE + (rules.STRONGEST_LIKE - rules.FAINTEST_LIKE) * share;
        }
      }
      rowsOf(tally.precision).forEach((row, at) => {
        addTo(row, vector[at] / variance, vector);
      });
      addTo(tally.pull, reading / variance, vector);
    }
    addTo(tally.echo, strength * items.loudness[item], items.patterns[item]);
    addTo(tally.genres, strength, items.genres[item]);
    return tally;
  }
}

/** @param {Vector} square */
function rowsOf(square) {
  const side = Math.sqrt(square.length);
  return Array.from({ length: side }, (_, row) => square.subarray(row * side, (row + 1) * side));
}

export class Posterior {
  /** @param {Population} population @param {Tally} tally @param {Vector} clues */
  constructor(population, tally, clues) {
    const { trust, tastes } = population.tables;
    const power = trust.power / (1 + trust.fading * tally.known);
    this.population = population;
    this.tally = tally;
    const knowing = addTo(addTo(clues.slice(), 1, population.byUsers), power, tally.knowing);
    this.weights = softmax(addTo(knowing, power, tally.verdicts));
    if (!tastes) return;

    const byRatings = addTo(clues.slice(), 1, population.byRatings);
    const raterWeights = softmax(addTo(byRatings, trust.taste_power, tally.knowing));
    const added = rowsOf(tally.precision);
    const covariance = invert(added.map((row, at) => addTo(row.slice(), 1, tastes.precision[at])));
    const prior = blend(raterWeights, tastes.of_types);
    const update = apply(covariance, addTo(tally.pull.slice(), -1, apply(added, prior)));
    this.taste = { raterWeights, covariance, update };
  }

  /** @param {number} far The distinctiveness. @param {number[]} [chosen] Without it, all items. */
  ranking(far, chosen) {
    const { tally, taste, population } = this;
    const { types, items, tastes, trust, rules } = population.tables;
    const ends = Float64Array.of(1 - far, far);
    const patterns = blend(ends, trust.echo).map((echo, at) => echo * tally.echo[at]);
    addTo(patterns, 1, blend(this.weights, types.patterns));
    const kinship = dot(ends, trust.kinship) / (1 + tally.known);
    /** @param {Matrix} rows @param {Vector} vector */
    const each = (rows, vector) => apply(chosen ? chosen.map((item) => rows[item]) : rows, vector);
    const scores = each(items.patterns, patterns);
    const leans = each(
      items.genres,
      tally.genres.map((share) => kinship * share),
    );
    if (tastes && taste) addTo(leans, trust.lean, each(tastes.vectors, taste.update));
    const { LEAST_CHANGE, MOST_LEAN } = rules;
    for (let place = 0; place < scores.length; place++) {
      const usual = items.usual[chosen ? chosen[place] : place];
      const lean = Math.min(Math.max(leans[place], -MOST_LEAN), MOST_LEAN);
      const factor = Math.exp(lean - far * Math.log(usual + population.guard));
      scores[place] = Math.max(1 + scores[place], LEAST_CHANGE) * usual * factor;
    }
    return scores;
  }
}
