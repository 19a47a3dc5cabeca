"""The `render` and `check` commands."""

from hexlake.base.console import printable, say
from hexlake.base.period import Period
from hexlake.cli.options import Folder, FromOption, TimezoneOption, ToOption
from hexlake.services.shells import script_command
from hexlake.services.stack import Stack
from hexlake.workflows import scripts


def render(
    stack: Stack,
    folder: Folder,
    start: FromOption = None,
    end: ToOption = None,
    timezone: TimezoneOption = "UTC",
) -> None:
    """Write each Flink job as one script, ready to submit, with the configuration."""
    print(*scripts.render(stack, folder, Period.from_flags(start, end, timezone)), sep="\n")
    if not stack.endpoints.is_own("gateway"):
        command = script_command(stack, folder / "features-demand.sql")
        say(f"To run one in Flink's own SQL client:\n  {command}")


def check(stack: Stack) -> None:
    """Test your own services, and plan every Flink statement without running it."""
    scripts.check(stack, lambda line: print(printable(line), flush=True))
