"""The parts of serving that need no service."""

import h3.api.basic_int as h3
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from hexlake.config.area_cells import area_cells
from support.city import square


@settings(max_examples=15)
@given(
    st.sampled_from([(48.85, 2.35), (64.7, 10.536), (-16.5, 179.6), (89.5, 0)]),
    st.floats(0.05, 0.4),
)
def test_area_cells_stand_for_exactly_the_cells_whose_centres_lie_inside(centre, half_side):
    area = shapely.geometry.shape(square(*centre, half_side))
    near = h3.grid_disk(h3.latlng_to_cell(*centre, 7), 45)
    inside = {c for c in near if shapely.intersects_xy(area, *reversed(h3.cell_to_latlng(c)))}
    assert sorted(h3.uncompact_cells(list(area_cells(area.wkt, 7)), 7)) == sorted(inside)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lookup", "--lat", "1"], "either --lat and --lng, or --cell"),
        (["verify", "--online", "--to", "2024-01-01"], "takes no period"),
    ],
)
def test_wrong_usage_starts_nothing(offline, arguments, message):
    assert message in offline.run(*arguments, status=2).stderr


@pytest.mark.parametrize(
    ("host", "token", "message"),
    [
        ("0.0.0.0", "", "needs a bearer token"),
        ("", "", "needs a bearer token"),
        ("127.0.0.1", "too-short", "at least 16"),
    ],
)
def test_an_unguarded_server_is_refused(offline, host, token, message):
    error = offline.run("serve", "--host", host, status=2, HEXLAKE_SERVE_TOKEN=token).stderr
    assert message in error
    assert "too-short" not in error


def test_a_token_in_the_settings_file_is_refused_and_not_shown(offline):
    (offline.folder / "hexlake.toml").write_text('serve_token = "hidden-0123456789abcdef"')
    error = offline.run("serve", status=2, HEXLAKE_SCHEMA="any").stderr
    (offline.folder / "hexlake.toml").unlink()
    assert "say where the secret is" in error
    assert "hidden" not in error
