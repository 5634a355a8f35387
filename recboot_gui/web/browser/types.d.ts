// What web/contents.py writes into the page, and the request and reply of web/messages.py.

type Mark = "loved" | "liked" | "disliked";
type Word = "like" | "dislike" | "unknown";

/** Where pages, lists and search results come from: the server, or the model inside the page. */
interface Source {
  step(said: Said): Promise<Reply>;
  search(text: string, count: number): Promise<Item[]>;
  /** A hint that this may be asked next. */
  prepare?(said: Said): void;
}

/** The body of `POST /interview`. */
interface Said {
  version: string;
  topics: string[];
  avoid: string[];
  attributes: Record<string, string>;
  answers: { item: string; answer?: Word; rating?: number; asked: boolean }[];
  /** The titles on screen; none at the results. Without it, the next page is chosen. */
  page?: string[];
  extra: number;
  count?: number;
  exclude: string[];
  only: string[];
  distinctiveness: number;
}

interface Reply {
  version: string;
  questions: Item[];
  finished: boolean;
  planned: number;
  can_ask_more: boolean | null;
  path: string[];
  /** One for each name in `path`. `users` is 0 if there are very few. */
  branches: { items: string[]; users: number; everyone: number }[];
  answered: Item[];
  likes: string[];
  recommendations: Recommendation[];
  brought_in: number | null;
  ignored: string[];
}

interface Item {
  id: string;
  title: string;
  year: number | null;
  creator: string;
  genres: string[];
  url: string | null;
  card: {
    /** Empty if the data has none. */
    title: string;
    year: string;
    /** For an item of a numbered series, its number. */
    volume: string;
    genres: string[];
    look: Look;
    picture: string | null;
  };
}

interface Recommendation extends Item {
  /** The liked item or the chosen topic that raised it, if one did. */
  reason: { item: string | null; topic: string | null };
  new: boolean;
  popular: boolean;
}

interface Look {
  deep: string;
  bright: string;
  glow: string;
  backdrop: string;
  motif: string;
  serif: boolean;
}

interface Language {
  name: string;
  sentences: [string, string][];
  names: [string, string][];
}

interface Contents {
  /** Of the model. */
  version: string;
  /** Whether answers go to a server. Otherwise the model is in the page. */
  served: boolean;
  origin: string | null;
  title: string;
  language: string;
  languages: Record<string, Language>;
  nouns: { items: string; verb: string };
  marks: Mark[];
  /** Null on a log, like `ratings`. */
  scale: { low: number; high: number; like_from: number } | null;
  /** The rating that each mark stands for in a download. */
  ratings: Record<Mark, number> | null;
  outlines: Record<"motifs" | "backdrops" | "icons", Record<string, string>>;
  backdropOpacity: number;
  /** Those that may be chosen, turned down or kept to. */
  topics: { name: string; decade: number | null; look: Look }[];
  askTopics: boolean;
  /** Whether chosen topics only filter the list, since the method cannot use them. */
  topicsFilter: boolean;
  /** Their labels are in English. */
  attributes: { name: string; label: string; values: { name: string; label: string }[] }[];
  /** For the welcome screen. */
  fan: Item[];
  /** The list of someone who has said nothing. */
  everyone: Item[];
  distinctiveness: number;
  screenSize: number;
  mostQuestions: number;
  fewestMoreQuestions: number;
  mostAnswers: number;
  /** Set if the server hears of each step: to keep it in a file, to show it on a stage, or both. */
  visits: { kept: boolean; staged: boolean; blindTest: boolean } | null;
}
