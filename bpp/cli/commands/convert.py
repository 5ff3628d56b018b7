"""`bpp convert`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from bpp.base.errors import UnsupportedError
from bpp.base.files import check_writable
from bpp.cli.logs import LogPaths, reading_counts, reading_logs, refuse_to_overwrite
from bpp.cli.options import Json
from bpp.cli.output import console, print_json, printable, warn


def command(
    paths: LogPaths,
    out: Annotated[
        Path, Option("--out", metavar="FILE", help="Ends in .phhs or .phh, .log (ACPC) or .csv, and then perhaps .gz.")
    ],
    json: Json = False,
) -> None:
    """Write hand histories as PHH, ACPC or CSV.

    The name of the file chooses the format. What that format cannot hold is reported.
    """
    from bpp.history.writing import hand_writer

    check_writable(out)
    refuse_to_overwrite(out, paths)
    with hand_writer(out) as log:
        with reading_logs(paths, "Converting") as hands:
            for hand in hands:
                log.write(hand)
        if not log.hands_written:
            raise UnsupportedError(f"no hand fits {out} ({'; '.join(log.notes)}): use .phhs or .csv")
    for note, count in log.notes.most_common():
        warn(f"{count:,} hand{'s' * (count != 1)}: {note}")
    if json:
        print_json(reading_counts(hands) | {"hands_written": log.hands_written, "notes": dict(log.notes)})
    else:
        written = f"Wrote {log.hands_written:,} hand{'s' * (log.hands_written != 1)} to {out}"
        console().print(printable(written), soft_wrap=True)
