"""The `hexlake` command."""

import io
import re
import sys
from collections.abc import Collection
from importlib import import_module
from typing import Annotated

import typer

from hexlake import __version__
from hexlake.cli.common import SchemaOption, SharedOptions, VerboseOption, register
from hexlake.cli.signals import end_like_ctrl_c

# By the panel of the help, each command and the module here that has it.
_COMMANDS = {
    "Try it": {"demo": "demo"},
    "Data": {
        **dict.fromkeys(("load", "loads", "unload"), "loading"),
        **dict.fromkeys(("sql", "shell"), "query"),
        **dict.fromkeys(("backfill", "verify"), "repair"),
        "features": "features",
        "map": "maps",
        "dashboard": "dashboards",
    },
    "History": {"dbt": "dbt", "maintain": "maintenance", "forget": "forgetting"},
    "Live": {"run": "running", "replay": "replay", "stream": "streaming"},
    "Models": {
        "lookup": "serving",
        "serve": "http_serving",
        "training-set": "training",
        "publish": "serving",
    },
    "Services": {
        **dict.fromkeys(("up", "down", "logs"), "services"),
        "status": "status",
        "cache": "cache",
    },
    "Your own SQL and cluster": {
        **dict.fromkeys(("init", "bundle"), "project"),
        **dict.fromkeys(("render", "check"), "scripts"),
    },
}

# The help of those that have commands of their own, and the names of these.
_GROUPS = {
    "stream": ("Start and stop the live job.", "start", "stop", "reset"),
    "publish": ("Start and stop filling the online store.", "start", "stop"),
    "cache": ("Watch and tune Trino's cache.", "status", "advise"),
}


def build_app(words: Collection[str] = ()) -> typer.Typer:
    """With only the commands among the words, if any is. Importing all takes a second."""
    app = typer.Typer(
        help="Demand and supply features per hexagon and minute. Start with: hexlake demo",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        callback=_before_command,
    )
    known = [(panel, *pair) for panel, pairs in _COMMANDS.items() for pair in pairs.items()]
    for panel, name, module_name in [each for each in known if each[1] in words] or known:
        module = import_module(f"{__name__}.{module_name}")
        if name in _GROUPS:
            group = typer.Typer(help=_GROUPS[name][0], no_args_is_help=True)
            for member in _GROUPS[name][1:]:
                register(group, "Commands", getattr(module, member))
            app.add_typer(group, name=name, rich_help_panel=panel)
        else:
            register(app, panel, getattr(module, name.replace("-", "_")))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"hexlake {__version__}")
        raise typer.Exit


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
    words = [re.sub(r"^(?=--(\s|\w*\n))", " ", word) for word in sys.argv[1:]]
    build_app(() if {"-h", "--help"} & {*words} else words)(words, prog_name="hexlake")
