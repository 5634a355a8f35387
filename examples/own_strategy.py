"""Compare a strategy of your own with the built-in ones: python examples/own_strategy.py [DATA]"""

import sys

import recboot_gui as rb


class KnownToFans:
    """Ask what is best known among the training users who liked the same titles."""

    name = "known-to-fans"

    def fit(self, training):  # A DataFrame of user, item and rating.
        likes = training[training.rating >= ratings.scale.like_from]
        self.fans = likes.groupby("item").user.agg(set)
        self.seen = training.groupby("user").item.agg(list)

    def ask(self, answers):  # So far, such as {"318": "like", "1": "unknown"}.
        liked = [item for item, answer in answers.items() if answer == "like"]
        peers = set().union(*(self.fans.get(item, ()) for item in liked)) or self.seen.index
        counts = self.seen[sorted(peers)].explode().value_counts()
        return counts.drop(list(answers), errors="ignore").index[:5]  # The next page.


ratings = rb.read_ratings(sys.argv[1]) if len(sys.argv) > 1 else rb.load_sample()
result = rb.evaluate(ratings, ["pages", KnownToFans(), "popularity", "none"], questions=15)
print(result)
gaps = result.differences.query("reference == 'popularity' and questions == 15")
print(gaps[gaps.metric == "ndcg@10"].to_string(index=False))
