"""Where files live, and how they are read and replaced without losing anything."""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO

from bpp.base.errors import FileError

PathLike = str | os.PathLike[str]

LOCK_TIMEOUT_SECONDS = 30
_PACKAGE = Path(__file__).resolve().parent.parent
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def shipped(folder: str) -> Path:
    """The `networks` or `curves` folder: inside the package in a wheel, beside it in a checkout."""
    packaged = _PACKAGE / "_data" / folder
    return packaged if packaged.is_dir() else _PACKAGE.parent / folder


def data_file(folder: str, *parts: str) -> Path:
    """A file of `networks` or `curves`: the user's own under `$BPP_NETWORKS` or `$BPP_CURVES`, else ours."""
    variable = f"BPP_{folder.upper()}"
    if chosen := os.environ.get(variable):
        if not Path(chosen).is_dir():
            raise FileError(f"${variable} is {chosen}, which is not a folder")
        if (own := Path(chosen, *parts)).exists():
            return own
    return shipped(folder).joinpath(*parts)


def home() -> Path:
    """The folder for a user's hands and profiles: `$BPP_HOME`, or the platform's data folder."""
    if chosen := os.environ.get("BPP_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("bpp", appauthor=False)


def safe_file_name(name: str) -> str:
    """A file name for any player's name. Different names get different files, even where case is ignored."""
    if re.fullmatch(r"[a-z0-9_]{1,40}", name) and not _WINDOWS_DEVICES.fullmatch(name):
        return name
    readable = re.sub(r"[^A-Za-z0-9_]+", "_", name)[:40]
    return f"{readable}-{sha256(name.encode('utf-8', 'surrogatepass')).hexdigest()[:10]}"


@contextmanager
def explained(verb: str, path: PathLike) -> Iterator[None]:
    """Turn an `OSError` into "cannot <verb> <path>: <cause>"."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FileError(f"cannot {verb} {path}: {error.strerror or error}") from error


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only once it is whole and on disk."""
    target = Path(path).resolve()
    draft = target.with_name(f".bpp-{os.urandom(6).hex()}.part")
    try:
        with explained("write", path):
            if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
                with target.open("wb") as stream:
                    yield stream
                return
            target.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: PathLike, text: str) -> None:
    """Replace `path` atomically, in UTF-8."""
    with replacing(path) as stream:
        stream.write(text.encode("utf-8"))


@contextmanager
def locked(path: PathLike) -> Iterator[None]:
    """Keep other `bpp` processes away from `path` while it is read and written again."""
    from filelock import FileLock, Timeout

    target = Path(path)
    lock = FileLock(target.with_name(f".{target.name}.lock"))
    with explained("write", path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=LOCK_TIMEOUT_SECONDS)
        except Timeout:
            raise FileError(f"cannot write {path}: another process is using it; try again") from None
    try:
        yield
    finally:
        lock.release()


def decode(data: bytes) -> str:
    """Text as editors save it: by its byte-order mark, else UTF-8, else Windows-1252. Lines end in LF."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: PathLike, *, max_bytes: int) -> str:
    """The whole of a small text file."""
    with explained("read", path), Path(path).open("rb") as stream:
        data = stream.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise FileError(f"{path} is larger than the limit of {max_bytes:,} bytes for this kind of file")
    return decode(data)


def check_format(path: PathLike, found: object, newest: int) -> None:
    """Refuse a stored file whose format number is missing, or is from a later release."""
    if found is None:
        raise FileError(f"{path}: 'format' is missing; this bpp writes format {newest}")
    if isinstance(found, str) and re.fullmatch("[0-9]{1,9}", found):
        found = int(found)
    if not isinstance(found, int) or isinstance(found, bool) or found < 1:
        raise FileError(f"{path}: 'format' must be a whole number from 1 to {newest}, not {found!r}")
    if found > newest:
        raise FileError(f"{path} has format {found}, and this bpp reads up to {newest}: upgrade bpp")
