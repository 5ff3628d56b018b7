"""How long `bpp` takes to start, with bytecode cached, and on the very first run, when kernels compile.

python benchmarks/startup.py [AGENT]      (needs a POSIX terminal)
"""

import os
import pty
import subprocess
import sys
import tempfile
import time

BPP = [sys.executable, "-m", "bpp"]


def until_exit(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def until_shown(agent, words, typed=b"", **environment):
    """Seconds until `words` appear on a terminal, and the peak memory in MB."""
    with tempfile.TemporaryDirectory() as home:
        ours, theirs = pty.openpty()
        settings = os.environ | {"BPP_HOME": home, "PROMPT_TOOLKIT_NO_CPR": "1", "TERM": "xterm"} | environment
        start, seen = time.perf_counter(), b""
        command = [*BPP, "play", "--agent", agent, "--seed", "1"]
        game = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=settings)
        os.close(theirs)
        while words not in seen:
            fresh = os.read(ours, 4096)
            seen += fresh
            if typed and b">" in fresh:
                os.write(ours, typed)
        elapsed = time.perf_counter() - start
        game.kill()
        usage = os.wait4(game.pid, 0)[2]
        os.close(ours)
    return elapsed, usage.ru_maxrss / 1024


def main(agent="bpp"):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # the first of each five runs then caches the bytecode
    print(f"import bpp: {min(until_exit([sys.executable, '-c', 'import bpp']) for _ in range(5)):.2f} s")
    print(f"bpp --help: {min(until_exit([*BPP, '--help']) for _ in range(5)):.2f} s")
    print("to the first prompt: {:.2f} s, {:.0f} MB".format(*min(until_shown(agent, b">") for _ in range(5))))
    for title, *wait in ("the first prompt", b">"), ("the end of the first hand", b"Hand 2", b"c\r"):
        with tempfile.TemporaryDirectory() as empty:
            print(f"very first run, to {title}: {until_shown(agent, *wait, NUMBA_CACHE_DIR=empty)[0]:.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
