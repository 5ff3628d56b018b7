"""The files in `frozen/`, which stand for those that users have kept.

They are never regenerated, and their tests never change what they expect. A new format number gets a new file beside
the old one. The large ones are packed with xz, and are otherwise byte for byte what bpp wrote. The equilibrium and
its checkpoint have two buckets in each round after the first, and tables that repeat a short pattern.
"""

import io
import lzma
import re
import zipfile
from functools import cache
from pathlib import Path

FROZEN = Path(__file__).parent / "frozen"

_FORMAT_1 = re.compile(rb'(format"*: ?)1\b')


@cache
def frozen(name: str) -> bytes:
    packed = FROZEN / f"{name}.xz"
    return lzma.decompress(packed.read_bytes()) if packed.exists() else (FROZEN / name).read_bytes()


def newer(name: str) -> bytes:
    """The file with a format number that no bpp has yet."""
    if not name.endswith(".npz"):
        return _FORMAT_1.sub(rb"\g<1>99", frozen(name))
    with zipfile.ZipFile(io.BytesIO(frozen(name))) as old, zipfile.ZipFile(data := io.BytesIO(), "w") as new:
        new.writestr("header.json", _FORMAT_1.sub(rb"\g<1>99", old.read("header.json")))
    return data.getvalue()


def placed(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path
