"""A network for the eye: as a tree of text, and as SVG.

Both are an outline with a line for each node, so no labels overlap. On 30 posts' networks, in a
square of 1,000 pixels, NetworkX's layouts overlapped 7% (Kamada-Kawai) and 52% (spring) of them.
"""

from collections import deque
from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from kg_hashtag.records.knowledge import Edge, Network, Node

_UP = {"IS_A": "is a", "PART_OF": "part of", "SYNONYM": "same as"}
_DOWN = {"IS_A": "includes", "PART_OF": "has part", "SYNONYM": "same as"}
_COLOURS = {"original": "#1d4ed8", "added": "#374151", "liaison": "#b45309"}
_DASHES = {"IS_A": "none", "PART_OF": "6 3", "SYNONYM": "2 3", "RELATED": "8 3 2 3"}
LINE_HEIGHT, LETTER_WIDTH, SMALL_LETTER_WIDTH, GAP, MARGIN = 22, 8, 6, 90, 16


class Branch(NamedTuple):
    node: Node
    parent: Node | None
    relation: str
    """How it reads from the parent."""
    stems: tuple[bool, ...]
    """For each level down to this one, whether more branches follow there."""


def branches(network: Network) -> Iterator[Branch]:
    """Each node once, depth first, in trees that grow from the heaviest nodes."""
    nodes = network.nodes
    neighbours: list[dict[int, str]] = [{} for _ in nodes]
    for edge in network.edges:
        up, down = _wordings(edge)
        neighbours[edge.source].setdefault(edge.target, up)
        neighbours[edge.target].setdefault(edge.source, down)
    children: dict[int, list[int]] = {}
    for root in sorted(nodes, key=lambda node: (node.role != "original", -node.weight)):
        if root.id in children:
            continue
        children[root.id], queue = [], deque([root.id])
        while queue:
            at = queue.popleft()
            children[at] = [other for other in sorted(neighbours[at]) if other not in children]
            children |= {child: [] for child in children[at]}
            queue += children[at]
        stack = [Branch(root, None, "", ())]
        while stack:
            yield (branch := stack.pop())
            at = branch.node.id
            stack += [
                Branch(nodes[child], branch.node, neighbours[at][child], (*branch.stems, place > 0))
                for place, child in enumerate(reversed(children[at]))
            ]


def _wordings(edge: Edge) -> tuple[str, str]:
    """From its source, and from its target."""
    if edge.predicate:
        return f"{edge.predicate}:", f"{edge.predicate} of:"
    return _UP[edge.relation], _DOWN[edge.relation]


def as_tree(network: Network) -> str:
    lines = []
    for node, parent, relation, stems in branches(network):
        indent = "".join("│  " if more else "   " for more in stems[:-1])
        fork = f"{'├─' if stems[-1] else '└─'} {relation} " if parent else ""
        role = "" if node.role == "original" else f" ({node.role})"
        lines.append(f"{indent}{fork}{node.label} {node.weight:.2f}{role}\n")
    return "".join(lines)


def as_svg(network: Network) -> str:
    """The same trees from left to right, with the relations that they leave out drawn faintly."""
    places: dict[int, tuple[float, float]] = {}
    in_tree: dict[frozenset[int], str] = {}
    widths = [LETTER_WIDTH * len(node.label) for node in network.nodes]
    for line, (node, parent, relation, _) in enumerate(branches(network), start=1):
        gap = max(GAP, SMALL_LETTER_WIDTH * len(relation) + MARGIN)
        left = places[parent.id][0] + gap if parent else MARGIN
        places[node.id] = left, line * LINE_HEIGHT
        if parent:
            in_tree[frozenset((node.id, parent.id))] = relation
    shapes = [_line(edge, places, widths, in_tree) for edge in network.edges]
    for node in network.nodes:
        x, y = places[node.id]
        weight = "bold" if node.role == "original" else "normal"
        shapes.append(
            f'<text x="{x}" y="{y + 4}" fill="{_COLOURS[node.role]}" font-weight="{weight}">'
            f"{escape(node.label)}<title>{node.role}, weight {node.weight:.2f}</title></text>"
        )
    width = max((x + widths[at] for at, (x, _) in places.items()), default=0) + GAP
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}"'
        f' height="{(len(places) + 1) * LINE_HEIGHT}" font-family="monospace" font-size="13">\n'
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join([*shapes, "</svg>\n"])
    )


def _line(
    edge: Edge,
    places: dict[int, tuple[float, float]],
    widths: list[int],
    in_tree: dict[frozenset[int], str],
) -> str:
    upper, lower = sorted((edge.source, edge.target), key=lambda at: places[at][1])
    (x1, y1), (x2, y2) = places[upper], places[lower]
    style = f'fill="none" stroke-dasharray="{_DASHES[edge.relation]}"'
    if relation := in_tree.get(frozenset((upper, lower))):
        return (
            f'<path d="M{x1 + 4} {y1 + 8}V{y2}H{x2 - 4}" stroke="#6b7280" {style}/>'
            f'<text x="{x1 + 12}" y="{y2 - 4}" font-size="10" fill="#6b7280">'
            f"{escape(relation)}</text>"
        )
    x1, x2 = x1 + widths[upper] + 4, x2 + widths[lower] + 4
    bend = max(x1, x2) + GAP / 2
    return f'<path d="M{x1} {y1}C{bend} {y1} {bend} {y2} {x2} {y2}" stroke="#d1d5db" {style}/>'
