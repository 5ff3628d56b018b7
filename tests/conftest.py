import gc
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

os.environ.setdefault("OMP_NUM_THREADS", "1")  # there is already a worker for each core


# Workers take files in order. With these first, they compile different kernels and finish together.
_LONGEST = (
    "test_cfr.py",
    "test_full_resolution.py",
    "test_against_pokerkit.py",
    "test_exploit.py",
    "test_good_guest.py",
)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: (*_LONGEST, item.path.name).index(item.path.name))


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all the libraries that the tests import


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real data folder."""
    monkeypatch.setenv("BPP_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def corpus():
    """The folder of real logs and dealer transcripts, which are not ours to ship."""
    folder = os.environ.get("BPP_CORPUS")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set BPP_CORPUS to a folder that holds logs/ and acpc-wire/")
    return Path(folder)


@pytest.fixture
def run(monkeypatch, capsys):
    """Run `bpp` in this process, and return what `subprocess.run` would."""

    def run_command(*arguments, typed=""):
        import io

        from bpp.cli.main import main

        monkeypatch.setattr(sys, "argv", ["bpp", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as ending:
            main()
        output = capsys.readouterr()
        return subprocess.CompletedProcess(arguments, ending.value.code or 0, output.out, output.err)

    return run_command
