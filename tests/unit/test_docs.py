"""The manual against the program."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from hexlake.cli import build_app
from hexlake.config.settings_file import setting_names
from support.lake import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), f"{target}#{anchor}"


def test_each_command_in_a_code_block_is_one_that_the_program_takes():
    blocks = [b for page in PAGES for b in re.findall(r"(?ms)^```sh\n(.*?)^```", page.read_text())]
    lines = re.findall(
        r"""(?m)^(?:\w+=\S+ )?[./]*hexlake ((?:"[^"]*"|\\\n|[^\n<>|&])*)""", "".join(blocks)
    )
    assert len(lines) > 40
    for line in lines:
        command, words = (
            typer.main.get_command(build_app()),
            shlex.split(line.replace("\\\n", ""), comments=True),
        )
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context(line, words)


def test_every_setting_is_in_the_manual():
    manual = "".join(map(Path.read_text, PAGES))
    assert [name for name in setting_names() if f"`{name.rpartition('.')[2]}`" not in manual] == []
