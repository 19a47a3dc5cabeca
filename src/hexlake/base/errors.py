"""Failures that are shown to the user as a message, with no stack trace."""


class HexlakeError(Exception):
    """A failure whose message names the cause and the next step."""

    exit_status = 1

    def __init__(self, message: str, details: str = "") -> None:
        """`details`, such as an engine's stack trace, is shown only with --verbose."""
        super().__init__(message)
        self.details = details


class UsageError(HexlakeError):
    """A wrong flag or setting."""

    exit_status = 2
