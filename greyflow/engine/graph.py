"""The order of steps, by networkx."""

from collections.abc import Iterable, Mapping, Sequence

import networkx as nx


class Graph:
    def __init__(self, after: Mapping[str, Sequence[str]]) -> None:
        self._position = {name: number for number, name in enumerate(after)}
        self._graph: nx.DiGraph[str] = nx.DiGraph()
        self._graph.add_nodes_from(after)
        self._graph.add_edges_from((need, name) for name, needs in after.items() for need in needs)

    def cycles(self) -> list[list[str]]:
        """One cycle from each tangle: every step in it needs the one before."""
        found = []
        for component in nx.strongly_connected_components(self._graph):
            first = min(component, key=self._position.__getitem__)
            if len(component) > 1 or self._graph.has_edge(first, first):
                edges = nx.find_cycle(self._graph.subgraph(component), first)
                found.append([edge[0] for edge in edges])
        return found

    def order(self) -> list[str]:
        """As written, wherever the references allow it."""
        return list(nx.lexicographical_topological_sort(self._graph, self._position.__getitem__))

    def needed_for(self, targets: Iterable[str]) -> set[str]:
        return {step for name in targets for step in (name, *nx.ancestors(self._graph, name))}
