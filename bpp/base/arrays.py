"""Stored arrays: an `.npz` file with a JSON header that holds its kind, format number and origin."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from bpp.base.errors import FileError
from bpp.base.files import PathLike, check_format, explained, replacing

MAX_UNPACKED_BYTES = 4 * 2**30
_HEADER = "header.json"


def save_arrays(
    path: PathLike,
    arrays: Mapping[str, np.ndarray],
    header: Mapping[str, Any],
    *,
    kind: str,
    version: int,
    compression: int = zipfile.ZIP_DEFLATED,
) -> None:
    """Replace `path` atomically. Equal contents give equal bytes, since members carry no date."""
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        description = json.dumps({"kind": kind, "format": version, **header}, indent=1)
        archive.writestr(zipfile.ZipInfo(_HEADER), description)
        for name, array in arrays.items():
            entry = zipfile.ZipInfo(f"{name}.npy")
            entry.compress_type = compression
            with archive.open(entry, "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


def load_arrays(path: PathLike, *, kind: str, version: int) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """The arrays and header of a file that `save_arrays` wrote."""
    try:
        with explained("read", path), zipfile.ZipFile(Path(path)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise FileError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes")
            header = json.loads(archive.read(_HEADER))
            if header["kind"] != kind:
                raise FileError(f"{path} holds {header['kind']}, not {kind}")
            check_format(path, header.get("format"), version)
            arrays = {}
            for name in archive.namelist():
                if name.endswith(".npy"):
                    with archive.open(name) as member:
                        arrays[name.removesuffix(".npy")] = np.lib.format.read_array(member)
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError, EOFError, MemoryError) as error:
        raise FileError(f"{path} is damaged, or does not hold {kind}: {error}") from error
    return arrays, header
