"""YAML files that people edit: networks and curves. Every error names the file and the key."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any, NoReturn

import yaml

from bpp.base.errors import FileError, unknown
from bpp.base.files import PathLike, check_format, read_text

MAX_BYTES = 100_000
MAX_DEPTH = 20
MAX_ALIASES = 10  # each can double what the file stands for


@dataclass(frozen=True)
class Setting:
    """A value in a YAML file, and the way to it."""

    value: Any
    path: Path
    key: str = ""

    def refuse(self, problem: str) -> NoReturn:
        raise FileError(f"{self.path}: {self.key}: {problem}" if self.key else f"{self.path}: {problem}")

    def entries(self, allowed: Iterable[str], *, kind: str = "key") -> dict[str, "Setting"]:
        """The entries of a mapping, under the spelling in `allowed` whatever their letter case."""
        if not isinstance(self.value, Mapping):
            self.refuse(f"expected 'name: value' lines, not {self._shown()}")
        names, found = list(allowed), {}
        for key, value in self.value.items():
            name = Setting(key, self.path, self.key).one_of(names, kind=kind)
            found[name] = Setting(value, self.path, f"{self.key}.{name}" if self.key else name)
        return found

    def fields(self, *required: str, optional: Iterable[str] = ()) -> dict[str, "Setting"]:
        """`entries`, of which these must be there."""
        found = self.entries([*required, *optional])
        for name in required:
            if name not in found:
                self.refuse(f"{name!r} is missing")
        return found

    def items(self) -> list["Setting"]:
        """A list. Nothing at all is an empty one, and `a, b` without brackets is two items."""
        values = self.value.split(",") if isinstance(self.value, str) else self.value or []
        if not isinstance(values, list):
            self.refuse(f"expected a list such as [a, b], not {self._shown()}")
        return [Setting(value, self.path, self.key) for value in values]

    def one_of(self, choices: Iterable[str], *, kind: str) -> str:
        by_lower_case = {choice.lower(): choice for choice in choices}
        word = self.value.strip() if isinstance(self.value, str) else self._shown()
        if word.lower() not in by_lower_case:
            self.refuse(unknown(kind, word, by_lower_case.values()))
        return by_lower_case[word.lower()]

    def number(self, least: float, most: float) -> float:
        try:
            number = math.nan if isinstance(self.value, bool) else float(self.value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not least <= number <= most:
            self.refuse(f"expected a number from {least:g} to {most:g}, written like 0.5, not {self._shown()}")
        return number

    def _shown(self) -> str:
        if isinstance(self.value, list | dict):
            return "a list" if isinstance(self.value, list) else "a mapping"
        return "nothing" if self.value is None else repr(self.value)[:60]


def read_settings(path: PathLike, *required: str, optional: Iterable[str] = (), version: int) -> dict[str, Setting]:
    """The top-level entries of a YAML file, whose `format` must be `version` or older."""
    typed = read_text(path, max_bytes=MAX_BYTES)
    text = typed.replace("\xa0", " ").expandtabs()
    try:
        _check_shape(text, path)
        whole = Setting(yaml.safe_load(text), Path(path))
    except (yaml.YAMLError, ValueError, KeyError, AttributeError) as error:  # a tag such as !!bool raises the last two
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        hint = "; indent with spaces, not tabs" * ("\n\t" in typed)
        raise FileError(f"{path}{where}: this is not valid YAML: {problem}{hint}") from None
    if isinstance(whole.value, Mapping):  # before the keys, which a later format may have changed
        check_format(path, {str(key).lower(): value for key, value in whole.value.items()}.get("format"), version)
    return whole.fields("format", *required, optional=optional)


def _check_shape(text: str, path: PathLike) -> None:
    """Refuse what `safe_load` would swallow or choke on: repeated keys, deep nesting and floods of aliases."""
    open_nodes: list[tuple[set[str], Iterator[bool]]] = []  # the keys so far, and whether each child in turn is one
    aliases = 0
    for event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        if isinstance(event, yaml.NodeEvent) and open_nodes and next(open_nodes[-1][1]):
            word, keys = getattr(event, "value", ""), open_nodes[-1][0]
            if word.lower() in keys:
                raise FileError(f"{path}: {word!r} is given twice; keep one")
            keys.add(word.lower())
        if isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((set(), cycle([isinstance(event, yaml.MappingStartEvent), False])))
        elif isinstance(event, yaml.CollectionEndEvent):
            open_nodes.pop()
        aliases += isinstance(event, yaml.AliasEvent)
        if len(open_nodes) > MAX_DEPTH or aliases > MAX_ALIASES:
            raise FileError(f"{path} is past the limit of {MAX_DEPTH} levels of nesting or {MAX_ALIASES} aliases")
