"""Agents by name."""

import inspect
from collections.abc import Callable
from importlib import import_module
from typing import Any

from bpp.base.errors import UsageError, unknown
from bpp.game.agent import Agent

DEFAULT_AGENT = "bpp"

# Classes are named, not imported, so that an agent costs nothing until it is asked for.
_BUILT_IN = {
    "bpp": "classic:Classic",
    "classic": "classic:Classic",
    "call": "simple:AlwaysCall",
    "raise": "simple:AlwaysRaise",
    "fold": "simple:AlwaysFold",
    "random": "simple:Random",
}


def agent_class(name: str) -> Callable[..., Agent]:
    if name.lower() not in _BUILT_IN:
        raise UsageError(unknown("agent", name, _BUILT_IN))
    module, _, class_name = _BUILT_IN[name.lower()].partition(":")
    return getattr(import_module(f"bpp.agents.{module}"), class_name)


def takes_profile(name: str) -> bool:
    """Whether this agent models its opponents, and so can start from a profile."""
    return "opponent" in inspect.signature(agent_class(name)).parameters


def load_agent(name: str = DEFAULT_AGENT, *, seed: int | None = None, opponent: Any = None) -> Any:
    """A fresh agent. `opponent` is a profile, its path, or a mapping from players' ids to either."""
    if opponent is None:
        return agent_class(name)(seed=seed)
    if not takes_profile(name):
        raise UsageError(f"the agent {name!r} does not model its opponents, so it cannot use a profile")
    return agent_class(name)(seed=seed, opponent=opponent)
