"""Networks in the file formats of other Bayesian-network tools, written by pgmpy."""

from pathlib import Path

from bpp.base.errors import UsageError, unknown
from bpp.base.files import PathLike, write_text
from bpp.belief.network import Network

FORMATS = ("bif", "xmlbif", "net", "xdsl")


def export_network(network: Network, path: PathLike, file_format: str | None = None) -> None:
    """Write `network` in the format given, or else in that of the file's suffix."""
    chosen = (file_format or Path(path).suffix[1:]).lower()
    chosen = "xmlbif" if chosen == "xml" else chosen
    if chosen not in FORMATS:
        raise UsageError(unknown("format", chosen, FORMATS))
    from pgmpy import readwrite

    writer = {"bif": "BIFWriter", "xmlbif": "XMLBIFWriter", "net": "NETWriter", "xdsl": "XDSLWriter"}[chosen]
    write_text(path, str(getattr(readwrite, writer)(network.to_pgmpy())))
