"""Lets a command that is told to end clean up, as it does after Ctrl-C."""

import signal
from types import FrameType
from typing import NoReturn


class Terminated(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number


def end_like_ctrl_c() -> None:
    """For SIGTERM and a closed terminal, unless whoever started the command has them ignored."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _terminate)


def exit_status(interruption: KeyboardInterrupt) -> int:
    """As a shell reports it."""
    return 128 + (interruption.number if isinstance(interruption, Terminated) else signal.SIGINT)


def _terminate(number: int, _: FrameType | None) -> NoReturn:
    # `timeout` and systemd may send a signal twice, and the second must not end the clean-up.
    signal.signal(number, lambda *_: None)
    raise Terminated(number)
