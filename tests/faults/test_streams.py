"""Standard output that is closed, full, or in a narrow encoding."""

import errno
import io
import os
import subprocess
import sys

import pytest

from tests.formats.fixtures import FROZEN

LOG = FROZEN / "hands.log"


@pytest.mark.skipif(os.name != "posix", reason="Windows reports a closed pipe otherwise")
def test_a_closed_pipe_ends_quietly_and_the_file_is_written(tmp_path):
    unread, pipe = os.pipe()
    os.close(unread)
    command = [sys.executable, "-m", "bpp", "convert", LOG, "--out", tmp_path / "a.log"]
    done = subprocess.run(command, stdout=pipe, stderr=pipe)
    os.close(pipe)
    assert (done.returncode, (tmp_path / "a.log").read_bytes()) == (141, LOG.read_bytes())


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        (OSError(errno.ENOSPC, "No space left"), 2, "bpp: cannot finish the output: No space left"),
        (MemoryError(), 2, "bpp: there is not enough free memory for this"),
        (BrokenPipeError(errno.EPIPE, "Broken pipe"), 141, "Read 2 hands."),
    ],
)
def test_a_fault_in_printing_is_one_line_and_does_not_cost_the_plot(run, monkeypatch, tmp_path, fault, status, words):
    class Failing(io.StringIO):
        def write(self, text):
            raise fault

    drawn = []
    monkeypatch.setattr("bpp.cli.fit_plot.draw", lambda path, _profiles: drawn.append(path))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", Failing())
        patch.setattr(sys, "stderr", sys.stderr)  # Typer wraps it when a pipe closes
        done = run("fit", LOG, "--player", "Ann", "--out", tmp_path, "--plot", tmp_path / "a.svg", "--json")
    assert (done.returncode, done.stderr.splitlines()[-1], drawn) == (status, words, [tmp_path / "a.svg"])


def test_a_pipe_gets_utf_8_whatever_the_code_page(run, monkeypatch, tmp_path):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
        run("convert", LOG, "--out", tmp_path / "手牌.csv")
    assert "手牌.csv".encode() in pipe.buffer.getvalue()
