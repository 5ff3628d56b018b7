"""Text in CSV cells, where a spreadsheet must not take a name for a formula."""

import json
from contextlib import suppress

_FORMULA_STARTS = ("=", "+", "-", "@", "'")


def to_cell(text: str) -> str:
    """An apostrophe goes before what could be a formula, and before a JSON string for what could not be seen."""
    if not text.isprintable() or text != text.strip():
        return "'" + json.dumps(text)
    return "'" + text if text.startswith(_FORMULA_STARTS) else text


def from_cell(cell: str) -> str:
    if cell.startswith("'\""):
        with suppress(ValueError):
            return json.loads(cell[1:])
    return cell[1:] if cell.startswith("'") and cell.startswith(_FORMULA_STARTS, 1) else cell
