"""A finished strategy for heads-up limit hold'em, and its file."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from bpp.base.arrays import load_arrays, save_arrays
from bpp.base.errors import FileError
from bpp.base.files import PathLike
from bpp.base.places import shipped
from bpp.solver.buckets import Abstraction
from bpp.solver.tree import holdem_tree

CERTAIN = 255  # chances are stored as whole numbers that add up to this
_KIND, FORMAT = "an equilibrium strategy", 1
_ROUNDS = ("preflop", "flop", "turn", "river")
_loading = threading.Lock()


@dataclass(frozen=True, eq=False)
class Strategy:
    """It never changes, so copies share its tables, and a pickle holds only the name of its file."""

    cards: Abstraction
    chances: tuple[np.ndarray, ...]  # by round: uint8 [row of the node, bucket, fold | call | raise]
    origin: dict[str, Any]  # the command and seed that made it, and how long it trained
    path: Path | None = None  # None for the one that comes with bpp

    def save(self, path: PathLike) -> None:
        arrays = self.cards._asdict() | dict(zip(_ROUNDS, self.chances, strict=True))
        save_arrays(path, arrays, {"origin": self.origin}, kind=_KIND, version=FORMAT)

    def __deepcopy__(self, _memo: object) -> "Strategy":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return load_strategy, (self.path,)


def shipped_path() -> Path:
    return shipped("networks") / "limit-holdem" / "equilibrium.npz"


def load_strategy(path: PathLike | None = None) -> Strategy:
    """The strategy in a file from `bpp train equilibrium`, or the one that comes with bpp. Each is read once."""
    if path is None:
        with _loading:
            return _load_shipped()
    found = Path(path).expanduser().resolve()
    return _load_own(found, found.stat().st_mtime_ns if found.is_file() else 0)


def start_loading() -> None:
    """Read the shipped strategy in the background. A fault in it comes to light in `load_strategy`."""

    def load() -> None:
        with suppress(FileError):
            load_strategy()

    threading.Thread(target=load).start()


@lru_cache(maxsize=1)
def _load_shipped() -> Strategy:
    return Strategy(*_read(shipped_path()))


@lru_cache(maxsize=2)
def _load_own(path: Path, _modified: int) -> Strategy:
    return Strategy(*_read(path), path)


def _read(path: Path) -> tuple[Abstraction, tuple[np.ndarray, ...], dict[str, Any]]:
    arrays, header = load_arrays(path, kind=_KIND, version=FORMAT)
    cards = abstraction_in(arrays, path)
    for name, nodes, buckets in zip(_ROUNDS, np.diff(holdem_tree().nodes.first), cards.counts, strict=True):
        if name not in arrays or arrays[name].shape != (nodes, buckets, 3) or arrays[name].dtype != np.uint8:
            raise FileError(f"{path} is damaged: its {name} table does not fit its buckets")
    return cards, tuple(arrays[name] for name in _ROUNDS), header.get("origin", {})


def abstraction_in(arrays: dict[str, np.ndarray], path: PathLike) -> Abstraction:
    if missing := [name for name in Abstraction._fields if name not in arrays]:
        raise FileError(f"{path} is damaged: it has no {missing[0]}")
    return Abstraction(*(arrays[name] for name in Abstraction._fields))


def rounded(chances: np.ndarray, least: float, step: int) -> np.ndarray:
    """Chances [..., action] as multiples of `step` that add up to `CERTAIN`. Those under `least` are dropped."""
    kept = np.where(chances < least, 0, chances)
    bounds = np.rint(np.cumsum(kept, axis=-1) / kept.sum(axis=-1, keepdims=True) * (CERTAIN // step))
    return (step * np.diff(bounds, axis=-1, prepend=0)).astype(np.uint8)
