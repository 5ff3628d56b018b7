from typing import Annotated

from typer import Argument, Option

from bpp.cli import options
from bpp.cli.networks import chosen_network


def command(
    round_name: Annotated[str | None, Argument(metavar="[ROUND]", help="The second round unless given.")] = None,
    node: Annotated[str | None, Option("--node", metavar="NODE", help="Draw this node's whole table.")] = None,
    game: options.Game = "limit-holdem",
    opponent: options.Opponent = None,
    plot: options.Plot = None,
) -> None:
    """Draw a network's structure and tables."""
    from bpp.cli.figures import check_figure_path
    from bpp.cli.network_views import plot_network, render_network, render_table
    from bpp.cli.output import console

    if plot:
        check_figure_path(plot)
    network = chosen_network(1 if round_name is None else round_name, game, opponent)
    console().print(render_network(network) if node is None else render_table(network, network.node_named(node)))
    if plot:
        plot_network(network, plot)
