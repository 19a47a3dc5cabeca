"""Hexlake's interface as facts of one line each. A later release may add lines, and lose none."""

import dataclasses
import enum
import inspect
import json
import typing

import typer

import hexlake.online
from hexlake.cli import build_app
from hexlake.config.settings import Settings
from support import queries
from support.serving import in_store


def commands(command=None, name="hexlake"):
    command = command or typer.main.get_command(build_app())
    required = sorted(p.opts[0] for p in command.params if p.required and p.opts[0][0] == "-")
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    # Whoever gave an argument that has become optional can still give it.
    for count in range(sum(p.required for p in arguments), len(arguments) + 1):
        yield f"{name}: requires {count} arguments and flags {required}"
    for parameter in command.params:
        value_type = parameter.type_descriptor.annotation
        kind = {bool: "switch", int: "whole number", float: "number"}.get(value_type, "text")
        if parameter in arguments:
            labels = [f"argument {arguments.index(parameter) + 1}"]
        else:
            labels = parameter.opts + parameter.secondary_opts
        for label in labels:
            yield f"{name} {label}: {kind} x{parameter.nargs}, default {parameter.default}"
            for choice in value_type if isinstance(value_type, enum.EnumType) else ():
                yield f"{name} {label}: takes {choice}"
            for side in Settings().side_names if label == "--side" else ():
                yield f"{name} {label}: takes {side}"
    for child, member in getattr(command, "commands", {}).items():
        yield from commands(member, f"{name} {child}")


def settings(section=None, prefix=""):
    section = section or Settings()
    for field in dataclasses.fields(section):
        value = getattr(section, field.name)
        if dataclasses.is_dataclass(value):
            yield from settings(value, f"{field.name}.")
            continue
        yield f"{prefix}{field.name}: default {value!r}"
        if typing.get_origin(field.type) is typing.Literal:
            yield from (f"{prefix}{field.name}: takes {c}" for c in typing.get_args(field.type))


def python_names():
    for name in hexlake.online.__all__:
        member = getattr(hexlake.online, name)
        yield f"{name}: exported"
        if isinstance(member, tuple):
            yield f"{name}: {' '.join(member)}"
        elif inspect.isclass(member) and issubclass(member, enum.Enum):
            yield from (f"{name}.{each.name}: {each.value}" for each in member)
        elif dataclasses.is_dataclass(member):
            for number, field in enumerate(dataclasses.fields(member), start=1):
                yield f"{name}.{field.name}: field {number}"
        elif inspect.isclass(member) and not issubclass(member, Exception):
            for method, function in inspect.getmembers(member, inspect.isroutine):
                if method[0] != "_" or method in {"__init__", "__enter__", "__exit__"}:
                    yield from _signature(f"{name}.{method}", function)


def _signature(name, function):
    parameters = inspect.signature(function).parameters.values()
    yield f"{name}: requires {[p.name for p in parameters if p.default is p.empty]}"
    for number, parameter in enumerate(parameters, start=1):
        if parameter.default is not parameter.empty:
            yield f"{name}: parameter {number} is {parameter.name}={parameter.default!r}"


def json_keys(lake):
    for command in (
        "status --json",
        "cache status --json",
        "loads --format json",
        "lookup --lat 48.85 --lng 2.35 --product van --format json",
    ):
        content = json.loads(lake.run(*command.split()).stdout)
        # Which other services run, and so have keys, depends on the tests that came before.
        if "services" in content:
            content["services"] = {"trino": content["services"]["trino"]}
        yield from _paths(content, f"{command.partition(' --')[0]} ")


def _paths(value, path):
    yield path.strip()
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _paths(member, f"{path}.{key}")
    elif isinstance(value, list):
        for member in value:
            yield from _paths(member, f"{path}[]") if isinstance(member, dict) else ()


def columns(lake):
    rows = lake.query(
        "select table_name, ordinal_position, column_name, data_type "
        f"from information_schema.columns where table_schema = '{lake.schema}'"
    )
    return (f"{table} {number:02}: {name} {kind}" for table, number, name, kind in rows)


def trino_functions(lake):
    rows = lake.query("show functions like 'h3%'") + lake.query("show functions like 'hexlake%'")
    return (f"{name}({arguments}): {result}" for name, result, arguments, *_ in rows)


def flink_functions(lake):
    lake.run("up", "--short-queries")
    with queries.client(lake) as flink:
        for (name,) in flink.run("SHOW FUNCTIONS"):
            if name.startswith(("h3_", "hexlake_")):
                facts = dict(flink.run(f"DESCRIBE FUNCTION EXTENDED {name}"))
                for signature in facts["signature"].splitlines():
                    yield f"{signature}: {facts['kind']}"


def postgres_functions(lake):
    """Those that the reader may call, with the columns of their results."""
    rows = in_store(
        lake,
        "select proname, pg_get_function_arguments(pg_proc.oid), proretset, attnum, "
        "coalesce(attname, 'value'), format_type(coalesce(atttypid, prorettype), null) "
        "from pg_proc join pg_type on pg_type.oid = prorettype "
        "left join pg_attribute on attrelid = typrelid and attnum > 0 "
        "where pronamespace = current_schema::regnamespace "
        "and proname ~ '^(lookup|resolution)' and has_function_privilege(pg_proc.oid, 'execute')",
        "hexlake_reader",
    )
    for name, arguments, is_set, number, column, kind in rows:
        yield f"{name}({arguments}){' rows' * is_set} {number or 1:02}: {column} {kind}"
