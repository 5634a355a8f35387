// Finding a title. It follows data/search.py, which explains the rules.

import { fieldOf, model } from "./model.js";

/**
 * @typedef {object} SearchData What web/search_index.py writes.
 * @property {Record<string, string>} letters
 * @property {Record<string, string>} symbols
 * @property {[string, string][]} numerals
 * @property {string[]} stopWords
 * @property {number} shortestInfix
 * @property {number} shortestTypo
 * @property {number} mostWords
 * @property {{ terms: string[], gaps: number[] }[]} topics
 */

const searchData = /** @type {SearchData} */ (model.search);
const romanNumerals = new Map(searchData.numerals);
const MATCH = { title: 0, creator: 1, prefix: 2, topic: 3, id: 4, loose: 5, none: 6 };

/** @param {string} text */
function foldedText(text) {
  return text
    .replaceAll("™", "")
    .normalize("NFKD")
    .toUpperCase()
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/\P{ASCII}/gu, (letter) => searchData.letters[letter] ?? letter)
    .replace(
      /(?<=[a-z])[$!@](?=[a-z])|\$(?=[a-z])|(?<=[a-z])\$/g,
      (own) => searchData.symbols[own],
    );
}

/** @param {string} folded @returns {string[]} Split at spaces and punctuation. */
function splitWords(folded) {
  return folded.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** @param {string} folded @returns {string[]} Split at spaces only, without punctuation. */
function plainWords(folded) {
  return folded.replace(/[^\p{L}\p{N}\s]/gu, "").match(/\S+/g) ?? [];
}

/** @param {string[]} words */
function withoutStopWords(words) {
  const kept = words.filter((word) => !searchData.stopWords.includes(word));
  return kept.length ? kept : words;
}

/** @param {string} text */
function searchTerms(text) {
  const folded = foldedText(text);
  const words = [...splitWords(folded), ...plainWords(folded)];
  return [...new Set([...words, ...words.map((word) => romanNumerals.get(word) ?? word)])];
}

/** @param {string} name */
function searchKeys(name) {
  const plain = plainWords(foldedText(name));
  const words = plain.length ? plain : (name.match(/\S+/g) ?? []);
  return [...new Set([words.join(""), withoutStopWords(words).join("")])].filter(Boolean);
}

/** @param {string} word @param {string} term @param {boolean} whole */
function oneTypoApart(word, term, whole) {
  const [letters, others] = [[...word], [...term]];
  let at = 0;
  while (at < letters.length && letters[at] === others[at]) at++;
  const [typed, known] = [letters.slice(at), others.slice(at)];
  return [
    [typed.slice(1), known.slice(1)],
    [typed.slice(1), known],
    [typed, known.slice(1)],
    [[...typed.slice(0, 2).reverse(), ...typed.slice(2)], known],
  ]
    .map((rests) => rests.map((rest) => rest.join("")))
    .some(([own, other]) => (whole ? other === own : other.startsWith(own)));
}

/** @param {number} item */
function searchEntry(item) {
  const [title, shown] = [fieldOf("title", item), fieldOf("card.title", item)];
  const creator = fieldOf("creator", item);
  /** @param {string[]} terms */
  const spaced = (terms) => ` ${terms.join(" ")} `;
  return {
    item,
    id: fieldOf("id", item),
    text: spaced(searchTerms(`${title} ${fieldOf("card.year", item)} ${creator}`)),
    titles: spaced([title, shown].filter(Boolean).flatMap(searchKeys)),
    creator: spaced(creator ? searchKeys(creator) : []),
  };
}

class SearchIndex {
  /** The rated items. A withdrawn one has no id. */
  entries = Array.from({ length: model.rated }, (_, item) => item)
    .filter((item) => fieldOf("id", item))
    .map(searchEntry);

  /** @type {string[] | undefined} */
  vocabulary;

  /** @param {string} text @returns {number[]} How each entry matches. */
  matches(text) {
    const typed = withoutStopWords(splitWords(foldedText(text)));
    const words = [...new Set(typed)]
      .sort((first, second) => [...second].length - [...first].length)
      .slice(0, searchData.mostWords);
    const [byKeys, id] = [searchKeys(text).map((key) => this.byKey(key)), text.trim()];
    let found = this.byWords(words, () => []).map((match, at) => {
      const byId = this.entries[at].id === id ? MATCH.id : MATCH.none;
      return Math.min(match, byId, ...byKeys.map((own) => own[at]));
    });
    for (const whole of [true, false]) {
      if (found.every((match) => match > (whole ? MATCH.id : MATCH.loose))) {
        found = this.byWords(words, (word) => this.corrections(word, whole));
      }
    }
    return found;
  }

  /** @param {string} key */
  byKey(key) {
    const [start, whole, inTopics] = [` ${key}`, ` ${key} `, this.inTopics([key])];
    return this.entries.map(({ item, titles, creator }) => {
      if (titles.includes(whole)) return MATCH.title;
      if (creator.includes(whole)) return MATCH.creator;
      if (titles.includes(start) || creator.includes(start)) return MATCH.prefix;
      return inTopics[item] ? MATCH.topic : MATCH.none;
    });
  }

  /** @param {string[]} words @param {(word: string) => string[]} corrections */
  byWords(words, corrections) {
    let found = this.entries.map(() => MATCH.prefix);
    for (const word of words) {
      if (found.every((match) => match === MATCH.none)) break;
      const matchOf = this.matcher(word, new Set(corrections(word)));
      found = found.map((match, at) =>
        match === MATCH.none ? match : Math.max(match, matchOf(this.entries[at])),
      );
    }
    return found;
  }

  /** @param {string} word @param {Set<string>} meant
   * @returns {(entry: { item: number, text: string }) => number} */
  matcher(word, meant) {
    const [start, inTopics, inMeant] = [
      ` ${word}`,
      this.inTopics([word]),
      this.inTopics([...meant]),
    ];
    const mayBeInfix = word.length >= searchData.shortestInfix || /\P{ASCII}/u.test(word);
    return ({ item, text }) => {
      if (text.includes(start)) return MATCH.prefix;
      if (inTopics[item]) return MATCH.topic;
      if (inMeant[item] || (mayBeInfix && text.includes(word))) return MATCH.loose;
      const hasTypo = meant.size && text.split(" ").some((term) => meant.has(term));
      return hasTypo ? MATCH.loose : MATCH.none;
    };
  }

  /** @param {string[]} terms */
  inTopics(terms) {
    const [wanted, inside] = [new Set(terms), new Uint8Array(model.rated)];
    for (const topic of searchData.topics) {
      if (!topic.terms.some((term) => wanted.has(term))) continue;
      let item = 0;
      for (const gap of topic.gaps) {
        item += gap;
        inside[item] = 1;
      }
    }
    return inside;
  }

  /** @param {string} word @param {boolean} whole */
  corrections(word, whole) {
    const letters = [...word];
    if (letters.length < searchData.shortestTypo + (whole ? 0 : 1) || /\P{L}/u.test(word))
      return [];
    this.vocabulary ??= [
      ...new Set([
        ...this.entries.flatMap(({ text }) => text.trim().split(" ")),
        ...searchData.topics.flatMap(({ terms }) => terms),
      ]),
    ];
    const half = Math.floor(letters.length / 2);
    const [head, tail] = [letters.slice(0, half).join(""), letters.slice(half + 1).join("")];
    return this.vocabulary.filter(
      (term) => (term.includes(tail) || term.startsWith(head)) && oneTypoApart(word, term, whole),
    );
  }
}

/** Built at the first search, so that it does not delay the page.
 * @type {SearchIndex | undefined} */
let searchIndex;

/** The best matches first, and equal ones by `standing`.
 * @param {string} text @param {number} count @param {Vector} standing @returns {number[]} */
export function search(text, count, standing) {
  searchIndex ??= new SearchIndex();
  const matches = searchIndex.matches(text);
  return searchIndex.entries
    .map(({ item }, at) => ({ item, match: matches[at] }))
    .filter(({ match }) => match !== MATCH.none)
    .sort((one, other) => one.match - other.match || standing[other.item] - standing[one.item])
    .slice(0, count)
    .map(({ item }) => item);
}
