"""Keeps a spreadsheet from running the text in a CSV file."""

import re

# A signed number is harmless.
_FORMULA = re.compile(r"(?![+-][\d.,]+([eE][+-]?\d+)?\Z)[=+\-@\t\r]")

#: Text that begins otherwise stays as it is.
FORMULA_STARTS = r"^[=+\-@\t\r]"


def defused(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
