import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from factories import MARKUP_TITLE

from recboot_gui.core.errors import DataError
from recboot_gui.storage.tree_export import export_tree


def read(path):
    if path.suffix.lower() == ".json":
        return nx.node_link_graph(json.loads(path.read_bytes()), edges="edges")
    return nx.read_graphml(path, node_type=int)


@pytest.mark.parametrize("name", ["tree.graphml", "tree.JSON"])
def test_the_graph_is_the_tree(project, tmp_path, name):
    model = project.models[1]
    tree, stats = model.trees[2], model.stats[2]
    export_tree(model, 2, tmp_path / name)
    graph = read(tmp_path / name)
    assert nx.is_arborescence(graph) and len(graph) == len(tree)
    assert np.isnan(stats.heldout_score).any()
    for node, carried in graph.nodes(data=True):
        item = None if tree.is_leaf(node) else f"i{tree.items[node, 0]}"
        assert (carried.get("item"), "title" in carried) == (item, item is not None)
        assert carried["users"] == tree.users[node]
        for part in ("train", "heldout"):
            value = getattr(stats, f"{part}_score")[node]
            assert carried.get(f"{part}_rmse") == (None if np.isnan(value) else value)
        answers = [edge["answer"] for edge in graph[node].values()]
        assert answers == (["like", "dislike", "unknown"] if item else [])


@pytest.mark.parametrize("name", ["tree.graphml", "tree.json"])
def test_titles_stay_as_typed(project, tmp_path, name):
    catalogue = project.model.catalogue
    titles = (f"{MARKUP_TITLE}\x01霸王别姬",) * len(catalogue)
    model = replace(project.model, catalogue=replace(catalogue, titles=titles))
    export_tree(model, 0, tmp_path / name)
    assert read(tmp_path / name).nodes[0]["title"].startswith(f"{MARKUP_TITLE} 霸王别姬")


@pytest.mark.parametrize(
    ("name", "cause"), [("tree.txt", "must end in"), ("missing/tree.json", "Could not write")]
)
def test_a_bad_destination_is_named(project, tmp_path, name, cause):
    with pytest.raises(DataError, match=cause):
        export_tree(project.model, 0, tmp_path / name)
