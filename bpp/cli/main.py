"""The `bpp` command."""

import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from bpp import __version__
from bpp.base import compilation
from bpp.base.errors import BppError

BAD_INPUT = 2
INTERRUPTED = 130
CLOSED_PIPE = 141

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


# In the order of `--help`. Each is the function `command` in the module of its name.
_COMMANDS = (
    *("play", "advise", "equity", "match", "exploit", "fit", "stats", "review", "convert", "acpc"),
    *("network_show", "network_query", "network_export", "train_networks", "train_curves", "train_equilibrium"),
)
_GROUPS = {
    "network": typer.Typer(no_args_is_help=True, help="Look into the Bayesian networks."),
    "train": typer.Typer(no_args_is_help=True, help="Learn the networks' tables, the curves or the equilibrium."),
}
for _module in _COMMANDS:
    _group, _, _name = _module.rpartition("_")
    _command = import_module(f"bpp.cli.commands.{_module}").command
    _GROUPS.get(_group, app).command(_name, short_help=_command.__doc__.partition("\n")[0])(_command)
for _name, _typer in _GROUPS.items():
    app.add_typer(_typer, name=_name)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"bpp {__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A Bayesian poker player. Start with: bpp play"""


def _announce_compilation() -> None:
    compilation.listeners.remove(_announce_compilation)
    typer.echo("Compiling for this machine. That takes a few seconds, and only the first time.", err=True)


def main() -> None:
    """Run a command. Bad input ends in one line on standard error, never in a traceback."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    compilation.listeners.append(_announce_compilation)
    try:
        try:
            app(prog_name="bpp")
        finally:
            sys.stdout.flush()
    except BppError as error:
        typer.echo(f"bpp: {error}", err=True)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        sys.exit(CLOSED_PIPE)
