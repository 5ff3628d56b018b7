"""The lines of one log, however it was encoded."""

import codecs
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from bpp.base.errors import BppError, FileError
from bpp.game.hand import Hand

MAX_LINE_LENGTH = 1_000_000
MAX_HAND_LINES = 10_000
MAX_ACTIONS = 5_000  # in one hand

# What a damaged or cut-off archive raises while it is read.
READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, FileError)

_CHUNK = 1 << 16
_WIDE = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class Skip(NamedTuple):
    """A hand, or the rest of a file, that was not read."""

    file: str
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.reason}"


class Text:
    """One file, read once. `head` is its beginning, from which the format is told."""

    def __init__(self, name: str, read: Callable[[int], bytes]) -> None:
        self.name = name
        self.failure: Skip | None = None  # why the lines stopped early, once they have
        self.warnings: list[str] = []
        self.last_line_ended = True
        self._read = read
        self._chunks = self._lines_by_chunk()
        self._first: list[str] = []
        size = 0
        while size < _CHUNK // 2 and (lines := next(self._chunks, None)) is not None:
            self._first += lines
            size += sum(map(len, lines)) + len(lines)
        self.head = "\n".join(self._first)

    def lines(self) -> Iterator[str]:
        return chain(self._first, chain.from_iterable(self._chunks))

    def attempt(self, line: int, parse: Callable[..., Hand], *arguments: object) -> Hand | Skip:
        """`parse(*arguments)`, or why the hand that starts at `line` cannot be read."""
        try:
            return parse(*arguments)
        except BppError as error:
            return Skip(self.name, line, _shortened(str(error)))

    def _lines_by_chunk(self) -> Iterator[list[str]]:
        count, unfinished = 0, ""
        try:
            for piece in _decoded(self._read):
                lines = (unfinished + _plain(piece)).split("\n")
                unfinished = lines.pop()
                if max(len(unfinished), len(lines[0]) if lines else 0) > MAX_LINE_LENGTH:
                    raise FileError(f"a line is longer than the limit of {MAX_LINE_LENGTH:,} characters")
                count += len(lines)
                yield lines
        except READ_ERRORS as error:
            self.failure = Skip(self.name, count + 1, f"the rest of the file is not read: {cause(error)}")
            return
        if unfinished:
            self.last_line_ended = False
            yield [unfinished]


def _shortened(reason: str) -> str:
    return reason if len(reason) < 300 else f"{reason[:150]} ... {reason[-140:]}"


def cause(error: BaseException) -> str:
    if isinstance(error, FileError):
        return str(error)
    return getattr(error, "strerror", None) or f"the archive is damaged or cut short ({error})"


def _plain(text: str) -> str:
    """Without carriage returns, or the marks and padding that joining files leaves in the middle."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "").replace("\0", "")


def _decoded(read: Callable[[int], bytes]) -> Iterator[str]:
    """Pieces of text, none of which ends between a carriage return and its line feed."""
    first = read(_CHUNK)
    chunks = chain([first], iter(lambda: read(_CHUNK), b""))
    pieces: Iterator[str]
    if encoding := _wide_encoding(first):
        pieces = codecs.iterdecode(chunks, encoding, errors="replace")
    else:
        pieces = map(_narrow, _whole_lines(chunks))
    held = ""
    for piece in pieces:
        piece = held + piece
        held = "\r" if piece.endswith("\r") else ""
        yield piece.removesuffix("\r")
    yield held


def _wide_encoding(start: bytes) -> str | None:
    for mark, encoding in _WIDE:
        if start.startswith(mark):
            return encoding
    even, odd = start[:200:2].count(0), start[1:200:2].count(0)
    if max(even, odd) > len(start[:200]) / 4 > 4 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _whole_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        held += chunk
        end = len(held) if len(held) > MAX_LINE_LENGTH else max(held.rfind(b"\n"), held.rfind(b"\r")) + 1
        yield held[:end]
        held = held[end:]
    yield held


def _narrow(data: bytes) -> str:
    """UTF-8, and Windows-1252 for the lines that are not: files of both kinds get joined."""
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return "".join(map(_narrow_line, data.replace(codecs.BOM_UTF8, b"").splitlines(keepends=True)))


def _narrow_line(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="replace")
