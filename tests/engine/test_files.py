"""Replacing a file."""

import pytest

from diceexpr._files import replacing


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def fail_midway():
        with replacing(path) as draft:
            draft.write_text("ne")
            raise OSError("The disk is full.")

    (path := tmp_path / "chart.svg").write_text("old")
    with pytest.raises(OSError, match="full"):
        fail_midway()
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_link_and_the_permissions_stay(tmp_path):
    (path := tmp_path / "history").touch(mode=0o600)
    (link := tmp_path / "link").symlink_to(path)
    with replacing(link) as draft:
        draft.write_text("new")
    assert link.is_symlink()
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
