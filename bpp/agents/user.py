"""Users' own agents, named `module:Name` or `file.py:Name`."""

import sys
import traceback
from collections.abc import Callable
from hashlib import sha256
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from threading import RLock
from types import ModuleType

from bpp.base.errors import AgentError, unknown
from bpp.game.agent import Agent

_importing = RLock()  # a Dask worker runs several matches in threads


def _split_name(name: str) -> tuple[str, str]:
    """The module or file, and the class. The last colon parts them, as a Windows path has one of its own."""
    source, _, class_name = name.strip().rpartition(":")
    if not source or not class_name.isidentifier():
        raise AgentError(f"cannot load the agent {name!r}: name your own as module:Name or file.py:Name")
    return source, class_name


def is_file(source: str) -> bool:
    return source.lower().endswith(".py") or "/" in source or "\\" in source


def user_class(name: str) -> Callable[..., Agent]:
    source, class_name = _split_name(name)
    if is_file(source) and not Path(source).expanduser().is_file():
        raise AgentError(f"cannot load the agent {name!r}: there is no file {source}")
    try:
        with _importing:
            module = _from_file(Path(source).expanduser().resolve()) if is_file(source) else _from_module(source)
    except (Exception, SystemExit) as error:
        raise AgentError(f"cannot load the agent {name!r}: {describe_failure(error)}") from error
    if callable(found := getattr(module, class_name, None)):
        return found
    classes = [key for key, value in vars(module).items() if isinstance(value, type) and hasattr(value, "act")]
    cause = unknown("class", class_name, classes) if classes else f"{source} has no class with an `act` method"
    raise AgentError(f"cannot load the agent {name!r}: {cause}")


def describe_failure(error: BaseException) -> str:
    """An exception in one line, with the last place in its traceback that is neither ours nor a library's."""
    text = " ".join(f"{type(error).__name__}: {error}".removesuffix(": ").split())
    others = (str(Path(__file__).parent.parent), sys.prefix, sys.base_prefix, "<frozen")
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(others)]
    return f"{text} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else text


def _from_module(source: str) -> ModuleType:
    _search_also(Path.cwd())
    return import_module(source)


def _from_file(path: Path) -> ModuleType:
    # Named by path and content: two files may share a name, and one may be edited between two matches.
    key = f"bpp_agent_{sha256(bytes(path) + path.read_bytes()).hexdigest()[:16]}"
    if key not in sys.modules:
        spec = spec_from_file_location(key, path)
        if spec is None:
            raise ImportError("a file's name must end in .py")
        _search_also(path.parent)
        sys.modules[key] = module = module_from_spec(spec)
        try:
            exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
        except BaseException:
            del sys.modules[key]
            raise
    return sys.modules[key]


def _search_also(folder: Path) -> None:
    """Last in line, so that a user's `random.py` hides nothing."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
