"""The `features` command."""

from hexlake.cli.options import FormatOption
from hexlake.cli.output import Format, write
from hexlake.services.stack import Stack
from hexlake.workflows.features import list_features


def features(stack: Stack, output_format: FormatOption = Format.TABLE) -> None:
    """List the columns of the table `features`, with their meaning."""
    write(list_features(stack), output_format)
