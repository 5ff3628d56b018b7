"""Run the examples in the README and docs/, the scripts in examples/ and the notebooks, or only the files named.

A page has one empty folder and one namespace, in which its Python blocks and `bpp` commands run in order. A block that
starts with `# name.py` is saved as that file. `<!-- not run: why -->` on the line before a block leaves it out, as
"slow" in its comment does one command. Of those, only the syntax and the flags are checked.
"""

import faulthandler
import io
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import typer

import bpp
from bpp.cli.main import app
from bpp.cli.main import main as run_bpp

ROOT = Path(__file__).resolve().parent.parent
SECONDS = 400  # for each file, with room to compile
TYPED = "c\n" * 9
BLOCK = re.compile(r"^(<!-- not run\b[^\n]*\n+)?```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^((?:\w+=\S+ )*)bpp (.*)", re.MULTILINE)


def run_page(page):
    namespace = {"bpp": bpp, "__name__": "example"}
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    for left_out, language, text in blocks:
        if language == "python":
            program = compile(text, f"a block of {page.name}", "exec")
            if named := re.match(r"# (\w+\.py)\n", text):
                Path(named[1]).write_text(text, encoding="utf-8")
            if not left_out:
                exec(program, namespace)
        elif language == "sh":
            for settings, line in COMMAND.findall(text.replace("\\\n", " ")):
                print(f"$ {settings}bpp {line}")
                words = shlex.split(line, comments=True)
                if left_out or re.search(r"#.*\bslow\b", line):
                    check_flags(words)
                else:
                    run_command(words, dict(setting.split("=", 1) for setting in settings.split()))
    if page.name == "README.md" and not {"sh", "python"} <= {language for _, language, _ in blocks}:
        raise LookupError("the README's examples were not found")


def check_flags(words):
    command = typer.main.get_command(app)
    while hasattr(command, "commands"):
        command, words = command.commands[words[0]], words[1:]
    known = {"--help", *(flag for parameter in command.params for flag in parameter.opts)}
    if unknown := {word.partition("=")[0] for word in words if word.startswith("--")} - known:
        raise LookupError(f"no such flags: {unknown}")


def run_command(words, settings):
    """In this process, which saves a second each, unless a setting must reach what this one has already loaded."""
    if settings:
        return run_python("-m", "bpp", *words, env=os.environ | settings)
    with patch.multiple(sys, argv=["bpp", *words], stdin=io.StringIO(TYPED)):
        try:
            run_bpp()
        except SystemExit as ending:
            if ending.code:
                raise RuntimeError(f"it exits with {ending.code}") from None


def run_python(*arguments, env=None):
    command = [sys.executable, *arguments]
    subprocess.run(command, env=env, check=True, timeout=SECONDS - 10, input=TYPED.encode(), stdout=subprocess.DEVNULL)


def run_notebook(notebook):
    import nbformat
    from nbclient import NotebookClient

    NotebookClient(nbformat.read(notebook, as_version=4), timeout=SECONDS).execute()


def passes(path):
    runner, output = {".md": run_page, ".py": run_python, ".ipynb": run_notebook}[path.suffix], io.StringIO()
    print(f"{path.name:32}", end="", flush=True)
    faulthandler.dump_traceback_later(SECONDS, exit=True)  # a slow example that is not marked as one
    start = time.monotonic()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, chdir(folder):
        os.environ["BPP_HOME"] = str(Path(folder, "home"))
        try:
            with redirect_stdout(output), redirect_stderr(output):
                runner(path)
        except Exception:
            print("FAILED", *output.getvalue().splitlines()[-5:], traceback.format_exc(-2), sep="\n")
            return False
    print(f"{time.monotonic() - start:5.1f} s", flush=True)
    return True


def main():
    patterns = "README.md", "docs/*.md", "examples/*.py", "notebooks/*.ipynb"
    everything = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    failed = [path.name for path in [Path(name).resolve() for name in sys.argv[1:]] or everything if not passes(path)]
    if failed:
        sys.exit(f"Examples fail in {', '.join(failed)}")


if __name__ == "__main__":
    main()
