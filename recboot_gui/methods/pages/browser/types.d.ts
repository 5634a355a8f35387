// What `Pages.for_browser` hands over. tables.py describes the fields.

interface Clue {
  name: string;
  weights: Vector;
  lift: number;
}

interface Tastes {
  spread: number;
  noise: number;
  variance: number;
  means: Vector;
  vectors: Matrix;
  like_odds: Vector;
  readings: Matrix;
  of_types: Matrix;
  precision: Matrix;
}

interface Tables {
  scale: { low: number; high: number; like_from: number };
  types: { sizes: number[]; activity: Vector; traits: Matrix; patterns: Matrix; outlooks: Matrix };
  items: {
    raters: number[];
    usual: Vector;
    knowing: Matrix;
    patterns: Matrix;
    loudness: Vector;
    genres: Matrix;
  };
  tastes: Tastes | null;
  trust: {
    echo: Matrix;
    kinship: Vector;
    recall: number;
    power: number;
    fading: number;
    taste_power: number;
    verdict: number;
    dislike: number;
    lean: number;
  };
  topic_clues: Clue[];
  asked_attributes: { name: string; values: Clue[] }[];
  settings: { page_size: number; pool_size: number; familiar: number; ranking_weight: number };
  rules: Record<string, number> & { TOPIC_CREDIT: number[] };
}
