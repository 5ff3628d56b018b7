"""Both ends of the ACPC protocol: `bpp match` deals, and `bpp acpc` is the outside bot that connects to it.

Put your own bot's command after `acpc:`. With the stock dealer, run `bpp acpc localhost PORT` instead.
"""

import shlex
import subprocess
import sys

bpp = [sys.executable, "-m", "bpp"]
bot = shlex.join([*bpp, "acpc", "{host}", "{port}", "--game", "{game}", "--seed", "{seed}", "--agent", "classic"])
subprocess.run([*bpp, "match", "rules", f"acpc:{bot}", "--hands", "100", "--seed", "1"], check=True)
