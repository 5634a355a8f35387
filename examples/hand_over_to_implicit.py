"""Hand a visitor's likes to your own recommender: python examples/hand_over_to_implicit.py [DATA]

It needs the packages implicit and httpx2, and RecBoot's extra `serve`.
"""

import sys

import numpy as np
from fastapi.testclient import TestClient
from implicit.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix

import recboot_gui as rb
from recboot_gui.web.server import create_app

ratings = rb.read_ratings(sys.argv[1]) if len(sys.argv) > 1 else rb.load_sample()
ids = ratings.catalogue.ids[: len(ratings.catalogue)]
column_of = {item: column for column, item in enumerate(ids)}

# Your recommender, which knows nothing of the visitor.
liked = ratings.scale.likes(ratings.values).astype(np.float32)
likes = csr_matrix((liked, ratings.items, ratings.starts), (ratings.n_users, len(ids)), copy=True)
likes.eliminate_zeros()
als = AlternatingLeastSquares(factors=16, random_state=0)
als.fit(likes, show_progress=False)

# The interview. With `recboot serve` running, use an HTTP client in place of this one.
server = TestClient(create_app(rb.train(ratings)))
answers = []
while not (reply := server.post("/interview", json={"answers": answers}).json())["finished"]:
    first, *others = (item["id"] for item in reply["questions"])  # This visitor likes the first.
    answers.append({"item": first, "answer": "like"})
    answers += [{"item": item, "answer": "unknown"} for item in others]
print("Path:", " > ".join(reply["path"]))

# The likes become a new user's row. implicit solves for their factors, with no retraining.
row = np.zeros((1, len(ids)), np.float32)
row[0, [column_of[item] for item in reply["likes"] if item in column_of]] = 1
columns, _ = als.recommend(0, csr_matrix(row), N=10, recalculate_user=True)
recommended = [ids[column] for column in columns]
print(*map(ratings.title, recommended), sep="\n")
