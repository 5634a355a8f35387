// What `Pages.for_browser` hands over. tables.py describes the fields.

interface OpeningChoice {
  name: string;
  log_likelihoods: Vector;
  avoided: Vector | null;
}

interface RatingModel {
  spread: number;
  noise: number;
  variance: number;
  means: Vector;
  vectors: Matrix;
  like_odds: Vector;
  pseudo_ratings: Matrix;
  cluster_tastes: Matrix;
  precision: Matrix;
}

interface Tables {
  scale: { low: number; high: number; like_from: number };
  clusters: {
    sizes: number[];
    activity: Vector;
    features: Matrix;
    like_factors: Matrix;
    embedding: Matrix;
  };
  items: {
    raters: number[];
    base_scores: Vector;
    exposure: Matrix;
    like_factors: Matrix;
    popularity_weights: Vector;
    genres: Matrix;
  };
  rating_model: RatingModel | null;
  calibration: {
    item_to_item: Vector;
    recall: number;
    tempering: number;
    neighbour_weight: number;
    devotion: number;
  };
  /** Each item's neighbours, and all their similarities in one row. */
  nearest: { items: number[][]; similarities: Vector } | null;
  topic_choices: OpeningChoice[];
  asked_attributes: { name: string; values: OpeningChoice[] }[];
  settings: { page_size: number; pool_size: number; familiar: number; ranking_weight: number };
  rules: Record<string, number> &
    Record<"SLOT_SHARES" | "GRADE_RANGE" | "GENRE_SIMILARITY", number[]> &
    Record<"DEVOTEE_ANSWERS", number[][]>;
}
