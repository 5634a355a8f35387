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
  attributes: [string, string][];
}

/** A liked item or a chosen topic. */
type Cause = number | string;

interface Predictions {
  /** A score for every rated item; higher is better. */
  ranking(distinctiveness: number): Vector;
  /** What these items would score if that alone had not been said. */
  without(cause: Cause, items: number[], distinctiveness: number): Vector;
}

interface Predictor {
  predict(evidence: Evidence): Predictions;
  /** The next page of someone past a leaf or off the tree, worked out in short steps. */
  page(evidence: Evidence, room: number): Generator<void, number[]>;
}

interface World {
  series: number[];
  askable: number[];
  topics: Map<string, Topic>;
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
  /** (items, answers, branches) */
  votes: number[][][];
  depth: number;
  firstChild: number;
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
    ids: string[];
    titles: string[];
    years: string[];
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
  everyone: number[];
  distinctiveness: number;
  variety: number;
  mostQuestions: number;
  series: number[];
  askable: number[];
  recommendable: number[];
  coldItems: { items: number[]; usual: number[] } | null;
  tree: TreeNode[];
  depth: number;
  pageSize: number;
  /** The constants of the Python modules that these scripts follow. */
  rules: Record<string, number>;
  tables: unknown;
}
