"""A stack of a benchmark's own, driven through the command line."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar
from unittest.mock import patch

from bench.support import cities
from hexlake.base.statements import split
from hexlake.cli.output import write
from hexlake.clients.results import Result
from hexlake.config.project import Project
from hexlake.config.settings_file import load_settings
from hexlake.lake.schema import Schema
from hexlake.services.stack import Stack

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

CHECKOUT = Path(__file__).resolve().parents[2]

_Size = TypeVar("_Size", bound="DataclassInstance")
_Target = int | IO[str] | None


@dataclass(frozen=True)
class Bench:
    """`folder` is a project made by `init`, with its home inside."""

    folder: Path
    env: Mapping[str, str] = field(default_factory=dict)

    #: A checkout's `hexlake` script, to run in place of this program.
    launcher: Path | None = None

    def using(self, **settings: str) -> "Bench":
        named = {f"HEXLAKE_{name.upper()}": value for name, value in settings.items()}
        return replace(self, env={**self.env, **named})

    def within(self, load: list[cities.City]) -> "Bench":
        path = self.folder / f"area-{sum(len(city.cells) for city in load)}.geojson"
        cities.write_service_area(load, path)
        return self.using(service_area=str(path))

    def run(self, *arguments: str) -> str:
        process = self.start(arguments, subprocess.PIPE, subprocess.PIPE)
        output, errors = process.communicate()
        if process.returncode != 0:
            sys.exit(f"hexlake {' '.join(arguments)} failed:\n{output}{errors}")
        sys.stderr.write("".join(errors.partition("Warning:")[1:]))
        return output

    @contextmanager
    def running(self, *arguments: str) -> Iterator[str]:
        """A command without end. Yields its first line."""
        with self.start(arguments, subprocess.PIPE, None) as process:
            try:
                yield next(iter(process.stdout or ()))
            finally:
                process.terminate()

    def start(
        self, arguments: Sequence[str], stdout: _Target, stderr: _Target
    ) -> subprocess.Popen[str]:
        program = [str(self.launcher)] if self.launcher else [sys.executable, "-m", "hexlake"]
        return subprocess.Popen(
            [*program, *arguments],
            cwd=self.folder,
            env={**os.environ, **self.env, "PYTHONPATH": str(CHECKOUT / "src")},
            stdout=stdout,
            stderr=stderr,
            text=True,
        )

    def schema(self) -> Schema:
        with patch.dict(os.environ, self.env):
            return Schema(Stack(Project(self.folder, load_settings(self.folder))))

    def query(self, sql: str) -> list[Sequence[Any]]:
        return list(self.schema().trino().execute(next(split(sql))).rows)

    @contextmanager
    def edited(self, name: str, old: str, new: str) -> Iterator[None]:
        """Changes a file of the project for a while."""
        path = self.folder / name
        shipped = path.read_text()
        if old not in shipped:
            sys.exit(f"{name} no longer holds {old!r}")
        path.write_text(shipped.replace(old, new, 1))
        try:
            yield
        finally:
            path.write_text(shipped)


def chosen_size(description: str | None, usual: _Size, tiny: _Size) -> _Size:
    """From the command line, where each field of the size is a flag."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--tiny", action="store_true", help="only check the results: the figures then mean nothing"
    )
    for name, value in asdict(usual).items():
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=type(value), help=f"usually {value}"
        )
    given = vars(parser.parse_args())
    size = tiny if given.pop("tiny") else usual
    return replace(size, **{name: value for name, value in given.items() if value is not None})


@contextmanager
def own_stack(launcher: Path | None = None) -> Iterator[Bench]:
    for name in [name for name in os.environ if name.startswith("HEXLAKE_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), launcher=launcher)
        bench.run("init", ".")
        try:
            yield bench
        finally:
            bench.run("down")


@contextmanager
def released_launcher() -> Iterator[Path]:
    """The `hexlake` script of a checkout of the last release."""
    commit = (CHECKOUT / "tests/released/COMMIT").read_text().strip()
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=CHECKOUT)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        yield Path(folder) / "hexlake"


def report(columns: list[str], rows: Sequence[Sequence[Any]], figures: Mapping[str, Any]) -> None:
    write(Result(columns, rows))
    print(f"\n{json.dumps(figures)}")


def percentile(values: list[float], share: float) -> float:
    """By nearest rank, so always a value that was measured."""
    ordered = sorted(values)
    return ordered[min(len(ordered) - 1, int(share * len(ordered)))]
