"""The `hexlake` command."""

import io
import re
import sys
from typing import Annotated

import typer

from hexlake import __version__
from hexlake.cli import (
    cache,
    demo,
    forgetting,
    history,
    loading,
    maintenance,
    maps,
    project,
    query,
    repair,
    services,
    serving,
    status,
    streaming,
    training,
)
from hexlake.cli.common import SchemaOption, SharedOptions, VerboseOption, register
from hexlake.cli.signals import end_like_ctrl_c

app = typer.Typer(
    help="Demand and supply features per hexagon and minute. Start with: hexlake demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

stream = typer.Typer(help="Start and stop the live job.", no_args_is_help=True)
publish = typer.Typer(help="Start and stop filling the online store.", no_args_is_help=True)
cache_commands = typer.Typer(help="Watch and tune Trino's cache.", no_args_is_help=True)

register(app, "Try it", demo.demo)
register(app, "Data", loading.load, loading.loads, loading.unload, query.sql, query.shell)
register(app, "Data", repair.backfill, repair.verify, maps.map)
register(app, "History", history.dbt, passes_flags_on=True)
register(app, "History", maintenance.maintain, forgetting.forget)
register(app, "Live", streaming.replay)
register(stream, "Commands", streaming.start, streaming.stop, streaming.reset)
app.add_typer(stream, name="stream", rich_help_panel="Live")
register(app, "Models", serving.lookup, training.training_set)
register(publish, "Commands", serving.start, serving.stop)
app.add_typer(publish, name="publish", rich_help_panel="Models")
register(app, "Services", services.up, services.down, status.status, services.logs)
register(cache_commands, "Commands", cache.status, cache.advise)
app.add_typer(cache_commands, name="cache", rich_help_panel="Services")
register(
    app, "Your own SQL and cluster", project.init, project.render, project.check, project.bundle
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"hexlake {__version__}")
        raise typer.Exit


@app.callback()
def _before_command(
    context: typer.Context,
    schema: SchemaOption = None,
    verbose: VerboseOption = False,
    _version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    context.obj = SharedOptions(schema, verbose)


def main() -> None:
    end_like_ctrl_c()
    # Data is UTF-8 whatever the locale, which may be unable to spell a product.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    # SQL may begin with a comment, which must not pass for a flag.
    app([re.sub(r"^(?=--(\s|\w*\n))", " ", word) for word in sys.argv[1:]], prog_name="hexlake")
