"""An evolution strategy for noisy scores, whose whole state is its history and fits in a checkpoint."""

import json
import math
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from bpp.base.errors import FileError
from bpp.base.files import check_format, read_text, write_text

FORMAT = 1
_MAX_CHECKPOINT_BYTES = 50_000_000


@dataclass(frozen=True)
class Generation:
    centre: list[float]  # where the search stood after it
    scores: list[float]  # of its candidates


@dataclass
class Search:
    """Candidates lie in mirrored pairs about one step from a centre, which then moves to the better half."""

    start: np.ndarray
    least: np.ndarray
    most: np.ndarray
    population: int
    seed: int
    history: list[Generation] = field(default_factory=list)

    @property
    def centre(self) -> np.ndarray:
        return np.array(self.history[-1].centre) if self.history else self.start.clip(self.least, self.most)

    @property
    def winner(self) -> np.ndarray:
        """The mean of the last third of the centres. The best single score would mostly be the luckiest."""
        last = self.history[-math.ceil(len(self.history) / 3) :]
        return np.mean([generation.centre for generation in last], axis=0)

    def candidates(self) -> np.ndarray:
        return (self.centre + self._steps()).clip(self.least, self.most)

    def advance(self, scores: list[float]) -> None:
        """Take the scores of `candidates()`. The step is not clipped first, so a bound does not push it back."""
        kept = self.population // 2
        weights = np.log(kept + 0.5) - np.log(np.arange(1, kept + 1))
        best = self._steps()[np.argsort(np.negative(scores), kind="stable")[:kept]]
        centre = (self.centre + np.average(best, axis=0, weights=weights)).clip(self.least, self.most)
        self.history.append(Generation(centre.tolist(), scores))

    def _steps(self) -> np.ndarray:
        rng = np.random.default_rng([self.seed, len(self.history)])
        half = rng.standard_normal(((self.population + 1) // 2, len(self.start)))
        return np.concatenate([half, -half])[: self.population]


def save_checkpoint(path: Path, settings: dict[str, Any], search: Search) -> None:
    stored = {"format": FORMAT, "settings": settings, "start": search.start.tolist()}
    write_text(path, json.dumps(stored | {"generations": [*map(asdict, search.history)]}) + "\n")


def read_checkpoint(path: Path) -> tuple[dict[str, Any], np.ndarray, list[Generation]]:
    """The settings, the start and the history."""
    try:
        stored = json.loads(read_text(path, max_bytes=_MAX_CHECKPOINT_BYTES))
        check_format(path, stored.get("format"), FORMAT)
        settings, start = dict(stored["settings"]), _numbers(stored["start"])
        history = [Generation(_numbers(past["centre"]), _numbers(past["scores"])) for past in stored["generations"]]
        if any((len(past.centre), len(past.scores)) != (len(start), settings["population"]) for past in history):
            raise ValueError("its generations differ in size")
        if not isinstance(settings["seed"], int) or settings["seed"] < 0:
            raise ValueError("its seed is no whole number")
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise FileError(f"{path} is not a whole checkpoint of a search ({error}): remove it to start again") from None
    return settings, np.array(start), history


def _numbers(values: Any) -> list[float]:
    if not all(map(math.isfinite, numbers := [float(value) for value in values])):
        raise ValueError("it holds a number that is not finite")
    return numbers
