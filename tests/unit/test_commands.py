"""What commands do before they need a service."""

import re
from datetime import timedelta

import pytest
import typer

from hexlake.cli import build_app
from support.lake import CHECKOUT
from support.oracle import Event, at

LOAD = ["load", "events.csv", "--side", "demand"]


@pytest.fixture
def offline(offline):
    offline.write("events.csv", [Event(at("10:00"), 48.85, 2.35)])
    return offline


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([*LOAD, "missing.csv"], 1, "Cannot read missing.csv: No such file"),
        ([*LOAD, "--timezone", "new york"], 2, "such as America/New_York"),
        ([*LOAD, "--from", "yesterday"], 2, "--from 'yesterday' is no time"),
        ([*LOAD, "--from", "2024-03-02", "--to", "2024-03-01"], 2, "must be later than"),
        ([*LOAD, "--from", "2024-03-02"], 1, "no row between --from and --to"),
        ([*LOAD, "--schema", "a;b"], 2, "Invalid schema 'a;b' from --schema"),
        (["--schema", "A", "loads"], 2, "Invalid schema 'A' from --schema"),
        (["sql"], 2, "Give either SQL"),
        (["logs", "trino"], 1, "has not run yet"),
    ],
)
def test_an_error_names_its_cause(offline, arguments, status, message):
    assert message in offline.run(*arguments, status=status).stderr


def test_verbose_adds_the_stack_trace(offline):
    assert "Traceback" in offline.run(*LOAD, "missing.csv", "--verbose", status=1).stderr


def test_a_huge_output_needs_yes(offline):
    lone = [Event(at("10:00") + timedelta(hours=n), 48.85, 2.35) for n in range(3000)]
    error = offline.run(
        "load", offline.write("lone.csv", lone), "--side", "demand", status=1
    ).stderr
    for part in ("about 120,000,000", "--yes", "--from", "service_area", "coarser resolution"):
        assert part in error


def test_the_estimate_for_new_york_is_close(offline, shared_data):
    output = offline.run(
        *("load", shared_data / "nyc_yellow_2016_100k.jsonl.xz", "--side", "demand", "--dry-run"),
        *("--time", "tpep_pickup_datetime", "--lat", "pickup_latitude"),
        *("--lng", "pickup_longitude", "--to", "2016-01-01 02:00"),
    ).stdout
    estimate = int(output.partition("about ")[2].split()[0].replace(",", ""))
    assert estimate == pytest.approx(2_248_250, rel=0.15)


def test_settings_come_from_the_file_then_the_environment(offline):
    (offline.folder / "hexlake.toml").write_text("resolution = 16")
    assert "Invalid resolution 16 from" in offline.run("status", status=2).stderr
    assert "stopped" in offline.run("status", HEXLAKE_RESOLUTION="8").stdout
    (offline.folder / "hexlake.toml").write_text("resolutoin = 8")
    assert "unknown setting 'resolutoin'" in offline.run("status", status=2).stderr


def test_init_overwrites_nothing(offline):
    offline.run("init", "copy")
    edited = offline.folder / "copy/sql/jobs.toml"
    edited.write_text("mine")
    assert "overwrites nothing" in offline.run("init", "copy", status=1).stderr
    assert edited.read_text() == "mine"


def test_the_reference_has_every_command_and_flag():
    rows = (CHECKOUT / "docs/commands.md").read_text().splitlines()

    def walk(name, command):
        own = [row for row in rows if re.search(rf"`hexlake {name}[ `]", row.split(" | ")[0])]
        assert own or not name
        text = " ".join([*own, *(row for row in rows if row.startswith("| `--"))])
        if "flags of `load`" in text:
            text += next(row for row in rows if row.startswith("| `hexlake load "))
        documented = set(re.findall(r"--[a-z-]+", text))
        for parameter in command.params:
            flags = [flag for flag in parameter.opts if flag.startswith("--")]
            assert set(flags) <= documented, (name, flags)
        for child, member in getattr(command, "commands", {}).items():
            walk(f"{name} {child}".strip(), member)

    walk("", typer.main.get_command(build_app()))
