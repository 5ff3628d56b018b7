from typing import Annotated

from typer import Argument, Option

from bpp.cli import options


def command(
    hands: Annotated[
        list[str], Argument(metavar="HAND", help="Two or more, each two cards (AsKd), a range (QQ+,AKs) or random.")
    ],
    board: options.Board = "",
    samples: Annotated[int, Option(min=2, metavar="N", help="Showdowns to sample if counting is slow.")] = 1_000_000,
    seed: options.Seed = None,
    json: options.Json = False,
) -> None:
    """Give each hold'em hand's share of the pot at a showdown."""
    from rich.text import Text

    from bpp.cards.equity import equity
    from bpp.cli.drawing import bar
    from bpp.cli.output import console, plain_table, print_json, printable

    result = equity(hands, board, samples=samples, seed=seed)
    if json:
        return print_json(vars(result))
    table = plain_table("", ">", "")
    for hand, share, margin in zip(hands, result.equity, result.ci95, strict=True):
        interval = "" if result.exact else f" ± {margin:.2%}"
        table.add_row(Text(printable(hand)), f"{share:.2%}{interval}", bar(share, 30))
    console().print(table)
    method = "Exact, over all {:,} showdowns." if result.exact else "Sampled from {:,} showdowns, with 95% intervals."
    console().print(method.format(result.showdowns), style="dim")
