"""Reads times in the format that a user names."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from hexlake.base.errors import UsageError

#: As a time format: days since the end of 1899.
EXCEL_FORMAT = "excel"

_DIGITS = {"Y": 4, "j": 3} | dict.fromkeys("ymdHIMS", 2)

# Codes with nothing between them, such as %H%M, which a spreadsheet takes for one number.
_NUMBER_CODES = re.compile(r"(?:%[YjymdHIMS]){2,}+(?!%f)")
_TOKEN = re.compile(rf"{_NUMBER_CODES.pattern}|%.|\s+|.", re.DOTALL)
_LONGEST = 200


class TimeFormat:
    def __init__(self, codes: str) -> None:
        self._codes = codes
        tokens = _TOKEN.findall(codes)
        self._widths = [_width(token) for token in tokens if _NUMBER_CODES.fullmatch(token)]
        self._numbers = re.compile("".join(map(_pattern, tokens)), re.ASCII | re.IGNORECASE)

    def read(self, text: str) -> datetime:
        """Raises ValueError for text that does not fit."""
        if self._codes == EXCEL_FORMAT:
            # To the millisecond, which is all that such a number holds.
            millis = round(float(text.replace(",", ".")) * 86_400_000)
            return datetime.fromisoformat("1899-12-30") + timedelta(milliseconds=millis)
        return datetime.strptime(self._with_zeros(text), self._codes)  # noqa: DTZ007

    def _with_zeros(self, text: str) -> str:
        """A number loses its leading zeros, and Python would take 130 for 13:00."""
        match = self._numbers.fullmatch(text) if self._widths and len(text) < _LONGEST else None
        if match is None:
            return text
        for group in range(len(self._widths), 0, -1):
            digits = match[group].partition(".")[0].zfill(self._widths[group - 1])
            text = text[: match.start(group)] + digits + text[match.end(group) :]
        return text


def _width(codes: str) -> int:
    return sum(_DIGITS[code] for code in codes[1::2])


def _pattern(token: str) -> str:
    if _NUMBER_CODES.fullmatch(token):
        return rf"(\d{{1,{_width(token)}}}(?:\.0)?)"
    if token.startswith("%"):
        return r"\d{1,6}" if token[1:] in {*_DIGITS, "f"} else r"(?:[a-z%]+|[+-][\d:]+)"
    return r"\s+" if token.isspace() else re.escape(token)


def check_format(codes: str) -> None:
    """Python would fill in whatever a format leaves out, without a word."""
    if codes == EXCEL_FORMAT:
        return
    sample = datetime(2016, 11, 30, 17, tzinfo=UTC)
    with suppress(ValueError, re.error), warnings.catch_warnings(action="ignore"):
        read = TimeFormat(codes).read(sample.strftime(codes))
        if read.replace(tzinfo=UTC) == sample and "%Z" not in codes:
            return
    raise UsageError(
        f"--time-format '{codes}' must have the year, month, day and hour in Python's "
        "strptime codes, as in '%d.%m.%Y %H:%M'. %I needs %p, and a zone must be %z."
    )
