// What web/offline_contents.py writes into an exported page, and what a method's script provides.

/** Like, dislike and unknown, as `Answer` numbers them. */
type Answer = 0 | 1 | 2;
type Vector = Float64Array;
type Matrix = Vector[];

interface Evidence {
  answers: Map<number, Answer>;
  ratings: Map<number, number>;
  topics: string[];
  /** Topics that were turned down. */
  avoided: string[];
  attributes: [string, string][];
}

/** A liked item or a chosen topic. */
type Cause = number | string;

interface Predictions {
  /** A score for every rated item; higher is better. */
  ranking(distinctiveness: number): Vector;
  /** What these items would score if that like alone had not been given. */
  without(like: number, items: number[], distinctiveness: number): Vector;
}

/** Each rated item's nearest, the nearest first. */
interface Neighbours {
  items: number[][];
  similarities: Vector[];
}

interface Predictor {
  neighbours: Neighbours | null;
  predict(evidence: Evidence): Predictions;
  /** The next page of someone past a leaf, worked out in short steps. */
  page(evidence: Evidence, room: number): Generator<void, number[]>;
  /** Titles of the person's own, to ask beside these others. */
  slots(evidence: Evidence, beside: number[], count: number): number[];
}

interface World {
  series: number[];
  askable: number[];
  topics: Map<string, Topic>;
  bestQuestions(scores: Vector, evidence: Evidence, beside: number[], count: number): number[];
}

interface Topic {
  name: string;
  decade: number | null;
  items: number[];
}

interface TreeNode {
  items: number[];
  /** (items, answers, branches); at the opening, (choices, answers, groups). */
  votes: number[][][];
  /** Training users who reach it. */
  users: number;
  /** Places beside `items` that are filled for each person. */
  slots: number;
  /** How many pages are asked on the way here. */
  depth: number;
  /** -1 at a leaf. */
  firstChild: number;
  /** The names of its branches. */
  branches: string[];
}

interface Model {
  /** The rated items come first. */
  rated: number;
  /** By field of `Item`: its distinct values, and which each item has, unless all differ. A
   * withdrawn item keeps its place in the model's tables, with an empty id. */
  items: Record<string, { values: unknown[]; codes: number[] | null }>;
  pictures: Record<number, string | undefined>;
  /** Only search.js knows its shape. */
  search: unknown;
  topics: Topic[];
  knownTopics: string[];
  /** The items that may be called popular. */
  popular: number[];
  variety: number;
  series: number[];
  /** For an item that shares its title, the one that stands for all of them. */
  original: Record<number, number | undefined>;
  /** For a later volume, the one to read before it. */
  previous: Record<number, number | undefined>;
  askable: number[];
  recommendable: number[];
  coldItems: { topics: string[]; items: number[]; usual: number[] } | null;
  tree: TreeNode[];
  /** What the root asks, if it is the opening screen: topics, and attributes with a value. */
  choices: (string | [string, string])[] | null;
  depth: number;
  pageSize: number;
  /** The constants of the Python modules that these scripts follow. */
  rules: Record<string, number>;
  tables: unknown;
}
