"""One tree as a graph file, for other tools to read."""

from __future__ import annotations

import io
import json
import math
from pathlib import Path
from typing import TYPE_CHECKING

from recboot_gui.core.errors import DataError
from recboot_gui.inspection.naming import Terms, choice_name
from recboot_gui.interview.model import Model
from recboot_gui.questions.opening import as_opening
from recboot_gui.storage.atomic import write_file
from recboot_gui.storage.xml_text import sanitize_xml
from recboot_gui.training.anonymity import anonymised
from recboot_gui.trees.tree import ROOT, Stop

if TYPE_CHECKING:
    import networkx as nx


def export_tree(model: Model, index: int, path: Path) -> None:
    """Write tree number `index` as GraphML or as node-link JSON, whichever the suffix names."""
    import networkx as nx

    suffix = path.suffix.lower()
    if suffix not in (".graphml", ".json"):
        raise DataError(f"A graph's name must end in .graphml or .json; {path.name} does not.")
    graph = _graph(anonymised(model), index)
    if suffix == ".json":
        links = nx.node_link_data(graph, edges="edges")
        content = json.dumps(links, ensure_ascii=False, indent=1).encode()
    else:
        buffer = io.BytesIO()
        nx.write_graphml(graph, buffer, named_key_ids=True)
        content = buffer.getvalue()
    write_file(path, content)


def _graph(model: Model, index: int) -> nx.DiGraph[int]:
    """Return a tree as a directed graph, with statistics on its nodes and answers on its edges."""
    import networkx as nx

    tree, stats, catalogue = model.trees[index], model.stats[index], model.catalogue
    terms = Terms.of(model)
    graph: nx.DiGraph[int] = nx.DiGraph()
    for node in range(len(tree)):
        figures = {
            "users": int(tree.users[node]),
            "ratings": int(tree.ratings[node]),
            f"train_{model.metric.key}": float(stats.train_score[node]),
            "heldout_users": int(stats.heldout_users[node]),
            f"heldout_{model.metric.key}": float(stats.heldout_score[node]),
        }
        if tree.is_leaf(node):
            words = {"stop": Stop(tree.stop[node]).name.lower()}
        elif opening := as_opening(tree.questions[node]):
            words = {"choices": "\n".join(map(choice_name, opening.choices))}
        else:
            items = tree.items_at(node)
            figures["slots"] = int(tree.slots[node])
            words = {
                "item": "\n".join(catalogue.ids[item] for item in items),
                "title": "\n".join(map(catalogue.label, items)),
            }
        graph.add_node(
            node,
            path=tree.path(node),
            **{name: sanitize_xml(value) for name, value in words.items()},
            **{name: value for name, value in figures.items() if math.isfinite(value)},
        )
        if node != ROOT:
            question, branch = tree.route(node)[-1]
            words = {"name": sanitize_xml(terms.branch_into(tree, node).name)}
            if question.items:
                words["answer"] = "\n".join(each.word for each in question.typical(branch))
            graph.add_edge(int(tree.parent[node]), node, **words)
    return graph
