from contextlib import suppress

import pytest

from bpp.base.errors import FileError
from bpp.history.reading import read_hands


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a file. Returns the hands, and the reader with its skips."""

    def read_content(content, name="log.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        reader, hands = read_hands(tmp_path / name), []
        with suppress(FileError):
            hands.extend(reader)
        return hands, reader

    return read_content


@pytest.fixture
def one(read):
    """The one hand in a text."""

    def read_one(text):
        hands, reader = read(text)
        assert (len(hands), reader.skipped) == (1, [])
        return hands[0]

    return read_one


@pytest.fixture
def why_not(read):
    """Why the one hand in a text is skipped."""

    def reason(text):
        hands, reader = read(text)
        assert (hands, len(reader.skipped)) == ([], 1)
        return reader.skipped[0].reason

    return reason
