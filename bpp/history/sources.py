"""Finding the logs in folders and archives. Nothing is unpacked to disk, except a zip inside another archive."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from bpp.base.errors import FileError
from bpp.base.files import PathLike, explained
from bpp.history.text import READ_ERRORS, Skip, Text, cause

MAX_NESTING = 6  # layers of packing; the IRC database, a .tgz of .tgz files, has four
FREE_UNPACKED_BYTES = 16 << 20
MAX_EXPANSION = 300  # beyond the free bytes; real logs pack 4 to 30 times smaller

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_UNREAD_ARCHIVES = {b"Rar!": "a RAR", b"7z\xbc\xaf": "a 7-Zip", b"\x28\xb5\x2f\xfd": "a Zstandard"}
_NOTES = re.compile(r"readme\b.*|licen[cs]e(?:\.\w+)?|thumbs\.db|desktop\.ini|(?!pdb\.).*\.(?:md|game)", re.IGNORECASE)
_TAR_BLOCK = 512


def list_files(paths: Iterable[PathLike]) -> list[tuple[Path, int]]:
    """The files that `paths` name or hold, with their sizes. Within a folder, `2` comes before `10`."""
    given = [Path(path) for path in paths]
    files: list[Path] = []
    for path in given:
        with explained("read", path):
            path.stat()
        if path.is_dir():
            files += _walk(path)
            continue
        files.append(path)
        players = path.with_name("pdb")  # an IRC month's `hdb` is of no use alone
        if path.name == "hdb" and players.is_dir() and not any(players in (p, p.parent) for p in given):
            files += _walk(players)
    return [(file, _size(file)) for file in files]


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:
        return 0


def _walk(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise FileError(f"cannot read {error.filename}: {error.strerror}")

    found, visited = [], set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        visited.add(os.path.realpath(parent))
        unvisited = (name for name in folders if os.path.realpath(Path(parent, name)) not in visited)
        folders[:] = [name for name in unvisited if not _is_hidden(name)]
        found += [path for name in names if not _is_hidden(name) and (path := Path(parent, name)).is_file()]
    return sorted(found, key=lambda path: _natural(path.as_posix()))


def _is_hidden(name: str) -> bool:
    """Whether a file in a folder or an archive is passed over. Notes can quote a hand that was never played."""
    parts = name.split("/")
    return bool(_NOTES.fullmatch(parts[-1])) or any(
        part == "__MACOSX" or (part.startswith(".") and part not in (".", "..")) for part in parts
    )


def _natural(name: str) -> list[list[str]]:
    return [
        [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", part)]
        for part in name.split("/")
    ]


def open_texts(path: Path, on_progress: Callable[[int], object]) -> Iterator[Text | Skip]:
    """Each log in the file, which must be read before the next is asked for. `on_progress` hears of bytes read."""
    try:
        with path.open("rb") as file:
            unpacker = _Unpacker(on_progress)
            yield from unpacker.texts(str(path), _Stream(file, unpacker.count_packed), 0)
    except READ_ERRORS as error:
        yield Skip(str(path), 1, f"cannot be read: {cause(error)}")


class _Stream(io.RawIOBase):
    """A stream whose first bytes can be looked at, and which reports how many it has read."""

    def __init__(self, inner: Any, count: Callable[[int], None]) -> None:
        self._inner, self._count = inner, count
        self._read = getattr(inner, "read1", inner.read)  # so that what comes before damage is not lost with it
        self.start = self._held = inner.read(_TAR_BLOCK)
        count(len(self.start))

    def read(self, size: int = -1) -> bytes:
        if self._held:
            cut = len(self._held) if size < 0 else size
            data, self._held = self._held[:cut], self._held[cut:]
            return data
        data = self._inner.read(size) if size < 0 or self.seekable() else self._read(size)
        self._count(len(data))
        return data

    def seekable(self) -> bool:
        return (
            isinstance(self._inner, io.BufferedReader) and type(self._inner.raw) is io.FileIO and self._inner.seekable()
        )

    def seek(self, offset: int, whence: int = 0) -> int:
        self._held = b""
        return self._inner.seek(offset, whence)

    def tell(self) -> int:
        return self._inner.tell()


class _Unpacker:
    """Unpacks one file from disk, and stops if it grows out of all proportion."""

    def __init__(self, on_progress: Callable[[int], object]) -> None:
        self._on_progress, self._packed = on_progress, 0
        self._unpacked = [0] * (MAX_NESTING + 1)  # by depth, since each layer passes the same bytes on
        self._exceeded = False

    def count_packed(self, size: int) -> None:
        self._packed += size
        self._on_progress(size)

    def _inside(self, name: str, opened: Any, depth: int) -> Iterator[Text | Skip]:
        def count(size: int) -> None:
            self._unpacked[depth] += size
            if self._unpacked[depth] > FREE_UNPACKED_BYTES + MAX_EXPANSION * self._packed:
                self._exceeded = True
                raise FileError(f"it unpacks to over {MAX_EXPANSION} times its size; if that is right, unpack it first")

        with opened:
            try:
                yield from self.texts(name, _Stream(opened, count), depth + 1)
            except READ_ERRORS as error:
                yield Skip(name, 1, f"cannot be read to its end: {cause(error)}")

    def texts(self, name: str, stream: _Stream, depth: int) -> Iterator[Text | Skip]:
        start = stream.start
        decompress = next((opener for magic, opener in _DECOMPRESSORS.items() if start.startswith(magic)), None)
        is_zip, is_tar = (
            start.startswith((b"PK\x03\x04", b"PK\x05\x06")),
            start[257:262] == b"ustar" or _is_old_tar(start),
        )
        if kind := next((kind for magic, kind in _UNREAD_ARCHIVES.items() if start.startswith(magic)), None):
            yield Skip(name, 1, f"this is {kind} archive; unpack it first")
        elif not (decompress or is_zip or is_tar):
            yield Text(name, stream.read)
        elif depth >= MAX_NESTING:
            yield Skip(name, 1, f"archives are nested deeper than the limit of {MAX_NESTING} layers")
        elif decompress:
            yield from self._inside(name, decompress(stream), depth)
        elif is_zip:
            yield from self._zip_members(name, stream, depth)
        else:
            yield from self._tar_members(name, stream, depth)

    def _tar_members(self, name: str, stream: _Stream, depth: int) -> Iterator[Text | Skip]:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                if member.isreg() and not member.issparse() and not _is_hidden(member.name):
                    yield from self._inside(f"{name}/{member.name}", archive.extractfile(member), depth)
                if self._exceeded:
                    return

    def _zip_members(self, name: str, stream: _Stream, depth: int) -> Iterator[Text | Skip]:
        with tempfile.SpooledTemporaryFile(FREE_UNPACKED_BYTES) as copy:
            if not stream.seekable():
                shutil.copyfileobj(stream, copy)
            try:
                archive = zipfile.ZipFile(stream if stream.seekable() else copy)
            except (ValueError, NotImplementedError) as error:
                raise zipfile.BadZipFile(error) from None
            if {"[Content_Types].xml", "mimetype"} & {*archive.namelist()}:
                yield Skip(name, 1, "this is an office document; save a table of hands as CSV")
                return
            for member in sorted(archive.infolist(), key=lambda member: _natural(member.filename)):
                if member.filename.endswith("/") or _is_hidden(member.filename) or self._exceeded:
                    continue
                try:
                    opened = archive.open(member)
                except (RuntimeError, ValueError, zipfile.BadZipFile) as error:
                    reason = "it has a password" if member.flag_bits & 1 else cause(error)
                    yield Skip(f"{name}/{member.filename}", 1, f"cannot be unpacked: {reason}")
                else:
                    yield from self._inside(f"{name}/{member.filename}", opened, depth)


def _is_old_tar(start: bytes) -> bool:
    """Tar files from before POSIX have no mark, only a checksum."""
    if len(start) < _TAR_BLOCK or 0 not in start[:100]:
        return False
    try:
        tarfile.TarInfo.frombuf(start, "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True
