"""What all commands share: two options, the stack, and how a failure is shown."""

import inspect
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from typing import Annotated, Any

import typer

from hexlake.base.console import say
from hexlake.base.errors import HexlakeError, UsageError
from hexlake.cli.signals import exit_status
from hexlake.config import project_copy
from hexlake.config.project import Project
from hexlake.services import disk
from hexlake.services.stack import Stack

# These use no setting, so they work while the settings are broken.
_NO_SETTINGS = ("down", "logs", "init")

# What Ctrl-C says. A user's own statements may not be safe to run twice.
_AFTER_OTHERS = "Run the command again to complete it."
_AFTER_SQL = "The running query is cancelled. Earlier statements have taken effect."


SchemaOption = Annotated[
    str | None, typer.Option("--schema", help="The set of tables to use, instead of the setting.")
]
VerboseOption = Annotated[bool, typer.Option("--verbose", help="Show stack traces.")]


@dataclass(frozen=True)
class SharedOptions:
    """As given before the command's name. They may also follow it."""

    schema: str | None
    verbose: bool


def register(app: typer.Typer, panel: str, command: Callable[..., None]) -> None:
    """Adds a command whose first parameter is the stack, and whose others are its flags.

    A parameter that is a dataclass stands for a flag for each of its fields.
    """
    name = command.__name__.replace("_", "-")
    settings = {"ignore_unknown_options": name == "dbt"}  # they are dbt's own
    add = app.command(name, rich_help_panel=panel, context_settings=settings)
    add(_with_shared_options(command))


def _with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    own = list(inspect.signature(command).parameters.values())[1:]
    groups: dict[str, Any] = {p.name: p.annotation for p in own if is_dataclass(p.annotation)}

    def run(context: typer.Context, schema: str | None, verbose: bool, **flags: Any) -> None:
        shared: SharedOptions = context.obj
        stack = None
        try:
            name = shared.schema if schema is None else schema
            stack = Stack(Project.find(name, read_settings=command.__name__ not in _NO_SETTINGS))
            for group, kind in groups.items():
                flags[group] = kind(**{f.name: flags.pop(f.name) for f in fields(kind)})
            command(stack, **flags)
            sys.stdout.flush()
        except KeyboardInterrupt as interruption:
            with suppress(OSError):  # the terminal may be gone
                say(f"Interrupted. {_AFTER_SQL if command.__name__ == 'sql' else _AFTER_OTHERS}")
            raise typer.Exit(exit_status(interruption)) from None
        except BrokenPipeError:
            # The reader, such as `head`, has all that it wants.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except typer.Exit:
            raise
        except Exception as error:
            raise typer.Exit(_report(error, stack, verbose or shared.verbose)) from None

    def added(name: str, annotation: object, default: object) -> inspect.Parameter:
        keyword = inspect.Parameter.KEYWORD_ONLY
        return inspect.Parameter(name, keyword, annotation=annotation, default=default)

    parameters = [
        *(parameter for parameter in own if parameter.name not in groups),
        *(added(f.name, f.type, f.default) for kind in groups.values() for f in fields(kind)),
        added("context", typer.Context, inspect.Parameter.empty),
        added("schema", SchemaOption, None),
        added("verbose", VerboseOption, False),
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__doc__ = command.__doc__
    return run


def _report(error: Exception, stack: Stack | None, verbose: bool) -> int:
    if verbose:
        say("".join(traceback.format_exception(error)) + getattr(error, "details", ""))
    if isinstance(error, HexlakeError):
        message = str(error)
    elif isinstance(error, OSError) and error.strerror:
        message = f"{error.filename or 'The system says'}: {error.strerror}."
    else:
        message = f"Unexpected {error!r}. Run it again with --verbose to see where."
    say(f"Error: {message}", "red")
    if stack and not isinstance(error, UsageError):
        with suppress(OSError):
            for obituary in stack.obituaries():
                if obituary.partition("\n")[0] not in message:
                    say(f"{obituary}\nThe next command that needs it starts it again.")
            if (shortage := disk.shortage(stack)) and "least_free_megabytes" not in message:
                say(shortage)
            for outdated in project_copy.outdated(stack.project.folder):
                if outdated not in message:
                    say(outdated)
    return error.exit_status if isinstance(error, HexlakeError) else 1


def invocation() -> str:
    """How the user calls this program, for commands that they can paste."""
    return os.environ.get("HEXLAKE_INVOKED_AS", "hexlake")
