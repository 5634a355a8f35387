// Whether a person wants nothing but titles in all the topics that they chose. It follows devotion.py.

export class Devotion {
  /**
   * @param {import("./posterior.js").Posterior} person @param {Map<number, Answer>} answers
   * @param {{matches: Uint16Array, facets: number}} chosen How many of the chosen topics each item
   * is in, and how many it could be in.
   */
  constructor(person, answers, { matches, facets }) {
    const { calibration, rating_model: model, rules } = person.likelihood.tables;
    let evidence = -person.logEvidence();
    for (const [item, answer] of answers) {
      const chances = rules.DEVOTEE_ANSWERS[Number(matches[item] === facets)];
      // A log has no dislikes.
      evidence += Math.log(model || answer === 0 ? chances[answer] : chances[1] + chances[2]);
    }
    const prior = Math.log(calibration.devotion / (1 - calibration.devotion));
    const odds = prior - rules.FURTHER_TOPIC * (facets - 1) + evidence;
    /** That the person is a devotee. */
    this.chance = facets ? 1 / (1 + Math.exp(-odds)) : 0;
    /** What being in one chosen topic adds to the log of an item's score. */
    this.leaning = rules.TOPIC_LEAN + (rules.DEVOTED_LEAN * this.chance) / Math.max(facets, 1);
    /** Whether it is still worth asking titles that only a devotee would know. */
    this.isOpen = facets > 0 && facets <= rules.MOST_TESTED_FACETS && evidence > rules.REFUTED;
  }
}
