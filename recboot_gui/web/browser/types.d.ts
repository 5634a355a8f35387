// What web/contents.py writes into the page, and what a method's script must provide.

/** Like, dislike and unknown, as `Answer` numbers them. */
type Answer = 0 | 1 | 2;
type Mark = "loved" | "liked" | "disliked";
/** Items with their marks, in the order first given. Null is a title left unmarked. */
type Marks = [number, Mark | null][];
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
  words: string[];
  decade: number | null;
  items: number[];
}

interface Look {
  deep: string;
  bright: string;
  glow: string;
  backdrop: string;
  motif: string;
  serif: boolean;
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

interface Language {
  name: string;
  sentences: [string, string][];
  names: [string, string][];
}

interface Contents {
  /** Differs between exports, so that saved answers never meet another model. */
  key: string;
  origin: string | null;
  title: string;
  language: string;
  languages: Record<string, Language>;
  nouns: { items: string; verb: string };
  marks: Mark[];
  /** The rating that each mark stands for in a download; null on a log. */
  ratings: Record<Mark, number> | null;
  /** The rated items come first. */
  rated: number;
  items: {
    /** A withdrawn item keeps its place in the model's tables, with an empty id and title. */
    ids: string[];
    titles: string[];
    years: string[];
    /** For an item of a numbered series, its number. */
    volumes: Record<number, string | undefined>;
    creators: string[];
    genres: string[][];
    initials: string[];
    searched: string[];
    looks: number[];
    pictures: Record<number, string>;
  };
  looks: Look[];
  outlines: Record<"motifs" | "backdrops" | "icons", Record<string, string>>;
  /** Every genre, tag and offered decade. */
  topics: Topic[];
  offered: [string, Look][];
  askTopics: boolean;
  /** Each with its values, and their names in English. */
  attributes: [string, [string, string][]][];
  favourites: number[];
  /** The items that may be called popular. */
  popular: number[];
  everyone: number[];
  distinctiveness: number;
  variety: number;
  mostQuestions: number;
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
