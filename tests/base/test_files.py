import numpy as np
import pytest

from bpp import BppError
from bpp.base.arrays import load_arrays, save_arrays
from bpp.base.files import replacing
from bpp.base.places import safe_file_name
from bpp.base.settings import read_settings


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


def test_awkward_names_get_different_plain_files():
    names = ["bob", "Bob", "../bob", "a/b", "a+b", "con", "[]", "", "é", "x" * 300, "x" * 301]
    files = [safe_file_name(name) for name in names]
    assert len({file.lower() for file in files}) == len(names)
    assert all(
        len(file) < 60 and file.replace("-", "_").replace("_", "a").isalnum() and file != "con" for file in files
    )


def test_arrays_read_back_and_damage_is_refused(tmp_path):
    path = tmp_path / "a.npz"
    save_arrays(path, {"x": np.arange(5)}, {"seed": 3}, kind="things", version=2)
    arrays, header = load_arrays(path, kind="things", version=2)
    assert (arrays["x"].tolist(), header["seed"]) == ([0, 1, 2, 3, 4], 3)
    with pytest.raises(BppError, match="upgrade bpp"):
        load_arrays(path, kind="things", version=1)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(BppError, match="damaged"):
        load_arrays(path, kind="things", version=2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format: 1\nrate: 1: 2", "line 2"),
        ("format: 1\nrate: 1\nrate: 0", "'rate' is given twice"),
        ("format: 1\nrat: 1", "Did you mean 'rate'"),
        ("format: 1", "'rate' is missing"),
        ("format: 1\nrate: 0,5", "rate: expected a number"),
        ("format: 1\nrate: .nan", "rate: expected a number"),
        ("format: 2\nnew: 1", "upgrade bpp"),
        ("", "expected 'name: value'"),
        ("format: 1\nrate: " + "[" * 5000, "nesting"),
        ("format: 1\na: &a 1\nrate: [" + "*a," * 60 + "]", "aliases"),
        ("format: 1\nrate: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("#" * 100_001, "larger than the limit"),
    ],
    ids=lambda text: text[:30],
)
def test_broken_yaml_names_the_file_and_the_cause(tmp_path, text, cause):
    (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(BppError, match=f"mine.yaml.*{cause}"):
        read_settings(tmp_path / "mine.yaml", "rate", version=1)["rate"].number(0, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_yaml_as_people_save_it(tmp_path, encoding):
    (tmp_path / "mine.yaml").write_bytes("# café\r\nFormat: 1\r\nRATE:\t5e-2 \r\n".encode(encoding))
    assert read_settings(tmp_path / "mine.yaml", "rate", version=1)["rate"].number(0, 1) == 0.05
