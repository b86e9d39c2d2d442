import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tallytree import errors
from tallytree.common.v1.common_pb2 import Clock
from tallytree_runtime.clock import resolve_clock, to_clock
from tallytree_runtime.settings import Settings, load_settings
from tests.support.errors import fails_with
from tests.support.needs import ROOT


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_flags_win_over_variables_which_win_over_the_file(tmp_path, monkeypatch):
    lines = "TALLYTREE_USER=file\nTALLYTREE_MODEL=file\nTALLYTREE_DATA=a.db, b.db\nOTHER=1\n"
    (tmp_path / ".env").write_text(lines, encoding="utf-8-sig")
    assert load_settings().user == "file"
    monkeypatch.setenv("TALLYTREE_USER", "variable")
    monkeypatch.setenv("TALLYTREE_MODEL", "variable")
    settings = load_settings(user="flag", model=None)
    assert (settings.user, settings.model, settings.data) == ("flag", "variable", ("a.db", "b.db"))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PLANNER", "magic"),
        ("ROW_LIMIT", "0"),
        ("TIME_ZONE", "Mars/Base"),
        ("HOME", "~no-such-user/data"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"TALLYTREE_{name}", value)
    with fails_with(errors.InvalidArgument, "INVALID_SETTING", f"TALLYTREE_{name}"):
        load_settings()


@pytest.mark.parametrize("name", ["home", "workspaces_dir", "themes_dir", "keys_file"])
def test_a_path_in_the_file_may_begin_with_a_tilde(tmp_path, name):
    (tmp_path / ".env").write_text(f"TALLYTREE_{name.upper()}=~/kept\n")
    assert getattr(load_settings(), name) == Path.home() / "kept"


def test_the_manual_lists_every_setting_and_no_other():
    manual = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
    listed = {name.lower() for name in re.findall(r"`TALLYTREE_(\w+)`", manual)}
    assert listed == set(Settings.model_fields)


@pytest.mark.parametrize(
    ("clock", "expected"),
    [
        (Clock(now="2024-06-30"), "2024-06-30T00:00:00+02:00"),
        (Clock(now="2024-06-30T17:30+08:00"), "2024-06-30T17:30:00+08:00"),
        (Clock(now="2024-06-30T17:30Z", time_zone="Asia/Shanghai"), "2024-07-01T01:30:00+08:00"),
    ],
)
def test_now_is_in_the_users_zone_and_can_be_pinned(clock, expected):
    now = resolve_clock(clock, "Europe/Berlin")
    assert now.isoformat() == expected
    assert resolve_clock(to_clock(now), "UTC").isoformat() == expected


def test_no_clock_means_the_present():
    before = datetime.now(UTC)
    assert before <= resolve_clock(Clock(), None) <= datetime.now(UTC)


@pytest.mark.parametrize(
    "clock", [Clock(now="soon"), Clock(now="9999-12-31"), Clock(time_zone="..")]
)
def test_a_bad_clock_is_refused(clock):
    with fails_with(errors.InvalidArgument, "INVALID_CLOCK"):
        resolve_clock(clock, None)
