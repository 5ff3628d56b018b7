"""Run the README's examples, the scripts in examples/ and the notebooks, each in an empty folder."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).resolve().parent.parent
SECONDS = 900


def run(title, command, folder):
    print(title, flush=True)
    subprocess.run(command, cwd=folder, check=True, timeout=SECONDS, input=b"c\n" * 9, stdout=subprocess.DEVNULL)


def run_readme(folder):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", readme, re.DOTALL | re.MULTILINE)
    commands = [line for kind, text in blocks if kind == "sh" for line in text.splitlines() if line.startswith("bpp ")]
    programs = [text for kind, text in blocks if kind == "python"]
    if not commands or not programs:
        sys.exit("The README's examples were not found.")
    for line in commands:
        run(line, [sys.executable, "-m", *shlex.split(line, comments=True)], folder)
    for number, program in enumerate(programs, 1):
        run(f"README program {number}", [sys.executable, "-c", program], folder)


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BPP_HOME"] = str(Path(folder, "home"))
        run_readme(folder)
        for script in sorted(ROOT.glob("examples/*.py")):
            run(f"examples/{script.name}", [sys.executable, script], folder)
        for notebook in sorted(ROOT.glob("notebooks/*.ipynb")):
            print(f"notebooks/{notebook.name}", flush=True)
            book = nbformat.read(notebook, as_version=4)
            NotebookClient(book, timeout=SECONDS, resources={"metadata": {"path": folder}}).execute()


if __name__ == "__main__":
    main()
