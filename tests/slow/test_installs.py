"""The other ways to install."""

import pytest

from support.lake import CHECKOUT
from support.package import assert_demo_runs, install

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("requirement", [".", f"git+{CHECKOUT.as_uri()}"], ids=["folder", "git"])
def test_the_demo_runs_after_pip_install(lake, requirement):
    install(lake, requirement)
    assert_demo_runs(lake)
