"""A network's structure and tables, on a terminal and as a picture."""

from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Group, RenderableType
from rich.text import Text
from rich.tree import Tree

from bpp.belief.network import Network
from bpp.cli.drawing import sparkline
from bpp.cli.figures import figure
from bpp.cli.output import heading, indented, plain_table

_MOST_ROWS = 700
_SHORT_TYPES = "l m Q K A 2 3 4 5 6 7 8 9 T J Q K A 2 3 S F H 4 R"
_TYPE_GROUPS = "busted    pairs                     two pair and up"


def render_network(network: Network) -> RenderableType:
    """The arcs as a tree, and each node's chances before any evidence."""
    tree = Tree(heading(f"The {network.name} network, learned from {network.origin['deals']:,} deals"))
    for root in (node for node, parents in network.parents.items() if not parents):
        _branch(tree, network, root)
    table = plain_table("node", ">table", "before any evidence", "likeliest")
    for node, chances in network.query().items():
        top = max(chances, key=chances.__getitem__)
        shape = "×".join(map(str, network.table(node).shape))
        table.add_row(node, shape, sparkline(p / chances[top] for p in chances.values()), f"{top} {chances[top]:.0%}")
    hint = Text("Add --node NAME for a whole table, or --plot FILE for a picture of them all.", "dim")
    return Group(tree, Text(), table, Text(), hint)


def _branch(tree: Tree, network: Network, node: str) -> None:
    others = ", ".join(network.parents[node][1:])
    branch = tree.add(Text.assemble(node, (f"  (also from {others})" if others else "", "dim")))
    for child, parents in network.parents.items():
        if parents[:1] == (node,):
            _branch(branch, network, child)


def render_table(network: Network, node: str) -> RenderableType:
    """One row for each state of the parents. A table too long to read is averaged over its later parents."""
    chances, parents, states = network.table(node), list(network.parents[node]), network.states(node)
    notes = []
    while len(parents) > 1 and chances.size // len(states) > _MOST_ROWS:
        axis = max(range(1, len(parents)), key=lambda place: chances.shape[place])
        notes.append(Text(f"Averaged over {parents.pop(axis)}; bpp network export gives every cell.", "dim"))
        chances = chances.mean(axis=axis)
    wide = len(states) == len(_SHORT_TYPES.split())
    table = plain_table(*parents, *([f"{_TYPE_GROUPS}\n{_SHORT_TYPES}"] if wide else [f">{name}" for name in states]))
    for cell in np.ndindex(chances.shape[:-1]):
        given = [network.states(parent)[state] for parent, state in zip(parents, cell, strict=True)]
        row = chances[cell]
        table.add_row(*given, *([" ".join(sparkline(row / row.max()))] if wide else [f"{p:.1%}" for p in row]))
    title = f"P({node}{' | ' * bool(parents)}{', '.join(parents)}) on the {network.name}"
    return Group(heading(title), *notes, indented(table))


def plot_network(network: Network, path: Path) -> None:
    """The graph, and each node given its first parent."""
    children = [node for node, parents in network.parents.items() if parents]
    rows = -(-len(children) // 3)
    with figure(path, 15, 4.5 + 4.6 * rows) as drawing:
        grid = drawing.add_gridspec(1 + rows, 3)
        drawing.suptitle(f"The {network.name} network")
        _plot_graph(drawing.add_subplot(grid[0, :]), network)
        for place, node in enumerate(children):
            axes, parent = drawing.add_subplot(grid[1 + place // 3, place % 3]), network.parents[node][0]
            joint = network.joint([parent, node], {})
            image = axes.imshow(joint / joint.sum(axis=1, keepdims=True), cmap="Blues", vmin=0, vmax=1, aspect="auto")
            axes.set_title(f"P({node} | {parent})", fontsize=10)
            axes.set_xticks(range(joint.shape[1]), network.states(node), rotation=90, fontsize=7)
            axes.set_yticks(range(joint.shape[0]), network.states(parent), fontsize=7)
            drawing.colorbar(image, shrink=0.6)


def _plot_graph(axes: Any, network: Network) -> None:
    depth: dict[str, int] = {}
    for node in TopologicalSorter(network.parents).static_order():
        depth[node] = max((depth[parent] + 1 for parent in network.parents[node]), default=0)
    for node in (node for node, parents in network.parents.items() if not parents):  # a root sits by its children
        depth[node] = min((depth[child] - 1 for child in depth if node in network.parents[child]), default=0)
    places, boxes = {}, {}
    for node, column in depth.items():
        peers = [other for other in network.parents if depth[other] == column]
        places[node] = column, (len(peers) - 1) / 2 - peers.index(node) + 0.45 * (column % 2)
        style = {"boxstyle": "round,pad=0.5", "facecolor": "#e3eefa", "edgecolor": "#34618e"}
        boxes[node] = axes.text(*places[node], node, ha="center", va="center", bbox=style).get_bbox_patch()
    for node, parents in network.parents.items():
        for parent in parents:
            arrow = {"arrowstyle": "-|>", "patchA": boxes[parent], "patchB": boxes[node], "color": "#34618e"}
            axes.annotate("", places[node], places[parent], arrowprops=arrow)
    heights = [height for _, height in places.values()]
    axes.set(xlim=(-0.5, max(depth.values()) + 0.5), ylim=(min(heights) - 0.5, max(heights) + 0.5))
    axes.axis("off")
