"""Lengths of time, as people write them."""

import re
from datetime import timedelta

from hexlake.base.errors import UsageError

_SECONDS = {"s": 1, "m": 60, "min": 60, "h": 3600, "d": 86_400, "w": 604_800, "y": 31_536_000}
_LONGEST = timedelta(days=36_500)


def parse_duration(text: str) -> timedelta:
    """Raises ValueError, with advice that does not repeat the text."""
    match = re.fullmatch(r"(\d{1,9}) ?(s|m|min|h|d|w|y)", text.strip(), re.ASCII)
    if match is None:
        raise ValueError("use a whole number and s, min, h, d, w or y, such as 10min or 24d")
    seconds = int(match[1]) * _SECONDS[match[2]]
    if seconds > _LONGEST.total_seconds():
        raise ValueError("use at most 100y")
    return timedelta(seconds=seconds)


def duration_flag(flag: str, text: str) -> timedelta:
    try:
        return parse_duration(text)
    except ValueError as error:
        raise UsageError(f"{flag} '{text}' is no length of time: {error}.") from error
